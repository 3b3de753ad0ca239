package ir

import "github.com/spvkit/spvkit/internal/spirv"

// Block is a list of ops with arguments. The blocks of one op are its region.
type Block uint32

type block struct {
	parent         Op
	prev, next     Block
	first, last    Op
	args           span
	extra          uint32
	continueTarget bool
}

// NumBlocks is the size of a table that is indexed by Block.
func (m *Module) NumBlocks() int { return len(m.blocks) }

// NewBlock makes a block that is in no region.
func (m *Module) NewBlock() Block {
	m.blocks = append(m.blocks, block{})
	return Block(len(m.blocks) - 1)
}

// AddBlock makes a block at the end of the region of parent.
func (m *Module) AddBlock(parent Op) Block {
	b := m.NewBlock()
	m.PlaceBlock(b, parent, 0)
	return b
}

// PlaceBlock moves b into the region of parent, before a block or, if that is zero, to the end.
func (m *Module) PlaceBlock(b Block, parent Op, before Block) {
	m.detachBlock(b)
	s := m.structureOf(parent)
	after := s.last
	if before != 0 {
		after, m.blocks[before].prev = m.blocks[before].prev, b
	} else {
		s.last = b
	}
	if after != 0 {
		m.blocks[after].next = b
	} else {
		s.first = b
	}
	m.blocks[b].parent, m.blocks[b].prev, m.blocks[b].next = parent, after, before
}

func (m *Module) detachBlock(b Block) {
	old := &m.blocks[b]
	if old.parent == 0 {
		return
	}
	s := m.structureOf(old.parent)
	if old.prev != 0 {
		m.blocks[old.prev].next = old.next
	} else {
		s.first = old.next
	}
	if old.next != 0 {
		m.blocks[old.next].prev = old.prev
	} else {
		s.last = old.prev
	}
	old.parent = 0
}

// EraseBlock removes b and everything in it.
func (m *Module) EraseBlock(b Block) {
	for m.LastOp(b) != 0 {
		m.Erase(m.LastOp(b))
	}
	for _, v := range m.BlockArgs(b) {
		m.nodes[v].code = spirv.OpNone
	}
	m.detachBlock(b)
}

// FirstBlock returns the entry of the region of op, or zero if it has none.
func (m *Module) FirstBlock(op Op) Block { return m.readStructure(op).first }

// LastBlock returns the last block of op: of a selection or a loop, its merge block.
func (m *Module) LastBlock(op Op) Block { return m.readStructure(op).last }

// NextBlock returns the block after b in its region, or zero.
func (m *Module) NextBlock(b Block) Block { return m.blocks[b].next }

// PrevBlock returns the block before b in its region, or zero.
func (m *Module) PrevBlock(b Block) Block { return m.blocks[b].prev }

// Owner returns the op whose region holds b.
func (m *Module) Owner(b Block) Op { return m.blocks[b].parent }

// BlockArgs returns the arguments of b.
func (m *Module) BlockArgs(b Block) []Value { return view(m.values, m.blocks[b].args) }

// AddBlockArg gives b one more argument. The caller extends the branches to b.
func (m *Module) AddBlockArg(b Block, typ Type) Value {
	v := m.newListed(spirv.OpArgument, typ, &m.blocks[b].args)
	m.details[v].block = b
	return v
}

// RemoveBlockArg drops the argument at index i, which must be unused.
func (m *Module) RemoveBlockArg(b Block, i int) { m.removeListed(&m.blocks[b].args, i) }

// Params returns the parameters of a function: the arguments of its entry block, if it has one.
func (m *Module) Params(function Op) []Value {
	if entry := m.FirstBlock(function); entry != 0 {
		return m.BlockArgs(entry)
	}
	return view(m.values, m.readStructure(function).values)
}

// AddParam gives a function one more parameter. Add its entry block first, if it is to have one.
func (m *Module) AddParam(function Op, typ Type) Value {
	if entry := m.FirstBlock(function); entry != 0 {
		return m.AddBlockArg(entry, typ)
	}
	return m.newListed(spirv.OpArgument, typ, &m.structureOf(function).values)
}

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

// Detach takes op out of its block and leaves it whole.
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
	if m.nodes[op].has&hasStructure != 0 {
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
