package sorting

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestStableAgreesWithSlices(t *testing.T) {
	type item struct{ key, place int }
	byKey := func(a, b item) int { return a.key - b.key }
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 300 {
		got := make([]item, size)
		for i := range got {
			got[i] = item{random.IntN(1 + size/3), i}
		}
		want := slices.Clone(got)
		slices.SortStableFunc(want, byKey)
		if Stable(got, byKey); !slices.Equal(got, want) {
			t.Fatalf("%d items: got %v, want %v", size, got, want)
		}
	}
}
