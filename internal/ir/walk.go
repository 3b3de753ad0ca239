package ir

import (
	"iter"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Blocks yields the blocks of op. The current one may be erased or moved.
func (m *Module) Blocks(op Op) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b := m.FirstBlock(op); b != 0; {
			next := m.blocks[b].next
			if !yield(b) {
				return
			}
			b = next
		}
	}
}

// Ops yields the ops of b. Any op may be erased meanwhile, and the current one
// moved. Ops inserted next to the current one are not visited.
func (m *Module) Ops(b Block) iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := m.blocks[b].first; op != 0; {
			n := &m.nodes[op]
			next := n.next
			if n.code != spirv.OpNone && !yield(op) {
				return
			}
			op = next
		}
	}
}

// Walk yields the ops in the region of root, each before the ops of its own
// region, and allows the changes that Ops does.
func (m *Module) Walk(root Op) iter.Seq[Op] {
	return func(yield func(Op) bool) { m.walk(root, yield) }
}

func (m *Module) walk(root Op, yield func(Op) bool) bool {
	for b := m.FirstBlock(root); b != 0; {
		op := m.blocks[b].first
		for b = m.blocks[b].next; op != 0; {
			n := &m.nodes[op]
			next := n.next
			if n.code != spirv.OpNone && (!yield(op) || m.nodes[op].structure != 0 && !m.walk(op, yield)) {
				return false
			}
			op = next
		}
	}
	return true
}

// All yields every op and value that exists now, in the order they were made.
// Each is quicker, if only some instructions matter.
func (m *Module) All() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := range Op(len(m.nodes)) {
			if m.nodes[op].code != spirv.OpNone && !yield(op) {
				return
			}
		}
	}
}

// NextConstruct returns the first selection or loop of a block from op on, or zero.
func (m *Module) NextConstruct(op Op) Op {
	for nodes := m.nodes; op != 0 && nodes[op].code != spirv.OpSelection && nodes[op].code != spirv.OpLoop; {
		op = nodes[op].next
	}
	return op
}

// References calls found for each operand in the region of root that is a global
// variable or a function, with its user. Found must not change the module.
func (m *Module) References(root Op, found func(user Op, global Value)) {
	nodes, operands := m.nodes, m.operands
	look := func(user Op, s span) {
		for _, v := range operands[s.start : s.start+s.size] {
			if code := nodes[v].code; code == spirv.OpGlobalVariable || code == spirv.OpFunction {
				found(user, v)
			}
		}
	}
	for b := m.FirstBlock(root); b != 0; b = m.blocks[b].next {
		for op := m.blocks[b].first; op != 0; {
			n := &nodes[op]
			if look(op, n.args); n.structure != 0 {
				m.References(op, found)
				for _, edge := range m.Successors(op) {
					look(op, edge.args)
				}
			}
			op = n.next
		}
	}
}
