package mlir

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// SymbolAttr returns the reference @name, or @name::@nested.
func SymbolAttr(m *ir.Module, name string, nested ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrSymbol, Text: name}, nested...)
}

// IsFlatSymbol reports whether a is a reference to a symbol without nested names.
func IsFlatSymbol(m *ir.Module, a ir.Attr) bool {
	return m.AttrInfo(a).Kind == ir.AttrSymbol && len(m.Elems(a)) == 0
}

// IsScalarAttr reports whether a is a boolean, or a number of at most 64 bits.
func IsScalarAttr(m *ir.Module, a ir.Attr) bool {
	info := m.AttrInfo(a)
	t := m.Info(info.Type)
	return (info.Kind == ir.AttrInt || info.Kind == ir.AttrFloat) && (t.Kind == ir.KindBool || t.Width > 0 && t.Width <= 64)
}

// IsI32Attr reports whether a is an integer of the type i32.
func IsI32Attr(m *ir.Module, a ir.Attr) bool {
	return m.AttrInfo(a).Kind == ir.AttrInt && m.AttrInfo(a).Type == ir.U32
}

// IsLiteralString reports whether a string can be a literal operand, which a zero byte would cut short.
func IsLiteralString(m *ir.Module, a ir.Attr) bool {
	return strings.IndexByte(m.AttrInfo(a).Text, 0) < 0
}

// DenseAttr returns dense<...> of a shaped type. If all elements are equal it keeps only one, as a splat.
func DenseAttr(m *ir.Module, t ir.Type, elems []ir.Attr) ir.Attr {
	if !slices.ContainsFunc(elems, func(a ir.Attr) bool { return a != elems[0] }) {
		elems = elems[:min(len(elems), 1)]
	}
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDense, Type: t}, elems...)
}

// I32ArrayAttr returns [1 : i32, ...].
func I32ArrayAttr(m *ir.Module, words []uint32) ir.Attr {
	return m.ArrayAttr(appendI32Attrs(m, make([]ir.Attr, 0, 4), words)...)
}

// DenseI32ArrayAttr returns an array<i32: ...>.
func DenseI32ArrayAttr(m *ir.Module, words ...uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: ir.U32}, appendI32Attrs(m, nil, words)...)
}

func appendI32Attrs(m *ir.Module, list []ir.Attr, words []uint32) []ir.Attr {
	for _, word := range words {
		list = append(list, m.IntAttr(ir.U32, uint64(word)))
	}
	return list
}

// AppendWords appends the literal words of a number, an enum, a string or a list of these.
func AppendWords(m *ir.Module, words []uint32, a ir.Attr) []uint32 {
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrString:
		return spirv.AppendString(words, info.Text)
	case ir.AttrInt, ir.AttrEnum:
		return append(words, uint32(info.Bits))
	}
	for _, elem := range m.Elems(a) {
		words = AppendWords(m, words, elem)
	}
	return words
}

// EnumAttr returns an enumerant of a kind for which the dialect has an attribute.
func EnumAttr(m *ir.Module, kind spirv.Kind, value uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrEnum, Text: opname.EnumOf(kind).Attr, Bits: uint64(value)})
}

// IsEnumerant reports whether a value has a name in an enum, or for a mask, whether each of its bits has.
func IsEnumerant(kind spirv.Kind, value uint64) bool {
	if value>>32 != 0 || !opname.EnumOf(kind).IsMask() {
		return value>>32 == 0 && kind.Enumerant(uint32(value)) != nil
	}
	for rest := uint32(value); rest != 0; rest &= rest - 1 {
		if kind.Enumerant(rest&-rest) == nil {
			return false
		}
	}
	return true
}
