package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// IsOperand reports whether an Arg of the text form is an SSA operand, and not
// written in place as a symbol, a scope or a type is.
func IsOperand(m *ir.Module, v ir.Value) bool { return m.BlockOf(v) != 0 && m.Name(v) == "" }

// TypedConstant returns the value and the type of a constant that is written in place, or zeros if a is
// none. Such a constant is a number, a dense attribute, or {type = ..., value = ...}.
func TypedConstant(m *ir.Module, a ir.Attr) (ir.Attr, ir.Type) {
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrInt, ir.AttrFloat, ir.AttrDense:
		return a, info.Type
	case ir.AttrDict:
		list := Entries(m, a)
		if t := m.AttrInfo(list.Get("type")); t.Kind == ir.AttrType && list.Get("value") != 0 {
			return list.Get("value"), t.Type
		}
	}
	return 0, 0
}

// IsSymbolOrConstant reports whether a is a flat symbol reference or a TypedConstant.
func IsSymbolOrConstant(m *ir.Module, a ir.Attr) bool {
	_, t := TypedConstant(m, a)
	return t != 0 || IsFlatSymbol(m, a)
}

// InPlaceConstant returns the Arg for a constant that is written in place.
func InPlaceConstant(m *ir.Module, value ir.Attr, t ir.Type) ir.Value {
	if info := m.AttrInfo(value); IsScalarAttr(m, value) && info.Type == t {
		return m.Constant(t, info.Bits)
	}
	v := m.NewOp(spirv.OpInlineConstant, t, nil, nil)
	m.SetAttr(v, "value", value)
	return v
}

// InPlaceAttr returns the attribute that spells an Arg for which IsOperand is false.
func InPlaceAttr(m *ir.Module, v ir.Value) ir.Attr {
	switch t := m.Type(v); {
	case m.Name(v) != "":
		return SymbolAttr(m, m.Name(v))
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
		return DictAttr(m, AttrList{{Name: "type", Value: m.TypeAttr(t)}, {Name: "value", Value: m.Attr(v, "value")}})
	}
}
