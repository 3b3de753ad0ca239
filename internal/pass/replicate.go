package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// promoteToReplicated states once the part that a constant repeats.
//
//	Constant dense<3> : vector<4xi32>  =>  EXT.ConstantCompositeReplicate [3 : i32] : vector<4xi32>
func promoteToReplicated(m *ir.Module, root ir.Op) error {
	for op := range m.Walk(root) {
		switch m.Code(op) {
		case spirv.OpInlineConstant:
			if part, several := repeatedPart(m, constantOf(m, op), m.Type(op)); several {
				m.SetCode(op, spirv.OpInlineReplicate)
				m.SetAttr(op, "value", part)
			}
		case spirv.OpSpecConstantComposite:
			if parts := m.Args(op); len(parts) > 1 && allEqual(parts) {
				m.Rewrite(op, spirv.OpSpecConstantCompositeReplicateEXT, m.Type(op), parts[:1], nil)
			}
		}
	}
	return nil
}

// repeatedPart returns the innermost part that a constant of type t consists
// of, which may be the constant itself, and whether it holds that more than once.
func repeatedPart(m *ir.Module, value ir.Attr, t ir.Type) (part ir.Attr, several bool) {
	elems := m.Elems(value)
	switch kind := m.AttrInfo(value).Kind; {
	case m.Kind(t) == ir.KindVector && m.NumParts(t) == 1: // which MLIR takes for no composite
	case kind == ir.AttrDense && len(elems) == 1:
		for m.NumParts(t) == 1 {
			t = m.Part(t, 0)
		}
		return elems[0], m.Part(t, 0) != 0
	case kind == ir.AttrArray && len(elems) > 0 && len(elems) == m.NumParts(t) && allEqual(elems) && m.Kind(t) != ir.KindStruct:
		part, several = repeatedPart(m, elems[0], m.Part(t, 0))
		return part, several || len(elems) > 1
	}
	return value, false
}

func allEqual[T comparable](list []T) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return item != list[0] })
}
