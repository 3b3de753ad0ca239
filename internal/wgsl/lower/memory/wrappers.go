package memory

import (
	"strings"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
)

// bareShape returns a shape without the struct that Slang puts around a matrix or an array in a buffer, or zero if t is none.
//
//	struct _MatrixStorage_float4x4 { data: array<vec4f, 4> }        mat4x4f
func (s *shaper) bareShape(t ir.Type, mark markID, align uint64) shapeID {
	m, wrapper := s.m, s.m.Struct(t)
	isMatrix := strings.HasPrefix(wrapper.Name, "_MatrixStorage_")
	if !isMatrix && !strings.HasPrefix(wrapper.Name, "_Array_std") || len(wrapper.Members) != 1 {
		return 0
	}
	data := &wrapper.Members[0]
	if data.Offset != 0 || m.Kind(data.Type) != ir.KindArray {
		return 0
	}
	inner := s.shapeOf(analysis.MemberLayout(m, data), s.marks.member(mark, 0), align)
	if inner == 0 {
		return 0
	}
	column, count := m.Elem(data.Type), m.NumParts(data.Type)
	if isMatrix && s.shapes[inner].kind == asIs && m.Kind(column) == ir.KindVector && m.Elem(column) == ir.F32 && count >= 2 && count <= 4 {
		inner = s.plain(asColumns, m.Matrix(column, count))
	}
	return s.add(shape{kind: asBare, physical: s.shapes[inner].physical, Footprint: s.shapes[inner].Footprint, inner: inner})
}
