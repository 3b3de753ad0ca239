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
	op, list := len(m.nodes), &m.opcodes.lists[s.Code]
	if op >= m.roomUntil || len(*list) == cap(*list) || cap(m.operands)-len(m.operands) < len(args) || cap(m.literals)-len(m.literals) < len(lits) {
		return m.growAndMake(s, args, lits) // nothing is live across this call, so the rest stays in registers
	}
	m.nodes, m.details = m.nodes[:op+1], m.details[:op+1]
	n, rest := &m.nodes[op], &m.details[op]
	*n = node{}
	*rest = detail{}
	n.code, n.typ, n.opcodeSlot = s.Code, s.Type, m.opcodes.addInRoom(list, s.Code, Op(op))
	if len(lits) > 0 {
		n.has, rest.lits = hasLits, storeFew(&m.literals, lits)
	}
	rest.block, rest.pos, rest.loc, rest.id = s.Block, s.Pos, s.Loc, s.ID
	if len(args) > 0 {
		n.first, n.args = args[0], storeFew(&m.operands, args)
	}
	if s.Block != 0 {
		into := &m.blocks[s.Block]
		last := into.last
		if n.prev, into.last = last, Op(op); last != 0 {
			m.nodes[last].next = Op(op)
		} else {
			into.first = Op(op)
		}
	}
	if m.uses.built {
		m.linkOperands(Op(op), n.args)
	}
	return Op(op)
}

func (m *Module) growAndMake(s *OpState, args []Value, lits []uint32) Op {
	m.nodes, m.details = Grow(m.nodes, 1), Grow(m.details, 1)
	m.operands, m.literals = Grow(m.operands, len(args)), Grow(m.literals, len(lits))
	m.ReserveOps(s.Code, 1)
	// Ticking for a batch of ops here costs Make nothing.
	const batch = 256
	m.roomUntil = min(cap(m.nodes), cap(m.details), len(m.nodes)+batch)
	m.Ticks(batch)
	return m.Make(s, args, lits)
}
