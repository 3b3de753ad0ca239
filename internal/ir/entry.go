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

// BuiltIn returns the built-in that a list of decorations names, and whether it names one.
func (list Decorations) BuiltIn() (spirv.BuiltIn, bool) {
	word, ok := list.Word(spirv.DecorationBuiltIn)
	return spirv.BuiltIn(word), ok
}
