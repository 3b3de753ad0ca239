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
		retuneAfterCollection()
	}
}

// postponeCollection spares a batch the first collection, which would find nothing to free.
func postponeCollection() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(mostPercent)
	}
}

const (
	leastPercent, mostPercent = 25, 400
	leastGrowth               = 16 << 20
)

func retuneAfterCollection() {
	runtime.AddCleanup(new(*int), func(struct{}) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		debug.SetGCPercent(min(max(int(100*leastGrowth/stats.HeapAlloc), leastPercent), mostPercent))
		retuneAfterCollection()
	}, struct{}{})
}

// collectAfterLarge frees the output of a large input, so that the next one's takes its place.
func collectAfterLarge(inputSize int) {
	if inputSize > 4*largeInput {
		runtime.GC()
	}
}
