package ir

// CopyWithArgs returns a copy of op, which has no region or successors, with other Args. The copy is in no block.
func (m *Module) CopyWithArgs(op Op, args []Value) Op {
	copied := m.NewOp(m.Code(op), m.Type(op), args, m.Lits(op))
	m.CopyNotes(copied, op)
	return copied
}

// A Copier copies ops and blocks inside one module. Operands and successors
// that were copied too, or given to Map, are replaced in the
// copies once Finish is called; all others stay.
type Copier struct {
	m      *Module
	values map[Value]Value
	blocks map[Block]Block
	copies []Op
}

// NewCopier returns a Copier that has copied nothing.
func (m *Module) NewCopier() *Copier {
	return &Copier{m: m, values: map[Value]Value{}, blocks: map[Block]Block{}}
}

// Map makes the copies use another value in the place of old.
func (c *Copier) Map(old, with Value) { c.values[old] = with }

// Op returns a copy of op with its region. The copy is in no block.
func (c *Copier) Op(op Op) Op {
	m := c.m
	copied := m.CopyWithArgs(op, m.Args(op))
	c.values[op] = copied
	c.copies = append(c.copies, copied)
	for _, s := range m.Successors(op) {
		m.AddSuccessor(copied, s.Block, m.Passed(s)...)
	}
	for _, v := range m.Results(op) {
		c.adopt(v, m.AddResult(copied, m.Type(v)))
	}
	for b := range m.Blocks(op) {
		m.PlaceBlock(c.Block(b), copied, 0)
	}
	return copied
}

// Block returns a copy of b with its ops. The copy is in no region.
func (c *Copier) Block(b Block) Block {
	m := c.m
	copied := m.NewBlock()
	c.blocks[b] = copied
	m.blocks[copied].continueTarget = m.blocks[b].continueTarget
	for _, v := range m.BlockArgs(b) {
		c.adopt(v, m.AddBlockArg(copied, m.Type(v)))
	}
	for op := range m.Ops(b) {
		m.Append(copied, c.Op(op))
	}
	return copied
}

func (c *Copier) adopt(old, copied Value) {
	c.m.CopyNotes(copied, old)
	c.values[old] = copied
}

// Finish points the operands and successors of the copies at the copies.
func (c *Copier) Finish() {
	for _, op := range c.copies {
		for use, v := range c.m.Operands(op) {
			if with, ok := c.values[v]; ok {
				c.m.SetUse(use, with)
			}
		}
		edges := c.m.Successors(op)
		for i := range edges {
			if with, ok := c.blocks[edges[i].Block]; ok {
				edges[i].Block = with
			}
		}
	}
	c.copies = c.copies[:0]
}
