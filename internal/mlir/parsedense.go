package mlir

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

func (p *parser) denseArrayAttr() ir.Attr {
	m := p.m
	p.next()
	p.expectAs('<', "expected '<' after 'array'")
	at := p.start
	t := p.typ()
	if !isInteger(m, t) && !isFloat(m, t) {
		p.failAt(at, "expected integer or float type, got: '%s'", spell.Type(m, t))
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
		p.failAt(l.at, "expected integer or floating-point elements, but the type's are '%s'", spell.Type(m, t))
	case l.negative && m.Info(t).Sign == ir.Unsigned:
		p.failAt(l.at, "expected unsigned integer elements, but parsed negative value")
	case l.tok == tokFloat:
		p.failAt(l.at, "expected integer elements, but parsed floating-point")
	case l.tok == tokString:
		p.failAt(l.at, "expected integer elements, but parsed string")
	case l.tok == tokWord && t != ir.Bool:
		p.failAt(l.at, "expected i1 type for 'true' or 'false' values")
	case l.tok == tokWord:
		return m.BoolAttr(l.text == "true")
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
		p.failAt(at, "inferred shape of elements literal (%s) does not match type (%s)", spell.Attr(m, shapeAttr(m, written)), spell.Attr(m, shapeAttr(m, sizes)))
	case len(list) == 0 && product(sizes) != 0:
		p.failAt(at, "parsed zero elements, but type ('%s') expected at least 1", spell.Type(m, t))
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
			elems = append(elems, m.ScalarAttr(elem, bits))
		}
	default:
		p.failAt(at, "elements hex data size is invalid for provided type: '%s'", spell.Type(m, t))
	}
	return elems
}
