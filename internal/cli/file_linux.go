//go:build amd64 || arm64

package cli

import (
	"io"
	"io/fs"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// file is an open regular file. Package os costs much beside a small shader: extra system calls,
// allocations, and a word with the scheduler around each call. A regular file never waits for
// another process, so these calls can do without.
type file uintptr

// cPath is room for a path that ends in a zero byte.
type cPath [256]byte

// of returns path as the kernel takes it, or nil if it cannot be one.
func (room *cPath) of(path string) *byte {
	if len(path) >= len(room) || strings.IndexByte(path, 0) >= 0 {
		long, _ := syscall.BytePtrFromString(path)
		return long
	}
	room[copy(room[:], path)] = 0
	return &room[0]
}

// workingFolder is AT_FDCWD as an argument.
const workingFolder = ^uintptr(-unix.AT_FDCWD - 1)

// retry repeats a system call for as long as a signal interrupts it.
func retry(call func() (result, _ uintptr, _ syscall.Errno)) (uintptr, error) {
	for {
		switch result, _, errno := call(); errno {
		case 0:
			return result, nil
		case syscall.EINTR:
		default:
			return 0, errno
		}
	}
}

func openFile(path string, flags int) (file, error) {
	name := new(cPath).of(path)
	descriptor, err := retry(func() (_, _ uintptr, _ syscall.Errno) {
		return syscall.RawSyscall6(unix.SYS_OPENAT, workingFolder, uintptr(unsafe.Pointer(name)), uintptr(flags|syscall.O_CLOEXEC), 0o666, 0, 0)
	})
	return file(descriptor), err
}

func (f file) transfer(call uintptr, data []byte) (int, error) {
	n, err := retry(func() (_, _ uintptr, _ syscall.Errno) {
		return syscall.RawSyscall(call, uintptr(f), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	})
	return int(n), err
}

func (f file) Read(buffer []byte) (int, error) {
	n, err := f.transfer(unix.SYS_READ, buffer)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

func (f file) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = f.transfer(unix.SYS_WRITE, data[written:])
		written += n
	}
	return written, err
}

func (f file) Chmod(mode fs.FileMode) error {
	_, err := retry(func() (_, _ uintptr, _ syscall.Errno) {
		return syscall.RawSyscall(unix.SYS_FCHMOD, uintptr(f), uintptr(mode.Perm()), 0)
	})
	return err
}

func (f file) Close() error {
	if _, _, errno := syscall.RawSyscall(unix.SYS_CLOSE, uintptr(f), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func rename(from, to string) error {
	old, name := new(cPath).of(from), new(cPath).of(to)
	_, err := retry(func() (_, _ uintptr, _ syscall.Errno) {
		return syscall.RawSyscall6(unix.SYS_RENAMEAT, workingFolder, uintptr(unsafe.Pointer(old)), workingFolder, uintptr(unsafe.Pointer(name)), 0, 0)
	})
	return err
}

// modeOf returns the permissions of what is at a path, and whether it is a regular file, a link or something else.
func modeOf(path string) (fs.FileMode, error) {
	var status unix.Stat_t
	name := new(cPath).of(path)
	_, err := retry(func() (_, _ uintptr, _ syscall.Errno) {
		return syscall.RawSyscall6(unix.SYS_NEWFSTATAT, workingFolder, uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(&status)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	})
	switch permissions := fs.FileMode(status.Mode).Perm(); status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return permissions, err
	case unix.S_IFLNK:
		return permissions | fs.ModeSymlink, err
	default:
		return permissions | fs.ModeIrregular, err
	}
}
