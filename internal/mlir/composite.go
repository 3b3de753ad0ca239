package mlir

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// ownType returns the type that the value of a constant states, or zero if the op must state one.
func ownType(m *ir.Module, value ir.Attr) ir.Type {
	info := m.AttrInfo(value)
	if kind := m.Kind(info.Type); info.Kind == ir.AttrType || info.Kind == ir.AttrDenseArray || kind == ir.KindTensor || kind == ir.KindVoid {
		return 0
	}
	return info.Type
}

func parseConstant(p *parser, d *draft) {
	value := p.attr(0)
	t := ownType(p.m, value)
	if t == 0 || p.m.Info(t).Op == spirv.OpTypeTensorARM && p.tok == ':' {
		t = p.colonType()
	}
	d.attrs.add("value", value)
	d.results = append(d.results, t)
}

func printConstant(w *printer, v *view) bool {
	value := v.attrs.take("value")
	w.text(" ")
	w.attr(value)
	t := ownType(w.m, value)
	if t == 0 {
		w.colonType(v.results[0])
	}
	return (t == 0 || t == v.results[0]) && len(v.operands) == 0 && !v.hasNotes()
}

// partAt returns the type at some indices of a composite, or else the fault.
func partAt(m *ir.Module, t ir.Type, indices ir.Attr) (ir.Type, string) {
	if m.AttrInfo(indices).Kind != ir.AttrArray {
		return 0, "expected a 32-bit integer array attribute for 'indices'"
	}
	if len(m.Elems(indices)) == 0 {
		return 0, "expected at least one index for spirv.CompositeExtract"
	}
	for _, a := range m.Elems(indices) {
		if m.AttrInfo(a).Kind != ir.AttrInt {
			return 0, fmt.Sprintf("expected an 32-bit integer for index, but found '%s'", spell.Attr(m, a))
		}
		index, info, size := int64(int32(m.AttrInfo(a).Bits)), m.Info(t), int64(m.NumParts(t))
		switch {
		case info.Kind == ir.KindRuntimeArray, info.LenValue != 0, info.Op == spirv.OpTypeCooperativeMatrixKHR,
			info.Op == spirv.OpTypeCooperativeMatrixNV, info.Op == spirv.OpTypeTensorARM, info.Op == spirv.OpTypeVectorIdEXT:
		case info.Kind != ir.KindStruct && info.Kind != ir.KindArray && info.Kind != ir.KindMatrix && !isVector(m, t):
			return 0, fmt.Sprintf("cannot extract from non-composite type '%s' with index %d", spell.Type(m, t), index)
		case index < 0 || index >= size:
			return 0, fmt.Sprintf("index %d out of bounds for '%s'", index, spell.Type(m, t))
		}
		t = m.Part(t, uint32(index))
	}
	return t, ""
}

func parseExtract(p *parser, d *draft) {
	composite := p.use()
	at := p.start
	indices := p.attr(0)
	t := p.colonType()
	d.operands = append(d.operands, p.resolve(composite, t))
	part, fault := partAt(p.m, t, indices)
	if fault != "" {
		p.refuse(at, "%s", fault)
	}
	d.attrs.add("indices", indices)
	d.results = append(d.results, part)
}

func printExtract(w *printer, v *view) bool {
	if len(v.operands) != 1 {
		return false
	}
	t, indices := w.m.Type(v.operands[0]), v.attrs.take("indices")
	w.text(" ")
	w.value(v.operands[0])
	w.attr(indices)
	w.colonType(t)
	part, _ := partAt(w.m, t, indices)
	return part == v.results[0] && !v.hasNotes()
}

func parseInsert(p *parser, d *draft) {
	p.twoOperands(d)
	d.attrs.add("indices", p.attr(0))
	part := p.colonType()
	p.expectWord("into")
	t := p.typ()
	d.operands, d.results = append(d.operands, p.resolve(d.uses[0], part), p.resolve(d.uses[1], t)), append(d.results, t)
}

func printInsert(w *printer, v *view) bool {
	if len(v.operands) != 2 || w.m.Type(v.operands[1]) != v.results[0] {
		return false
	}
	w.text(" ")
	w.values(v.operands)
	w.attr(v.attrs.take("indices"))
	w.colonType(w.m.Type(v.operands[0]))
	w.text(" into ")
	w.typ(v.results[0])
	return !v.hasNotes()
}

func parseSpecConstant(p *parser, d *draft) {
	d.attrs.add("sym_name", p.m.StringAttr(p.symbolName()))
	if p.acceptWord("spec_id") {
		p.expect('(')
		d.attrs.add("spec_id", p.attrOfKind(ir.AttrInt, 0))
		p.expect(')')
	}
	p.expect('=')
	d.attrs.add("default_value", p.attr(0))
}

func printSpecConstant(w *printer, v *view) bool {
	w.text(" ")
	w.symbol(v.attrs.take("sym_name"))
	if w.m.AttrInfo(v.attrs.get("spec_id")).Kind == ir.AttrInt {
		w.text(" spec_id(")
		w.signed(v.attrs.take("spec_id"))
		w.text(")")
	}
	w.text(" = ")
	w.attr(v.attrs.take("default_value"))
	return len(v.operands) == 0 && !v.hasNotes()
}

func parseSpecComposite(p *parser, d *draft) {
	m := p.m
	d.attrs.add("sym_name", m.StringAttr(p.symbolName()))
	p.expect('(')
	if d.code == spirv.OpSpecConstantComposite {
		var parts []ir.Attr
		p.separated(func() { parts = append(parts, p.symbolOrConstant()) })
		d.attrs.add("constituents", m.ArrayAttr(parts...))
	} else {
		d.attrs.add("constituent", p.symbolOrConstant())
	}
	p.expect(')')
	d.attrs.add("type", m.TypeAttr(p.colonType()))
}

func printSpecComposite(w *printer, v *view) bool {
	parts := w.m.Elems(v.attrs.take("constituents"))
	if part := v.attrs.take("constituent"); part != 0 {
		parts = []ir.Attr{part}
	}
	w.text(" ")
	w.symbol(v.attrs.take("sym_name"))
	w.text(" (")
	for i, part := range parts {
		w.comma(i)
		w.attr(part)
	}
	w.text(")")
	w.colonType(w.m.Type(v.op))
	return len(parts) > 0 && len(v.operands) == 0 && !v.hasNotes()
}

// parseSpecOperation parses "wraps" and an op in generic form.
func parseSpecOperation(p *parser, d *draft) {
	m, b := p.m, p.m.NewBlock()
	p.expectWord("wraps")
	if p.tok != tokString {
		p.wrong("expected operation name in quotes")
	}
	p.enter()
	p.openRegion(d.code)
	p.operation(b)
	p.closeRegion()
	p.leave()
	inner := m.FirstOp(b)
	if syntaxOf(m.Code(inner)).results != oneResult || m.Type(inner) == 0 {
		p.refuse(d.at, "expected an op that has one result")
	}
	m.AtEnd(b, inner).Op(spirv.OpYield, 0, inner)
	d.regions, d.blocks, d.results = 1, append(d.blocks, b), append(d.results, m.Type(inner))
	p.optionalDict(d)
}

func printSpecOperation(w *printer, v *view) bool {
	m := w.m
	inner := m.FirstOp(m.FirstBlock(v.op))
	yield := m.Next(inner)
	if m.Code(yield) != spirv.OpYield || m.Arg(yield, 0) != inner || m.Type(inner) != v.results[0] || len(v.operands) > 0 {
		return false
	}
	var wrapped view
	w.raise(&wrapped, inner)
	w.text(" wraps ")
	w.generic(&wrapped)
	w.dict(v.attrs)
	return true
}
