package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// IsOperand reports whether an Arg of the text form is an SSA operand, and not
// written in place as a symbol, a scope or a type is.
func IsOperand(m *ir.Module, v ir.Value) bool { return m.BlockOf(v) != 0 && m.Name(v) == "" }

// Field returns the field of an AttrRecord with the given name, or zero.
func Field(m *ir.Module, record ir.Attr, name string) ir.Attr {
	if info := m.AttrInfo(record); info.Kind == ir.AttrRecord {
		for i, field := range opname.RecordNamed(info.Text).Fields {
			if field.Name == name {
				return m.Elems(record)[i]
			}
		}
	}
	return 0
}

// EnumAttr returns an enumerant of a kind for which the dialect has an attribute.
func EnumAttr(m *ir.Module, kind spirv.Kind, value uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrEnum, Text: opname.EnumOf(kind).Attr, Bits: uint64(value)})
}

// TargetEnv returns the spirv.target_env attribute of a module in the text
// form, or else that of the nearest op around it that has one, or zero.
func TargetEnv(m *ir.Module, module ir.Op) ir.Attr {
	for ; module != 0; module = m.Parent(module) {
		if env := m.Attr(module, "spirv.target_env"); env != 0 {
			return env
		}
	}
	return 0
}
