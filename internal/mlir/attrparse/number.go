package attrparse

import (
	"math"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/floatlit"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// literal is a number, a boolean or a string that has been read, but whose type comes later in the text.
type literal struct {
	tok      lexer.Token
	at       int
	text     string
	negative bool
}

func (p *Parser) literal(negative bool) literal {
	l := literal{tok: p.Tok, at: p.Start, text: p.Text(), negative: negative}
	p.Next()
	return l
}

func (p *Parser) numberAttr(t ir.Type) ir.Attr {
	m, negative := p.m, p.Accept('-')
	if p.Tok != lexer.Int && p.Tok != lexer.Float {
		p.FailAfterPrevious("expected constant integer or floating point value")
	}
	l := p.literal(negative)
	switch {
	case t != 0:
	case p.Accept(':'):
		t = p.Type()
	case l.tok == lexer.Int:
		t = m.Int(64, ir.Signless)
	default:
		t = m.Float(64)
	}
	switch {
	case mlir.IsFloat(m, t):
		return p.floatOf(l, t)
	case l.tok == lexer.Float:
		p.FailAt(p.Start, "floating point value not valid for specified type")
	case !mlir.IsInteger(m, t) && !mlir.IsIndex(m, t):
		p.FailAt(l.at, "integer literal not valid for specified type")
	case negative && m.Info(t).Sign == ir.Unsigned:
		p.FailAt(l.at, "negative integer literal not valid for unsigned integer type")
	}
	return p.integerOf(l, t, "attribute")
}

func (p *Parser) integerOf(l literal, t ir.Type, what string) ir.Attr {
	info := p.m.Info(t)
	width, signed := info.Width, info.Sign == ir.Signed
	switch {
	case t == ir.Bool:
		width = 1
	case info.Kind == ir.KindForeign || width > 64:
		width, signed = 64, true
	}
	n, ok := lexer.ParseUint(l.text)
	bits, fits := lexer.FitWidth(n, l.negative, width, signed)
	if !ok || !fits {
		p.FailAt(l.at, "integer constant out of range for %s", what)
	}
	return p.m.IntAttr(t, bits)
}

func (p *Parser) floatOf(l literal, t ir.Type) ir.Attr {
	m := p.m
	var bits uint64
	x, _ := strconv.ParseFloat(l.text, 64) // too large is infinite
	if l.negative {
		x = -x
	}
	switch {
	case l.tok == lexer.Int && !strings.HasPrefix(l.text, "0x"):
		p.FailWithNote(l.at, "unexpected decimal integer literal for a floating point value", l.at, "add a trailing dot to make the literal a float")
	case l.tok == lexer.Int && l.negative:
		p.FailAt(l.at, "hexadecimal float literal should not have a leading minus")
	case l.tok != lexer.Int && l.tok != lexer.Float:
		p.FailAt(l.at, "expected floating point literal")
	case m.Kind(t) == ir.KindForeign:
		if l.tok == lexer.Float && !math.IsInf(x, 0) {
			l.text = strconv.FormatFloat(x, 'e', 6, 64)
		}
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Type: t, Text: l.text})
	case l.tok == lexer.Float:
		bits = floatlit.Round(m.Info(t), x)
	default:
		n, ok := lexer.ParseUint(l.text)
		if _, fits := lexer.FitWidth(n, false, m.Info(t).Width, false); !ok || !fits {
			p.FailAt(l.at, "hexadecimal float constant out of range for type")
		}
		bits = n
	}
	return m.ScalarAttr(t, bits)
}
