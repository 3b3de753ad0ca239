package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Op is an operation. One with a single result is also that result.
type Op uint32

// Value is an Op that is used as an operand. Block arguments (OpArgument) and
// the results of OpSelection, OpLoop, OpFuncCall and OpForeign (OpResult) are ops too,
// which no block lists, so one side table serves all of them.
type Value = Op

// NumOps is the size of a table that is indexed by Op or Value.
func (m *Module) NumOps() int { return len(m.nodes) }

// Code returns which instruction op is: spirv.OpNone if it is zero or erased.
func (m *Module) Code(op Op) spirv.Op { return m.nodes[op].code }

// SetCode changes which instruction op is.
func (m *Module) SetCode(op Op, code spirv.Op) {
	if n := &m.nodes[op]; n.code != code {
		n.code, n.has, m.details[op].opcodeSlot = code, n.has|isRecoded, m.opcodes.add(code, op)
	}
}

// Type returns the type of v, or zero if it has none.
func (m *Module) Type(v Value) Type { return m.nodes[v].typ }

// SetType changes the type of v.
func (m *Module) SetType(v Value, typ Type) { m.nodes[v].typ = typ }

// Args returns the id operands of op, without those passed to successors.
func (m *Module) Args(op Op) []Value { return view(m.operands, m.nodes[op].args) }

// Arg returns the id operand at index i, or zero if op has fewer.
func (m *Module) Arg(op Op, i int) Value {
	n := &m.nodes[op]
	if i == 0 {
		return n.first
	}
	if uint32(i) < n.args.size {
		return m.operands[n.args.start+uint32(i)]
	}
	return 0
}

// NumArgs returns how many Args op has.
func (m *Module) NumArgs(op Op) int { return int(m.nodes[op].args.size) }

// SetArg changes the id operand at index i.
func (m *Module) SetArg(op Op, i int, v Value) {
	m.SetUse(Use{op, m.nodes[op].args.slot(i)}, v)
}

func (s span) slot(i int) uint32 {
	if uint32(i) >= s.size {
		panic("ir: operand index out of range")
	}
	return s.start + uint32(i)
}

// SetArgs replaces all id operands of op.
func (m *Module) SetArgs(op Op, args ...Value) {
	n := &m.nodes[op]
	m.releaseOperands(n.args)
	if n.first, n.args = 0, m.storeOperands(op, args); len(args) > 0 {
		n.first = args[0]
	}
}

// Lits returns the words of the operands of op that are not ids.
func (m *Module) Lits(op Op) []uint32 { return m.LitsOf(m.Node(op)) }

// Lit returns the literal word at index i, or zero if op has fewer.
func (m *Module) Lit(op Op, i int) uint32 {
	if at := m.nodes[op].lits; uint32(i) < m.literals[at] {
		return m.literals[at+1+uint32(i)]
	}
	return 0
}

// SetLit changes the literal word at index i.
func (m *Module) SetLit(op Op, i int, word uint32) { m.Lits(op)[i] = word }

// SetLits replaces all literal words of op.
func (m *Module) SetLits(op Op, lits ...uint32) { m.nodes[op].lits = uint32(m.ListLits(lits)) }

// Results returns the results of an OpSelection, OpLoop, OpFuncCall or OpForeign.
func (m *Module) Results(op Op) []Value {
	if m.Code(op) == spirv.OpFunction || m.Code(op) == spirv.OpFuncFunc {
		return nil
	}
	return view(m.values, m.readStructure(op).values)
}

// AddResult gives an OpSelection, OpLoop, OpFuncCall or OpForeign one more result.
func (m *Module) AddResult(op Op, typ Type) Value {
	s := m.structureOf(op)
	v := m.newListed(spirv.OpResult, typ, &s.values)
	m.nodes[v].prev, m.details[v].pos = op, m.details[op].pos
	return v
}

// RemoveResult drops the result at index i, which must be unused.
func (m *Module) RemoveResult(op Op, i int) { m.removeListed(&m.structureOf(op).values, i) }

// newListed creates a result or an argument at the end of list. Each list has room up to the next power of
// two, so that growing several lists alternately takes linear time.
func (m *Module) newListed(code spirv.Op, typ Type, list *span) Value {
	v := m.NewOp(code, typ, nil, nil)
	m.details[v].structure = list.size
	if size := list.size; size&(size-1) == 0 {
		m.values = Grow(m.values, int(2*size+1))
		*list = storeFew(&m.values, view(m.values, *list))
		m.values = m.values[:len(m.values)+int(max(size, 1))]
	}
	m.values[list.start+list.size] = v
	list.size++
	return v
}

func (m *Module) removeListed(list *span, i int) {
	values := view(m.values, *list)
	m.nodes[values[i]].code = spirv.OpNone
	for j, v := range values[i+1:] {
		values[i+j] = v
		m.details[v].structure--
	}
	list.size--
}

// Index returns the index of a block argument in its block, or of a result in its op.
func (m *Module) Index(v Value) int { return int(m.details[v].structure) }

// Definer returns the op that defines v: the owner of an OpResult, and otherwise v itself.
func (m *Module) Definer(v Value) Op {
	if n := &m.nodes[v]; n.code == spirv.OpResult {
		return n.prev
	}
	return v
}

// Pos returns where op is in the input.
func (m *Module) Pos(op Op) diag.Pos { return m.details[op].pos }

// Loc returns the place in the shader's source that op came from, or zero.
func (m *Module) Loc(op Op) Attr { return m.details[op].loc }

// SetPlace records where op is in the input and in the shader's source.
func (m *Module) SetPlace(op Op, pos diag.Pos, loc Attr) {
	m.details[op].pos, m.details[op].loc = pos, loc
}

// ID returns the result id that v had in a binary, or zero.
func (m *Module) ID(v Value) uint32 { return m.details[v].id }

// SetID records the result id that v had in a binary.
func (m *Module) SetID(v Value, id uint32) { m.details[v].id = id }

// HasLits reports whether op has operands that are not ids.
func (m *Module) HasLits(op Op) bool { return m.nodes[op].lits != 0 }
