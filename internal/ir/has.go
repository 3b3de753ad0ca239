package ir

// These answer common questions about an op more cheaply than the length of a view does.

// HasLits reports whether op has operands that are no ids.
func (m *Module) HasLits(op Op) bool { return m.nodes[op].has&hasLits != 0 }

// IsDecorated reports whether v has decorations.
func (m *Module) IsDecorated(v Value) bool {
	return m.nodes[v].has&hasExtra != 0 && m.extras[m.details[v].extra].decorations.size > 0
}

// IsNamed reports whether v has a name.
func (m *Module) IsNamed(v Value) bool {
	return m.nodes[v].has&hasExtra != 0 && m.extras[m.details[v].extra].name != ""
}
