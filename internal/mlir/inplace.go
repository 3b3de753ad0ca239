package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// typedConstant returns the value and the type of a constant that is written in place, or zeros.
// That is a number, a dense attribute, or {type = ..., value = ...}.
func typedConstant(m *ir.Module, a ir.Attr) (ir.Attr, ir.Type) {
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrInt, ir.AttrFloat, ir.AttrDense:
		return a, info.Type
	case ir.AttrDict:
		list := entries(m, a)
		if t := m.AttrInfo(list.get("type")); t.Kind == ir.AttrType && list.get("value") != 0 {
			return list.get("value"), t.Type
		}
	}
	return 0, 0
}

func isScalarAttr(m *ir.Module, a ir.Attr) bool {
	info := m.AttrInfo(a)
	t := m.Info(info.Type)
	return (info.Kind == ir.AttrInt || info.Kind == ir.AttrFloat) && (t.Kind == ir.KindBool || t.Width > 0 && t.Width <= 64)
}

// placeConstant returns the Arg for a constant that is written in place.
func placeConstant(m *ir.Module, value ir.Attr, t ir.Type) ir.Value {
	if info := m.AttrInfo(value); isScalarAttr(m, value) && info.Type == t {
		return m.Constant(t, info.Bits)
	}
	v := m.NewOp(spirv.OpInlineConstant, t, nil, nil)
	m.SetAttr(v, "value", value)
	return v
}

func (p *parser) literalString(lits []uint32, a ir.Attr, at int) []uint32 {
	if !isLiteralString(p.m, a) {
		p.refuse(at, "expected a string without a zero byte")
	}
	return appendWords(p.m, lits, a)
}

// inPlace returns the Arg that an attribute stands for, or zero if it can stand for none.
func (p *parser) inPlace(a ir.Attr, at int) ir.Value {
	m := p.m
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrSymbol:
		return p.symbol(info.Text, at)
	case ir.AttrEnum:
		return m.ConstU32(uint32(info.Bits))
	case ir.AttrType:
		return m.TypeValue(info.Type)
	case ir.AttrString:
		return m.NewOp(spirv.OpString, 0, nil, p.literalString(nil, a, at))
	}
	if value, t := typedConstant(m, a); t != 0 {
		return placeConstant(m, value, t)
	}
	return 0
}

// inPlaceAttr returns the attribute that stands for an Arg that is no operand.
func inPlaceAttr(m *ir.Module, v ir.Value) ir.Attr {
	switch t := m.Type(v); {
	case m.Name(v) != "":
		return symbolAttr(m, m.Name(v))
	case m.Code(v) == spirv.OpConstant:
		return m.ScalarAttr(t, m.Bits(v))
	case m.Code(v) == spirv.OpTypeValue:
		return m.TypeAttr(t)
	case m.Code(v) == spirv.OpString:
		text, _ := spirv.DecodeString(m.Lits(v))
		return m.StringAttr(text)
	case m.AttrInfo(m.Attr(v, "value")).Type == t && t != 0:
		return m.Attr(v, "value")
	default:
		return dictAttr(m, attrList{{Name: "type", Value: m.TypeAttr(t)}, {Name: "value", Value: m.Attr(v, "value")}})
	}
}
