package ir

import (
	"github.com/spvkit/spvkit/internal/spirv"
)

// Dynamic is the size of a dimension that is not known.
const Dynamic = -1

// Shape returns the sizes of a vector, a tensor or a cooperative matrix of the
// text form, and whether t is one of those and has a rank.
func (m *Module) Shape(t Type) (sizes []int64, ok bool) {
	info := m.Info(t)
	list := m.Elems(info.Params)
	switch {
	case info.Kind == KindVector && info.Params == 0:
		return []int64{int64(info.Len)}, true
	case info.Kind == KindVector, info.Kind == KindTensor && info.Params != 0:
	case m.isCooperativeMatrix(info):
		list = list[2:4]
	case m.isTensorARM(info) && len(list) == 2:
		for range m.AttrInfo(list[1]).Bits {
			sizes = append(sizes, Dynamic)
		}
		return sizes, true
	case m.isTensorARM(info) && len(list) == 3:
		list = m.Elems(list[2])
	default:
		return nil, false
	}
	for _, size := range list {
		if scalable := m.Elems(size); len(scalable) > 0 {
			size = scalable[0]
		}
		sizes = append(sizes, int64(m.AttrInfo(size).Bits))
	}
	return sizes, true
}

// isCooperativeMatrix reports whether MLIR's !spirv.coopmatrix can spell a type.
func (m *Module) isCooperativeMatrix(info *TypeInfo) bool {
	params := m.Elems(info.Params)
	if info.Op != spirv.OpTypeCooperativeMatrixKHR || len(params) != 5 {
		return false
	}
	for _, p := range params[1:] {
		if m.AttrInfo(p).Kind != AttrInt {
			return false
		}
	}
	return spirv.KindScope.Enumerant(uint32(m.AttrInfo(params[1]).Bits)) != nil && m.AttrInfo(params[4]).Bits < 3
}

// isTensorARM reports whether MLIR's !spirv.arm.tensor can spell a type.
func (m *Module) isTensorARM(info *TypeInfo) bool {
	const maxRank = 255
	params := m.Elems(info.Params)
	if info.Op != spirv.OpTypeTensorARM {
		return false
	}
	switch len(params) {
	case 2:
		rank := m.AttrInfo(params[1])
		return rank.Kind == AttrInt && rank.Bits > 0 && rank.Bits <= maxRank
	case 3:
		return m.AttrInfo(params[2]).Kind == AttrArray
	}
	return len(params) == 1
}
