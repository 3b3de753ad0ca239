package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// lateProperties holds the properties that can be stored only once the op exists.
type lateProperties struct {
	typ            ir.Type
	name           string
	triple, scalar ir.Attr
}

// storeProperties builds the Args and Lits of d from its operands and properties.
func (p *parser) storeProperties(d *opState) (h lateProperties) {
	if len(d.attrs) > 0 || d.def.IsInstruction {
		p.storeRawOperands(d)
	}
	slots, operands := d.def.Slots, d.operands
	if d.def.IsInstruction && d.attrs.Get("sym_name") != 0 {
		slots = opdef.SymbolSlots
	}
	missing := ""
	for _, prop := range slots {
		switch {
		case d.raw && (prop == nil || prop.IsArgOrLit()):
		case prop == nil && len(operands) > 0:
			d.args, operands = append(d.args, operands[0]), operands[1:]
		case prop != nil && !p.storeProperty(d, prop, &h) && !prop.Optional && (missing == "" || prop.Name < missing):
			missing = prop.Name
		}
	}
	if !d.raw {
		d.args = append(d.args, operands...)
	}
	if missing != "" {
		p.reject(d, "requires attribute '%s'", missing)
	}
	if d.code == spirv.OpGlobalVariable && !d.raw {
		d.lits = append(d.lits, uint32(p.m.Info(h.typ).Storage))
	}
	if info := d.code.Info(); d.def.IsInstruction && h.name != "" && (!info.HasResult || info.HasType != (h.typ != 0) || !ir.IsModule(p.owner())) {
		p.reject(d, "can be a symbol only if it stands in a module and has a result, whose type it must state")
	}
	return h
}

// storeProperty stores one property, and reports whether the op has it.
func (p *parser) storeProperty(d *opState, prop *opdef.Property, h *lateProperties) bool {
	m, a := p.m, d.attrs.Get(prop.Name)
	if a == 0 {
		return false
	}
	if !prop.Accepts(m, a) {
		p.reject(d, "attribute '%s' failed to satisfy constraint: %s", prop.Name, prop.Constraint)
		return true
	}
	switch info := m.AttrInfo(a); prop.Home {
	case opdef.InAttrs:
		return true
	case opdef.InArgs:
		d.args = append(d.args, p.inPlace(a, d.At))
	case opdef.InArgList:
		for _, elem := range m.Elems(a) {
			d.args = append(d.args, p.inPlace(elem, d.At))
		}
	case opdef.InLits:
		d.lits = mlir.AppendWords(m, d.lits, a)
	case opdef.InType:
		h.typ = info.Type
	case opdef.InName:
		h.name = info.Text
	case opdef.InHeader:
		h.triple = a
	case opdef.InBits:
		if h.typ = info.Type; !mlir.IsScalarAttr(m, a) {
			h.typ = max(h.typ, ir.Void)
			return info.Kind == ir.AttrString || info.Type != 0 && info.Kind != ir.AttrType
		}
		h.scalar = a
	}
	d.attrs.Take(prop.Name)
	return true
}

// storeRawOperands builds the Args and Lits of d from spvkit.ids and spvkit.words, if the generic form gave
// those.
func (p *parser) storeRawOperands(d *opState) {
	m := p.m
	ids, words := d.attrs.Take(opdef.IDsName), d.attrs.Take(opdef.WordsName)
	if d.raw || ids == 0 && words == 0 && !d.def.IsInstruction {
		return
	}
	d.raw, d.lits = true, mlir.AppendWords(m, d.lits[:0], words)
	operands := d.operands
	for _, a := range m.Elems(ids) {
		v := p.inPlace(a, d.At)
		if v == 0 && len(operands) > 0 {
			v, operands = operands[0], operands[1:]
		}
		if v == 0 {
			p.reject(d, "has fewer operands than '%s' asks for", opdef.IDsName)
			return
		}
		d.args = append(d.args, v)
	}
	d.args = append(d.args, operands...)
	if d.def.HasRegion || d.code.Info().Set == spirv.SetUnknown || len(d.edges) > 0 || !mlir.WalkOperands(m, &p.cursor, d.code, d.args, d.lits, nil) {
		p.reject(d, "has operands that do not fit the instruction %v", d.code)
	}
}

func (p *parser) literalString(lits []uint32, a ir.Attr, at int) []uint32 {
	if !mlir.IsLiteralString(p.m, a) {
		p.FailInOp(at, "expected a string without a zero byte")
	}
	return mlir.AppendWords(p.m, lits, a)
}

// inPlace returns the Arg that an attribute spells, or zero if it spells none.
func (p *parser) inPlace(a ir.Attr, at int) ir.Value {
	m := p.m
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrSymbol:
		return p.symbol(info.Text, at)
	case ir.AttrEnum:
		return m.ConstU32(uint32(info.Bits))
	case ir.AttrType:
		return m.TypeValue(info.Type)
	case ir.AttrString:
		return m.NewOp(spirv.OpString, 0, nil, p.literalString(nil, a, at))
	}
	if value, t := mlir.TypedConstant(m, a); t != 0 {
		return mlir.InPlaceConstant(m, value, t)
	}
	return 0
}
