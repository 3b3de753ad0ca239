package mlir

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// attr parses an attribute. A number or a string has the given type, or if that is zero, may state one.
func (p *parser) attr(t ir.Type) ir.Attr {
	p.enter()
	defer p.leave()
	m := p.m
	switch p.tok {
	case tokInt, tokFloat, '-':
		return p.numberAttr(t)
	case tokString:
		text := unquote(p.take())
		if t == 0 && p.accept(':') {
			t = p.typ()
		}
		if t == ir.Void {
			t = 0
		}
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrString, Text: text, Type: t})
	case '[':
		var elems []ir.Attr
		p.next()
		p.listUntil(']', func() { elems = append(elems, p.attr(0)) })
		return m.ArrayAttr(elems...)
	case '{':
		return dictAttr(m, p.dict(nil))
	case '@':
		return p.symbolAttr()
	case '#':
		if p.peek(p.end) != '<' && !strings.Contains(p.text(), ".") {
			return useAlias(p, p.attrAliases)
		}
		return inDialect(p, "attribute", p.spirvAttr)
	}
	return p.wordAttr(t)
}

func (p *parser) wordAttr(t ir.Type) ir.Attr {
	switch word := p.text(); word {
	case "true", "false":
		p.next()
		return p.m.IntAttr(ir.Bool, uint64(bit(word == "true")))
	case "unit":
		p.next()
		return p.m.UnitAttr()
	case "dense":
		return p.denseAttr(t)
	case "array":
		return p.denseArrayAttr()
	case "loc":
		p.next()
		p.expectAs('(', "expected '(' in inline location")
		loc := p.location()
		p.expectAs(')', "expected ')' in inline location")
		return loc
	case "affine_map", "affine_set", "strided":
		return p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Text: p.verbatim()})
	case "sparse", "dense_resource":
		text := p.verbatim()
		p.expect(':')
		return p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Text: text, Type: p.typ()})
	}
	if !p.atType() {
		p.wrong("expected attribute value")
	}
	return p.m.TypeAttr(p.typ())
}

func (p *parser) attrOfKind(kind ir.AttrKind, t ir.Type) ir.Attr {
	at := p.start
	a := p.attr(t)
	if p.m.AttrInfo(a).Kind != kind {
		p.refuse(at, "invalid kind of attribute specified")
	}
	return a
}

func symbolAttr(m *ir.Module, name string, nested ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrSymbol, Text: name}, nested...)
}

func (p *parser) symbolAttr() ir.Attr {
	name := p.symbolName()
	var nested []ir.Attr
	for p.tok == ':' && p.peek(p.end) == ':' {
		if p.resume(p.end + 1); p.tok != '@' {
			p.failAt(p.start, "expected nested symbol reference identifier")
		}
		nested = append(nested, symbolAttr(p.m, p.symbolName()))
	}
	return symbolAttr(p.m, name, nested...)
}

// dict parses "{name = value, ...}" and appends its entries to a list.
func (p *parser) dict(list []ir.NamedAttr) []ir.NamedAttr {
	seen := map[string]bool{}
	p.list('{', '}', " in attribute dictionary", func() {
		name := p.text()
		if p.tok == tokString {
			name = unquote(name)
		} else if p.tok != tokWord {
			p.wrong("expected attribute name")
		}
		if name == "" {
			p.failAt(p.start, "expected valid attribute name")
		}
		if seen[name] {
			p.failAt(p.start, "duplicate key '%s' in dictionary attribute", name)
		}
		seen[name] = true
		if p.next(); p.accept('=') {
			list = append(list, ir.NamedAttr{Name: name, Value: p.attr(0)})
		} else {
			list = append(list, ir.NamedAttr{Name: name, Value: p.m.UnitAttr()})
		}
	})
	return list
}

func sortAttrs(list []ir.NamedAttr) {
	if len(list) > 1 {
		slices.SortStableFunc(list, func(a, b ir.NamedAttr) int { return strings.Compare(a.Name, b.Name) })
	}
}

// dictAttr sorts a list and returns it as a dictionary.
func dictAttr(m *ir.Module, list []ir.NamedAttr) ir.Attr {
	sortAttrs(list)
	elems := make([]ir.Attr, 0, 2*len(list))
	for _, entry := range list {
		elems = append(elems, m.StringAttr(entry.Name), entry.Value)
	}
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDict}, elems...)
}

// entries returns the content of a dictionary, and nothing for any other attribute.
func entries(m *ir.Module, dict ir.Attr) (list attrList) {
	if m.AttrInfo(dict).Kind == ir.AttrDict {
		for pair := range slices.Chunk(m.Elems(dict), 2) {
			list = append(list, ir.NamedAttr{Name: m.AttrInfo(pair[0]).Text, Value: pair[1]})
		}
	}
	return list
}

// literal is a number, a boolean or a string whose type is yet to come.
type literal struct {
	tok      token
	at       int
	text     string
	negative bool
}

func (p *parser) literal(negative bool) literal {
	l := literal{tok: p.tok, at: p.start, text: p.text(), negative: negative}
	p.next()
	return l
}

func (p *parser) numberAttr(t ir.Type) ir.Attr {
	m, negative := p.m, p.accept('-')
	if p.tok != tokInt && p.tok != tokFloat {
		p.wrong("expected constant integer or floating point value")
	}
	l := p.literal(negative)
	switch {
	case t != 0:
	case p.accept(':'):
		t = p.typ()
	case l.tok == tokInt:
		t = m.Int(64, ir.Signless)
	default:
		t = m.Float(64)
	}
	switch {
	case isFloat(m, t):
		return p.floatOf(l, t)
	case l.tok == tokFloat:
		p.failAt(p.start, "floating point value not valid for specified type")
	case !isInteger(m, t) && !isIndex(m, t):
		p.failAt(l.at, "integer literal not valid for specified type")
	case negative && m.Info(t).Sign == ir.Unsigned:
		p.failAt(l.at, "negative integer literal not valid for unsigned integer type")
	}
	return p.integerOf(l, t, "attribute")
}

func (p *parser) integerOf(l literal, t ir.Type, what string) ir.Attr {
	info := p.m.Info(t)
	width, signed := info.Width, info.Sign == ir.Signed
	switch {
	case t == ir.Bool:
		width = 1
	case info.Kind == ir.KindForeign || width > 64:
		width, signed = 64, true
	}
	n, ok := magnitude(l.text)
	bits, fits := fit(n, l.negative, width, signed)
	if !ok || !fits {
		p.failAt(l.at, "integer constant out of range for %s", what)
	}
	return p.m.IntAttr(t, bits)
}

func (p *parser) floatOf(l literal, t ir.Type) ir.Attr {
	m := p.m
	var bits uint64
	x, _ := strconv.ParseFloat(l.text, 64) // too large is infinite
	if l.negative {
		x = -x
	}
	switch {
	case l.tok == tokInt && !strings.HasPrefix(l.text, "0x"):
		p.failNoting(l.at, "unexpected decimal integer literal for a floating point value", l.at, "add a trailing dot to make the literal a float")
	case l.tok == tokInt && l.negative:
		p.failAt(l.at, "hexadecimal float literal should not have a leading minus")
	case l.tok != tokInt && l.tok != tokFloat:
		p.failAt(l.at, "expected floating point literal")
	case m.Kind(t) == ir.KindForeign:
		if l.tok == tokFloat && !math.IsInf(x, 0) {
			l.text = strconv.FormatFloat(x, 'e', 6, 64)
		}
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Type: t, Text: l.text})
	case l.tok == tokFloat:
		bits = m.RoundFloat(t, x)
	default:
		n, ok := magnitude(l.text)
		if _, fits := fit(n, false, m.Info(t).Width, false); !ok || !fits {
			p.failAt(l.at, "hexadecimal float constant out of range for type")
		}
		bits = n
	}
	return scalarAttr(m, t, bits)
}

// scalarAttr returns the boolean, integer or float with the given bits.
func scalarAttr(m *ir.Module, t ir.Type, bits uint64) ir.Attr {
	if m.Kind(t) == ir.KindFloat {
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrFloat, Type: t, Bits: bits})
	}
	return m.IntAttr(t, bits)
}

func (p *parser) denseArrayAttr() ir.Attr {
	m := p.m
	p.next()
	p.expectAs('<', "expected '<' after 'array'")
	at := p.start
	t := p.typ()
	if !isInteger(m, t) && !isFloat(m, t) {
		p.failAt(at, "expected integer or float type, got: '%s'", m.TypeString(t))
	}
	var elems []ir.Attr
	if p.tok != '>' {
		p.expectAs(':', "expected ':' after dense array type")
		p.separated(func() { elems = append(elems, p.elementOf(p.element(), t)) })
	}
	p.expectAs('>', "expected '>' to close an array attribute")
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: t}, elems...)
}

func (p *parser) element() literal {
	negative := p.accept('-')
	switch {
	case p.tok == tokInt, p.tok == tokFloat:
	case negative:
		p.failAt(p.start, "expected integer or floating point literal")
	case p.tok != tokString && p.text() != "true" && p.text() != "false":
		p.failAt(p.start, "expected element literal of primitive type")
	}
	return p.literal(negative)
}

func (p *parser) elementOf(l literal, t ir.Type) ir.Attr {
	m := p.m
	switch {
	case isFloat(m, t):
		return p.floatOf(l, t)
	case !isInteger(m, t) && !isIndex(m, t):
		p.failAt(l.at, "expected integer or floating-point elements, but the type's are '%s'", m.TypeString(t))
	case l.negative && m.Info(t).Sign == ir.Unsigned:
		p.failAt(l.at, "expected unsigned integer elements, but parsed negative value")
	case l.tok == tokFloat:
		p.failAt(l.at, "expected integer elements, but parsed floating-point")
	case l.tok == tokString:
		p.failAt(l.at, "expected integer elements, but parsed string")
	case l.tok == tokWord && t != ir.Bool:
		p.failAt(l.at, "expected i1 type for 'true' or 'false' values")
	case l.tok == tokWord:
		return m.IntAttr(t, uint64(bit(l.text == "true")))
	}
	return p.integerOf(l, t, "type")
}

// elements parses nested lists, appends their elements and returns their shape.
func (p *parser) elements(list *[]literal) []int64 {
	if p.tok != '[' {
		*list = append(*list, p.element())
		return nil
	}
	p.enter()
	defer p.leave()
	var count int64
	var inner []int64
	p.list('[', ']', "", func() {
		shape := p.elements(list)
		if count > 0 && !slices.Equal(shape, inner) {
			p.failAt(p.start, "tensor literal is invalid; ranks are not consistent between elements")
		}
		count, inner = count+1, shape
	})
	return append([]int64{count}, inner...)
}

func (p *parser) denseAttr(t ir.Type) ir.Attr {
	m, at := p.m, p.start
	p.next()
	p.expectAs('<', "expected '<' after 'dense'")
	var list []literal
	var written []int64
	if p.tok != '>' {
		written = p.elements(&list)
	}
	p.expect('>')
	if t == 0 {
		p.expect(':')
		t = p.typ()
	}
	sizes, ranked := m.Shape(t)
	switch {
	case !ranked && m.Kind(t) != ir.KindTensor:
		p.failAt(at, "elements literal must be a shaped type")
	case !ranked || slices.Contains(sizes, ir.Dynamic):
		p.failAt(at, "elements literal type must have static shape")
	case written != nil && !slices.Equal(written, sizes):
		p.failAt(at, "inferred shape of elements literal (%s) does not match type (%s)", m.AttrString(shapeAttr(m, written)), m.AttrString(shapeAttr(m, sizes)))
	case len(list) == 0 && product(sizes) != 0:
		p.failAt(at, "parsed zero elements, but type ('%s') expected at least 1", m.TypeString(t))
	case written == nil && len(list) == 1 && list[0].tok == tokString:
		return denseAttr(m, t, p.hexElements(list[0], at, t, product(sizes)))
	}
	elems := make([]ir.Attr, len(list))
	for i, l := range list {
		elems[i] = p.elementOf(l, m.Elem(t))
	}
	return denseAttr(m, t, elems)
}

// product returns how many elements a shape has, or a number beyond any input if that overflows.
func product(sizes []int64) int64 {
	const beyond = 1 << 40
	n := int64(1)
	for _, size := range sizes {
		if size > 0 && n > beyond/size {
			n = beyond
		} else {
			n *= size
		}
	}
	return n
}

func denseAttr(m *ir.Module, t ir.Type, elems []ir.Attr) ir.Attr {
	if !slices.ContainsFunc(elems, func(a ir.Attr) bool { return a != elems[0] }) {
		elems = elems[:min(len(elems), 1)]
	}
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDense, Type: t}, elems...)
}

// hexElements reads elements from their bytes. Booleans take a bit each.
func (p *parser) hexElements(l literal, at int, t ir.Type, count int64) (elems []ir.Attr) {
	m, elem := p.m, p.m.Elem(t)
	digits, ok := strings.CutPrefix(unquote(l.text), "0x")
	data, err := hex.DecodeString(digits)
	if !ok || err != nil {
		p.failAt(l.at, "expected string containing hex digits starting with `0x`")
	}
	size, have := int64(m.Info(elem).Width+7)/8, int64(len(data))
	switch {
	case elem == ir.Bool && have == 1 && (data[0] == 0 || data[0] == 0xff):
		return []ir.Attr{m.IntAttr(elem, uint64(data[0]))}
	case elem == ir.Bool && have == (count+7)/8:
		for i := range count {
			elems = append(elems, m.IntAttr(elem, uint64(data[i/8]>>(i%8))))
		}
	case size > 0 && size <= 8 && (have == size || have == size*count):
		for bytes := range slices.Chunk(data, int(size)) {
			var bits uint64
			for i, b := range bytes {
				bits |= uint64(b) << (8 * i)
			}
			elems = append(elems, scalarAttr(m, elem, bits))
		}
	default:
		p.failAt(at, "elements hex data size is invalid for provided type: '%s'", m.TypeString(t))
	}
	return elems
}
