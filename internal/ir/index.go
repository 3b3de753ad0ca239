package ir

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Index is an open-addressing hash set of handles. It stores no keys: the caller hashes what a handle stands
// for and compares the candidates, which makes it several times as fast as a map. The zero Index is empty.
type Index[H ~uint32] struct {
	// slots is the hash table. A used slot has an index of entries, plus one, in its low bits and the rest of
	// the hash in its high bits. Only slots are read at random, so they are kept small.
	slots   []uint32
	entries []indexEntry[H]
}

type indexEntry[H ~uint32] struct {
	hash   uint32
	handle H
}

const smallIndex = 128

// Reset empties x. It keeps its size unless the last use filled little of it.
func (x *Index[H]) Reset() {
	if len(x.entries) == 0 {
		return
	}
	if 16*len(x.entries) < len(x.slots) {
		x.slots = x.slots[:smallIndex]
	}
	x.entries = x.entries[:0]
	clear(x.slots)
}

// Find returns the handle with the given hash for which is holds, or zero.
func (x *Index[H]) Find(hash uint32, is func(H) bool) H {
	for i, mask := hash, uint32(len(x.slots)-1); len(x.slots) > 0; i++ {
		slot := x.slots[i&mask]
		if slot == 0 {
			break
		}
		if slot^hash <= mask {
			if h := x.entries[slot&mask-1].handle; is(h) {
				return h
			}
		}
	}
	return 0
}

// Add enters a handle, which must not be zero.
func (x *Index[H]) Add(hash uint32, handle H) {
	if 2*len(x.entries) >= len(x.slots) {
		x.resize(max(4*len(x.slots), smallIndex))
	}
	x.entries = append(x.entries, indexEntry[H]{hash, handle})
	x.occupy(hash, len(x.entries))
}

func (x *Index[H]) occupy(hash uint32, place int) {
	i, mask := hash, uint32(len(x.slots)-1)
	for x.slots[i&mask] != 0 {
		i++
	}
	x.slots[i&mask] = hash&^mask | uint32(place)
}

// Reserve makes room for more handles, so that the others need not move as they are added.
func (x *Index[H]) Reserve(more int) {
	if need := 2 * (len(x.entries) + more); need > max(len(x.slots), smallIndex) {
		x.resize(1 << bits.Len(uint(need)))
	}
}

// resize rehashes x into a table whose size is a power of two.
func (x *Index[H]) resize(size int) {
	x.slots, x.entries = Zeroed(x.slots, size), Grow(x.entries, size/2-len(x.entries))
	for i, e := range x.entries {
		x.occupy(e.hash, i+1)
	}
}

func (x *Index[H]) clone() Index[H] {
	return Index[H]{slots: slices.Clone(x.slots), entries: slices.Clone(x.entries)}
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
