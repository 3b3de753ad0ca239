//go:build !unix

package cli

import "os"

func openFile(path string, flags int) (*os.File, error) { return os.OpenFile(path, flags, 0o666) }

func rename(from, to string) error { return os.Rename(from, to) }
