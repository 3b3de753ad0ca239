package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// splitOperands moves operands of a branch in generic form to its successors, as operandSegmentSizes says.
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

// switchCases stores the case values of a switch in generic form. It returns sizes with the total for all
// cases replaced by the size for each.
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

// joinOperands is the reverse of splitOperands.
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
