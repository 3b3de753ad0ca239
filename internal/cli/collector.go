package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector lets the heap grow to some 32 MiB before the first collection,
// which most runs never reach, and from then on collects as usual.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
