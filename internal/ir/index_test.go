package ir

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/property"
)

func TestIndexFindsWhatWasAdded(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		// Few bits of a hash make for collisions, in the slots or in the rest.
		kept := rapid.SampledFrom([]uint32{0, 0xf, 0xffff0000, 0xffffffff}).Draw(t, "kept")
		hash := func(key uint32) uint32 { return Hash(uint64(key), 0) & kept }
		var x Index[uint32]
		var count uint32
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for range rapid.IntRange(1, 70).Draw(t, "more") {
					count++
					x.Add(hash(count), count)
				}
			},
			"reserve": func(t *rapid.T) { x.Reserve(rapid.IntRange(0, 3000).Draw(t, "more")) },
			"clone":   func(*rapid.T) { x = x.clone() },
			"reset": func(*rapid.T) {
				x.Reset()
				count = 0
			},
			"": func(t *rapid.T) {
				for key := uint32(1); key < count+10; key++ {
					if got := x.Find(hash(key), func(h uint32) bool { return h == key }); (got == key) != (key <= count) {
						t.Fatalf("with 1 to %d added, a search for %d gives %d", count, key, got)
					}
				}
			},
		})
	})
}
