//go:build !linux || !(amd64 || arm64)

package cli

import (
	"io/fs"
	"os"
)

func openFile(path string, flags int) (*os.File, error) { return os.OpenFile(path, flags, 0o666) }

func rename(from, to string) error { return os.Rename(from, to) }

func modeOf(path string) (fs.FileMode, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}
