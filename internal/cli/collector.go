package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/spvkit/spvkit/internal/words"
)

// The command collects when the heap has grown by some 16 MiB, or by a quarter once it is
// large. It does not while the heap is within what its inputs are known to need: that would free
// next to nothing, and slow the work for as long as it runs. Setting GOGC turns all this off.
const (
	leastPercent = 25
	leastGrowth  = 16 << 20
	// These are about the heap that a byte of input takes, with the room that is never written.
	heapPerBinaryByte, heapPerTextByte = 40, 12
)

var collector struct {
	sync.Mutex
	neededHeap int64 // the most that any input so far was expected to need
}

// tuneCollector sets nothing before the first collection, which a small
// shader never reaches: a change of setting stops all threads.
func tuneCollector() {
	runtime.AddCleanup(new(*int), func(struct{}) {
		retune(0)
		tuneCollector()
	}, struct{}{})
}

// postponeCollection spares a batch the first collection, which would find nothing to free.
func postponeCollection() { retune(0) }

// allowForLarge lets the heap grow to what a large input needs, given its start and its size.
func allowForLarge(start []byte, size int) {
	switch {
	case size < largeInput:
	case words.IsBinary(start):
		retune(heapPerBinaryByte * int64(size))
	default:
		retune(heapPerTextByte * int64(size))
	}
}

// collectAfterLarge frees what a large input has left, so that the next one's takes its place.
func collectAfterLarge(input []byte) {
	if len(input) > 4*largeInput {
		runtime.GC()
		retune(0)
	}
}

func retune(neededHeap int64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	collector.Lock()
	defer collector.Unlock()
	collector.neededHeap = max(collector.neededHeap, neededHeap)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(int64(live[0].Value.Uint64()), collector.neededHeap))
}

// growthPercent returns how much the heap may grow before the next collection.
func growthPercent(live, needed int64) int {
	live = max(live, 4<<20) // the collector counts no less
	return int(max(100*max(leastGrowth, needed-live)/live, leastPercent))
}
