package ir

import (
	"unsafe"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Grow returns items with room for n more. Use it for a list that is as long
// as the module is large. Where append grows a long list by a quarter, and so
// leaves four times its size as garbage, Grow doubles it. It does not write to
// the new room, which therefore takes no physical memory until it is used.
func Grow[T any](items []T, n int) []T {
	if n <= cap(items)-len(items) {
		return items
	}
	return append(make([]T, 0, max(len(items)+n, 2*cap(items))), items...)
}

// Sizes is how much a reader expects to add to a module. It need not be right.
type Sizes struct{ Ops, Operands, Literals, Blocks, Edges, Notes int }

// Reserve makes room in m. There is as much again for ops, since passes add some
// and moving them all would double the memory that they take.
func (m *Module) Reserve(s Sizes) {
	m.nodes, m.details = Grow(m.nodes, 2*s.Ops), Grow(m.details, 2*s.Ops)
	m.operands, m.literals = Grow(m.operands, 2*s.Operands), Grow(m.literals, s.Literals)
	m.blocks, m.structures = Grow(m.blocks, 2*s.Blocks), Grow(m.structures, 2*s.Blocks)
	m.successors, m.extras = Grow(m.successors, 2*s.Edges), Grow(m.extras, s.Notes)
}

// ReserveOps makes room in the opcode index for a number of ops that are one instruction.
func (m *Module) ReserveOps(code spirv.Op, count int) {
	m.opcodes.lists[code] = Grow(m.opcodes.lists[code], count)
}

// ReserveAttrs makes room for new attributes, and for ops that are to get a name or attributes.
func (m *Module) ReserveAttrs(attrs, owners int) {
	m.attrs, m.extras = Grow(m.attrs, attrs), Grow(m.extras, owners)
	m.attrIndex.Reserve(attrs)
}

// Footprint returns about how many bytes m holds, the room that it does not use included.
func (m *Module) Footprint() int {
	size := room(m.nodes) + room(m.details) + room(m.extras) + room(m.structures) + room(m.blocks) +
		room(m.operands) + room(m.values) + room(m.literals) + room(m.successors) + room(m.decorations) + room(m.namedAttrs) +
		room(m.types) + room(m.structs) + room(m.members) + room(m.typeLists) + room(m.attrs) + room(m.attrLists)
	// Each opcode keeps the room that it had in any module. Counting that would take too long for a small one.
	if cap(m.nodes) > 16*len(m.opcodes.lists) {
		for _, list := range &m.opcodes.lists {
			size += room(list)
		}
	}
	return size
}

func room[T any](pool []T) int { return cap(pool) * int(unsafe.Sizeof(pool[0])) }

// NumEdges is how many successors were ever made in m.
func (m *Module) NumEdges() int { return len(m.successors) }

// Zeroed returns size zeros, in the memory of old if they fit.
func Zeroed[T any](old []T, size int) []T {
	if size > cap(old) {
		return make([]T, size)
	}
	clear(old[:size])
	return old[:size]
}
