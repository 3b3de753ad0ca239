package mlir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/floatlit"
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
		return p.m.BoolAttr(word == "true")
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
		bits = floatlit.Round(m.Info(t), x)
	default:
		n, ok := magnitude(l.text)
		if _, fits := fit(n, false, m.Info(t).Width, false); !ok || !fits {
			p.failAt(l.at, "hexadecimal float constant out of range for type")
		}
		bits = n
	}
	return m.ScalarAttr(t, bits)
}
