package mlir

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// format is a syntax that one description gives to both the parser and the printer.
type format struct {
	pieces []piece
	rules  []typeRule
	fixed  int
	rest   spirv.Quantifier
	// colon is the piece after which "(operand types) -> result type" may stand
	// for the rest, when the types break the rules. It is -1 if there is none.
	colon int
}

type pieceKind uint8

const (
	pieceText pieceKind = iota
	pieceOperand
	pieceType
	pieceProperty
	pieceDict
	pieceGroup
)

type piece struct {
	kind  pieceKind
	text  string
	tok   token // of text; tokEnd for a space
	value valueIndex
	class byte
	prop  *property
	group []piece
}

// valueIndex names an operand by its place, or one of these.
type valueIndex uint8

const (
	theResult valueIndex = 4 + iota
	allOperands
	wholeSignature
)

func indexOf(letter byte) valueIndex { return valueIndex(strings.IndexByte("abcdr*f", letter)) }

// newFormat compiles a template, which is the text that is printed, with
//
//	%a, %b, ...  an operand; the last letter of an op with more is all those. %* is all operands.
//	#a, #*, #r   their types, and the result's. #f is the function type of the op.
//	#a/i         a type that must be an integer; likewise /f and /v for a float and a vector
//	$name        a property
//	{}           all other attributes
//	<...>        what is there only if the operand, type or property inside is
//
// The rules are those of newRule.
func newFormat(s *syntax, template, rules string) *format {
	f := &format{fixed: s.fixed, rest: s.rest, colon: -1}
	f.pieces, _ = compilePieces(s, template)
	for text := range strings.FieldsSeq(rules) {
		f.rules = append(f.rules, newRule(text))
	}
	if _, tail, _ := strings.Cut(template, ":"); strings.HasPrefix(tail, " #") && !strings.ContainsAny(tail, "%$") && tail != " #f" {
		f.colon = slices.IndexFunc(f.pieces, func(p piece) bool { return p.tok == ':' })
	}
	return f
}

func compilePieces(s *syntax, template string) (pieces []piece, rest string) {
	word := func(from int) string {
		text := template[from:]
		return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz_"))]
	}
	for template != "" {
		next := piece{text: template[:1], tok: token(template[0])}
		switch template[0] {
		case '>':
			return pieces, template[1:]
		case '<':
			next = piece{kind: pieceGroup}
			next.group, template = compilePieces(s, template[1:])
		case '{':
			next = piece{kind: pieceDict, text: "{}"}
		case '%':
			next = piece{kind: pieceOperand, text: template[:2], value: indexOf(template[1])}
		case '#':
			next = piece{kind: pieceType, text: template[:2], value: indexOf(template[1])}
			if strings.HasPrefix(template[2:], "/") {
				next.text, next.class = template[:4], template[3]
			}
		case '$':
			next = piece{kind: pieceProperty, text: "$" + word(1), prop: s.property(word(1))}
		case '-':
			next.text, next.tok = "->", tokArrow
		case ' ':
			next.tok = tokEnd
		default:
			if word(0) != "" {
				next.text, next.tok = word(0), tokWord
			}
		}
		pieces, template = append(pieces, next), template[len(next.text):]
	}
	return pieces, ""
}

// isList reports whether an index stands for any number of operands.
func (f *format) isList(i valueIndex) bool {
	return i == allOperands || int(i) == f.fixed && f.rest != spirv.One
}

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
			p.refuse(at, "invalid kind of type specified: expected builtin.function, but found '%s'", p.m.TypeString(p.typ()))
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
		p.refuse(at, "invalid kind of type specified: expected builtin.%s, but found '%s'", [...]string{"integer", "vector"}[bit(piece.class == 'v')], p.m.TypeString(t))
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
	return p.m.EnumAttr(kind, p.quotedValue(kind, name))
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
		p.refuse(at, "invalid %s attribute specification: %s", name, ir.AppendQuoted(nil, text))
	}
	return value
}

func (f *format) print(w *printer, v *view) bool {
	more := len(v.operands) - f.fixed
	if more < 0 || more > 0 && f.rest == spirv.One || more > 1 && f.rest == spirv.Optional {
		return false
	}
	var types valueTypes
	for i := range f.fixed {
		types[i] = w.m.Type(v.operands[i])
	}
	if len(v.results) > 0 {
		types[theResult] = v.results[0]
	}
	last := len(f.pieces) - 1
	if !f.fits(w.m, &types, more) {
		if last = f.colon; last < 0 {
			return false
		}
	}
	// Properties that come after the dictionary must not be in it.
	var values [4]ir.Attr
	f.takeProperties(v, f.pieces, values[:0])
	rest := values[:]
	for i := range f.pieces[:last+1] {
		rest = f.printPiece(w, v, &f.pieces[i], rest)
	}
	if last == f.colon {
		w.text(" ")
		w.signature(v.operands, v.results)
		w.dict(v.attrs)
	}
	return true
}

// fits reports whether the parser would find these types from those that the format has.
func (f *format) fits(m *ir.Module, types *valueTypes, more int) bool {
	for i := range f.pieces {
		piece := &f.pieces[i]
		if piece.class != 0 && !isOfClass(m, types[piece.value], piece.class) {
			return false
		}
		if piece.kind == pieceType && f.isList(piece.value) && more == 0 && (piece.value != allOperands || f.fixed == 0) {
			return false // a list of types cannot be empty
		}
	}
	inferred := *types
	for i := range f.rules {
		if f.rules[i].apply(m, &inferred) != "" {
			return false
		}
	}
	return slices.Equal(inferred[:allOperands], types[:allOperands])
}

func (f *format) takeProperties(v *view, pieces []piece, values []ir.Attr) []ir.Attr {
	for i := range pieces {
		switch piece := &pieces[i]; piece.kind {
		case pieceProperty:
			values = append(values, v.attrs.take(piece.prop.name))
		case pieceGroup:
			values = f.takeProperties(v, piece.group, values)
		}
	}
	return values
}

// printPiece takes the values of the properties that are yet to be printed, and returns those that are left.
func (f *format) printPiece(w *printer, v *view, piece *piece, values []ir.Attr) []ir.Attr {
	switch piece.kind {
	case pieceText:
		w.text(piece.text)
	case pieceOperand:
		w.values(f.operands(v, piece.value))
	case pieceType:
		switch piece.value {
		case theResult:
			w.typ(v.results[0])
		case wholeSignature:
			w.signature(v.operands, v.results)
		default:
			w.typesOf(f.operands(v, piece.value))
		}
	case pieceProperty:
		w.property(piece.prop, values[0])
		return values[1:]
	case pieceDict:
		w.dict(v.attrs)
		v.attrs = v.attrs[:0]
	case pieceGroup:
		hasProperty := piece.group[len(piece.group)-1].kind == pieceProperty
		if hasProperty && values[0] == 0 {
			return values[1:]
		}
		for i := range len(piece.group) * int(bit(hasProperty || len(v.operands) > f.fixed)) {
			values = f.printPiece(w, v, &piece.group[i], values)
		}
	}
	return values
}

func (f *format) operands(v *view, i valueIndex) []ir.Value {
	switch {
	case i == allOperands:
		return v.operands
	case f.isList(i):
		return v.operands[i:]
	}
	return v.operands[i : i+1]
}

func (w *printer) property(prop *property, a ir.Attr) {
	switch {
	case a == 0:
	case prop.enum == spirv.KindImageOperands:
		w.text("[")
		w.quotedEnum(prop.enum, a)
		w.text("]")
	case prop.class == ir.AttrEnum:
		w.shortEnum(prop.enum, w.word(a))
	case prop.class == ir.AttrInt:
		w.signed(a)
	default:
		w.attr(a)
	}
}
