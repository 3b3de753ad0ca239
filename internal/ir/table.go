package ir

// Table is a side table indexed by a handle. It grows as it is written and
// reads as zero elsewhere. Keep one between modules to reuse its memory.
type Table[K ~uint32, V any] struct{ items []V }

// Reset makes every entry zero, with room for size of them.
func (t *Table[K, V]) Reset(size int) {
	t.items = Zeroed(t.items, size)
}

// Reserve makes room for size entries in all, which takes no physical memory until they are written.
func (t *Table[K, V]) Reserve(size int) { t.items = Grow(t.items, size-len(t.items)) }

// Get returns the entry of k.
func (t *Table[K, V]) Get(k K) V {
	if int(k) < len(t.items) {
		return t.items[k]
	}
	var zero V
	return zero
}

// Set changes the entry of k.
func (t *Table[K, V]) Set(k K, v V) { *t.At(k) = v }

// At returns the entry of k, to change it. The pointer holds until the table grows.
func (t *Table[K, V]) At(k K) *V {
	if int(k) >= len(t.items) {
		t.items = append(t.items, make([]V, int(k)+1-len(t.items))...)
	}
	return &t.items[k]
}

// EmptyMap returns an empty map, reusing old unless it has grown large:
// clearing costs time for all the room that a map has.
func EmptyMap[K comparable, V any](old map[K]V) map[K]V {
	if old == nil || len(old) > 256 {
		return map[K]V{}
	}
	if len(old) > 0 {
		clear(old)
	}
	return old
}
