package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Draft is an op that is being put together, without its operands.
type Draft struct {
	Block Block // to the end of which it goes, or zero
	Code  spirv.Op
	Type  Type
	Pos   diag.Pos
	Loc   Attr
	ID    uint32
}

// NewOp makes an op that is in no block. It copies args and lits.
func (m *Module) NewOp(code spirv.Op, typ Type, args []Value, lits []uint32) Op {
	return m.Make(&Draft{Code: code, Type: typ}, args, lits)
}

// Make makes the op of a draft. It copies args and lits.
func (m *Module) Make(d *Draft, args []Value, lits []uint32) Op {
	if m.lacksRoom(len(args), len(lits)) {
		m.makeRoom(len(args), len(lits))
	}
	op := len(m.nodes)
	m.nodes, m.details = m.nodes[:op+1], m.details[:op+1]
	n, rest := &m.nodes[op], &m.details[op]
	*n, *rest = node{}, detail{}
	n.code, n.typ = d.Code, d.Type
	rest.block, rest.pos, rest.loc, rest.id = d.Block, d.Pos, d.Loc, d.ID
	if d.Block != 0 {
		into := &m.blocks[d.Block]
		if n.prev = into.last; into.last != 0 {
			m.nodes[into.last].next = Op(op)
		} else {
			into.first = Op(op)
		}
		into.last = Op(op)
	}
	if len(args) > 0 {
		n.first, n.args = args[0], storeFew(&m.operands, args)
	}
	if len(lits) > 0 {
		n.has, rest.lits = hasLits, storeFew(&m.literals, lits)
	}
	n.opcodeSlot = m.opcodes.add(d.Code, Op(op))
	if m.uses.built {
		m.linkOperands(Op(op), n.args)
	}
	return Op(op)
}
