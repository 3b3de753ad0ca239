package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file moves properties between a view and their homes in the IR:
// lower for the parser, and raise for the printer.

// held is the properties that can be stored only once the op exists.
type held struct {
	typ            ir.Type
	name           string
	triple, scalar ir.Attr
}

// symbolSlots are the properties of an instruction that stands in a module.
var symbolSlots = []*property{
	{name: "sym_name", optional: true, home: inName, class: ir.AttrString, wanted: "string attribute"},
	{name: "type", optional: true, home: inType, class: ir.AttrType, wanted: "any type attribute"},
}

// lower turns the operands and properties of d into its args and lits.
func (p *parser) lower(d *draft) (h held) {
	if len(d.attrs) > 0 || d.syntax.isInstruction {
		p.takeRaw(d)
	}
	slots, operands := d.syntax.slots, d.operands
	if d.syntax.isInstruction && d.attrs.get("sym_name") != 0 {
		slots = symbolSlots
	}
	missing := ""
	for _, prop := range slots {
		switch {
		case d.raw && (prop == nil || prop.isInstructionPart()):
		case prop == nil && len(operands) > 0:
			d.args, operands = append(d.args, operands[0]), operands[1:]
		case prop != nil && !p.lowerProperty(d, prop, &h) && !prop.optional && (missing == "" || prop.name < missing):
			missing = prop.name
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
	if info := d.code.Info(); d.syntax.isInstruction && h.name != "" && (!info.HasResult || info.HasType != (h.typ != 0) || !ir.IsModule(p.owner())) {
		p.reject(d, "can be a symbol only if it stands in a module and has a result, whose type it must state")
	}
	return h
}

func (prop *property) isInstructionPart() bool {
	return prop.home == inArgs || prop.home == inArgList || prop.home == inLits
}

// lowerProperty stores one property, and reports whether the op has it.
func (p *parser) lowerProperty(d *draft, prop *property, h *held) bool {
	m, a := p.m, d.attrs.get(prop.name)
	if a == 0 {
		return false
	}
	if !prop.accepts(m, a) {
		p.reject(d, "attribute '%s' failed to satisfy constraint: %s", prop.name, prop.wanted)
		return true
	}
	switch info := m.AttrInfo(a); prop.home {
	case inAttrs:
		return true
	case inArgs:
		d.args = append(d.args, p.inPlace(a, d.at))
	case inArgList:
		for _, elem := range m.Elems(a) {
			d.args = append(d.args, p.inPlace(elem, d.at))
		}
	case inLits:
		d.lits = appendWords(m, d.lits, a)
	case inType:
		h.typ = info.Type
	case inName:
		h.name = info.Text
	case inHeader:
		h.triple = a
	case inBits:
		if h.typ = info.Type; !isScalarAttr(m, a) {
			h.typ = max(h.typ, ir.Void)
			return info.Kind == ir.AttrString || info.Type != 0 && info.Kind != ir.AttrType
		}
		h.scalar = a
	}
	d.attrs.take(prop.name)
	return true
}

// takeRaw fills args and lits from the generic form's spvkit.ids and spvkit.words.
func (p *parser) takeRaw(d *draft) {
	m := p.m
	ids, words := d.attrs.take(idsName), d.attrs.take(wordsName)
	if d.raw || ids == 0 && words == 0 && !d.syntax.isInstruction {
		return
	}
	d.raw, d.lits = true, appendWords(m, d.lits[:0], words)
	operands := d.operands
	for _, a := range m.Elems(ids) {
		v := p.inPlace(a, d.at)
		if v == 0 && len(operands) > 0 {
			v, operands = operands[0], operands[1:]
		}
		if v == 0 {
			p.reject(d, "has fewer operands than '%s' asks for", idsName)
			return
		}
		d.args = append(d.args, v)
	}
	d.args = append(d.args, operands...)
	if d.syntax.hasRegion || d.code.Info().Set == spirv.SetUnknown || len(d.edges) > 0 || !walkOperands(m, &p.cursor, d.code, d.args, d.lits, nil) {
		p.reject(d, "has operands that do not fit the instruction %v", d.code)
	}
}

// raise fills v from an op. It sets v.raw if the op's properties cannot hold its Args and Lits.
func (w *printer) raise(v *view, op ir.Op) {
	m := w.m
	v.reset()
	v.op = op
	v.setCode(m.Code(op))
	v.attrs = append(v.attrs, m.Attrs(op)...)
	slots := v.syntax.slots
	if t := m.Type(op); v.syntax.isInstruction && m.Name(op) != "" {
		slots = symbolSlots
	} else if v.syntax.results == oneResult || v.syntax.results == optionalResult && t != ir.Void {
		v.results = append(v.results, t)
	}
	for _, result := range m.Results(op) {
		v.results = append(v.results, m.Type(result))
	}
	for _, arg := range m.Args(op) {
		if IsOperand(m, arg) {
			v.operands = append(v.operands, arg)
		}
	}

	r := remains{m: m, args: m.Args(op), lits: m.Lits(op)}
	for _, prop := range slots {
		if prop == nil {
			r.skipOperand()
		} else if a := r.property(op, prop); a != 0 {
			v.attrs.add(prop.name, a)
		} else if prop.isInstructionPart() && !prop.optional {
			v.raw = true
		}
	}
	for len(r.args) > 0 && !r.short {
		r.skipOperand()
	}
	spoken := v.code == spirv.OpGlobalVariable || v.code == spirv.OpSpecConstant || v.code == spirv.OpSwitch
	v.raw = v.raw || len(r.args) > 0 || len(r.lits) > 0 && !spoken || v.syntax.isInstruction
}

// remains is the Args and Lits that no slot has taken yet.
type remains struct {
	m     *ir.Module
	args  []ir.Value
	lits  []uint32
	short bool // an operand was missing, so none may follow
}

func (r *remains) skipOperand() {
	if len(r.args) > 0 && IsOperand(r.m, r.args[0]) && !r.short {
		r.args = r.args[1:]
	} else {
		r.short = true
	}
}

// property returns a property that is not among the op's attributes, or zero.
func (r *remains) property(op ir.Op, prop *property) ir.Attr {
	m := r.m
	switch prop.home {
	case inArgs:
		return r.arg(prop)
	case inArgList:
		var list []ir.Attr
		for ; len(r.args) > 0 && !IsOperand(m, r.args[0]); r.args = r.args[1:] {
			list = append(list, inPlaceAttr(m, r.args[0]))
		}
		if a := m.ArrayAttr(list...); prop.accepts(m, a) {
			return a
		}
	case inLits:
		return r.literal(prop)
	case inType:
		if m.Type(op) != 0 {
			return m.TypeAttr(m.Type(op))
		}
	case inName:
		if m.Name(op) != "" {
			return m.StringAttr(m.Name(op))
		}
	case inHeader:
		if header := m.Header(op); header.Version != 0 {
			return recordAttr(m, "spirv.vce", tripleOf(m, header)...)
		}
	case inBits:
		if m.Attr(op, prop.name) == 0 {
			return m.ScalarAttr(m.Type(op), m.Bits(op))
		}
	}
	return 0
}

func (r *remains) arg(prop *property) (a ir.Attr) {
	m := r.m
	switch {
	case len(r.args) == 0 || IsOperand(m, r.args[0]):
		return 0
	case prop.class != ir.AttrEnum:
		a = inPlaceAttr(m, r.args[0])
	case m.Code(r.args[0]) == spirv.OpConstant && m.Type(r.args[0]) == ir.U32 && isKnown(prop.enum, m.Bits(r.args[0])):
		a = EnumAttr(m, prop.enum, uint32(m.Bits(r.args[0])))
	}
	if !prop.accepts(m, a) {
		return 0
	}
	r.args = r.args[1:]
	return a
}

// isKnown reports whether an enum can spell a value.
func isKnown(kind spirv.Kind, value uint64) bool {
	if value>>32 != 0 || !opname.EnumOf(kind).IsMask() {
		return value>>32 == 0 && kind.Enumerant(uint32(value)) != nil
	}
	for rest := uint32(value); rest != 0; rest &= rest - 1 {
		if kind.Enumerant(rest&-rest) == nil {
			return false
		}
	}
	return true
}

func (r *remains) literal(prop *property) (a ir.Attr) {
	m, size := r.m, 1
	switch {
	case len(r.lits) == 0 && (prop.optional || prop.class != ir.AttrArray):
		return 0
	case prop.class == ir.AttrArray:
		a, size = wordsAttr(m, r.lits), len(r.lits)
	case prop.class == ir.AttrString:
		text, rest := spirv.DecodeString(r.lits)
		a, size = m.StringAttr(text), len(r.lits)-len(rest)
	case prop.class == ir.AttrEnum:
		a = EnumAttr(m, prop.enum, r.lits[0])
	default:
		a = m.IntAttr(ir.U32, uint64(r.lits[0]))
	}
	r.lits = r.lits[size:]
	return a
}

// spellRaw replaces the properties that are Args or Lits by spvkit.ids and spvkit.words.
func (w *printer) spellRaw(v *view) {
	m := w.m
	for _, prop := range v.syntax.properties {
		if prop.isInstructionPart() {
			v.attrs.take(prop.name)
		}
	}
	if args := m.Args(v.op); len(args) > len(v.operands) {
		ids := make([]ir.Attr, len(args))
		for i, arg := range args {
			if ids[i] = m.UnitAttr(); !IsOperand(m, arg) {
				ids[i] = inPlaceAttr(m, arg)
			}
		}
		v.attrs.add(idsName, m.ArrayAttr(ids...))
	}
	if lits := m.Lits(v.op); len(lits) > 0 || !v.syntax.isInstruction {
		v.attrs.add(wordsName, denseWords(m, lits...))
	}
}

// isProperty reports whether the generic form writes an attribute of v inside "<{...}>".
func (v *view) isProperty(name string) bool {
	return v.syntax.property(name) != nil || name == idsName || name == wordsName
}
