package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// shapeTable holds the instructions that are written once, by all that they say but their id.
type shapeTable struct {
	index    ir.Index[shapeIndex]
	list     []shape
	operands []uint32
}

type shapeIndex uint32

type shape struct {
	code       spirv.Op
	more       uint32 // a further word that tells instructions apart
	start, end uint32 // in shapeTable.operands
	id         uint32
}

func (t *shapeTable) reset(expected int) {
	t.index.Reset()
	t.index.Reserve(expected)
	t.list, t.operands = append(ir.Grow(t.list[:0], expected), shape{}), ir.Grow(t.operands[:0], 2*expected)
}

// intern returns where an instruction is in t.list, and whether it is new there.
func (t *shapeTable) intern(code spirv.Op, more uint32, operands []uint32) (i shapeIndex, isNew bool) {
	hash := ir.Hash(uint64(code), uint64(more))
	for _, word := range operands {
		hash = ir.Hash(uint64(hash), uint64(word))
	}
	i = t.index.Find(hash, func(i shapeIndex) bool {
		s := &t.list[i]
		return s.code == code && s.more == more && slices.Equal(t.operands[s.start:s.end], operands)
	})
	if i != 0 {
		return i, false
	}
	i, start := shapeIndex(len(t.list)), uint32(len(t.operands))
	t.operands = append(ir.Grow(t.operands, len(operands)), operands...)
	t.list = append(ir.Grow(t.list, 1), shape{code: code, more: more, start: start, end: uint32(len(t.operands))})
	t.index.Add(hash, i)
	return i, true
}
