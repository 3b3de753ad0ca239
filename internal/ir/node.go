package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// node holds the fields of an op that every walk reads. Two fit in a cache line.
type node struct {
	code       spirv.Op
	has        detailFlags
	typ        Type
	prev, next Op // for an OpResult, prev is the op that gives it
	args       span
	first      Value  // a copy of its first Arg, which is read most often
	lits       uint32 // where Module.literals has their number, and then them; zero if there are none
}

// detail holds the other fields of an op.
type detail struct {
	structure  uint32 // an index of Module.structures; for an OpArgument or an OpResult, its own index
	extra      uint32
	block      Block
	loc        Attr
	pos        diag.Pos
	id         uint32
	opcodeSlot uint32 // once it isRecoded, its position in the opcode index
}

// detailFlags says which optional fields an op has, so that most queries need not read its detail.
type detailFlags uint8

const (
	hasStructure detailFlags = 1 << iota
	hasExtra
	isRecoded // its opcode has changed
)

// structure holds the region, results and successors of an op. Most ops have none.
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

// readStructure returns the structure of op, or a shared empty one that must not be written.
func (m *Module) readStructure(op Op) *structure {
	if m.nodes[op].has&hasStructure == 0 {
		return &m.structures[0]
	}
	return &m.structures[m.details[op].structure]
}
