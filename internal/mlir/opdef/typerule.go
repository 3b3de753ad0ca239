package opdef

import (
	"fmt"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

// ValueTypes holds the types of an op's operands and result, indexed by ValueIndex.
type ValueTypes [AllOperands + 1]ir.Type

// TypeRule infers a type that a format leaves out, or checks a type from which others are inferred.
type TypeRule struct {
	to, from ValueIndex
	derive   func(*ir.Module, ir.Type) ir.Type

	holds func(*ir.Module, ir.Type) bool
	fault string // a format that takes the type
}

// newRule compiles one of
//
//	b=a, b=i1, b=elem(a)  b has the type of a, a fixed one, or one that follows from that of a
//	a:float:name          a is of a kind; MLIR's message calls it name
func newRule(text string) TypeRule {
	r := TypeRule{to: indexOf(text[0])}
	if text[1] == ':' {
		kind, name, _ := strings.Cut(text[2:], ":")
		r.holds, r.fault = constraint(kind)
		if name != "" {
			r.fault = "'" + name + "' must be " + r.fault + ", but got '%s'"
		}
		return r
	}
	function, argument, _ := strings.Cut(text[2:], "(")
	if argument != "" {
		r.from = indexOf(argument[0])
	}
	switch function {
	case "i1":
		r.derive = func(*ir.Module, ir.Type) ir.Type { return ir.Bool }
	case "i32":
		r.derive = func(*ir.Module, ir.Type) ir.Type { return ir.U32 }
	case "bool":
		r.derive = func(m *ir.Module, t ir.Type) ir.Type { return m.Vector(ir.Bool, int(lanes(m, t))) }
	case "elem":
		r.derive = (*ir.Module).Elem
	case "first":
		r.derive = func(m *ir.Module, t ir.Type) ir.Type { return m.Part(t, 0) }
	default:
		r.from, r.derive = indexOf(function[0]), func(_ *ir.Module, t ir.Type) ir.Type { return t }
	}
	return r
}

// Apply fills in or checks one of the types, and returns MLIR's message if the check fails.
func (r *TypeRule) Apply(m *ir.Module, types *ValueTypes) string {
	switch {
	case r.derive != nil:
		types[r.to] = r.derive(m, types[r.from])
	case r.holds(m, types[r.to]):
	case strings.Contains(r.fault, "%s"):
		return fmt.Sprintf(r.fault, spell.Type(m, types[r.to]))
	default:
		return r.fault
	}
	return ""
}

func constraint(kind string) (holds func(*ir.Module, ir.Type) bool, wanted string) {
	const lengths = " values of length 2/3/4/8/16"
	lanesOf := func(wanted string, is func(*ir.TypeInfo) bool) (func(*ir.Module, ir.Type) bool, string) {
		return func(m *ir.Module, t ir.Type) bool {
				return is(m.Info(t)) || mlir.IsLength(lanes(m, t)) && is(m.Info(m.Elem(t)))
			},
			wanted + " or fixed-length vector of " + wanted + lengths
	}
	switch kind {
	case "float":
		return lanesOf("16/32/64-bit float", func(t *ir.TypeInfo) bool { return t.Kind == ir.KindFloat && t.Encoding == ir.IEEE })
	case "integer":
		return lanesOf("8/16/32/64-bit integer", func(t *ir.TypeInfo) bool { return t.Kind == ir.KindInt && mlir.IsWidth(t.Width) })
	case "bool":
		return lanesOf("bool", func(t *ir.TypeInfo) bool { return t.Kind == ir.KindBool })
	case "vector":
		return mlir.IsVector, "vector of bool or 8/16/32/64-bit integer or 16/32/64-bit float or BFloat16" + lengths
	case "pointer":
		return func(m *ir.Module, t ir.Type) bool { return m.Kind(t) == ir.KindPointer && m.Elem(t) != 0 }, "any SPIR-V pointer type"
	case "sampled":
		return func(m *ir.Module, t ir.Type) bool { return m.Kind(t) == ir.KindSampledImage }, "any SPIR-V sampled image type"
	case "pair":
		return func(m *ir.Module, t ir.Type) bool { return len(m.Members(t)) == 2 }, "expected spirv.struct type with two members"
	}
	panic("opdef: no constraint is named " + kind)
}

// lanes returns how many elements a vector of any rank has, and 1 for any other type.
func lanes(m *ir.Module, t ir.Type) int64 {
	if info := m.Info(t); info.Kind != ir.KindVector || info.Params == 0 {
		return int64(m.Lanes(t))
	}
	sizes, _ := m.Shape(t)
	return mlir.NumElements(sizes)
}
