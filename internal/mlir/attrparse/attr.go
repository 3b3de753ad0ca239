package attrparse

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// Attr parses an attribute. A number or a string gets the type t; if t is zero, the text may give one after
// a colon.
func (p *Parser) Attr(t ir.Type) ir.Attr {
	p.Enter()
	defer p.Leave()
	m := p.m
	switch p.Tok {
	case lexer.Int, lexer.Float, '-':
		return p.numberAttr(t)
	case lexer.String:
		text := lexer.Unquote(p.Take())
		if t == 0 && p.Accept(':') {
			t = p.Type()
		}
		if t == ir.Void {
			t = 0
		}
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrString, Text: text, Type: t})
	case '[':
		var elems []ir.Attr
		p.Next()
		p.ListUntil(']', func() { elems = append(elems, p.Attr(0)) })
		return m.ArrayAttr(elems...)
	case '{':
		return mlir.DictAttr(m, p.Dict(nil))
	case '@':
		return p.symbolAttr()
	case '#':
		if p.Peek(p.End) != '<' && !strings.Contains(p.Text(), ".") {
			return p.attrAlias()
		}
		if p.atOtherDialect() {
			return p.dialectAttr()
		}
		return inDialect(p, "attribute", p.spirvAttr)
	}
	return p.wordAttr(t)
}

func (p *Parser) wordAttr(t ir.Type) ir.Attr {
	switch word := p.Text(); word {
	case "true", "false":
		p.Next()
		return p.m.BoolAttr(word == "true")
	case "unit":
		p.Next()
		return p.m.UnitAttr()
	case "distinct":
		return p.distinctAttr()
	case "dense":
		if p.atComplexElements() {
			return p.foreignElements()
		}
		return p.denseAttr(t)
	case "array":
		return p.denseArrayAttr()
	case "loc":
		p.Next()
		p.ExpectOr('(', "expected '(' in inline location")
		loc := p.location()
		p.ExpectOr(')', "expected ')' in inline location")
		return loc
	case "affine_map", "affine_set", "strided":
		return p.foreignAttr(p.verbatim(), 0)
	case "sparse", "dense_resource":
		return p.foreignElements()
	}
	if !p.atType() {
		p.FailAfterPrevious("expected attribute value")
	}
	return p.m.TypeAttr(p.Type())
}

// AttrOfKind is Attr for an attribute that must be of a kind.
func (p *Parser) AttrOfKind(kind ir.AttrKind, t ir.Type) ir.Attr {
	at := p.Start
	a := p.Attr(t)
	if p.m.AttrInfo(a).Kind != kind {
		p.FailInOp(at, "invalid kind of attribute specified")
	}
	return a
}

func (p *Parser) symbolAttr() ir.Attr {
	name := p.SymbolName()
	var nested []ir.Attr
	for p.Tok == ':' && p.Peek(p.End) == ':' {
		if p.Resume(p.End + 1); p.Tok != '@' {
			p.FailAt(p.Start, "expected nested symbol reference identifier")
		}
		nested = append(nested, mlir.SymbolAttr(p.m, p.SymbolName()))
	}
	return mlir.SymbolAttr(p.m, name, nested...)
}

// Dict parses "{name = value, ...}" and appends its entries to a list.
func (p *Parser) Dict(list []ir.NamedAttr) []ir.NamedAttr {
	seen := map[string]bool{}
	p.List('{', '}', " in attribute dictionary", func() {
		name := p.Text()
		if p.Tok == lexer.String {
			name = lexer.Unquote(name)
		} else if p.Tok != lexer.Word {
			p.FailAfterPrevious("expected attribute name")
		}
		if name == "" {
			p.FailAt(p.Start, "expected valid attribute name")
		}
		if seen[name] {
			p.FailAt(p.Start, "duplicate key '%s' in dictionary attribute", name)
		}
		seen[name] = true
		if p.Next(); p.Accept('=') {
			list = append(list, ir.NamedAttr{Name: name, Value: p.Attr(0)})
		} else {
			list = append(list, ir.NamedAttr{Name: name, Value: p.m.UnitAttr()})
		}
	})
	return list
}
