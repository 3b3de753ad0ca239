package mlir

import (
	"cmp"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (p *parser) structType(at int) ir.Type {
	m := p.m
	if p.tok != tokWord {
		return literalStruct(m, p.structBody(at))
	}
	name := p.take()
	t, known := p.structs[name]
	switch open := slices.Contains(p.openStructs, name); {
	case p.tok == '>' && slices.Contains(p.openStructs[p.pointedFrom:], name):
		p.failAt(at, "struct '%s' holds itself; it can hold only a pointer to itself", name)
	case p.tok == '>' && open:
		return t
	case p.tok == '>':
		p.failAt(at, "recursive struct reference not nested in struct definition")
	case open:
		p.failAt(at, "identifier already used for an enclosing struct")
	case !known:
		t = m.NewStruct()
		m.SetStruct(t, ir.Struct{Name: name})
		p.structs[name] = t
	}
	p.expect(',')
	p.openStructs = append(p.openStructs, name)
	uses := p.symbolUses
	s := p.structBody(at)
	p.openStructs = p.openStructs[:len(p.openStructs)-1]
	if table := p.symbolTable(); !known && p.symbolUses != uses {
		table.structs = append(table.structs, name)
	}
	if s.Name = name; !known {
		m.SetStruct(t, s)
	} else if !sameBody(&s, m.Struct(t)) {
		p.failAt(at, "struct '%s' was defined before with other members or decorations; an identifier is one type in the whole file", name)
	}
	return t
}

// literalStruct returns the struct without an identifier that has the shape of s.
// As in MLIR, the order of its decorations does not count: it sorts them.
func literalStruct(m *ir.Module, s ir.Struct) ir.Type {
	byKind := func(a, b ir.Decoration) int { return cmp.Compare(a.Kind, b.Kind) }
	slices.SortStableFunc(s.Decorations, byKind)
	for _, member := range s.Members {
		slices.SortStableFunc(member.Decorations, byKind)
	}
	return m.LiteralStruct(s.Members, s.Decorations)
}

func sameBody(a, b *ir.Struct) bool {
	return slices.Equal(a.Decorations, b.Decorations) && slices.EqualFunc(a.Members, b.Members, func(x, y ir.Member) bool {
		return x.Type == y.Type && x.Offset == y.Offset && x.HasOffset == y.HasOffset && slices.Equal(x.Decorations, y.Decorations)
	})
}

func (p *parser) structBody(at int) (s ir.Struct) {
	p.expect('(')
	placed := 0
	if p.tok != ')' {
		p.separated(func() {
			member, hasPlace := p.member()
			s.Members, placed = append(s.Members, member), placed+int(bit(hasPlace))
		})
	}
	p.expect(')')
	if placed != 0 && placed != len(s.Members) {
		p.failAt(at, "offset specification must be given for all members")
	}
	for p.accept(',') {
		s.Decorations = append(s.Decorations, p.structDecoration())
	}
	return s
}

// member also reports whether it has an offset, or a "?" in the place of one.
func (p *parser) member() (member ir.Member, hasPlace bool) {
	if member.Type = p.typ(); !p.accept('[') {
		return member, false
	}
	if p.tok == tokInt || p.tok == '-' {
		member.Offset, member.HasOffset = p.word32(), true
	}
	if hasPlace = member.HasOffset || p.accept('?'); p.accept(']') {
		return member, hasPlace
	}
	if hasPlace {
		p.expect(',')
	}
	p.separated(func() { member.Decorations = append(member.Decorations, p.structDecoration()) })
	p.expect(']')
	return member, hasPlace
}

func (p *parser) structDecoration() ir.Decoration {
	m := p.m
	d := ir.Decoration{Kind: spirv.Decoration(p.enumerant(opname.EnumOf(spirv.KindDecoration), "unknown attribute: '%s'"))}
	if !p.accept('=') {
		if ir.TakesWord(d.Kind) {
			d.Operands = m.ArrayAttr()
		}
		return d
	}
	value := p.attr(0)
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
