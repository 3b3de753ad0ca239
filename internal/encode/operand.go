package encode

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// operands pushes the operands of op that follow the result, and returns
// the instruction that takes them and where they start.
func (e *Encoder) operands(op ir.Op) (spirv.Op, int) {
	m, code, start := e.m, e.m.Code(op), len(e.stack)
	info, args, lits := code.Info(), m.Args(op), m.Lits(op)
	shape := info.Operands
	switch {
	case code == spirv.OpConstant || code == spirv.OpSpecConstant:
		if m.Type(op) == ir.Bool {
			return booleanCode(code, m.Bits(op)), start
		}
	case code == spirv.OpGlobalVariable:
		code, shape = spirv.OpVariable, spirv.OpVariable.Info().Operands
	case info.Set == spirv.SetUnknown:
		e.fail(diag.Invalid, "a binary has no such instruction")
	case info.Set != spirv.SetCore:
		code = spirv.OpExtInst
		e.push(e.setID(info.Set), uint32(info.Code))
	case (code == spirv.OpExtInst || code == spirv.OpExtInstWithForwardRefsKHR) && len(lits) > 1 && len(args) > 0:
		e.push(e.id(args[0]), lits[0])
		shape, args, lits = spirv.ImportedSet(e.importName(op)).Op(lits[0]).Info().Operands, args[1:], lits[1:]
	}
	e.interleave(shape, args, lits)
	return code, start
}

// interleave pushes ids and literals in the order of the grammar.
func (e *Encoder) interleave(shape []spirv.Operand, args []ir.Value, lits []uint32) {
	if len(args) > 0 && len(lits) > 0 {
		cursor := e.takeCursor(shape)
		for len(args) > 0 && len(lits) > 0 {
			kind, size := cursor.Next(), 1
			if kind.Info().Category == spirv.CategoryId {
				e.push(e.operandID(args[0]))
				args = args[1:]
				continue
			}
			if kind == spirv.KindLiteralString {
				size = max(1, spirv.StringWords(lits))
			}
			cursor.Literal(kind, lits[0])
			e.push(lits[:size]...)
			lits = lits[size:]
		}
		e.spareCursors = append(e.spareCursors, cursor)
	}
	for _, v := range args {
		e.push(e.operandID(v))
	}
	e.push(lits...)
}

// takeCursor returns a cursor that no unfinished instruction is using. The caller gives it back.
func (e *Encoder) takeCursor(shape []spirv.Operand) *spirv.Cursor {
	if len(e.spareCursors) == 0 {
		e.spareCursors = append(e.spareCursors, new(spirv.Cursor))
	}
	cursor := e.spareCursors[len(e.spareCursors)-1]
	e.spareCursors = e.spareCursors[:len(e.spareCursors)-1]
	cursor.Start(shape)
	return cursor
}

// operandID is id, but repeats an OpSampledImage that was written in another block, because a binary may use
// one only in its own block (section 2.16.1).
func (e *Encoder) operandID(v ir.Value) uint32 {
	state := e.values.Get(v)
	if state.label == 0 || state.label == e.function.label || e.function.label == 0 {
		return e.id(v)
	}
	typ := e.typeID(e.m.Type(v))
	code, start := e.operands(v)
	id := e.newID()
	e.finishDefinition(body, code, typ, id, start)
	e.decorate(id, noMember, e.m.Decorations(v))
	return id
}

// pushAttrs pushes the operands of a type or a decoration, which the IR holds as attributes.
func (e *Encoder) pushAttrs(shape []spirv.Operand, list ir.Attr) {
	cursor := e.takeCursor(shape)
	for _, a := range e.m.Elems(list) {
		kind := cursor.Next()
		switch info := e.m.AttrInfo(a); {
		case info.Kind == ir.AttrString:
			e.pushString(info.Text)
		case info.Kind == ir.AttrType:
			e.push(e.typeID(info.Type))
		case info.Kind == ir.AttrValue:
			e.push(e.id(ir.Value(info.Bits)))
		case kind.Info().Category != spirv.CategoryId:
			e.push(uint32(info.Bits))
			cursor.Literal(kind, uint32(info.Bits))
		case info.Type == 0:
			e.push(e.constantID(ir.U32, info.Bits))
		default:
			e.push(e.constantID(info.Type, info.Bits))
		}
	}
	e.spareCursors = append(e.spareCursors, cursor)
}

// importName returns the name of the set of an OpExtInst.
func (e *Encoder) importName(op ir.Op) string {
	name, _ := spirv.DecodeString(e.m.Lits(e.m.Arg(op, 0)))
	return name
}

// setID returns the id of the import of a set.
func (e *Encoder) setID(set spirv.Set) uint32 {
	if e.setIDs.Get(uint32(set)) == 0 {
		e.setIDs.Set(uint32(set), e.declareOnce(spirv.OpExtInstImport, 0, e.pushString(set.ImportName()), 0))
	}
	return e.setIDs.Get(uint32(set))
}
