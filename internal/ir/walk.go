package ir

import (
	"iter"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Blocks yields the blocks of op. The current one may be erased or moved.
func (m *Module) Blocks(op Op) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b := m.FirstBlock(op); b != 0; {
			m.Tick()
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
			m.TickAt(uint32(op))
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
		m.Tick()
		op := m.blocks[b].first
		for b = m.blocks[b].next; op != 0; {
			m.TickAt(uint32(op))
			n := &m.nodes[op]
			next := n.next
			if n.code != spirv.OpNone && (!yield(op) || m.nodes[op].has&hasStructure != 0 && !m.walk(op, yield)) {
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
			if m.TickAt(uint32(op)); m.nodes[op].code != spirv.OpNone && !yield(op) {
				return
			}
		}
	}
}

// NextConstruct returns the first selection or loop of a block from op on, or zero.
func (m *Module) NextConstruct(op Op) Op {
	for nodes := m.nodes; op != 0 && !IsConstruct(nodes[op].code); {
		op = (*Node)(&nodes[op]).After(op)
	}
	return op
}

// CodeSet is a set of instructions.
type CodeSet [spirv.NumOps]bool

// NextOf returns the first op of a block, from op on, that is one of a set of instructions, or zero.
func (m *Module) NextOf(op Op, set *CodeSet) Op {
	for nodes := m.nodes; op != 0 && !set[nodes[op].code]; {
		op = (*Node)(&nodes[op]).After(op)
	}
	return op
}
