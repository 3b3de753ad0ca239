package mlir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// foreignText returns the text of a foreign type, and "" for any other.
func foreignText(m *ir.Module, t ir.Type) string {
	if info := m.Info(t); info.Kind == ir.KindForeign {
		return m.AttrInfo(info.Params).Text
	}
	return ""
}

// IsIndex reports whether t is MLIR's index type.
func IsIndex(m *ir.Module, t ir.Type) bool { return foreignText(m, t) == "index" }

// IsInteger reports whether t is an integer type to MLIR, for which the boolean i1 is one.
func IsInteger(m *ir.Module, t ir.Type) bool { return m.Kind(t) == ir.KindInt || t == ir.Bool }

// IsFloat reports whether t is any float type of MLIR, including those that SPIR-V lacks.
func IsFloat(m *ir.Module, t ir.Type) bool {
	text := foreignText(m, t)
	return m.Kind(t) == ir.KindFloat || text == "tf32" || strings.HasPrefix(text, "f")
}

// IsVector reports whether t is a vector that SPIR-V has.
func IsVector(m *ir.Module, t ir.Type) bool {
	info := m.Info(t)
	return info.Kind == ir.KindVector && IsLength(int64(info.Len)) && (info.Elem == ir.Bool || IsWidth(m.Info(info.Elem).Width))
}

// IsWidth reports whether SPIR-V has integers of a width.
func IsWidth(bits uint32) bool { return bits == 8 || bits == 16 || bits == 32 || bits == 64 }

// IsLength reports whether SPIR-V has vectors of a length.
func IsLength(n int64) bool { return n >= 2 && n <= 4 || n == 8 || n == 16 }

// NumElements returns how many elements a shape has. It saturates at a number larger than any input.
func NumElements(sizes []int64) int64 {
	const beyond = 1 << 40
	n := int64(1)
	for _, size := range sizes {
		if size > 0 && n > beyond/size {
			n = beyond
		} else {
			n *= size
		}
	}
	return n
}

// ShapeAttr returns the sizes of a shape as an array of integers without a type.
func ShapeAttr(m *ir.Module, sizes []int64) ir.Attr {
	attrs := make([]ir.Attr, len(sizes))
	for i, size := range sizes {
		attrs[i] = m.WordAttr(uint64(size))
	}
	return m.ArrayAttr(attrs...)
}

// OtherType returns the KindOther type that an instruction declares with the given operands.
func OtherType(m *ir.Module, code spirv.Op, params []ir.Attr) ir.Type {
	info := ir.TypeInfo{Kind: ir.KindOther, Op: code, Params: m.ArrayAttr(params...)}
	for _, param := range slices.Backward(params) {
		if a := m.AttrInfo(param); a.Kind == ir.AttrType {
			info.Elem = a.Type
		}
	}
	return m.Intern(info)
}

// LiteralStruct returns the struct without an identifier that has the shape of s.
// As in MLIR, the order of its decorations does not count: it sorts them.
func LiteralStruct(m *ir.Module, s ir.Struct) ir.Type {
	byKind := func(a, b ir.Decoration) int { return cmp.Compare(a.Kind, b.Kind) }
	slices.SortStableFunc(s.Decorations, byKind)
	for _, member := range s.Members {
		slices.SortStableFunc(member.Decorations, byKind)
	}
	return m.LiteralStruct(s.Members, s.Decorations)
}
