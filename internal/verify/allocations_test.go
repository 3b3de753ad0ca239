// The race detector makes appending to a slice allocate.
//go:build !race

package verify

import "testing"

func TestValidModulesAllocateNothing(t *testing.T) {
	var v Verifier
	for _, c := range readCases(t, "*.txt") {
		m := read(t, c.valid(t))
		if n := testing.AllocsPerRun(1, func() { _ = v.Verify(m) }); n != 0 {
			t.Errorf("%s: %v allocations", c.name, n)
		}
	}
}
