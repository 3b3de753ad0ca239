package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// OpState describes an op that is to be created, apart from its operands.
type OpState struct {
	Block Block // the block to append it to, or zero
	Code  spirv.Op
	Type  Type
	Pos   diag.Pos
	Loc   Attr
	ID    uint32
}

// NewOp makes an op that is in no block. It copies args and lits.
func (m *Module) NewOp(code spirv.Op, typ Type, args []Value, lits []uint32) Op {
	return m.Make(&OpState{Code: code, Type: typ}, args, lits)
}

// Make creates an op. It copies args and lits.
func (m *Module) Make(s *OpState, args []Value, lits []uint32) Op {
	if m.lacksRoom(len(args), len(lits)) {
		m.makeRoom(len(args), len(lits))
	}
	op := len(m.nodes)
	m.nodes, m.details = m.nodes[:op+1], m.details[:op+1]
	n, rest := &m.nodes[op], &m.details[op]
	*n, *rest = node{}, detail{}
	n.code, n.typ = s.Code, s.Type
	rest.block, rest.pos, rest.loc, rest.id = s.Block, s.Pos, s.Loc, s.ID
	if s.Block != 0 {
		into := &m.blocks[s.Block]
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
	n.opcodeSlot = m.opcodes.add(s.Code, Op(op))
	if m.uses.built {
		m.linkOperands(Op(op), n.args)
	}
	return Op(op)
}
