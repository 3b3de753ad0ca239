package ir

import "github.com/spvkit/spvkit/internal/spirv"

// Rewrite turns op into another instruction in place. It keeps its position, uses, name and decorations.
func (m *Module) Rewrite(op Op, code spirv.Op, typ Type, args []Value, lits []uint32) {
	m.SetCode(op, code)
	m.SetType(op, typ)
	m.SetArgs(op, args...)
	if len(lits) > 0 || m.HasLits(op) {
		m.SetLits(op, lits...)
	}
}

// ReplaceUses makes every operand that holds old hold with instead.
func (m *Module) ReplaceUses(old, with Value) {
	for slot := m.firstUse(old); slot != 0 && old != with; slot = m.firstUse(old) {
		m.SetUse(Use{m.uses.links.Get(slot).op, slot}, with)
	}
}

// Replace replaces all uses of op by another value, and erases op.
func (m *Module) Replace(op Op, with Value) {
	m.ReplaceUses(op, with)
	m.Erase(op)
}

// InsertReplacement inserts, before old, an op that takes over its type, name, decorations
// and attributes. The caller moves the uses of old to it, with Replace or ReplaceUses.
func (m *Module) InsertReplacement(old Op, code spirv.Op, args ...Value) Op {
	op := m.Before(old).Op(code, m.Type(old), args...)
	m.CopyNotes(op, old)
	return op
}

// ReplaceAllUses replaces every operand that has an entry in the table by that entry. It takes
// one walk of the module and needs no use lists, so it suits a pass that replaces many values.
func (m *Module) ReplaceAllUses(replacements *Table[Value, Value]) {
	for op := range m.All() {
		for use, v := range m.Operands(op) {
			if with := replacements.Get(v); with != 0 {
				m.SetUse(use, with)
			}
		}
	}
}

// Become turns op into v, which must be the op just before it and have no use. That keeps
// the name of op, and unlike Replace it needs no use lists.
func (m *Module) Become(op Op, v Value) {
	m.Rewrite(op, m.Code(v), m.Type(v), m.Args(v), m.Lits(v))
	m.Erase(v)
}

// RetypeFunction gives a function the type that its parameters and the given result make.
func (m *Module) RetypeFunction(function Op, result Type) {
	var inputs, results []Type
	for _, param := range m.Params(function) {
		inputs = append(inputs, m.Type(param))
	}
	if result != Void {
		results = append(results, result)
	}
	m.SetType(function, m.FunctionType(inputs, results))
}
