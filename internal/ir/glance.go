package ir

// These answer common questions about an op more cheaply than the length of a view does.

// HasLits reports whether op has operands that are no ids.
func (m *Module) HasLits(op Op) bool { return m.nodes[op].lits.size > 0 }

// IsDecorated reports whether v has decorations.
func (m *Module) IsDecorated(v Value) bool {
	extra := m.nodes[v].extra
	return extra != 0 && m.extras[extra].decorations.size > 0
}

// IsNamed reports whether v has a name.
func (m *Module) IsNamed(v Value) bool {
	extra := m.nodes[v].extra
	return extra != 0 && m.extras[extra].name != ""
}
