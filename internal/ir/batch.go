package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A Batch is ops that a reader makes at once, which costs less than half of making each. They get consecutive
// handles from NumOps on, so one may be an operand of the next.
type Batch struct {
	Ops []Draft
	// Args and Lits have the operands of all the ops, one op after another.
	Args []Value
	Lits []uint32
}

// A Draft is one op of a Batch.
type Draft struct {
	Code             spirv.Op
	NumArgs, NumLits uint16
	Type             Type
	Pos              diag.Pos
	ID               uint32
}

// AppendBatch makes the ops of a batch, which must have some, at the end of a block.
func (m *Module) AppendBatch(b Block, loc Attr, batch *Batch) {
	first, count := len(m.nodes), len(batch.Ops)
	m.Ticks(count)
	m.nodes, m.details = Grow(m.nodes, count)[:first+count], Grow(m.details, count)[:first+count]
	m.fillDetails(m.details[first:], batch, b, loc)
	m.fillNodes(Op(first), batch)

	into := &m.blocks[b]
	if m.nodes[first].prev = into.last; into.last != 0 {
		m.nodes[into.last].next = Op(first)
	} else {
		into.first = Op(first)
	}
	into.last = Op(first + count - 1)
	m.nodes[into.last].next = 0
	for op := Op(first); m.uses.built && op <= into.last; op++ {
		m.linkOperands(op, m.nodes[op].args)
	}
}

func (m *Module) fillDetails(details []detail, batch *Batch, b Block, loc Attr) {
	start, drafts := store(&m.literals, batch.Lits).start, batch.Ops[:len(details)]
	for i := range details {
		d, draft := &details[i], &drafts[i]
		d.block, d.lits, d.structure, d.extra = b, span{start, uint32(draft.NumLits)}, 0, 0
		d.pos, d.loc, d.id = draft.Pos, loc, draft.ID
		start += uint32(draft.NumLits)
	}
}

func (m *Module) fillNodes(first Op, batch *Batch) {
	start := store(&m.operands, batch.Args).start
	nodes := m.nodes[first:]
	drafts := batch.Ops[:len(nodes)]
	for i := range nodes {
		n, draft, op := &nodes[i], &drafts[i], first+Op(i)
		n.code, n.has, n.typ, n.prev, n.next = draft.Code, 0, draft.Type, op-1, op+1
		if draft.NumLits > 0 {
			n.has = hasLits
		}
		if n.args, n.first = (span{start, uint32(draft.NumArgs)}), 0; draft.NumArgs > 0 {
			n.first = m.operands[start]
		}
		start += uint32(draft.NumArgs)
	}
	m.opcodes.addAll(first, nodes)
}
