package ir

import "github.com/spvkit/spvkit/internal/spirv"

// NextOn returns the first op of a block, from op on, that has a region or successors, or whose first
// Arg is not zero in marks. It returns zero if there is none. A value beyond marks counts as zero.
func (m *Module) NextOn(op Op, marks []uint32) Op {
	for nodes := m.nodes; op != 0; {
		n := &nodes[op]
		if int(n.first) < len(marks) && marks[n.first] != 0 || n.has&hasStructure != 0 {
			break
		}
		op = (*Node)(n).After(op)
	}
	return op
}

// MakeCopy turns op, which has an operand, into an OpCopyObject of v. It takes less time than Rewrite.
func (m *Module) MakeCopy(op Op, v Value) {
	m.SetCode(op, spirv.OpCopyObject)
	m.SetArg(op, 0, v)
	n := &m.nodes[op]
	m.releaseOperands(span{n.args.start + 1, n.args.size - 1})
	n.args.size, n.lits = 1, 0
}

// ReplaceOperands replaces every operand that has an entry in a table, by value, with that entry.
// It goes through the pools and not the blocks, which makes it the quickest way to replace many values.
func (m *Module) ReplaceOperands(with []Value) {
	m.uses.built = false
	m.Ticks(len(m.nodes))
	for i, v := range m.operands {
		if int(v) < len(with) && with[v] != 0 {
			m.operands[i] = with[v]
		}
	}
	for i, nodes := 0, m.nodes; i < len(nodes); i++ {
		if v := nodes[i].first; int(v) < len(with) && with[v] != 0 {
			nodes[i].first = with[v]
		}
	}
}

// MayHaveLits reports whether an op that has or had an opcode has operands that are not ids.
func (m *Module) MayHaveLits(code spirv.Op) bool {
	var all uint32
	for nodes, list, i := m.nodes, m.opcodes.lists[code], 0; i < len(list); i++ {
		all |= nodes[list[i]].lits
	}
	return all != 0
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

// A Node is a view of an op, for a walk that reads several of its fields. It holds until an op is made.
type Node node

// Node returns the view of op.
func (m *Module) Node(op Op) *Node { return (*Node)(&m.nodes[op]) }

// Code is Module.Code.
func (n *Node) Code() spirv.Op { return n.code }

// Type is Module.Type.
func (n *Node) Type() Type { return n.typ }

// First returns the first Arg, or zero.
func (n *Node) First() Value { return n.first }

// After returns the op after op, whose view n is. Most ops were made in their order, and a
// processor that predicts the branch need not wait for one node before it reads the next.
func (n *Node) After(op Op) Op {
	if n.next == op+1 {
		return op + 1
	}
	return n.next
}

// NumArgs is Module.NumArgs.
func (n *Node) NumArgs() int { return int(n.args.size) }

// ArgOf returns the Arg at index i of a view, which must have it.
func (m *Module) ArgOf(n *Node, i int) Value { return m.operands[int(n.args.start)+i] }

// Next is Module.Next.
func (n *Node) Next() Op { return n.next }

// Prev is Module.Prev.
func (n *Node) Prev() Op { return n.prev }

// MayBeNamed reports whether the op has ever had a name, a decoration or an attribute.
func (n *Node) MayBeNamed() bool { return n.has&hasExtra != 0 }

// ArgsOf is Args for a view.
func (m *Module) ArgsOf(n *Node) []Value { return view(m.operands, n.args) }

// LitsOf is Lits for a view.
func (m *Module) LitsOf(n *Node) []uint32 {
	return view(m.literals, span{n.lits + 1, m.literals[n.lits]})
}

// HasLits is Module.HasLits.
func (n *Node) HasLits() bool { return n.lits != 0 }
