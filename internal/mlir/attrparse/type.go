package attrparse

import (
	"math"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

// Type parses any type.
func (p *Parser) Type() ir.Type {
	if p.Tok == '(' {
		return p.functionType()
	}
	return p.nonFunctionType()
}

// Types parses one or more comma-separated types, and appends them to a list.
func (p *Parser) Types(list []ir.Type) []ir.Type {
	for list = append(list, p.Type()); p.Accept(','); {
		list = append(list, p.Type())
	}
	return list
}

func (p *Parser) typesInParentheses(list []ir.Type) []ir.Type {
	p.Expect('(')
	if p.Tok != ')' {
		list = p.Types(list)
	}
	p.Expect(')')
	return list
}

// Signature parses a function type, and appends its parts to two lists.
func (p *Parser) Signature(inputs, results []ir.Type) (_, _ []ir.Type) {
	p.Enter()
	defer p.Leave()
	inputs = p.typesInParentheses(inputs)
	p.ExpectOr(lexer.Arrow, "expected '->' in function type")
	if p.Tok == '(' {
		return inputs, p.typesInParentheses(results)
	}
	return inputs, append(results, p.nonFunctionType())
}

func (p *Parser) functionType() ir.Type { return p.m.FunctionType(p.Signature(nil, nil)) }

// nonFunctionType parses any type but a function's.
func (p *Parser) nonFunctionType() ir.Type {
	switch {
	case p.Tok == '!' && p.Peek(p.End) != '<' && !strings.Contains(p.Text(), "."):
		return useAlias(p, p.typeAliases)
	case p.Tok == '!' && p.atOtherDialect():
		return p.foreignType(p.dialectText())
	case p.Tok == '!':
		return p.cachedType(p.dialectType)
	case p.Tok != lexer.Word:
	case p.Text() == "vector":
		return p.cachedType(p.vectorType)
	case p.Text() == "tensor":
		return p.cachedType(p.tensorType)
	case isForeignContainer(p.Text()):
		return p.foreignType(p.verbatim())
	default:
		if t := p.scalarType(p.Text()); t != 0 {
			p.Next()
			return t
		}
	}
	p.FailAfterPrevious("expected non-function type")
	return 0
}

func isForeignContainer(word string) bool {
	return word == "memref" || word == "complex" || word == "tuple"
}

// atType reports whether a type starts at the current token.
func (p *Parser) atType() bool {
	word := p.Text()
	return p.Tok == '!' || p.Tok == '(' ||
		p.Tok == lexer.Word && (word == "vector" || word == "tensor" || isForeignContainer(word) || p.scalarType(word) != 0)
}

// cachedType calls parse unless the same text was parsed before. Most of a module's text is types, and most
// of them are repeats.
func (p *Parser) cachedType(parse func() ir.Type) ir.Type {
	const mostOpen = 4 // each level scans the text of the levels inside it again
	p.openTypes++
	defer func() { p.openTypes-- }()
	if len(p.openStructs) > 0 || p.openTypes > mostOpen { // the text may name a struct around it
		return p.oneLevelDeeper(parse)()
	}
	start, end := p.Start, p.anglesEnd(p.End)
	if known, ok := p.typeCache[p.Src[start:end]]; ok && end > p.End {
		p.checkDepth(p.depth + known.depth)
		p.Resume(end)
		return known.value
	}
	uses := p.symbolUses
	t := measureDepth(p, p.oneLevelDeeper(parse))
	if p.PrevEnd == end && p.symbolUses == uses {
		p.typeCache[p.Src[start:end]] = t
	}
	return t.value
}

func (p *Parser) oneLevelDeeper(parse func() ir.Type) func() ir.Type {
	return func() ir.Type {
		p.Enter()
		defer p.Leave()
		return parse()
	}
}

// anglesEnd finds the end of the angle brackets that open at an offset, quickly and without regard to
// strings or arrows. It returns that offset if none open there, or if their text is too long to be worth
// caching.
func (p *Parser) anglesEnd(start int) int {
	const longest = 1 << 16
	if p.Peek(start) != '<' {
		return start
	}
	text := p.Src[:min(start+longest, len(p.Src))]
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

// scalarType returns the type that a word names, or zero.
func (p *Parser) scalarType(word string) ir.Type {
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
	return p.IntegerType(word)
}

// IntegerType returns the type that a word such as "si16" names, or zero if it names no integer type.
func (p *Parser) IntegerType(word string) ir.Type {
	const widest = 1<<24 - 1
	for sign, prefix := range [...]string{ir.Signless: "i", ir.Signed: "si", ir.Unsigned: "ui"} {
		digits, ok := strings.CutPrefix(word, prefix)
		if !ok || digits == "" || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		width, err := strconv.ParseUint(digits, 10, 32)
		if err != nil {
			p.FailAt(p.Start, "invalid integer width")
		}
		if width > widest {
			p.FailAt(p.Start, "integer bitwidth is limited to %d bits", widest)
		}
		return p.m.Int(uint32(width), ir.Sign(sign))
	}
	return 0
}

// dimension parses one size of a shape. The lexer takes "0x4" for one number, but here it is 0 and the start
// of "x4".
func (p *Parser) dimension() int64 {
	if strings.HasPrefix(p.Text(), "0x") {
		p.Resume(p.Start + 1)
		return 0
	}
	n, ok := lexer.ParseUint(p.Text())
	if p.Tok != lexer.Int || !ok || n > math.MaxInt64 {
		p.FailAt(p.Start, "invalid dimension")
	}
	p.Next()
	return int64(n)
}

// expectX consumes the "x" after a dimension, which the lexer takes for the start of a word.
func (p *Parser) expectX() {
	if p.Tok != lexer.Word || p.Src[p.Start] != 'x' {
		p.FailAfterPrevious("expected 'x' in dimension list")
	}
	p.Resume(p.Start + 1)
}

// dimensions parses "2x3x", or nothing.
func (p *Parser) dimensions(allowDynamic bool) (sizes []int64) {
	for p.Tok == lexer.Int || p.Tok == '?' {
		if p.Tok == '?' && !allowDynamic {
			p.FailAt(p.Start, "expected static shape")
		}
		if p.Accept('?') {
			sizes = append(sizes, ir.Dynamic)
		} else {
			sizes = append(sizes, p.dimension())
		}
		p.expectX()
	}
	return sizes
}

func (p *Parser) vectorType() ir.Type {
	m, at := p.m, p.Start
	p.Next()
	p.ExpectOr('<', "expected '<' in vector type")
	var sizes []ir.Attr
	var last int64
	empty := false
	for p.Tok == lexer.Int || p.Tok == '[' {
		scalable := p.Accept('[')
		last = p.dimension()
		size := m.WordAttr(uint64(last))
		if empty = empty || last == 0; scalable {
			p.ExpectOr(']', "missing ']' closing scalable dimension")
			size, last = m.ArrayAttr(size), 0
		}
		sizes = append(sizes, size)
		p.expectX()
	}
	elem := p.Type()
	p.ExpectOr('>', "expected '>' in vector type")
	switch {
	case !mlir.IsInteger(m, elem) && !mlir.IsFloat(m, elem) && !mlir.IsIndex(m, elem) && !p.isForeign(elem, "!") && !mlir.IsSharedPointer(m, elem):
		p.FailAt(at, "failed to verify 'elementType': VectorElementTypeInterface instance")
	case empty:
		p.FailAt(at, "vector types must have positive constant sizes but got %s", strings.Trim(spell.Attr(m, m.ArrayAttr(sizes...)), "[]"))
	case len(sizes) == 1 && last > 0 && last <= math.MaxUint32:
		return m.Intern(ir.TypeInfo{Kind: ir.KindVector, Elem: elem, Len: uint32(last)})
	}
	return m.Intern(ir.TypeInfo{Kind: ir.KindVector, Elem: elem, Params: m.ArrayAttr(sizes...)})
}

func (p *Parser) tensorType() ir.Type {
	start := p.Start
	p.Next()
	p.ExpectOr('<', "expected '<' in tensor type")
	info := ir.TypeInfo{Kind: ir.KindTensor}
	if p.Accept('*') {
		p.expectX()
	} else {
		info.Params = mlir.ShapeAttr(p.m, p.dimensions(true))
	}
	at := p.Start
	info.Elem = p.Type()
	hasEncoding := p.Tok == ','
	if !hasEncoding {
		p.ExpectOr('>', "expected '>' in tensor type")
	}
	if kind := p.m.Kind(info.Elem); kind == ir.KindTensor || kind == ir.KindFunction || kind == ir.KindVoid || p.isForeign(info.Elem, "tensor<") {
		p.FailAt(at, "invalid tensor element type")
	}
	if hasEncoding {
		p.Resume(start)
		return p.foreignType(p.verbatim())
	}
	return p.m.Intern(info)
}
