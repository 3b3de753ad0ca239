package syntax

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// edge parses "^name" or "^name(%a, %b : A, B)".
func (p *parser) edge(d *opState) {
	e := edge{to: p.successor()}
	if p.Accept('(') {
		at := p.Start
		if d.uses, d.types = p.operands(d.uses[:0]), d.types[:0]; len(d.uses) > 0 {
			p.Expect(':')
			d.types = p.Types(d.types)
		}
		p.Expect(')')
		e.passed = p.resolveAll(nil, d.uses, d.types, at)
	}
	d.edges = append(d.edges, e)
}

func (w *printer) edge(s ir.Successor) {
	w.label(s.Block)
	if passed := w.m.Passed(s); len(passed) > 0 {
		w.text("(")
		w.values(passed)
		w.text(" : ")
		w.typesOf(passed)
		w.text(")")
	}
}

func parseBranch(p *parser, d *opState) {
	p.edge(d)
	p.optionalDict(d)
}

func printBranch(w *printer, v *opView) bool {
	w.text(" ")
	w.edge(w.m.Successors(v.op)[0])
	w.dict(v.attrs)
	return len(v.operands) == 0
}

func parseConditional(p *parser, d *opState) {
	d.operands = append(d.operands, p.resolve(p.operand(), ir.Bool))
	if p.Accept('[') {
		first := p.AttrOfKind(ir.AttrInt, ir.U32)
		p.Expect(',')
		d.attrs.Add("branch_weights", p.m.ArrayAttr(first, p.AttrOfKind(ir.AttrInt, ir.U32)))
		p.Expect(']')
	}
	for range 2 {
		p.Expect(',')
		p.edge(d)
	}
}

func printConditional(w *printer, v *opView) bool {
	weights := w.m.Elems(v.attrs.Take("branch_weights"))
	if len(v.operands) != 1 || w.m.Type(v.operands[0]) != ir.Bool || len(weights) != 0 && len(weights) != 2 {
		return false
	}
	w.text(" ")
	w.value(v.operands[0])
	if len(weights) > 0 {
		w.text(" [")
		w.signed(weights[0])
		w.text(", ")
		w.signed(weights[1])
		w.text("]")
	}
	for _, s := range w.m.Successors(v.op) {
		w.text(", ")
		w.edge(s)
	}
	return !v.hasAnnotations()
}

// appendCase appends the literal words of a case's value (section 2.2.1).
func appendCase(lits []uint32, selector *ir.TypeInfo, bits uint64) []uint32 {
	if selector.Sign == ir.Signed {
		bits = uint64(ir.SignExtend(bits, selector.Width))
	}
	if lits = append(lits, uint32(bits)); selector.Width > 32 {
		lits = append(lits, uint32(bits>>32))
	}
	return lits
}

func parseSwitch(p *parser, d *opState) {
	m, selector := p.m, p.operand()
	p.Expect(':')
	at := p.Start
	t := p.Type()
	if !mlir.IsInteger(m, t) {
		p.FailInOp(at, "invalid kind of type specified: expected builtin.integer, but found '%s'", spell.Type(m, t))
	}
	p.Expect(',')
	p.Expect('[')
	p.ExpectWord("default")
	p.Expect(':')
	for p.edge(d); p.Accept(','); p.edge(d) {
		value := m.IntAttr(t, p.Integer(64))
		d.lits = appendCase(d.lits, m.Info(t), m.AttrInfo(value).Bits)
		p.Expect(':')
	}
	p.Expect(']')
	p.optionalDict(d)
	d.operands = append(d.operands, p.resolve(selector, t))
}

func caseAttr(m *ir.Module, op ir.Op, i int) ir.Attr {
	return m.IntAttr(m.Type(m.Arg(op, 0)), m.CaseValue(op, i))
}

func printSwitch(w *printer, v *opView) bool {
	m := w.m
	if len(v.operands) != 1 || !mlir.IsInteger(m, m.Type(v.operands[0])) {
		return false
	}
	w.text(" ")
	w.value(v.operands[0])
	w.text(" : ")
	w.typesOf(v.operands)
	w.text(", [")
	for i, s := range m.Successors(v.op) {
		if i == 0 {
			w.newline()
			w.text("  default")
		} else {
			w.text(",")
			w.newline()
			w.out = strconv.AppendUint(append(w.out, "  "...), m.AttrInfo(caseAttr(m, v.op, i-1)).Bits, 10)
		}
		w.text(": ")
		w.edge(s)
	}
	if len(m.Successors(v.op)) > 1 {
		w.newline()
	}
	w.text("]")
	w.dict(v.attrs)
	return true
}

// parseConstruct parses a selection or a loop: [control(A|B, parameters)] [-> types] region.
func parseConstruct(p *parser, d *opState) {
	control := d.def.Properties[0]
	var mask uint32
	var parameters []uint32
	if p.AcceptWord("control") {
		p.Expect('(')
		for more := true; more; more = p.Accept('|') {
			mask |= p.Enumerant(opname.EnumOf(control.Enum), "invalid "+control.Name+" attribute specification: %s")
		}
		for d.code == spirv.OpLoop && p.Accept(',') {
			parameters = append(parameters, p.Uint32())
		}
		p.Expect(')')
	}
	d.attrs.Add(control.Name, mlir.EnumAttr(p.m, control.Enum, mask))
	if parameters != nil {
		d.attrs.Add("parameters", mlir.I32ArrayAttr(p.m, parameters))
	}
	if p.Accept(lexer.Arrow) {
		d.results = p.Types(d.results)
	}
	p.region(d, nil)
}

func printConstruct(w *printer, v *opView) bool {
	control := v.def.Properties[0]
	mask, parameters := w.word(v.attrs.Take(control.Name)), w.m.Elems(v.attrs.Take("parameters"))
	if len(v.operands) > 0 || v.hasAnnotations() || w.hasEntryHeader(v.op) {
		return false
	}
	if mask != 0 || len(parameters) > 0 {
		w.text(" control(")
		w.enum(control.Enum, mask)
		for _, a := range parameters {
			w.text(", ")
			w.signed(a)
		}
		w.text(")")
	}
	if len(v.results) > 0 {
		w.text(" -> ")
		w.types(v.results)
	}
	w.text(" ")
	w.region(v.op, false)
	return true
}
