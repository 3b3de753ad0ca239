package listing

import (
	"unsafe"

	"github.com/spvkit/spvkit/internal/spirv"
)

// memory is what a listing keeps between modules.
type memory struct {
	insts       slab[Inst]
	kindsOfAll  slab[spirv.Kind]
	shapes      slab[Shape]
	notes       slab[notes]
	decorations slab[Decoration]
	functions   slab[Function]
	blocks      slab[Block]
	edges       slab[*Block]
	lists       slab[*Inst]
}

// Release lets go of the module's words. It keeps the memory for the next.
func (m *Module) Release() {
	m.insts.reset()
	m.kindsOfAll.reset()
	m.shapes.reset()
	m.notes.reset()
	m.decorations.reset()
	m.functions.reset()
	m.blocks.reset()
	m.edges.reset()
	m.lists.reset()
	*m = Module{memory: m.memory}
}

// Footprint returns the bytes that it keeps for instructions. The rest is in proportion to the input that needed those.
func (m *Module) Footprint() int { return cap(m.insts.chunk) * int(unsafe.Sizeof(Inst{})) }

// slab hands out memory in pieces, which takes far less time than allocating each.
type slab[T any] struct {
	chunk []T // its length is what has been taken
}

// reserve makes room for n elements in one piece.
func (s *slab[T]) reserve(n int) {
	const longChunk = 1 << 13
	if len(s.chunk)+n > cap(s.chunk) {
		s.chunk = make([]T, 0, max(n, 16, min(2*cap(s.chunk), longChunk)))
	}
}

// take returns n zero elements.
func (s *slab[T]) take(n int) []T {
	s.reserve(n)
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

// add appends to a list that is likely to stay short.
func (s *slab[T]) add(list []T, item T) []T {
	const short = 64
	if n := len(list); n == cap(list) && n < short {
		list = append(s.take(max(2, 2*n))[:0], list...)
	} else if n == cap(list) {
		list = append(make([]T, 0, 2*n), list...) // append would grow it in smaller steps, and leave more garbage
	}
	return append(list, item)
}

func (s *slab[T]) reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}
