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
