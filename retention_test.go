package spvkit_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/spvkit/spvkit"
)

// onePool makes the pool of workers predictable: it has one slot for each processor, and a collection ages it.
func onePool(t *testing.T) {
	processors, percent := runtime.GOMAXPROCS(1), debug.SetGCPercent(-1)
	t.Cleanup(func() {
		runtime.GOMAXPROCS(processors)
		debug.SetGCPercent(percent)
	})
}

// retained returns how many mebibytes are still in use after some calls.
func retained(calls func()) int {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC() // two collections empty a pool
	runtime.ReadMemStats(&before)
	calls()
	runtime.GC()
	runtime.ReadMemStats(&after)
	return (int(after.HeapAlloc) - int(before.HeapAlloc)) >> 20
}

// selectedPointers stores through a pointer that is chosen in 2^n ways.
func selectedPointers(n int) []byte {
	return append([]byte("; Version: 1.3\nOpCapability VariablePointers\n"), bytes.Replace(greedy{
		globals: "%shared = OpTypePointer Workgroup %t0\n%p0 = OpVariable %shared Workgroup\n%q0 = OpVariable %shared Workgroup\n",
		body: repeat(n, "%x# = OpLoad %t0 %out\n%is# = OpIEqual %bool %x# %c0\n%p@ = OpSelect %shared %is# %p# %q#\n%q@ = OpSelect %shared %is# %q# %p#\n") +
			fmt.Sprintf("OpStore %%p%d %%c0\n", n),
	}.text(), []byte(`"main" %out`), []byte(`"main"`), 1)...)
}

func TestSmallInputLeavesLittleMemory(t *testing.T) {
	onePool(t)
	for name, c := range map[string]struct {
		input   []byte
		options spvkit.Options
		want    error
	}{
		"refused":    {selectedPointers(30), spvkit.Options{}, spvkit.ErrLimit},
		"translated": {selectedPointers(16), spvkit.Options{}, nil},
		"checked":    {selectedPointers(16), spvkit.Options{To: spvkit.Binary, TargetEnv: "webgpu"}, nil},
	} {
		held := retained(func() {
			if _, err := spvkit.Convert(c.input, c.options); !errors.Is(err, c.want) {
				t.Errorf("%s: got the error %v", name, err)
			}
		})
		if held > 8 {
			t.Errorf("%s: %d MiB are still held", name, held)
		}
	}
}

func TestMemoryFollowsRecentInputs(t *testing.T) {
	large := convert(t, manySelections(20_000).text(), spvkit.Options{To: spvkit.Binary})
	small := manySelections(1).text()
	onePool(t)
	for _, options := range []spvkit.Options{{}, {To: spvkit.MLIR}, {To: spvkit.Binary, Passes: "cse"}} {
		after := func(smallCalls int) int {
			return retained(func() {
				convert(t, large, options)
				for range smallCalls {
					convert(t, small, options)
				}
			})
		}
		if held := after(10); held < 16 && poolsKeepAll {
			t.Errorf("to %s: only %d MiB are ready for the next large module", options.To, held)
		}
		if held := after(200); held > 2 {
			t.Errorf("to %s: %d MiB are still held after many small modules", options.To, held)
		}
	}
}

func TestValidatorsMemoryFollowsRecentInputs(t *testing.T) {
	large := convert(t, manySelections(20_000).text(), spvkit.Options{To: spvkit.Binary})
	small := convert(t, manySelections(1).text(), spvkit.Options{To: spvkit.Binary})
	onePool(t)
	held := retained(func() {
		for _, input := range append([][]byte{large}, slices.Repeat([][]byte{small}, 200)...) {
			if err := spvkit.Validate(input, spvkit.ValidateOptions{}); err != nil {
				t.Fatal(err)
			}
		}
	})
	if held > 2 {
		t.Errorf("%d MiB are still held after many small modules", held)
	}
}
