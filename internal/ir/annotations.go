package ir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
)

// extra holds the name, decorations and attributes of an op, or the name of a block. Most have none.
type extra struct {
	name        string
	decorations span
	attrs       span
}

// extraAt returns the record with the given index to change it, making one if need be.
func (m *Module) extraAt(index *uint32) *extra {
	if *index == 0 {
		*index = uint32(len(m.extras))
		m.extras = append(Grow(m.extras, 1), extra{})
	}
	return &m.extras[*index]
}

func (m *Module) extraOf(op Op) *extra {
	m.nodes[op].has |= hasExtra
	return m.extraAt(&m.details[op].extra)
}

// Name returns the shader's name for v, which in the text form is its symbol.
func (m *Module) Name(v Value) string { return m.extras[m.details[v].extra].name }

// SetName names v.
func (m *Module) SetName(v Value, name string) {
	if name != "" || m.details[v].extra != 0 {
		m.extraOf(v).name = name
	}
}

// BlockName returns the shader's name for the label of b.
func (m *Module) BlockName(b Block) string { return m.extras[m.blocks[b].extra].name }

// SetBlockName names the label of b.
func (m *Module) SetBlockName(b Block, name string) {
	if name != m.BlockName(b) {
		m.extraAt(&m.blocks[b].extra).name = name
	}
}

// Decoration is one decoration of a value, a struct or a member.
type Decoration struct {
	Kind spirv.Decoration
	// Word is the operand of a decoration whose only operand is one literal word.
	Word uint32
	// Operands is set if it has any other operands: an AttrArray of AttrInt
	// (a word each), AttrString and AttrValue.
	Operands Attr
}

// Decorations is a list of decorations in the order of the input.
type Decorations []Decoration

// Word returns the operand of the first decoration of a kind, and whether there is one.
func (list Decorations) Word(kind spirv.Decoration) (uint32, bool) {
	for i := range list {
		if list[i].Kind == kind {
			return list[i].Word, true
		}
	}
	return 0, false
}

// Has reports whether there is a decoration of a kind.
func (list Decorations) Has(kind spirv.Decoration) bool {
	_, ok := list.Word(kind)
	return ok
}

// Without returns a copy of list that lacks the decorations of the given kinds.
func (list Decorations) Without(kinds ...spirv.Decoration) Decorations {
	return slices.DeleteFunc(slices.Clone(list), func(d Decoration) bool { return slices.Contains(kinds, d.Kind) })
}

// Decorations returns the decorations of v.
func (m *Module) Decorations(v Value) Decorations {
	return view(m.decorations, m.extras[m.details[v].extra].decorations)
}

// SetDecorations replaces the decorations of v.
func (m *Module) SetDecorations(v Value, list Decorations) {
	if len(list) > 0 || m.details[v].extra != 0 {
		m.extraOf(v).decorations = store(&m.decorations, list)
	}
}

// Annotate gives v a name, unless that is empty, and adds decorations to it.
func (m *Module) Annotate(v Value, name string, list Decorations) {
	e := m.extraOf(v)
	if name != "" {
		e.name = name
	}
	if e.decorations.size > 0 {
		list = append(m.Decorations(v), list...)
	}
	m.decorations = Grow(m.decorations, len(list))
	e.decorations = storeFew(&m.decorations, list)
}

// Decorate adds a decoration to v.
func (m *Module) Decorate(v Value, d Decoration) {
	e := m.extraOf(v)
	e.decorations = extend(&m.decorations, e.decorations, d)
}

// NamedAttr is one entry of an op's attribute dictionary.
type NamedAttr struct {
	Name  string
	Value Attr
}

// Attrs returns the named attributes of op, sorted by name.
func (m *Module) Attrs(op Op) []NamedAttr {
	return view(m.namedAttrs, m.extras[m.details[op].extra].attrs)
}

// Attr returns the attribute of op with the given name, or zero.
func (m *Module) Attr(op Op, name string) Attr {
	for _, a := range m.Attrs(op) {
		if a.Name == name {
			return a.Value
		}
	}
	return 0
}

// SetAttrs replaces the named attributes of op by a list that is sorted by name.
func (m *Module) SetAttrs(op Op, attrs []NamedAttr) {
	if len(attrs) > 0 || m.details[op].extra != 0 {
		m.extraOf(op).attrs = store(&m.namedAttrs, attrs)
	}
}

// SetAttr sets one named attribute of op, or removes it if value is zero.
func (m *Module) SetAttr(op Op, name string, value Attr) {
	old := m.Attrs(op)
	i := 0
	for i < len(old) && old[i].Name < name {
		i++
	}
	before, after := old[:i], old[i:]
	if len(after) > 0 && after[0].Name == name {
		after = after[1:]
	} else if value == 0 {
		return
	}
	s := store(&m.namedAttrs, before)
	if value != 0 {
		s = extend(&m.namedAttrs, s, NamedAttr{name, value})
	}
	s.size += store(&m.namedAttrs, after).size
	m.extraOf(op).attrs = s
}

// CopyNotes copies the name, decorations, attributes, position, location and id of one op to another.
func (m *Module) CopyNotes(to, from Op) {
	source := m.details[from]
	m.details[to].pos, m.details[to].loc, m.details[to].id = source.pos, source.loc, source.id
	if source.extra != 0 || m.details[to].extra != 0 {
		e := m.extras[source.extra]
		*m.extraOf(to) = e
	}
}

// TakesWord reports whether the only operand of a decoration is one literal word.
func TakesWord(kind spirv.Decoration) bool {
	e := spirv.KindDecoration.Enumerant(uint32(kind))
	if e == nil || len(e.Parameters) != 1 {
		return false
	}
	operand := e.Parameters[0].Kind
	return operand != spirv.KindLiteralString && operand.Info().Category != spirv.CategoryId
}

// IsNamed reports whether v has a name.
func (m *Module) IsNamed(v Value) bool {
	return m.nodes[v].has&hasExtra != 0 && m.extras[m.details[v].extra].name != ""
}

// IsDecorated reports whether v has decorations.
func (m *Module) IsDecorated(v Value) bool {
	return m.nodes[v].has&hasExtra != 0 && m.extras[m.details[v].extra].decorations.size > 0
}

// BuiltIn returns the built-in that a list of decorations names, and whether it names one.
func (list Decorations) BuiltIn() (spirv.BuiltIn, bool) {
	word, ok := list.Word(spirv.DecorationBuiltIn)
	return spirv.BuiltIn(word), ok
}
