package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// dedupTable finds the instructions that are written only once, by everything but their result id.
type dedupTable struct {
	index    ir.Index[dedupIndex]
	list     []dedupEntry
	operands []uint32
}

type dedupIndex uint32

type dedupEntry struct {
	code       spirv.Op
	tag        uint32 // whatever else distinguishes it, such as a result type or a stride
	start, end uint32 // the range of dedupTable.operands
	id         uint32
}

func (t *dedupTable) reset(expected int) {
	t.index.Reset()
	t.index.Reserve(expected)
	t.list, t.operands = append(ir.Grow(t.list[:0], expected), dedupEntry{}), ir.Grow(t.operands[:0], 2*expected)
}

// intern returns the index of an instruction in t.list, and whether it was just added.
func (t *dedupTable) intern(code spirv.Op, tag uint32, operands []uint32) (i dedupIndex, isNew bool) {
	hash := ir.Hash(uint64(code), uint64(tag))
	for _, word := range operands {
		hash = ir.Hash(uint64(hash), uint64(word))
	}
	i = t.index.Find(hash, func(i dedupIndex) bool {
		s := &t.list[i]
		return s.code == code && s.tag == tag && slices.Equal(t.operands[s.start:s.end], operands)
	})
	if i != 0 {
		return i, false
	}
	i, start := dedupIndex(len(t.list)), uint32(len(t.operands))
	t.operands = append(ir.Grow(t.operands, len(operands)), operands...)
	t.list = append(ir.Grow(t.list, 1), dedupEntry{code: code, tag: tag, start: start, end: uint32(len(t.operands))})
	t.index.Add(hash, i)
	return i, true
}
