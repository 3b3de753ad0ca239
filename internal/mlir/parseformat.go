package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// reading is what the pieces of one op gave.
type reading struct {
	single [theResult]use
	types  valueTypes
	listAt int
	// The draft's uses and types are those of all operands, or else of those after the fixed ones.
	allUses, allTypes bool
}

func (f *format) parse(p *parser, d *draft) {
	r := reading{listAt: p.start}
	for i := range f.pieces {
		f.parsePiece(p, d, &r, &f.pieces[i])
		if i == f.colon && p.tok == '(' {
			d.types, d.results = p.signature(d.types, d.results)
			if r.allTypes = true; f.pieces[len(f.pieces)-1].kind == pieceDict {
				f.parseDict(p, d)
			}
			f.resolve(p, d, &r)
			return
		}
	}
	for i := range f.rules {
		if fault := f.rules[i].apply(p.m, &r.types); fault != "" {
			p.refuse(d.at, "%s", fault)
		}
	}
	if t := r.types[theResult]; t != 0 {
		d.results = append(d.results, t)
	}
	f.resolve(p, d, &r)
}

func (f *format) resolve(p *parser, d *draft, r *reading) {
	if each := r.types[allOperands]; each != 0 && !r.allTypes {
		for _, u := range d.uses {
			d.operands = append(d.operands, p.resolve(u, each))
		}
		return
	}
	switch {
	case r.allUses && !r.allTypes:
		d.types = append(d.types, r.types[:f.fixed]...)
	case r.allTypes && !r.allUses:
		d.uses = slices.Insert(d.uses, 0, r.single[:f.fixed]...)
	case !r.allUses:
		for i := range f.fixed {
			d.operands = append(d.operands, p.resolve(r.single[i], r.types[i]))
		}
	}
	d.operands = p.resolveAll(d.operands, d.uses, d.types, r.listAt)
}

func (f *format) parsePiece(p *parser, d *draft, r *reading, piece *piece) {
	switch piece.kind {
	case pieceText:
		if piece.tok == tokWord {
			p.expectWord(piece.text)
		} else if piece.tok != tokEnd {
			p.expect(piece.tok)
		}
	case pieceOperand:
		if !f.isList(piece.value) {
			r.single[piece.value] = p.use()
			return
		}
		if r.listAt, r.allUses = p.start, piece.value == allOperands; r.allUses || f.rest == spirv.Variadic {
			d.uses = p.uses(d.uses)
		} else if p.tok == '%' {
			d.uses = append(d.uses, p.use())
		}
	case pieceType:
		f.parseType(p, d, r, piece)
	case pieceProperty:
		d.attrs.add(piece.prop.name, p.property(piece.prop))
	case pieceDict:
		f.parseDict(p, d)
	case pieceGroup:
		if p.startsGroup(piece.group) {
			for i := range piece.group {
				f.parsePiece(p, d, r, &piece.group[i])
			}
		}
	}
}

func (p *parser) startsGroup(group []piece) bool {
	first := &group[0]
	if first.text == " " {
		first = &group[1]
	}
	if first.kind == pieceOperand {
		return p.tok == '%'
	}
	return p.text() == first.text
}

func (f *format) parseType(p *parser, d *draft, r *reading, piece *piece) {
	switch at := p.start; {
	case piece.value == wholeSignature:
		if p.tok != '(' {
			p.refuse(at, "invalid kind of type specified: expected builtin.function, but found '%s'", spell.Type(p.m, p.typ()))
		}
		d.types, d.results = p.signature(d.types, d.results)
	case f.isList(piece.value):
		d.types, r.allTypes = p.types(d.types), piece.value == allOperands
	default:
		t := p.typ()
		if r.types[piece.value] = t; isOfClass(p.m, t, piece.class) {
			return
		}
		if piece.class == 'f' {
			p.refuse(at, "invalid kind of type specified")
		}
		p.refuse(at, "invalid kind of type specified: expected builtin.%s, but found '%s'", [...]string{"integer", "vector"}[bit(piece.class == 'v')], spell.Type(p.m, t))
	}
}

func isOfClass(m *ir.Module, t ir.Type, class byte) bool {
	switch class {
	case 'i':
		return isInteger(m, t)
	case 'f':
		return isFloat(m, t)
	case 'v':
		return m.Kind(t) == ir.KindVector
	}
	return true
}

func (f *format) parseDict(p *parser, d *draft) {
	at := p.start
	if p.tok != '{' {
		return
	}
	p.optionalDict(d)
	for _, prop := range d.syntax.properties {
		if a := d.attrs.get(prop.name); a != 0 && !prop.accepts(p.m, a) && !slices.ContainsFunc(f.pieces, func(piece piece) bool { return piece.prop == prop }) {
			p.refuse(at, "'%s' op attribute '%s' failed to satisfy constraint: %s", d.syntax.name, prop.name, prop.wanted)
		}
	}
}

// property parses the value of a property that has its own place in a format.
func (p *parser) property(prop *property) ir.Attr {
	switch {
	case prop.enum == spirv.KindImageOperands:
		if !p.accept('[') {
			return 0
		}
		a := p.quotedEnum(prop.enum, prop.name)
		p.expect(']')
		return a
	case prop.class == ir.AttrEnum:
		return p.shortEnum(opname.EnumOf(prop.enum))
	case prop.class == ir.AttrInt:
		return p.attrOfKind(prop.class, ir.U32)
	case prop.class == ir.AttrNone:
		return p.attr(0)
	}
	return p.attrOfKind(prop.class, ir.Void)
}

// quotedEnum parses an enumerant in a string.
func (p *parser) quotedEnum(kind spirv.Kind, name string) ir.Attr {
	return EnumAttr(p.m, kind, p.quotedValue(kind, name))
}

func (p *parser) quotedValue(kind spirv.Kind, name string) uint32 {
	at := p.start
	if p.tok != tokString {
		p.attr(ir.Void)
		p.refuse(at, "expected %s attribute specified as string", name)
	}
	text := unquote(p.take())
	value, ok := opname.EnumOf(kind).Parse(text)
	if !ok {
		p.refuse(at, "invalid %s attribute specification: %s", name, spell.AppendQuoted(nil, text))
	}
	return value
}
