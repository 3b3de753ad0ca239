package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector lets a large heap grow by less between collections than the
// usual doubling. Little of it holds pointers, so collecting it is quick.
// Nothing is set before the first collection, which a small shader never reaches:
// a change of setting stops all threads.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retuneAfterCollection(usualPercent)
	}
}

const (
	usualPercent, leastPercent = 100, 25
	leastGrowth                = 4 << 20
)

func retuneAfterCollection(percent int) {
	runtime.AddCleanup(new(*int), func(old int) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		percent := min(max(int(100*leastGrowth/stats.HeapAlloc), leastPercent), usualPercent)
		if percent != old {
			debug.SetGCPercent(percent)
		}
		retuneAfterCollection(percent)
	}, percent)
}

// collectAfterLarge frees the output of a large input, so that the next one's takes its place.
func collectAfterLarge(inputSize int) {
	if inputSize > 2*roundBytes {
		runtime.GC()
	}
}
