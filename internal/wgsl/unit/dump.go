package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Printable returns a copy of the module, as it is between two passes, that MLIR
// text can spell. It is for reading, and need not be valid. What the passes have
// left behind is dropped, and a function of WGSL is a function without a body.
func (u *Unit) Printable() *ir.Module {
	m := u.M.Clone()
	for _, entry := range u.Entries {
		m.SetArgs(entry.Op, append([]ir.Value{entry.Function}, entry.Interface...)...)
	}
	type signature struct {
		name string
		typ  ir.Type
	}
	declared := map[signature]ir.Op{}
	isErased := func(v ir.Value) bool { return m.Code(v) == spirv.OpNone }
	for op := range m.All() {
		switch code := m.Code(op); {
		case code == spirv.OpExtInst && slices.ContainsFunc(m.Args(op), isErased):
			m.Erase(op)
		case code == spirv.OpEntryPoint, code == spirv.OpExecutionMode, code == spirv.OpExecutionModeId:
			if isErased(m.Arg(op, 0)) {
				m.Erase(op)
			} else {
				m.SetArgs(op, slices.DeleteFunc(slices.Clone(m.Args(op)), isErased)...)
			}
		case code == spirv.OpGlobalVariable:
			m.SetDecorations(op, m.Decorations(op).Without(spirv.DecorationCounterBuffer))
		case code == spirv.OpWGSLCall:
			key := signature{u.CalleeName(op), calleeType(m, op)}
			if declared[key] == 0 {
				declared[key] = m.Before(m.Function(op)).OpLits(spirv.OpFunction, key.typ, nil, 0)
				m.SetName(declared[key], key.name)
			}
			m.Rewrite(op, spirv.OpFunctionCall, m.Type(op), append([]ir.Value{declared[key]}, m.Args(op)...), nil)
		}
	}
	return m
}

func calleeType(m *ir.Module, call ir.Op) ir.Type {
	var inputs, results []ir.Type
	for _, arg := range m.Args(call) {
		inputs = append(inputs, m.Type(arg))
	}
	if m.Type(call) != ir.Void {
		results = append(results, m.Type(call))
	}
	return m.FunctionType(inputs, results)
}
