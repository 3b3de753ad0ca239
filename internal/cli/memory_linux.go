package cli

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// prepareMemory has the whole pages of some memory mapped at once, and as large ones, which is
// quicker than a fault for each. It is only advice: if the kernel refuses it, nothing changes.
func prepareMemory(memory []byte) {
	page := uintptr(os.Getpagesize())
	pages := memory[min(-uintptr(unsafe.Pointer(unsafe.SliceData(memory)))%page, uintptr(len(memory))):]
	pages = pages[:uintptr(len(pages))/page*page]
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE)
	_ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE)
}
