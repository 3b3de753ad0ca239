package syntax

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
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

// constantValue parses an attribute in whose lists a null may state its type.
func (p *parser) constantValue() ir.Attr {
	if !p.Accept('[') {
		return p.Attr(0)
	}
	p.Enter()
	defer p.Leave()
	var parts []ir.Attr
	p.ListUntil(']', func() {
		part := p.constantValue()
		if p.Tok == ':' && mlir.IsRecord(p.m, part, "spirv.null") {
			part = p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrRecord, Text: "spirv.null", Type: p.colonType()})
		}
		parts = append(parts, part)
	})
	return p.m.ArrayAttr(parts...)
}

// constantValue writes a value of type t. A null that is one of its parts is given its type.
func (w *printer) constantValue(value ir.Attr, t ir.Type) {
	isNull := func(a ir.Attr) bool { return mlir.IsRecord(w.m, a, "spirv.null") }
	if w.m.AttrInfo(value).Kind != ir.AttrArray || !slices.ContainsFunc(w.m.Elems(value), isNull) {
		w.attr(value)
		return
	}
	w.text("[")
	for i, part := range w.m.Elems(value) {
		partType := w.m.Part(t, uint32(i))
		w.comma(i)
		if w.constantValue(part, partType); isNull(part) && partType != 0 {
			w.colonType(partType)
		}
		w.checkSize()
	}
	w.text("]")
}

func parseConstant(p *parser, d *opState) {
	value := p.constantValue()
	t := ownType(p.m, value)
	if t == 0 || p.m.Info(t).Op == spirv.OpTypeTensorARM && p.Tok == ':' {
		t = p.colonType()
	}
	d.attrs.Add("value", value)
	d.results = append(d.results, t)
}

func printConstant(w *printer, v *opView) bool {
	value := v.attrs.Take("value")
	w.text(" ")
	w.constantValue(value, v.results[0])
	t := ownType(w.m, value)
	if t == 0 {
		w.colonType(v.results[0])
	}
	return (t == 0 || t == v.results[0]) && len(v.operands) == 0 && !v.hasAnnotations()
}

func parseSpecConstant(p *parser, d *opState) {
	d.attrs.Add("sym_name", p.m.StringAttr(p.SymbolName()))
	if p.AcceptWord("spec_id") {
		p.Expect('(')
		d.attrs.Add("spec_id", p.AttrOfKind(ir.AttrInt, 0))
		p.Expect(')')
	}
	p.Expect('=')
	d.attrs.Add("default_value", p.Attr(0))
}

func printSpecConstant(w *printer, v *opView) bool {
	w.text(" ")
	w.symbol(v.attrs.Take("sym_name"))
	if w.m.AttrInfo(v.attrs.Get("spec_id")).Kind == ir.AttrInt {
		w.text(" spec_id(")
		w.signed(v.attrs.Take("spec_id"))
		w.text(")")
	}
	w.text(" = ")
	w.attr(v.attrs.Take("default_value"))
	return len(v.operands) == 0 && !v.hasAnnotations()
}

func parseSpecComposite(p *parser, d *opState) {
	m := p.m
	d.attrs.Add("sym_name", m.StringAttr(p.SymbolName()))
	p.Expect('(')
	if d.code == spirv.OpSpecConstantComposite {
		var parts []ir.Attr
		p.Separated(func() { parts = append(parts, p.symbolOrConstant()) })
		d.attrs.Add("constituents", m.ArrayAttr(parts...))
	} else {
		d.attrs.Add("constituent", p.symbolOrConstant())
	}
	p.Expect(')')
	d.attrs.Add("type", m.TypeAttr(p.colonType()))
}

func printSpecComposite(w *printer, v *opView) bool {
	parts := w.m.Elems(v.attrs.Take("constituents"))
	if part := v.attrs.Take("constituent"); part != 0 {
		parts = []ir.Attr{part}
	}
	w.text(" ")
	w.symbol(v.attrs.Take("sym_name"))
	w.text(" (")
	for i, part := range parts {
		w.comma(i)
		w.attr(part)
	}
	w.text(")")
	w.colonType(w.m.Type(v.op))
	return len(parts) > 0 && len(v.operands) == 0 && !v.hasAnnotations()
}

// parseSpecOperation parses "wraps" and an op in generic form.
func parseSpecOperation(p *parser, d *opState) {
	m, b := p.m, p.m.NewBlock()
	p.ExpectWord("wraps")
	if p.Tok != lexer.String {
		p.FailAfterPrevious("expected operation name in quotes")
	}
	p.Enter()
	p.openRegion(d.code)
	p.operation(b)
	p.closeRegion()
	p.Leave()
	inner := m.FirstOp(b)
	if opdef.Of(m.Code(inner)).Results != opdef.OneResult || m.Type(inner) == 0 {
		p.FailInOp(d.At, "expected an op that has one result")
	}
	m.AtEnd(b, inner).Op(spirv.OpYield, 0, inner)
	d.regions, d.blocks, d.results = 1, append(d.blocks, b), append(d.results, m.Type(inner))
	p.optionalDict(d)
}

func printSpecOperation(w *printer, v *opView) bool {
	m := w.m
	inner := m.FirstOp(m.FirstBlock(v.op))
	yield := m.Next(inner)
	if m.Code(yield) != spirv.OpYield || m.Arg(yield, 0) != inner || m.Type(inner) != v.results[0] || len(v.operands) > 0 {
		return false
	}
	var wrapped opView
	w.load(&wrapped, inner)
	w.text(" wraps ")
	w.generic(&wrapped)
	w.dict(v.attrs)
	return true
}

func (p *parser) symbolOrConstant() ir.Attr {
	at := p.Start
	a := p.Attr(0)
	if !mlir.IsSymbolOrConstant(p.m, a) {
		p.FailInOp(at, "invalid kind of attribute specified")
	}
	return a
}
