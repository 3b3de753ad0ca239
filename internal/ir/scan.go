package ir

// NextOn returns the first op of a block, from op on, that has a region or successors, or whose first
// Arg is not zero in marks. It returns zero if there is none. A value beyond marks counts as zero.
func (m *Module) NextOn(op Op, marks []uint32) Op {
	for nodes := m.nodes; op != 0; {
		n := &nodes[op]
		if int(n.first) < len(marks) && marks[n.first] != 0 || n.has&hasStructure != 0 {
			break
		}
		op = n.next
	}
	return op
}

// NextOfOrUser returns the first op of a block, from op on, that is one of a set of instructions, or that may
// have an operand that is not zero in marks. It says whether the second holds, as it does for any op with a
// region or successors. The op is zero if there is none. All operands of the ops on the way must be within marks.
func (m *Module) NextOfOrUser(op Op, set *CodeSet, marks []uint8) (_ Op, isUser bool) {
	for nodes := m.nodes; op != 0; {
		n := &nodes[op]
		found := marks[n.first]
		for i := uint32(1); i < n.args.size; i++ {
			found |= marks[m.operands[n.args.start+i]]
		}
		if isUser = found != 0 || n.has&hasStructure != 0; isUser || set[n.code] {
			break
		}
		op = n.next
	}
	return op, isUser
}

// CountUses returns, by value, how many operands hold it: 0, 1, or 2 for more. Edges that are gone may still
// count. It needs no use lists, and reuses the memory that it is given.
func (m *Module) CountUses(counts []uint8) []uint8 {
	counts = Zeroed(counts, len(m.nodes))
	count := func(s span) {
		for _, v := range view(m.operands, s) {
			counts[v] = min(counts[v]+1, 2)
		}
	}
	m.Ticks(len(m.nodes))
	for i := range m.nodes {
		count(m.nodes[i].args)
	}
	for _, edge := range m.successors {
		count(edge.args)
	}
	return counts
}
