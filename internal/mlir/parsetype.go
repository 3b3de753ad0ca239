package mlir

import (
	"math"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

func (p *parser) typ() ir.Type {
	if p.tok == '(' {
		return p.functionType()
	}
	return p.plainType()
}

// types parses one type or more.
func (p *parser) types(list []ir.Type) []ir.Type {
	for list = append(list, p.typ()); p.accept(','); {
		list = append(list, p.typ())
	}
	return list
}

func (p *parser) typesInParentheses(list []ir.Type) []ir.Type {
	p.expect('(')
	if p.tok != ')' {
		list = p.types(list)
	}
	p.expect(')')
	return list
}

// signature parses a function type, and appends its parts to two lists.
func (p *parser) signature(inputs, results []ir.Type) (_, _ []ir.Type) {
	p.enter()
	defer p.leave()
	inputs = p.typesInParentheses(inputs)
	p.expectAs(tokArrow, "expected '->' in function type")
	if p.tok == '(' {
		return inputs, p.typesInParentheses(results)
	}
	return inputs, append(results, p.plainType())
}

func (p *parser) functionType() ir.Type { return p.m.FunctionType(p.signature(nil, nil)) }

// plainType parses any type but a function's.
func (p *parser) plainType() ir.Type {
	switch {
	case p.tok == '!' && p.peek(p.end) != '<' && !strings.Contains(p.text(), "."):
		return useAlias(p, p.typeAliases)
	case p.tok == '!':
		return p.remembered(p.dialectType)
	case p.tok != tokWord:
	case p.text() == "vector":
		return p.remembered(p.vectorType)
	case p.text() == "tensor":
		return p.remembered(p.tensorType)
	case isForeignContainer(p.text()):
		return p.foreignType(p.verbatim())
	default:
		if t := p.scalarType(p.text()); t != 0 {
			p.next()
			return t
		}
	}
	p.wrong("expected non-function type")
	return 0
}

func isForeignContainer(word string) bool {
	return word == "memref" || word == "complex" || word == "tuple"
}

// atType reports whether a type starts at the current token.
func (p *parser) atType() bool {
	word := p.text()
	return p.tok == '!' || p.tok == '(' ||
		p.tok == tokWord && (word == "vector" || word == "tensor" || isForeignContainer(word) || p.scalarType(word) != 0)
}

// remembered parses a type, unless the same text was parsed before. Most of a
// module's text is types, and most of them are repeats.
func (p *parser) remembered(parse func() ir.Type) ir.Type {
	const mostOpen = 4 // each level reads the text of those inside it again
	p.openTypes++
	defer func() { p.openTypes-- }()
	if len(p.openStructs) > 0 || p.openTypes > mostOpen { // the text may name a struct around it
		return p.deeper(parse)()
	}
	start, end := p.start, p.anglesEnd(p.end)
	if known, ok := p.knownTypes[p.src[start:end]]; ok && end > p.end {
		p.reach(p.depth + known.depth)
		p.resume(end)
		return known.value
	}
	uses := p.symbolUses
	t := measure(p, p.deeper(parse))
	if p.previous == end && p.symbolUses == uses {
		p.knownTypes[p.src[start:end]] = t
	}
	return t.value
}

func (p *parser) deeper(parse func() ir.Type) func() ir.Type {
	return func() ir.Type {
		p.enter()
		defer p.leave()
		return parse()
	}
}

// anglesEnd guesses the end of the angle brackets that open at an offset. It
// returns that offset if there are none, or if they are too long to be worth remembering.
func (p *parser) anglesEnd(start int) int {
	const longest = 1 << 16
	if p.peek(start) != '<' {
		return start
	}
	text := p.src[:min(start+longest, len(p.src))]
	for at, open := start, 0; ; {
		length := strings.IndexByte(text[at:], '>')
		if length < 0 {
			break
		}
		open, at = open+strings.Count(text[at:at+length], "<")-1, at+length+1
		if open == 0 {
			return at
		}
	}
	return start
}

// verbatim returns the current word with the angle brackets that follow it.
func (p *parser) verbatim() string {
	start := p.start
	word := p.take()
	if p.tok != '<' {
		p.wrong("expected '<' in %s type", word)
	}
	p.resume(p.bodyEnd(p.start))
	return strings.Join(strings.Fields(strings.ReplaceAll(p.src[start:p.previous], ",", ", ")), " ")
}

func (p *parser) foreignType(text string) ir.Type {
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindForeign, Params: p.m.StringAttr(text)})
}

// scalarType returns the type that a word names, or zero.
func (p *parser) scalarType(word string) ir.Type {
	float := func(width uint32, encoding ir.Encoding) ir.Type {
		return p.m.Intern(ir.TypeInfo{Kind: ir.KindFloat, Width: width, Encoding: encoding})
	}
	switch word {
	case "f32":
		return ir.F32
	case "i32":
		return ir.U32
	case "si32":
		return ir.S32
	case "i1":
		return ir.Bool
	case "f16":
		return ir.F16
	case "none":
		return ir.Void
	case "f64":
		return float(64, ir.IEEE)
	case "bf16":
		return float(16, ir.BFloat)
	case "f8E4M3FN":
		return float(8, ir.Float8E4M3)
	case "f8E5M2":
		return float(8, ir.Float8E5M2)
	case "index", "tf32", "f80", "f128", "f8E4M3", "f8E3M4", "f8E5M2FNUZ", "f8E4M3FNUZ", "f8E4M3B11FNUZ",
		"f8E8M0FNU", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN":
		return p.foreignType(word)
	}
	return p.integerType(word)
}

func (p *parser) integerType(word string) ir.Type {
	const widest = 1<<24 - 1
	for sign, prefix := range [...]string{ir.Signless: "i", ir.Signed: "si", ir.Unsigned: "ui"} {
		digits, ok := strings.CutPrefix(word, prefix)
		if !ok || digits == "" || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		width, err := strconv.ParseUint(digits, 10, 32)
		if err != nil {
			p.failAt(p.start, "invalid integer width")
		}
		if width > widest {
			p.failAt(p.start, "integer bitwidth is limited to %d bits", widest)
		}
		return p.m.Int(uint32(width), ir.Sign(sign))
	}
	return 0
}

// foreignText returns the text of a foreign type, and "" for any other.
func foreignText(m *ir.Module, t ir.Type) string {
	if info := m.Info(t); info.Kind == ir.KindForeign {
		return m.AttrInfo(info.Params).Text
	}
	return ""
}

func isIndex(m *ir.Module, t ir.Type) bool { return foreignText(m, t) == "index" }

func isInteger(m *ir.Module, t ir.Type) bool { return m.Kind(t) == ir.KindInt || t == ir.Bool }

func isFloat(m *ir.Module, t ir.Type) bool {
	text := foreignText(m, t)
	return m.Kind(t) == ir.KindFloat || text == "tf32" || strings.HasPrefix(text, "f")
}

// size parses one size of a shape.
func (p *parser) size() int64 {
	if strings.HasPrefix(p.text(), "0x") {
		p.resume(p.start + 1)
		return 0
	}
	n, ok := magnitude(p.text())
	if p.tok != tokInt || !ok || n > math.MaxInt64 {
		p.failAt(p.start, "invalid dimension")
	}
	p.next()
	return int64(n)
}

func (p *parser) times() {
	if p.tok != tokWord || p.src[p.start] != 'x' {
		p.wrong("expected 'x' in dimension list")
	}
	p.resume(p.start + 1)
}

// sizes parses "2x3x", or nothing.
func (p *parser) sizes(allowDynamic bool) (sizes []int64) {
	for p.tok == tokInt || p.tok == '?' {
		if p.tok == '?' && !allowDynamic {
			p.failAt(p.start, "expected static shape")
		}
		if p.accept('?') {
			sizes = append(sizes, ir.Dynamic)
		} else {
			sizes = append(sizes, p.size())
		}
		p.times()
	}
	return sizes
}

func shapeAttr(m *ir.Module, sizes []int64) ir.Attr {
	attrs := make([]ir.Attr, len(sizes))
	for i, size := range sizes {
		attrs[i] = m.WordAttr(uint64(size))
	}
	return m.ArrayAttr(attrs...)
}

func (p *parser) vectorType() ir.Type {
	m, at := p.m, p.start
	p.next()
	p.expectAs('<', "expected '<' in vector type")
	var sizes []ir.Attr
	var last int64
	empty := false
	for p.tok == tokInt || p.tok == '[' {
		scalable := p.accept('[')
		last = p.size()
		size := m.WordAttr(uint64(last))
		if empty = empty || last == 0; scalable {
			p.expectAs(']', "missing ']' closing scalable dimension")
			size, last = m.ArrayAttr(size), 0
		}
		sizes = append(sizes, size)
		p.times()
	}
	elem := p.typ()
	p.expectAs('>', "expected '>' in vector type")
	switch {
	case !isInteger(m, elem) && !isFloat(m, elem) && !isIndex(m, elem):
		p.failAt(at, "failed to verify 'elementType': VectorElementTypeInterface instance")
	case empty:
		p.failAt(at, "vector types must have positive constant sizes but got %s", strings.Trim(spell.Attr(m, m.ArrayAttr(sizes...)), "[]"))
	case len(sizes) == 1 && last > 0 && last <= math.MaxUint32:
		return m.Intern(ir.TypeInfo{Kind: ir.KindVector, Elem: elem, Len: uint32(last)})
	}
	return m.Intern(ir.TypeInfo{Kind: ir.KindVector, Elem: elem, Params: m.ArrayAttr(sizes...)})
}

func (p *parser) tensorType() ir.Type {
	p.next()
	p.expectAs('<', "expected '<' in tensor type")
	info := ir.TypeInfo{Kind: ir.KindTensor}
	if p.accept('*') {
		p.times()
	} else {
		info.Params = shapeAttr(p.m, p.sizes(true))
	}
	at := p.start
	info.Elem = p.typ()
	p.expectAs('>', "expected '>' in tensor type")
	if kind := p.m.Kind(info.Elem); kind == ir.KindTensor || kind == ir.KindFunction || kind == ir.KindVoid {
		p.failAt(at, "invalid tensor element type")
	}
	return p.m.Intern(info)
}
