// Command release builds the archives of a release into dist/, with their checksums:
//
//	go run ./internal/release v1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

func main() {
	if len(os.Args) != 2 && len(os.Args) != 3 {
		log.Fatal("usage, from the repository's root: go run ./internal/release VERSION [FOLDER]")
	}
	if err := release(os.Args[1], append(os.Args, "dist")[2]); err != nil {
		log.Fatal(err)
	}
}

func release(version, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, machine := range []string{"amd64", "arm64"} {
			name, archive, err := build(version, system, machine)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, machine, err)
			}
			if err := os.WriteFile(filepath.Join(folder, name), archive, 0o666); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(folder, name))
		}
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

// build returns the name and the content of one platform's archive.
func build(version, system, machine string) (name string, content []byte, err error) {
	staging, err := os.MkdirTemp("", "spvkit-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	name = fmt.Sprintf("spvkit-%s-%s-%s", version, system, machine)
	root := filepath.Join(staging, name)
	if err := copyManual(root); err != nil {
		return "", nil, err
	}
	compile := exec.Command("go", "build", "-trimpath", "-o", root+string(filepath.Separator),
		"-ldflags", "-s -w -X github.com/spvkit/spvkit/internal/cli.release="+version, "./cmd/spvkit")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+machine), os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}

	if system == runtime.GOOS && machine == runtime.GOARCH {
		if err := addLibrary(version, root); err != nil {
			return "", nil, err
		}
	}

	pack, extension := packTar, ".tar.gz"
	if system == "windows" {
		pack, extension = packZip, ".zip"
	}
	var archive bytes.Buffer
	err = pack(&archive, os.DirFS(staging))
	return name + extension, archive.Bytes(), err
}

// addLibrary installs the C library into root. It needs the platform's C compiler, so only the archive for this machine has it.
func addLibrary(version, root string) error {
	scratch, err := os.MkdirTemp("", "spvkit-library")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, args := range [][]string{{"-S", "cmd/libspvkit", "-B", scratch, "-DSPVKIT_RELEASE=" + version}, {"--build", scratch}, {"--install", scratch, "--prefix", root}} {
		if out, err := exec.Command("cmake", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("cmake: %w\n%s", err, out)
		}
	}
	return nil
}

func copyManual(root string) error {
	for _, folder := range []string{"docs", "examples"} {
		if err := os.CopyFS(filepath.Join(root, folder), os.DirFS(folder)); err != nil {
			return err
		}
	}
	for _, file := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(root, file), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func packTar(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}
