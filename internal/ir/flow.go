package ir

// Successor is one edge out of a terminator.
type Successor struct {
	Block Block
	args  span
}

// Successors returns the edges out of op.
func (m *Module) Successors(op Op) []Successor {
	if m.nodes[op].has&hasStructure == 0 {
		return nil
	}
	return view(m.successors, m.structures[m.details[op].structure].successors)
}

// Passed returns the values that an edge gives to the arguments of its block.
func (m *Module) Passed(s Successor) []Value { return view(m.operands, s.args) }

// AddSuccessor gives op one more edge.
func (m *Module) AddSuccessor(op Op, to Block, args ...Value) {
	s := m.structureOf(op)
	s.successors = extend(&m.successors, s.successors, Successor{to, m.storeOperands(op, args)})
}

// SetSuccessor replaces the edge at index i.
func (m *Module) SetSuccessor(op Op, i int, to Block, args ...Value) {
	s := &m.Successors(op)[i]
	m.releaseOperands(s.args)
	*s = Successor{to, m.storeOperands(op, args)}
}

// ClearSuccessors drops all edges out of op.
func (m *Module) ClearSuccessors(op Op) {
	if edges := m.Successors(op); len(edges) > 0 {
		for _, s := range edges {
			m.releaseOperands(s.args)
		}
		m.structureOf(op).successors = span{}
	}
}

// CaseValue returns the value that leads an OpSwitch to the successor at index i+1.
func (m *Module) CaseValue(op Op, i int) uint64 {
	if m.Info(m.Type(m.Arg(op, 0))).Width > 32 {
		return uint64(m.Lit(op, 2*i)) | uint64(m.Lit(op, 2*i+1))<<32
	}
	return uint64(m.Lit(op, i))
}

// Loop names the fixed blocks of an OpLoop.
type Loop struct {
	Entry, Header Block
	// The continue construct is the blocks from Continue to Latch, which
	// branches back to the header. Mostly they are one block.
	Continue, Latch Block
	Merge           Block
}

// Loop returns the fixed blocks of a well-formed OpLoop.
func (m *Module) Loop(op Op) Loop {
	l := Loop{Entry: m.FirstBlock(op), Merge: m.LastBlock(op)}
	l.Header, l.Latch = m.NextBlock(l.Entry), m.PrevBlock(l.Merge)
	l.Continue = l.Latch
	for b := l.Latch; b != 0; b = m.PrevBlock(b) {
		if m.blocks[b].continueTarget {
			l.Continue = b
			break
		}
	}
	return l
}

// MarkContinueTarget says whether b starts the continue construct of its loop.
// With no mark, the construct is the block before the merge block alone.
func (m *Module) MarkContinueTarget(b Block, marked bool) { m.blocks[b].continueTarget = marked }
