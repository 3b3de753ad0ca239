//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// The layout file is a pipe that nobody reads, so the command waits while it has a temporary file.
func TestSignalLeavesNoTemporaryFile(t *testing.T) {
	// A child inherits a signal that is ignored, as under nohup, but not one that is handled.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT)
	defer signal.Reset()
	for _, number := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM} {
		folder := t.TempDir()
		if err := syscall.Mkfifo(filepath.Join(folder, "out.wgsl.json"), 0o600); err != nil {
			t.Fatal(err)
		}
		command := exec.Command("spvkit", "convert", "--layout", "-o", filepath.Join(folder, "out.wgsl"), "../../examples/shade.frag.spv")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		temporaries := func() int {
			names, _ := filepath.Glob(filepath.Join(folder, ".spvkit-*"))
			return len(names)
		}
		for deadline := time.Now().Add(time.Minute); temporaries() == 0 && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		before := temporaries()
		if err := command.Process.Signal(number); err != nil {
			t.Fatal(err)
		}
		_ = command.Wait()
		if status := command.ProcessState.ExitCode(); before != 1 || temporaries() != 0 || status != 128+int(number) {
			t.Errorf("%v: %d temporary files before and %d after, and the status %d", number, before, temporaries(), status)
		}
	}
}
