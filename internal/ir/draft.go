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
	op, into := Op(len(m.nodes)), &m.blocks[d.Block]
	m.nodes = m.nodes[:len(m.nodes)+1]
	n := &m.nodes[len(m.nodes)-1]
	*n = node{}
	n.code, n.typ, n.block, n.prev, n.pos, n.loc, n.id = d.Code, d.Type, d.Block, into.last, d.Pos, d.Loc, d.ID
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
		n.lits = storeFew(&m.literals, d.Lits)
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
	Args [256]Value // those of all ops, side by side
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
	m.nodes = m.nodes[:len(m.nodes)+count]
	nodes := m.nodes[first:]
	args, lits := m.fillRun(nodes, first, b, loc, r)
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

// fillRun makes the nodes of a run, and returns how many Args and Lits they take.
func (m *Module) fillRun(nodes []node, op Op, b Block, loc Attr, r *Run) (args, lits uint32) {
	for i := range nodes {
		n, from := &nodes[i], &r.Ops[i%len(r.Ops)]
		n.code, n.typ, n.pos, n.id = from.Code, from.Type, from.Pos, from.ID
		n.block, n.prev, n.next, n.loc, n.structure, n.extra = b, op-1, op+1, loc, 0, 0
		n.args = span{uint32(len(m.operands)) + args, uint32(from.Args)}
		n.lits = span{uint32(len(m.literals)) + lits, uint32(from.Lits)}
		if n.first = r.Args[uint8(args)]; from.Args == 0 {
			n.first = 0
		}
		op, args, lits = op+1, args+n.args.size, lits+n.lits.size
	}
	return args, lits
}
