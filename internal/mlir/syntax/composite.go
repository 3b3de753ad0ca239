package syntax

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// partAt returns the type that a list of indices selects in a composite, or else an error message.
func partAt(m *ir.Module, t ir.Type, indices ir.Attr) (ir.Type, string) {
	if m.AttrInfo(indices).Kind != ir.AttrArray {
		return 0, "expected a 32-bit integer array attribute for 'indices'"
	}
	if len(m.Elems(indices)) == 0 {
		return 0, "expected at least one index for spirv.CompositeExtract"
	}
	for _, a := range m.Elems(indices) {
		if m.AttrInfo(a).Kind != ir.AttrInt {
			return 0, fmt.Sprintf("expected an 32-bit integer for index, but found '%s'", spell.Attr(m, a))
		}
		index, info, size := int64(int32(m.AttrInfo(a).Bits)), m.Info(t), int64(m.NumParts(t))
		switch {
		case info.Kind == ir.KindRuntimeArray, info.LenValue != 0, info.Op == spirv.OpTypeCooperativeMatrixKHR,
			info.Op == spirv.OpTypeCooperativeMatrixNV, info.Op == spirv.OpTypeTensorARM, info.Op == spirv.OpTypeVectorIdEXT:
		case info.Kind != ir.KindStruct && info.Kind != ir.KindArray && info.Kind != ir.KindMatrix && !mlir.IsVector(m, t):
			return 0, fmt.Sprintf("cannot extract from non-composite type '%s' with index %d", spell.Type(m, t), index)
		case index < 0 || index >= size:
			return 0, fmt.Sprintf("index %d out of bounds for '%s'", index, spell.Type(m, t))
		}
		t = m.Part(t, uint32(index))
	}
	return t, ""
}

func parseExtract(p *parser, d *opState) {
	composite := p.operand()
	at := p.Start
	indices := p.Attr(0)
	t := p.colonType()
	d.operands = append(d.operands, p.resolve(composite, t))
	part, fault := partAt(p.m, t, indices)
	if fault != "" {
		p.FailInOp(at, "%s", fault)
	}
	d.attrs.Add("indices", indices)
	d.results = append(d.results, part)
}

func printExtract(w *printer, v *opView) bool {
	if len(v.operands) != 1 {
		return false
	}
	t, indices := w.m.Type(v.operands[0]), v.attrs.Take("indices")
	w.text(" ")
	w.value(v.operands[0])
	w.attr(indices)
	w.colonType(t)
	part, _ := partAt(w.m, t, indices)
	return part == v.results[0] && !v.hasAnnotations()
}

func parseInsert(p *parser, d *opState) {
	p.twoOperands(d)
	d.attrs.Add("indices", p.Attr(0))
	part := p.colonType()
	p.ExpectWord("into")
	t := p.Type()
	d.operands, d.results = append(d.operands, p.resolve(d.uses[0], part), p.resolve(d.uses[1], t)), append(d.results, t)
}

func printInsert(w *printer, v *opView) bool {
	if len(v.operands) != 2 || w.m.Type(v.operands[1]) != v.results[0] {
		return false
	}
	w.text(" ")
	w.values(v.operands)
	w.attr(v.attrs.Take("indices"))
	w.colonType(w.m.Type(v.operands[0]))
	w.text(" into ")
	w.typ(v.results[0])
	return !v.hasAnnotations()
}
