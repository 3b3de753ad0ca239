package ir

// These answer common questions about an op more cheaply than the length of a view does.

// HasLits reports whether op has operands that are no ids.
func (m *Module) HasLits(op Op) bool { return m.nodes[op].lits.size > 0 }

// IsDecorated reports whether v has decorations.
func (m *Module) IsDecorated(v Value) bool { return m.extras[m.nodes[v].extra].decorations.size > 0 }
