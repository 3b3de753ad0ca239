package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has the custom syntax that MLIR got after LLVM 22.

// atInstruction looks ahead, and reports whether the op goes on in the syntax of parseInstruction: all operands with
// commas between them, then the types of all, and of the result after an arrow.
func (p *parser) atInstruction(code spirv.Op) bool {
	l := p.Lexer
	if code == spirv.OpMaskedGatherINTEL || code == spirv.OpMaskedScatterINTEL { // these differ in a literal alignment
		for l.Tok != lexer.Int && l.Tok != ':' && l.Tok != '{' && l.Tok != lexer.EOF {
			skipItem(&l)
		}
		return l.Tok == lexer.Int
	}
	if skipItem(&l); !code.Info().HasType {
		return l.Tok == ','
	}
	for l.Accept(',') {
		skipItem(&l)
	}
	if l.Tok == '{' {
		skipItem(&l)
	}
	if !l.Accept(':') || l.Tok == '(' {
		return false
	}
	for skipItem(&l); l.Accept(',') && l.Tok != '%'; {
		skipItem(&l)
	}
	return l.Tok == lexer.Arrow
}

// skipItem passes an operand, a type or a dictionary.
func skipItem(l *lexer.Lexer) {
	if l.Tok != '<' && l.Tok != '(' && l.Tok != '{' {
		isValue := l.Tok == '%'
		if l.Next(); isValue {
			l.Accept('#') // the number of a result
		}
		if isValue || l.Tok != '<' {
			return
		}
	}
	l.Resume(l.BracketsEnd(l.Start))
}

// sizes parses "[1, 2]" as a tensor.
func (p *parser) sizes() ir.Attr {
	m := p.m
	var elems []ir.Attr
	p.Expect('[')
	p.Separated(func() { elems = append(elems, m.IntAttr(ir.U32, p.Integer(32))) })
	p.Expect(']')
	params := []ir.Attr{m.TypeAttr(ir.U32), m.IntAttr(ir.U32, 1), mlir.ShapeAttr(m, []int64{int64(len(elems))})}
	return mlir.DenseAttr(m, mlir.OtherType(m, spirv.OpTypeTensorARM, params), elems)
}

func (w *printer) sizes(tensor ir.Attr) {
	shape, _ := w.m.Shape(w.m.AttrInfo(tensor).Type)
	elems := w.m.Elems(tensor)
	w.text("[")
	for i := range int(shape[0]) {
		w.comma(i)
		w.signed(elems[i%len(elems)]) // a splat has one
	}
	w.text("]")
}

func parseAbort(p *parser, d *opState) {
	message := p.operand()
	p.optionalDict(d)
	t := p.colonType()
	d.attrs.Set("message_type", p.m.TypeAttr(t))
	d.operands = append(d.operands, p.resolve(message, t))
}

func printAbort(w *printer, v *opView) bool {
	t := w.m.AttrInfo(v.attrs.Take("message_type")).Type
	if len(v.operands) != 1 || w.m.Type(v.operands[0]) != t {
		return false
	}
	w.text(" ")
	w.value(v.operands[0])
	w.dict(v.attrs)
	w.colonType(t)
	return true
}

func parseExecutionModeID(p *parser, d *opState) {
	d.attrs.Add("fn", p.Attr(0))
	d.attrs.Add("execution_mode", p.QuotedEnum(spirv.KindExecutionMode, "execution_mode"))
	var values []ir.Attr
	if p.Accept(',') || p.Tok == '@' { // MLIR first had no comma here
		p.Separated(func() { values = append(values, p.Attr(0)) })
	}
	d.attrs.Add("values", p.m.ArrayAttr(values...))
}

func printExecutionModeID(w *printer, v *opView) bool { return w.executionMode(v, w.attr) }

// atUntypedPointer reports whether a load or a store goes on without a storage class, as it does for an untyped pointer.
func (p *parser) atUntypedPointer() bool {
	if p.Tok != '%' {
		return false
	}
	start := p.Lexer
	pointer := p.lookUp(p.operand().name).value
	p.Lexer = start
	return pointer == 0 || isUntyped(p.m, pointer)
}

func isUntyped(m *ir.Module, pointer ir.Value) bool {
	return m.Kind(m.Type(pointer)) == ir.KindPointer && m.Pointee(pointer) == 0
}

// parseUntypedAccess parses `%p : POINTER -> f32` for a load, and `%p, %x : POINTER, f32` for a store.
func parseUntypedAccess(p *parser, d *opState) {
	at := p.Start
	d.uses = p.operands(d.uses)
	p.memoryAccess(d, "")
	p.optionalDict(d)
	p.Expect(':')
	if d.types = p.Types(d.types); d.code == spirv.OpLoad {
		p.Expect(lexer.Arrow)
		d.results = append(d.results, p.Type())
	}
	d.operands = p.resolveAll(d.operands, d.uses, d.types, at)
}

func printUntypedAccess(w *printer, v *opView) bool {
	w.text(" ")
	w.values(v.operands)
	fits := w.memoryAccess(v, "")
	w.dict(v.attrs)
	w.text(" : ")
	if w.typesOf(v.operands); v.code == spirv.OpLoad {
		w.text(" -> ")
		w.typ(v.results[0])
	}
	return fits
}
