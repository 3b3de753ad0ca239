package encode

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

type progress uint8

const (
	unseen progress = iota
	begun
	written
)

type valueState struct {
	id           uint32
	label        uint32 // of an OpSampledImage, the block that it was written in
	progress     progress
	afterGlobals bool // see comesAfterGlobals
}

// id returns the id of an operand, first declaring it if it belongs before the functions.
func (e *Encoder) id(v ir.Value) uint32 {
	if state := e.values.Get(v); state.id != 0 {
		return state.id
	}
	switch m := e.m; {
	case m.Code(v) == spirv.OpTypeValue:
		return e.typeID(m.Type(v))
	case m.Code(v) == spirv.OpResult:
		return e.resultID(v)
	case e.isDeclaredOnDemand(v):
		e.chain.Enter(m.Pos(v))
		e.global(v)
		e.chain.Leave()
		return e.values.Get(v).id
	}
	e.forwardReferences = append(e.forwardReferences, v)
	return e.ownID(v)
}

// ownID returns the id that the instruction for v defines.
func (e *Encoder) ownID(v ir.Value) uint32 {
	state := e.values.At(v)
	if state.id == 0 {
		state.id = e.newID()
	}
	return state.id
}

// resultID returns the id of the value that a selection or a loop yields. A binary uses that value directly.
func (e *Encoder) resultID(result ir.Value) uint32 {
	m := e.m
	if e.values.Get(result).progress != unseen {
		e.fail(diag.Invalid, "a region yields its own result")
	}
	e.values.At(result).progress = begun
	id := e.id(m.Arg(m.LastOp(m.LastBlock(m.Definer(result))), m.Index(result)))
	e.values.Set(result, valueState{id: id, progress: written})
	return id
}

func (e *Encoder) isDeclaredOnDemand(v ir.Value) bool {
	switch code := e.m.Code(v); code {
	case spirv.OpNone, spirv.OpUnresolved, spirv.OpArgument, spirv.OpFunction, spirv.OpGraphARM:
		return false
	case spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
		// Debug information has cycles, and only its own order says where they may be cut.
		return e.m.BlockOf(v) == 0
	default:
		return isConstant(code) || e.m.BlockOf(v) == 0 || e.m.Parent(v) == e.module
	}
}

// isConstant reports whether two instructions with this opcode and equal operands are interchangeable.
func isConstant(code spirv.Op) bool {
	switch code {
	case spirv.OpConstant, spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpConstantNull,
		spirv.OpConstantSampler, spirv.OpUndef, spirv.OpString, spirv.OpExtInstImport:
		return true
	}
	return false
}

// global writes an op that belongs before the functions, unless it has been written.
func (e *Encoder) global(op ir.Op) {
	e.m.TickAt(uint32(op))
	m, code := e.m, e.m.Code(op)
	switch e.values.Get(op).progress {
	case written:
		return
	case begun:
		e.fail(diag.Invalid, "%s is defined in terms of itself", m.Label(op))
	}
	e.values.At(op).progress = begun
	if m.IsDecorated(op) {
		e.declareOperands(m.Decorations(op))
	}
	if !isConstant(code) {
		e.instruction(sectionOf(code), op)
		return
	}
	typ := uint32(0)
	if code.Info().HasType {
		typ = e.typeID(m.Type(op))
	}
	code, start := e.operands(op)
	var id uint32
	if m.Name(op) == "" && len(m.Decorations(op)) == 0 {
		id = e.declareOnce(code, typ, start, m.Loc(op))
	} else {
		id = e.declare(code, typ, start, m.Loc(op))
	}
	e.values.Set(op, valueState{id: id, progress: written})
	e.annotate(id, op)
}

// declareOnce returns the id of the declaration whose operands are on the stack, and writes it if it is new.
func (e *Encoder) declareOnce(code spirv.Op, typ uint32, start int, loc ir.Attr) uint32 {
	entry, isNew := e.dedup.intern(code, typ, e.stack[start:])
	if !isNew {
		e.stack = e.stack[:start]
		return e.dedup.list[entry].id
	}
	id := e.declare(code, typ, start, loc)
	e.dedup.list[entry].id = id
	return id
}

// isNew records an instruction whose operands are on the stack, and reports whether it is the first such
// with that tag.
func (e *Encoder) isNew(code spirv.Op, tag uint32, start int) bool {
	_, isNew := e.dedup.intern(code, tag, e.stack[start:])
	return isNew
}

// finishOnce is finish for an instruction that need not be repeated.
func (e *Encoder) finishOnce(s section, code spirv.Op, start int) {
	if e.isNew(code, 0, start) {
		e.finish(s, code, start)
	}
	e.stack = e.stack[:start]
}

// declare writes a declaration with a new id.
func (e *Encoder) declare(code spirv.Op, typ uint32, start int, loc ir.Attr) uint32 {
	id, s := e.newID(), sectionOf(code)
	e.line(s, loc)
	e.finishDefinition(s, code, typ, id, start)
	return id
}

// finishDefinition is finish for an instruction that may have a type and a result.
func (e *Encoder) finishDefinition(s section, code spirv.Op, typ, id uint32, start int) {
	info, head := code.Info(), make([]uint32, 0, 2)
	if info.HasType {
		head = append(head, typ)
	}
	if info.HasResult {
		head = append(head, id)
	}
	out := e.begin(s, code, len(head)+len(e.stack)-start)
	for _, word := range head { //nolint:staticcheck // A copy would wait for the words to be stored.
		out = append(out, word)
	}
	e.sections[s], e.stack = append(out, e.stack[start:]...), e.stack[:start]
}

// instruction writes op as one instruction.
func (e *Encoder) instruction(s section, op ir.Op) {
	var typ, id uint32
	info := e.m.Code(op).Info()
	if info.HasType {
		typ = e.typeID(max(e.m.Type(op), ir.Void))
	}
	code, start := e.operands(op)
	if info.HasResult {
		id = e.ownID(op)
	}
	e.line(s, e.m.Loc(op))
	e.finishDefinition(s, code, typ, id, start)
	e.values.At(op).progress = written
	if info.HasResult {
		e.annotate(id, op)
	}
}

// constantID returns the id of an integer constant that the IR holds as a number.
func (e *Encoder) constantID(t ir.Type, bits uint64) uint32 {
	info, typ := e.m.Info(t), e.typeID(t)
	if info.Kind == ir.KindBool {
		return e.declareOnce(booleanCode(spirv.OpConstant, bits), typ, e.push(), 0)
	}
	if info.Sign == ir.Signed {
		bits = uint64(ir.SignExtend(bits, info.Width))
	}
	start := e.push(uint32(bits))
	if info.Width > 32 {
		e.push(uint32(bits >> 32))
	}
	return e.declareOnce(spirv.OpConstant, typ, start, 0)
}

func booleanCode(code spirv.Op, bits uint64) spirv.Op {
	if code == spirv.OpSpecConstant {
		return [...]spirv.Op{spirv.OpSpecConstantFalse, spirv.OpSpecConstantTrue}[bits&1]
	}
	return [...]spirv.Op{spirv.OpConstantFalse, spirv.OpConstantTrue}[bits&1]
}
