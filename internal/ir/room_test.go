package ir

import (
	"slices"
	"testing"
)

func TestGrow(t *testing.T) {
	full := []int{1, 2, 3, 4}
	for _, c := range []struct{ more, capacity int }{{-1, 4}, {0, 4}, {1, 8}, {4, 8}, {9, 13}} {
		if got := Grow(full, c.more); !slices.Equal(got, full) || cap(got) != c.capacity {
			t.Errorf("with room for %d more: got %v of capacity %d, want %d", c.more, got, cap(got), c.capacity)
		}
	}
}
