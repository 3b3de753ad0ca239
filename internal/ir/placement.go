package ir

import "github.com/spvkit/spvkit/internal/spirv"

// FirstOp returns the first op of b, or zero.
func (m *Module) FirstOp(b Block) Op { return m.blocks[b].first }

// LastOp returns the last op of b, which in a function is its terminator, or zero.
func (m *Module) LastOp(b Block) Op { return m.blocks[b].last }

// Next returns the op after op in its block, or zero.
func (m *Module) Next(op Op) Op { return m.nodes[op].next }

// Prev returns the op before op in its block, or zero.
func (m *Module) Prev(op Op) Op { return m.nodes[op].prev }

// BlockOf returns the block that holds an op or defines a value, or zero.
func (m *Module) BlockOf(v Value) Block { return m.details[m.Definer(v)].block }

// Parent returns the op whose region holds an op or defines a value, or zero.
func (m *Module) Parent(v Value) Op { return m.blocks[m.BlockOf(v)].parent }

// Function returns the function that op is in, or zero.
func (m *Module) Function(op Op) Op {
	for op = m.Parent(op); op != 0; op = m.Parent(op) {
		if code := m.Code(op); code == spirv.OpFunction || code == spirv.OpFuncFunc {
			break
		}
	}
	return op
}

// Append moves op to the end of b.
func (m *Module) Append(b Block, op Op) { m.Place(op, b, 0) }

// Place moves op into b, before another op or, if that is zero, to the end.
func (m *Module) Place(op Op, b Block, before Op) {
	n, d, into := &m.nodes[op], &m.details[op], &m.blocks[b]
	if d.block != 0 {
		m.Detach(op)
	}
	after := into.last
	if before != 0 {
		after, m.nodes[before].prev = m.nodes[before].prev, op
	} else {
		into.last = op
	}
	if after != 0 {
		m.nodes[after].next = op
	} else {
		into.first = op
	}
	d.block, n.prev, n.next = b, after, before
}

// Detach unlinks op from its block. It keeps its operands and region, and may be placed again.
func (m *Module) Detach(op Op) {
	n, d := &m.nodes[op], &m.details[op]
	if d.block == 0 {
		return
	}
	if n.prev != 0 {
		m.nodes[n.prev].next = n.next
	} else {
		m.blocks[d.block].first = n.next
	}
	if n.next != 0 {
		m.nodes[n.next].prev = n.prev
	} else {
		m.blocks[d.block].last = n.prev
	}
	d.block = 0
}

// Erase removes op and everything in its region. Its results must be unused
// by the time the pass ends.
func (m *Module) Erase(op Op) {
	if m.TickAt(uint32(op)); m.nodes[op].has&hasStructure != 0 {
		s := m.readStructure(op)
		for s.last != 0 {
			m.EraseBlock(s.last)
		}
		for _, v := range view(m.values, s.values) {
			m.nodes[v].code = spirv.OpNone
		}
		m.ClearSuccessors(op)
	}
	m.releaseOperands(m.nodes[op].args)
	m.Detach(op)
	n := &m.nodes[op]
	n.code, n.args, n.first = spirv.OpNone, span{}, 0
}

// SplitBlock moves op and all that follows it to a new block after its own, and returns that.
func (m *Module) SplitBlock(op Op) Block {
	old, b := m.BlockOf(op), m.NewBlock()
	m.PlaceBlock(b, m.Owner(old), m.NextBlock(old))
	m.MoveOps(op, b)
	return b
}

// MoveOps moves op and all that follows it to the end of b.
func (m *Module) MoveOps(op Op, b Block) {
	for op != 0 {
		next := m.Next(op)
		m.Append(b, op)
		op = next
	}
}
