package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Draft is an op that a reader is putting together.
type Draft struct {
	Block Block
	Code  spirv.Op
	Type  Type
	Args  []Value
	Lits  []uint32
	Pos   diag.Pos
	Loc   Attr
	ID    uint32
}

// AppendNew is NewOp, SetPlace, SetID and Append in one step, for a reader's inner loop.
func (m *Module) AppendNew(d *Draft) Op {
	if m.lacksRoom(1, len(d.Args), len(d.Lits)) {
		m.makeRoom(1, len(d.Args), len(d.Lits))
	}
	into := &m.blocks[d.Block]
	op, n, rest := m.push()
	n.code, n.typ, n.prev = d.Code, d.Type, into.last
	rest.block, rest.pos, rest.loc, rest.id = d.Block, d.Pos, d.Loc, d.ID
	if into.last != 0 {
		m.nodes[into.last].next = op
	} else {
		into.first = op
	}
	into.last = op
	if len(d.Args) > 0 {
		n.first, n.args = d.Args[0], storeFew(&m.operands, d.Args)
	}
	if len(d.Lits) > 0 {
		n.has, rest.lits = hasLits, storeFew(&m.literals, d.Lits)
	}
	n.counted = m.census.add(d.Code, op)
	if m.uses.built {
		m.linkOperands(op, n.args)
	}
	return op
}

// Run is several ops that follow each other in a block, which a reader puts together to add them at once.
type Run struct {
	Ops  [64]RunOp
	Args [256]Value // those of all ops side by side, and fewer than fit
	Lits [256]uint32
}

// RunOp is one op of a Run, with how many of its Args and Lits it takes.
type RunOp struct {
	Code       spirv.Op
	Args, Lits uint8
	Type       Type
	Pos        diag.Pos
	ID         uint32
}

// AppendRun adds the first ops of a run to the end of b. Their handles count up from NumOps.
func (m *Module) AppendRun(b Block, loc Attr, r *Run, count int) {
	if m.lacksRoom(count, len(r.Args), len(r.Lits)) {
		m.makeRoom(count, len(r.Args), len(r.Lits))
	}
	first, into := Op(len(m.nodes)), &m.blocks[b]
	m.nodes, m.details = m.nodes[:len(m.nodes)+count], m.details[:len(m.nodes)+count]
	nodes, ops := m.nodes[first:], r.Ops[:count]
	args := fillNodes(nodes, ops, first, uint32(len(m.operands)), &r.Args)
	lits := fillDetails(m.details[first:], ops, b, loc, uint32(len(m.literals)))
	m.operands, m.literals = append(m.operands, r.Args[:args]...), append(m.literals, r.Lits[:lits]...)

	if nodes[0].prev, nodes[count-1].next = into.last, 0; into.last != 0 {
		m.nodes[into.last].next = first
	} else {
		into.first = first
	}
	into.last = first + Op(count-1)
	for i := range nodes {
		nodes[i].counted = m.census.add(nodes[i].code, first+Op(i))
	}
	for i := 0; m.uses.built && i < count; i++ {
		m.linkOperands(first+Op(i), nodes[i].args)
	}
}

// fillNodes returns how many Args the ops take, which will be in the pool from start on.
func fillNodes(nodes []node, ops []RunOp, op Op, start uint32, args *[256]Value) (taken uint8) {
	for i := range nodes[:len(ops)] {
		n, from := &nodes[i], &ops[i]
		n.code, n.has, n.typ, n.prev, n.next = from.Code, parts(min(from.Lits, 1))*hasLits, from.Type, op-1, op+1
		n.args, n.first = span{start + uint32(taken), uint32(from.Args)}, args[taken]
		if from.Args == 0 {
			n.first = 0
		}
		op, taken = op+1, taken+from.Args
	}
	return taken
}

// fillDetails returns how many Lits the ops take, which will be in the pool from start on.
func fillDetails(details []detail, ops []RunOp, b Block, loc Attr, start uint32) uint32 {
	end := start
	for i := range details[:len(ops)] {
		d, from := &details[i], &ops[i]
		d.block, d.lits, d.structure, d.extra, d.pos, d.loc, d.id = b, span{end, uint32(from.Lits)}, 0, 0, from.Pos, loc, from.ID
		end += uint32(from.Lits)
	}
	return end - start
}
