package ir

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Index finds handles by a hash of what they stand for. The caller compares the
// candidates, so no key is stored; that makes it several times as fast as a map.
// The zero Index is empty.
type Index[H ~uint32] struct {
	slots  []indexSlot[H]
	count  int
	moving []indexSlot[H] // scratch for grow
}

type indexSlot[H ~uint32] struct {
	hash   uint32
	handle H
}

const smallIndex = 128

// Reset empties x. It keeps the size that served last, so that a like use need not grow it again.
func (x *Index[H]) Reset() {
	if x.count == 0 {
		return
	}
	if 16*x.count < len(x.slots) {
		x.slots = x.slots[:smallIndex]
	}
	x.count = 0
	clear(x.slots)
}

// Find returns the handle with the given hash for which is holds, or zero.
func (x *Index[H]) Find(hash uint32, is func(H) bool) H {
	for i := hash; x.count > 0; i++ {
		slot := x.slots[i&uint32(len(x.slots)-1)]
		if slot.handle == 0 || slot.hash == hash && is(slot.handle) {
			return slot.handle
		}
	}
	return 0
}

// Add enters a handle, which must not be zero.
func (x *Index[H]) Add(hash uint32, handle H) {
	if 2*x.count >= len(x.slots) {
		x.grow()
	}
	i, mask := hash, uint32(len(x.slots)-1)
	for x.slots[i&mask].handle != 0 {
		i++
	}
	x.slots[i&mask] = indexSlot[H]{hash, handle}
	x.count++
}

func (x *Index[H]) grow() {
	old, size := x.slots, max(4*len(x.slots), smallIndex)
	if size <= cap(old) { // it grows in place
		x.moving = append(x.moving[:0], old...)
		old = x.moving
	}
	x.slots, x.count = Zeroed(x.slots, size), 0
	for _, slot := range old {
		if slot.handle != 0 {
			x.Add(slot.hash, slot.handle)
		}
	}
}

func (x *Index[H]) clone() Index[H] {
	return Index[H]{slots: slices.Clone(x.slots), count: x.count}
}

// seed differs between runs, so that no input can be made to collide. No result depends on it.
var seed = rand.Uint64() | 1<<63

var textSeed = maphash.MakeSeed()

// HashString hashes text for an Index.
func HashString(text string) uint32 { return uint32(maphash.String(textSeed, text)) }

// HashBytes is HashString for bytes.
func HashBytes(text []byte) uint32 { return uint32(maphash.Bytes(textSeed, text)) }

// Hash mixes two numbers into a hash for an Index.
func Hash(a, b uint64) uint32 {
	high, low := bits.Mul64(a^seed, b^bits.RotateLeft64(seed, 31))
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}
