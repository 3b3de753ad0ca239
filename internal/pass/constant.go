package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// constantOf returns the value of a spirv.Constant, or zero if v is none.
func constantOf(m *ir.Module, v ir.Value) ir.Attr {
	if m.Code(v) != spirv.OpInlineConstant {
		return 0
	}
	return m.Attr(v, "value")
}

// lanes is the bits of a scalar or vector constant. One lane stands for all if they are equal.
type lanes []uint64

func (l lanes) at(i int) uint64 { return l[min(i, len(l)-1)] }

// are reports whether every lane has the given bits.
func (l lanes) are(bits uint64) bool { return len(l) == 1 && l[0] == bits }

// lanesOf returns the lanes of v, or none if it is no constant of numbers or booleans.
func lanesOf(m *ir.Module, v ir.Value) lanes {
	value := constantOf(m, v)
	switch info := m.AttrInfo(value); info.Kind {
	case ir.AttrInt, ir.AttrFloat:
		return lanes{info.Bits}
	case ir.AttrDense:
		var l lanes
		for _, elem := range m.Elems(value) {
			l = append(l, m.AttrInfo(elem).Bits)
		}
		return l
	}
	return nil
}

func laneWidth(m *ir.Module, t ir.Type) uint32 { return max(m.Info(m.Scalar(t)).Width, 1) }

func allOnes(m *ir.Module, t ir.Type) uint64 { return analysis.Mask(laneWidth(m, t)) }

// insertConstant inserts the spirv.Constant of type t that has the given lanes.
func insertConstant(b ir.Builder, t ir.Type, l ...uint64) ir.Value {
	m, scalar := b.M, b.M.Scalar(t)
	if slices.Min(l) == slices.Max(l) {
		l = l[:1]
	}
	elems := make([]ir.Attr, len(l))
	for i, bits := range l {
		elems[i] = m.ScalarAttr(scalar, bits)
	}
	if t == scalar {
		return insertAttr(b, t, elems[0])
	}
	return insertAttr(b, t, m.InternAttr(ir.AttrInfo{Kind: ir.AttrDense, Type: t}, elems...))
}

func insertAttr(b ir.Builder, t ir.Type, value ir.Attr) ir.Value {
	op := b.Op(spirv.OpInlineConstant, t)
	b.M.SetAttr(op, "value", value)
	return op
}
