package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Draft is an op that a reader is putting together, without its operands.
type Draft struct {
	Block Block
	Code  spirv.Op
	Type  Type
	Pos   diag.Pos
	Loc   Attr
	ID    uint32
}

// AppendNew is NewOp, SetPlace, SetID and Append in one step, for a reader's inner loop.
func (m *Module) AppendNew(d *Draft, args []Value, lits []uint32) Op {
	op, into := m.NewOp(d.Code, d.Type, args, lits), &m.blocks[d.Block]
	rest := &m.details[op]
	rest.block, rest.pos, rest.loc, rest.id = d.Block, d.Pos, d.Loc, d.ID
	if m.nodes[op].prev = into.last; into.last != 0 {
		m.nodes[into.last].next = op
	} else {
		into.first = op
	}
	into.last = op
	return op
}
