package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// node is the part of an op that every walk reads. Two fit a line of the cache.
type node struct {
	code       spirv.Op
	has        parts
	typ        Type
	prev, next Op // of an OpResult, prev is its owner
	args       span
	first      Value  // a copy of the first of its Args, which is the one most asked for
	opcodeSlot uint32 // its position in the opcode index
}

// detail is the rest of an op.
type detail struct {
	block     Block
	lits      span
	structure uint32 // of an OpArgument or OpResult, its index instead
	extra     uint32
	pos       diag.Pos
	loc       Attr
	id        uint32
}

// parts says which fields of a detail are worth reading.
type parts uint8

const (
	hasLits parts = 1 << iota
	hasStructure
	hasExtra
)

// structure is the part of an op that only control flow and containers have.
type structure struct {
	first, last Block
	values      span // results, or the parameters of a function without a body
	successors  span
	header      uint32
}

// structureOf returns the structure of op to change it, making one if need be.
func (m *Module) structureOf(op Op) *structure {
	d := &m.details[op]
	if d.structure == 0 {
		m.nodes[op].has |= hasStructure
		d.structure = uint32(len(m.structures))
		m.structures = append(m.structures, structure{})
	}
	return &m.structures[d.structure]
}

// readStructure returns the structure of op, or an empty one that must stay so.
func (m *Module) readStructure(op Op) *structure {
	if m.nodes[op].has&hasStructure == 0 {
		return &m.structures[0]
	}
	return &m.structures[m.details[op].structure]
}

// lacksRoom reports whether one more op would outgrow a pool.
func (m *Module) lacksRoom(args, lits int) bool {
	return len(m.nodes) == min(cap(m.nodes), cap(m.details)) || cap(m.operands)-len(m.operands) < args || cap(m.literals)-len(m.literals) < lits
}

func (m *Module) makeRoom(args, lits int) {
	m.nodes, m.details = Grow(m.nodes, 1), Grow(m.details, 1)
	m.operands, m.literals = Grow(m.operands, args), Grow(m.literals, lits)
}
