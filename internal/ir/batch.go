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
	fillDetails(m.details[first:], batch.Ops, store(&m.literals, batch.Lits).start, b, loc)
	start := store(&m.operands, batch.Args).start
	fillNodes(m.nodes[first:], batch.Ops, Op(first), m.operands, start)
	m.opcodes.addAll(Op(first), m.nodes[first:])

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

func fillDetails(details []detail, drafts []Draft, lits uint32, b Block, loc Attr) {
	for i := range details[:len(drafts)] {
		d, draft := &details[i], &drafts[i]
		size := uint32(draft.NumLits)
		d.block, d.lits, d.structure, d.extra = b, span{lits, size}, 0, 0
		d.pos, d.loc, d.id = draft.Pos, loc, draft.ID
		lits += size
	}
}

func fillNodes(nodes []node, drafts []Draft, op Op, operands []Value, args uint32) {
	for i := range nodes[:len(drafts)] {
		n, draft := &nodes[i], &drafts[i]
		size, first, has := uint32(draft.NumArgs), Value(0), detailFlags(0)
		if size > 0 {
			first = operands[args]
		}
		if draft.NumLits > 0 {
			has = hasLits
		}
		n.code, n.has, n.typ, n.prev, n.next, n.args, n.first = draft.Code, has, draft.Type, op-1, op+1, span{args, size}, first
		op, args = op+1, args+size
	}
}
