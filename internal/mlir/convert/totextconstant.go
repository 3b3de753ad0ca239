package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// isDense reports whether a constant of a type is a dense attribute.
func isDense(m *ir.Module, t ir.Type) bool {
	sizes, ok := m.Shape(t)
	return ok && !slices.Contains(sizes, ir.Dynamic)
}

// insertConstant inserts the op of the text form that stands for a constant. The caller sets its value, from
// valueFor.
func (t *textConverter) insertConstant(v ir.Value, b ir.Builder) ir.Op {
	m, code := t.m, spirv.OpInlineConstant
	switch t.value(v); m.Code(v) {
	case spirv.OpConstantCompositeReplicateEXT:
		code = spirv.OpInlineReplicate
	case spirv.OpUndef:
		code = spirv.OpUndef
	}
	return b.Op(code, m.Type(v))
}

// valueFor returns the attribute "value" for the op that insertConstant made from v, or zero if it takes
// none.
func (t *textConverter) valueFor(copied ir.Op, v ir.Value) ir.Attr {
	switch t.m.Code(copied) {
	case spirv.OpInlineReplicate:
		for t.m.Code(v) == spirv.OpConstantCompositeReplicateEXT {
			v = t.m.Arg(v, 0)
		}
		return t.value(v)
	case spirv.OpInlineConstant:
		return t.value(v)
	}
	return 0
}

// value returns a constant as an attribute.
func (t *textConverter) value(v ir.Value) ir.Attr {
	if t.values.Get(v) == 0 {
		t.chain.Enter(t.m.Pos(v))
		t.values.Set(v, t.newValue(v))
		t.chain.Leave()
	}
	return t.values.Get(v)
}

func (t *textConverter) newValue(v ir.Value) ir.Attr {
	m, typ := t.m, t.m.Type(v)
	if bits, ok := m.ScalarBits(v); ok {
		if m.Info(typ).Width > 64 {
			unsupported(m, v, "MLIR text cannot hold a constant of more than 64 bits")
		}
		return m.ScalarAttr(typ, bits)
	}
	switch m.Code(v) {
	case spirv.OpUndef:
		return mlir.RecordAttr(m, "spirv.undef")
	case spirv.OpConstantNull:
		if isDense(m, typ) {
			return mlir.DenseAttr(m, typ, []ir.Attr{m.ScalarAttr(m.Elem(typ), 0)})
		}
		return mlir.RecordAttr(m, "spirv.null")
	case spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT:
		return t.composite(v)
	}
	unsupported(m, v, "MLIR text cannot have this as a part of a constant; write SPIR-V or its assembly instead")
	return 0
}

func (t *textConverter) composite(v ir.Value) ir.Attr {
	m, typ := t.m, t.m.Type(v)
	var parts []ir.Attr
	for _, part := range m.Args(v) {
		parts = append(parts, t.value(part))
	}
	if isDense(m, typ) {
		if elems := t.flatten(v, parts); elems != nil {
			return mlir.DenseAttr(m, typ, elems)
		}
	}
	if count := m.NumParts(typ); m.Code(v) == spirv.OpConstantCompositeReplicateEXT && count > 0 {
		t.spend(int64(count), m.Pos(v))
		parts = slices.Repeat(parts, count)
	}
	return m.ArrayAttr(parts...)
}

// flatten returns the scalar elements of a constant, or only one if it is a splat. It returns nil if some
// are undefined.
func (t *textConverter) flatten(v ir.Value, parts []ir.Attr) (elems []ir.Attr) {
	m := t.m
	sizes, _ := m.Shape(m.Type(v))
	if len(parts) == 0 || len(sizes) == 0 {
		return nil
	}
	same := !slices.ContainsFunc(parts, func(a ir.Attr) bool { return a != parts[0] })
	for _, part := range parts {
		inner := m.Elems(part)
		switch {
		case mlir.IsScalarAttr(m, part):
			inner = []ir.Attr{part}
		case m.AttrInfo(part).Kind != ir.AttrDense:
			return nil
		}
		if same && len(inner) == 1 {
			return inner
		}
		if each := mlir.NumElements(sizes[1:]); len(sizes) > 1 {
			if t.spend(each, m.Pos(v)); len(inner) == 1 {
				inner = slices.Repeat(inner, int(each))
			}
		}
		elems = append(elems, inner...)
	}
	if int64(len(elems)) != mlir.NumElements(sizes) {
		return nil
	}
	return elems
}
