package convert

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// newTypeConverter returns a converter whose callback for structs may convert the operands
// of their decorations. If that leads back to the same struct, it fails instead of looping.
func newTypeConverter(m *ir.Module, shape func(*ir.TypeInfo), structure func(ir.Type, ir.Struct) ir.Type) ir.TypeConverter {
	var entered ir.Table[ir.Type, bool]
	return ir.TypeConverter{M: m, Shape: shape, Struct: func(t ir.Type, s ir.Struct) ir.Type {
		if entered.Get(t) {
			diag.Abort(diag.Errorf(diag.Unsupported, 0, "a decoration of a struct names a value whose type holds that struct, which MLIR cannot write; remove the decoration"))
		}
		entered.Set(t, true)
		return structure(t, s)
	}}
}

// eachDecoration visits the decorations of a struct and of its members.
func eachDecoration(s *ir.Struct, visit func(*ir.Decoration)) {
	for i := range s.Decorations {
		visit(&s.Decorations[i])
	}
	for _, member := range s.Members {
		for i := range member.Decorations {
			visit(&member.Decorations[i])
		}
	}
}
