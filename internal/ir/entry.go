package ir

import "github.com/spvkit/spvkit/internal/spirv"

// EntryPoint names the operands of an OpEntryPoint.
type EntryPoint struct {
	Op        Op
	Model     spirv.ExecutionModel
	Name      string
	Function  Op
	Interface []Value
}

// EntryPoint returns the operands of an OpEntryPoint by name.
func (m *Module) EntryPoint(op Op) EntryPoint {
	name, _ := spirv.DecodeString(m.Lits(op)[1:])
	return EntryPoint{op, spirv.ExecutionModel(m.Lit(op, 0)), name, m.Arg(op, 0), m.Args(op)[1:]}
}
