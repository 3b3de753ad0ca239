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
			if part, _, several := repeatedPart(m, constantOf(m, op), m.Type(op)); several && hasLengthsOf(m, constantOf(m, op), m.Type(op)) {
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

// repeatedPart returns the innermost part that a constant of type t consists of, which
// may be the constant itself, with its type and whether the constant holds it more than once.
func repeatedPart(m *ir.Module, value ir.Attr, t ir.Type) (part ir.Attr, partType ir.Type, several bool) {
	elems := m.Elems(value)
	switch kind := m.AttrInfo(value).Kind; {
	case m.Kind(t) == ir.KindVector && m.NumParts(t) == 1: // which MLIR takes for no composite
	case kind == ir.AttrDense && len(elems) == 1:
		for m.NumParts(t) == 1 {
			t = m.Part(t, 0)
		}
		return elems[0], m.AttrInfo(elems[0]).Type, m.Part(t, 0) != 0
	case kind == ir.AttrArray && len(elems) > 0 && len(elems) == m.NumParts(t) && allEqual(elems) && m.Kind(t) != ir.KindStruct:
		part, partType, several = repeatedPart(m, elems[0], m.Part(t, 0))
		if m.AttrInfo(part).Kind == ir.AttrArray && !isPlainArray(m, partType) {
			return elems[0], m.Part(t, 0), len(elems) > 1 // such a list can stand only for an outermost part
		}
		return part, partType, several || len(elems) > 1
	}
	return value, t, false
}

// isPlainArray reports whether t is the type that MLIR sees in a list: arrays without strides, of scalars or vectors.
func isPlainArray(m *ir.Module, t ir.Type) bool {
	for m.Kind(t) == ir.KindArray && m.Info(t).Stride == 0 {
		t = m.Elem(t)
	}
	return m.Kind(t) == ir.KindVector || m.Part(t, 0) == 0
}

// hasLengthsOf reports whether a list, and its first parts at any depth, are as long
// as their types say. MLIR does not check that of a constant, but does of a replicated one.
func hasLengthsOf(m *ir.Module, value ir.Attr, t ir.Type) bool {
	for ; m.AttrInfo(value).Kind == ir.AttrArray; value, t = m.Elems(value)[0], m.Part(t, 0) {
		if length := len(m.Elems(value)); length == 0 || length != m.NumParts(t) {
			return false
		}
	}
	return true
}

func allEqual[T comparable](list []T) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return item != list[0] })
}
