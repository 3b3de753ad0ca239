package attrparse

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

func (p *Parser) denseArrayAttr() ir.Attr {
	m := p.m
	p.Next()
	p.ExpectOr('<', "expected '<' after 'array'")
	at := p.Start
	t := p.Type()
	if !mlir.IsInteger(m, t) && !mlir.IsFloat(m, t) {
		p.FailAt(at, "expected integer or float type, got: '%s'", spell.Type(m, t))
	}
	var elems []ir.Attr
	if p.Tok != '>' {
		p.ExpectOr(':', "expected ':' after dense array type")
		p.Separated(func() { elems = append(elems, p.elementOf(p.element(), t)) })
	}
	p.ExpectOr('>', "expected '>' to close an array attribute")
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: t}, elems...)
}

func (p *Parser) element() literal {
	p.m.Tick()
	negative := p.Accept('-')
	switch {
	case p.Tok == lexer.Int, p.Tok == lexer.Float:
	case negative:
		p.FailAt(p.Start, "expected integer or floating point literal")
	case p.Tok != lexer.String && p.Text() != "true" && p.Text() != "false":
		p.FailAt(p.Start, "expected element literal of primitive type")
	}
	return p.literal(negative)
}

func (p *Parser) elementOf(l literal, t ir.Type) ir.Attr {
	m := p.m
	switch {
	case mlir.IsFloat(m, t):
		return p.floatOf(l, t)
	case !mlir.IsInteger(m, t) && !mlir.IsIndex(m, t):
		p.FailAt(l.at, "expected integer or floating-point elements, but the type's are '%s'", spell.Type(m, t))
	case l.negative && m.Info(t).Sign == ir.Unsigned:
		p.FailAt(l.at, "expected unsigned integer elements, but parsed negative value")
	case l.tok == lexer.Float:
		p.FailAt(l.at, "expected integer elements, but parsed floating-point")
	case l.tok == lexer.String:
		p.FailAt(l.at, "expected integer elements, but parsed string")
	case l.tok == lexer.Word && t != ir.Bool:
		p.FailAt(l.at, "expected i1 type for 'true' or 'false' values")
	case l.tok == lexer.Word:
		return m.BoolAttr(l.text == "true")
	}
	return p.integerOf(l, t, "type")
}

// elements parses nested lists, appends their elements and returns their shape.
func (p *Parser) elements(list *[]literal) []int64 {
	if p.Tok != '[' {
		*list = append(*list, p.element())
		return nil
	}
	p.Enter()
	defer p.Leave()
	var count int64
	var inner []int64
	p.List('[', ']', "", func() {
		shape := p.elements(list)
		if count > 0 && !slices.Equal(shape, inner) {
			p.FailAt(p.Start, "tensor literal is invalid; ranks are not consistent between elements")
		}
		count, inner = count+1, shape
	})
	return append([]int64{count}, inner...)
}

func (p *Parser) denseAttr(t ir.Type) ir.Attr {
	m, at := p.m, p.Start
	p.Next()
	p.ExpectOr('<', "expected '<' after 'dense'")
	var list []literal
	var written []int64
	if p.Tok != '>' {
		written = p.elements(&list)
	}
	p.Expect('>')
	if t == 0 {
		p.Expect(':')
		t = p.Type()
	}
	sizes, ranked := m.Shape(t)
	switch {
	case !ranked && m.Kind(t) != ir.KindTensor:
		p.FailAt(at, "elements literal must be a shaped type")
	case !ranked || slices.Contains(sizes, ir.Dynamic):
		p.FailAt(at, "elements literal type must have static shape")
	case written != nil && !slices.Equal(written, sizes):
		p.FailAt(at, "inferred shape of elements literal (%s) does not match type (%s)", spell.Attr(m, mlir.ShapeAttr(m, written)), spell.Attr(m, mlir.ShapeAttr(m, sizes)))
	case len(list) == 0 && mlir.NumElements(sizes) != 0:
		p.FailAt(at, "parsed zero elements, but type ('%s') expected at least 1", spell.Type(m, t))
	case written == nil && len(list) == 1 && list[0].tok == lexer.String:
		return mlir.DenseAttr(m, t, p.hexElements(list[0], at, t, mlir.NumElements(sizes)))
	}
	elems := make([]ir.Attr, len(list))
	for i, l := range list {
		elems[i] = p.elementOf(l, m.Elem(t))
	}
	return mlir.DenseAttr(m, t, elems)
}

// hexElements reads elements from their bytes. Booleans take a bit each.
func (p *Parser) hexElements(l literal, at int, t ir.Type, count int64) (elems []ir.Attr) {
	m, elem := p.m, p.m.Elem(t)
	digits, ok := strings.CutPrefix(lexer.Unquote(l.text), "0x")
	data, err := hex.DecodeString(digits)
	if !ok || err != nil {
		p.FailAt(l.at, "expected string containing hex digits starting with `0x`")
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
			elems = append(elems, m.ScalarAttr(elem, bits))
		}
	default:
		p.FailAt(at, "elements hex data size is invalid for provided type: '%s'", spell.Type(m, t))
	}
	return elems
}
