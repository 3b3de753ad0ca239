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

// appendCase appends the words of a case's value, as section 2.2.1 has literals.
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

// splitOperands gives the successors of a branch in generic form their share of its operands.
func (p *parser) splitOperands(d *opState) {
	if len(d.edges) == 0 {
		return
	}
	m, sizes := p.m, []uint32{0, uint32(len(d.operands))}
	if d.code == spirv.OpBranchConditional || d.code == spirv.OpSwitch {
		sizes = mlir.AppendWords(m, nil, d.attrs.Get("operandSegmentSizes"))
		if len(sizes) != 3 && len(sizes) != 0 {
			p.FailAt(d.At, "size mismatch in attribute conversion: %d vs 3", len(sizes))
		}
		if total := sum(sizes); total != int64(len(d.operands)) {
			p.reject(d, "operand count (%d) does not match with the total size (%d) specified in attribute 'operandSegmentSizes'", len(d.operands), total)
			return
		}
		if len(sizes) == 0 || sizes[0] != 1 {
			p.reject(d, "requires one operand before those of its successors")
			return
		}
	}
	if d.code == spirv.OpSwitch {
		sizes = p.switchCases(d, sizes)
	}
	rest := d.operands[sizes[0]:]
	d.operands = d.operands[:sizes[0]]
	for i, size := range sizes[1:min(len(sizes), len(d.edges)+1)] {
		d.edges[i].passed, rest = rest[:size], rest[size:]
	}
}

func sum(sizes []uint32) (total int64) {
	for _, size := range sizes {
		total += int64(size)
	}
	return total
}

// switchCases stores the values of the cases, and replaces the last of sizes by that of each case.
func (p *parser) switchCases(d *opState, sizes []uint32) []uint32 {
	m, cases := p.m, len(d.edges)-1
	segments, literals := d.attrs.Get("case_operand_segments"), d.attrs.Get("literals")
	each, values := mlir.AppendWords(m, nil, segments), m.Elems(literals)
	selector, listed := m.Type(d.operands[0]), m.AttrInfo(literals).Type
	var count int64
	if shape, _ := m.Shape(listed); literals != 0 {
		count = mlir.NumElements(shape)
	}
	switch {
	case segments == 0:
		p.reject(d, "requires attribute 'case_operand_segments'")
	case literals != 0 && m.Elem(listed) != selector:
		p.reject(d, "'selector' type ('%s') should match literals type ('%s')", spell.Type(m, selector), spell.Type(m, m.Elem(listed)))
	case count != int64(cases) || cases > 0 && m.AttrInfo(literals).Kind != ir.AttrDense:
		p.reject(d, "number of literals (%d) should match number of targets (%d)", count, cases)
	case len(each) != cases || sum(each) != int64(sizes[2]):
		p.reject(d, "operand count (%d) does not match with the total size (%d) specified in attribute 'case_operand_segments'", sizes[2], sum(each))
	default:
		for i := range cases {
			d.lits = appendCase(d.lits, m.Info(selector), m.AttrInfo(values[i%len(values)]).Bits)
		}
		return append(sizes[:2], each...)
	}
	return sizes[:2]
}

// joinOperands is the reverse of passOperands.
func (w *printer) joinOperands(v *opView) {
	m, sizes := w.m, []uint32{uint32(len(v.operands))}
	for _, s := range m.Successors(v.op) {
		v.operands, sizes = append(v.operands, m.Passed(s)...), append(sizes, uint32(len(m.Passed(s))))
	}
	switch v.code {
	case spirv.OpBranchConditional:
		v.attrs.Add("operandSegmentSizes", mlir.DenseI32ArrayAttr(m, sizes...))
	case spirv.OpSwitch:
		v.attrs.Add("operandSegmentSizes", mlir.DenseI32ArrayAttr(m, sizes[0], sizes[1], uint32(sum(sizes[2:]))))
		v.attrs.Add("case_operand_segments", mlir.DenseI32ArrayAttr(m, sizes[2:]...))
		values := make([]ir.Attr, len(sizes)-2)
		for i := range values {
			values[i] = caseAttr(m, v.op, i)
		}
		if len(values) > 0 {
			t := m.Intern(ir.TypeInfo{Kind: ir.KindVector, Elem: m.Type(v.operands[0]), Len: uint32(len(values))})
			v.attrs.Add("literals", mlir.DenseAttr(m, t, values))
		}
	}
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
