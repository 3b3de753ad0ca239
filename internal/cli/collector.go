package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector lets the heap grow by some 16 MiB between collections, or by a quarter
// once it is large. Little of it holds pointers, so collecting it is quick.
// Nothing is set before the first collection, which a small shader never reaches:
// a change of setting stops all threads.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retuneAfterCollection(usualPercent)
	}
}

const (
	leastPercent, usualPercent, mostPercent = 25, 100, 400
	leastGrowth                             = 16 << 20
)

func retuneAfterCollection(percent int) {
	runtime.AddCleanup(new(*int), func(old int) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		percent := min(max(int(100*leastGrowth/stats.HeapAlloc), leastPercent), mostPercent)
		if percent != old {
			debug.SetGCPercent(percent)
		}
		retuneAfterCollection(percent)
	}, percent)
}

// collectAfterLarge frees the output of a large input, so that the next one's takes its place.
func collectAfterLarge(inputSize int) {
	if inputSize > 4*largeInput {
		runtime.GC()
	}
}
