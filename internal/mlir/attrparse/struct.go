package attrparse

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (p *Parser) structType(at int) ir.Type {
	m := p.m
	if p.Tok != lexer.Word {
		return mlir.LiteralStruct(m, p.structBody(at))
	}
	name := p.Take()
	t, known := p.structs[name]
	switch open := slices.Contains(p.openStructs, name); {
	case p.Tok == '>' && slices.Contains(p.openStructs[p.outsidePointer:], name):
		p.FailAt(at, "struct '%s' holds itself; it can hold only a pointer to itself", name)
	case p.Tok == '>' && open:
		return t
	case p.Tok == '>':
		p.FailAt(at, "recursive struct reference not nested in struct definition")
	case open:
		p.FailAt(at, "identifier already used for an enclosing struct")
	case !known:
		t = m.NewStruct()
		m.SetStruct(t, ir.Struct{Name: name})
		p.structs[name] = t
	}
	p.Expect(',')
	p.openStructs = append(p.openStructs, name)
	uses := p.symbolUses
	s := p.structBody(at)
	p.openStructs = p.openStructs[:len(p.openStructs)-1]
	if last := len(p.moduleStructs) - 1; !known && p.symbolUses != uses {
		p.moduleStructs[last] = append(p.moduleStructs[last], name)
	}
	if s.Name = name; !known {
		m.SetStruct(t, s)
	} else if !sameBody(&s, m.Struct(t)) {
		p.FailAt(at, "struct '%s' was defined before with other members or decorations; an identifier is one type in the whole file", name)
	}
	return t
}

func sameBody(a, b *ir.Struct) bool {
	return slices.Equal(a.Decorations, b.Decorations) && slices.EqualFunc(a.Members, b.Members, func(x, y ir.Member) bool {
		return x.Type == y.Type && x.Offset == y.Offset && x.HasOffset == y.HasOffset && slices.Equal(x.Decorations, y.Decorations)
	})
}

func (p *Parser) structBody(at int) (s ir.Struct) {
	p.Expect('(')
	withOffset := 0
	if p.Tok != ')' {
		p.Separated(func() {
			member, hasOffset := p.member()
			if s.Members = append(s.Members, member); hasOffset {
				withOffset++
			}
		})
	}
	p.Expect(')')
	if withOffset != 0 && withOffset != len(s.Members) {
		p.FailAt(at, "offset specification must be given for all members")
	}
	for p.Accept(',') {
		s.Decorations = append(s.Decorations, p.structDecoration())
	}
	return s
}

// member parses a member of a struct, and reports whether it has an offset or a "?" in the place of one.
func (p *Parser) member() (member ir.Member, hasOffset bool) {
	if member.Type = p.Type(); !p.Accept('[') {
		return member, false
	}
	if p.Tok == lexer.Int || p.Tok == '-' {
		member.Offset, member.HasOffset = p.Uint32(), true
	}
	if hasOffset = member.HasOffset || p.Accept('?'); p.Accept(']') {
		return member, hasOffset
	}
	if hasOffset {
		p.Expect(',')
	}
	p.Separated(func() { member.Decorations = append(member.Decorations, p.structDecoration()) })
	p.Expect(']')
	return member, hasOffset
}

func (p *Parser) structDecoration() ir.Decoration {
	m := p.m
	d := ir.Decoration{Kind: spirv.Decoration(p.Enumerant(opname.EnumOf(spirv.KindDecoration), "unknown attribute: '%s'"))}
	if !p.Accept('=') {
		if ir.TakesWord(d.Kind) {
			d.Operands = m.ArrayAttr()
		}
		return d
	}
	value := p.Attr(0)
	switch info := m.AttrInfo(value); {
	case info.Kind == ir.AttrInt && info.Type != ir.Bool && info.Bits <= math.MaxUint32 && ir.TakesWord(d.Kind):
		d.Word = uint32(info.Bits)
	case info.Kind == ir.AttrArray && len(m.Elems(value)) > 1:
		d.Operands = value
	default:
		d.Operands = m.ArrayAttr(value)
	}
	return d
}
