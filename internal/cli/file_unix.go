//go:build unix

package cli

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// file is an open file. A bare descriptor spares the five system calls and the
// clean-up that os.File sets up, which for a small shader cost a tenth of the work.
type file int

// retry repeats a system call for as long as a signal interrupts it.
func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err == nil || !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

func openFile(path string, flags int) (file, error) {
	descriptor, err := retry(func() (int, error) { return syscall.Open(path, flags|syscall.O_CLOEXEC, 0o666) })
	return file(descriptor), err
}

func (f file) Read(buffer []byte) (int, error) {
	n, err := retry(func() (int, error) { return syscall.Read(int(f), buffer) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f file) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = retry(func() (int, error) { return syscall.Write(int(f), data[written:]) })
		written += max(n, 0)
	}
	return written, err
}

func (f file) Chmod(mode fs.FileMode) error { return syscall.Fchmod(int(f), uint32(mode)) }

func (f file) Close() error { return syscall.Close(int(f)) }

func rename(from, to string) error { return syscall.Rename(from, to) }
