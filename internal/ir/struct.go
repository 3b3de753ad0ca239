package ir

import "slices"

// Struct is the declaration of a struct type.
type Struct struct {
	// Name is the shader's name, or MLIR's identifier. In the direct form it
	// may be empty or shared with other structs.
	Name        string
	Members     []Member
	Decorations Decorations
	// Literal marks a struct that is equal to every other of its shape.
	Literal bool
}

// Member is one member of a struct.
type Member struct {
	Name        string
	Type        Type
	Offset      uint32
	HasOffset   bool
	Decorations Decorations // all but Offset
}

// NewStruct makes a struct that differs from every other, as each one in a
// binary does. SetStruct gives it its content, which may point back to it.
func (m *Module) NewStruct() Type {
	m.structs = append(m.structs, Struct{})
	return m.addType(TypeInfo{Kind: KindStruct, list: span{start: uint32(len(m.structs) - 1)}})
}

// SetStruct replaces the declaration of t. It copies the slices of s.
func (m *Module) SetStruct(t Type, s Struct) {
	members := store(&m.members, s.Members)
	s.Members = view(m.members, members)
	for i := range s.Members {
		if member := &s.Members[i]; member.Decorations != nil {
			member.Decorations = m.keepDecorations(member.Decorations)
		}
	}
	s.Decorations = m.keepDecorations(s.Decorations)
	m.structs[m.types[t].list.start] = s
}

// DropOffsets takes the offsets from the members of t.
func (m *Module) DropOffsets(t Type) {
	s := m.Struct(t)
	if !slices.ContainsFunc(s.Members, func(member Member) bool { return member.HasOffset }) {
		return
	}
	members := store(&m.members, s.Members) // a clone of the module shares the old ones
	s.Members = view(m.members, members)
	for i := range s.Members {
		s.Members[i].Offset, s.Members[i].HasOffset = 0, false
	}
}

func (m *Module) keepDecorations(list Decorations) Decorations {
	if len(list) == 0 {
		return nil
	}
	m.decorations = Grow(m.decorations, len(list))
	s := storeFew(&m.decorations, list)
	return view(m.decorations, s)
}

// LiteralStruct returns the one nameless struct of a shape.
func (m *Module) LiteralStruct(members []Member, decorations Decorations) Type {
	m.key = m.key[:0]
	m.addDecorationsKey(decorations)
	for _, member := range members {
		m.addKey(uint32(member.Type), member.Offset, boolWord(member.HasOffset))
		m.addDecorationsKey(member.Decorations)
	}
	t, ok := m.structIndex[string(m.key)]
	if !ok {
		t = m.NewStruct()
		m.SetStruct(t, Struct{Members: members, Decorations: decorations, Literal: true})
		m.structIndex[string(m.key)] = t
	}
	return t
}

func (m *Module) addDecorationsKey(list Decorations) {
	m.addKey(uint32(len(list)))
	for _, d := range list {
		m.addKey(uint32(d.Kind), d.Word, uint32(d.Operands))
	}
}

var noStruct Struct

// Struct returns the declaration of t, which is empty if t is no struct.
func (m *Module) Struct(t Type) *Struct {
	if info := &m.types[t]; info.Kind == KindStruct {
		return &m.structs[info.list.start]
	}
	return &noStruct
}

// Members returns the members of t, or none if it is no struct.
func (m *Module) Members(t Type) []Member { return m.Struct(t).Members }
