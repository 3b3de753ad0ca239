package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// OpState describes an op that is to be created.
type OpState struct {
	Code  spirv.Op
	Type  Type
	Args  ArgList
	Lits  LitList
	Block Block // the block to append it to, or zero
	Loc   Attr
	Pos   diag.Pos
	ID    uint32
}

// An ArgList is the Args, and a LitList the Lits, of one op that is yet to be made. Zero is none.
type (
	ArgList span
	LitList uint32
)

// ArgRoom returns the room in which a reader may put Args for TakeArgs, or nil if there is none now. It holds until m changes.
func (m *Module) ArgRoom() *[RoomForArgs]Value {
	if start := len(m.operands); start+RoomForArgs <= cap(m.operands) {
		return (*[RoomForArgs]Value)(m.operands[start : start+RoomForArgs])
	}
	return nil
}

// RoomForArgs is how many Args fit in the room.
const RoomForArgs = 16

// TakeArgs makes a list of the first Args in the room.
func (m *Module) TakeArgs(n int) ArgList {
	start := len(m.operands)
	m.operands = m.operands[:start+n]
	return ArgList{uint32(start), uint32(n)}
}

// ListArgs returns a list with a copy of some Args.
func (m *Module) ListArgs(args []Value) ArgList {
	if len(args)+RoomForArgs > cap(m.operands)-len(m.operands) {
		m.operands = Grow(m.operands, len(args)+RoomForArgs)
	}
	return ArgList(storeFew(&m.operands, args))
}

// ListLits returns a list with a copy of some Lits.
func (m *Module) ListLits(lits []uint32) LitList {
	start := len(m.literals)
	switch {
	case len(lits) == 0:
		return 0
	case len(lits) >= cap(m.literals)-start:
		return m.growAndList(lits)
	}
	m.literals = m.literals[:start+1+len(lits)]
	pool := m.literals
	pool[start] = uint32(len(lits))
	for i, word := range lits {
		pool[start+1+i] = word
	}
	return LitList(start)
}

func (m *Module) growAndList(lits []uint32) LitList {
	m.literals = Grow(m.literals, 1+len(lits))
	return m.ListLits(lits)
}

// NewOp makes an op that is in no block. It copies args and lits.
func (m *Module) NewOp(code spirv.Op, typ Type, args []Value, lits []uint32) Op {
	s := OpState{Code: code, Type: typ, Args: m.ListArgs(args)}
	if len(lits) > 0 {
		s.Lits = m.ListLits(lits)
	}
	return m.Make(&s)
}

// Make creates an op.
func (m *Module) Make(s *OpState) Op {
	op, code := len(m.nodes), s.Code
	list := &m.opcodes.lists[code]
	if op >= m.roomUntil || len(*list) == cap(*list) {
		return m.growAndMake(s) // nothing is live across this call, so the rest stays in registers
	}
	m.opcodes.addInRoom(list, code, Op(op))

	details, block := m.details[:op+1], s.Block
	m.details = m.details[:op+1]
	rest := &details[op]
	rest.structure, rest.extra, rest.block, rest.pos, rest.loc, rest.id = 0, 0, block, s.Pos, s.Loc, s.ID

	nodes := m.nodes[:op+1]
	m.nodes = m.nodes[:op+1]
	n := &nodes[op]
	*n = node{}
	if n.code, n.typ, n.args, n.lits = code, s.Type, span(s.Args), uint32(s.Lits); s.Args.size > 0 {
		n.first = m.operands[s.Args.start]
	}
	if block != 0 {
		into := &m.blocks[block]
		last := into.last
		if n.prev, into.last = last, Op(op); last != 0 {
			nodes[last].next = Op(op)
		} else {
			into.first = Op(op)
		}
	}
	if m.uses.built {
		return m.linkArgs(Op(op))
	}
	return Op(op)
}

// Remake gives an op the opcode, the type and the operands that s describes.
func (m *Module) Remake(op Op, s *OpState) {
	m.Rewrite(op, s.Code, s.Type, view(m.operands, span(s.Args)), nil)
	m.nodes[op].lits = uint32(s.Lits)
}

//go:noinline
func (m *Module) linkArgs(op Op) Op {
	m.linkOperands(op, m.nodes[op].args)
	return op
}

func (m *Module) growAndMake(s *OpState) Op {
	m.nodes, m.details = Grow(m.nodes, 1), Grow(m.details, 1)
	m.ReserveOps(s.Code, 1)
	// Ticking for a batch of ops here costs Make nothing.
	const batch = 256
	m.roomUntil = min(cap(m.nodes), cap(m.details), len(m.nodes)+batch)
	m.Ticks(batch)
	return m.Make(s)
}
