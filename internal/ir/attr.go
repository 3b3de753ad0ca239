package ir

import "slices"

// Attr is an interned attribute: equal attributes have equal handles.
type Attr uint32

// AttrKind says which fields of an AttrInfo count.
type AttrKind uint32

// The kinds of attribute. "Elems" are those that Module.Elems returns.
const (
	AttrNone       AttrKind = iota
	AttrUnit                //
	AttrInt                 // Type (Bool for true and false), Bits with zeros above the width
	AttrFloat               // Type, Bits in that type's format
	AttrString              // Text
	AttrType                // Type
	AttrArray               // Elems
	AttrDict                // Elems: an AttrString and a value by turns, sorted by name
	AttrDense               // dense<...>: Type, Elems (scalars; one alone if all are equal)
	AttrDenseArray          // array<i32: ...>: Type of an element, Elems
	AttrSymbol              // @name: Text, Elems for nested names
	AttrValue               // Bits: a Value outside functions
	AttrEnum                // #spirv.scope<...>: Text ("spirv.scope"), Bits (the value)
	AttrRecord              // #spirv.vce<...> and the like: Text ("spirv.vce"), Elems
	AttrFileLoc             // Text (the file), Bits (line<<32 | column)
	AttrLoc                 // any other location: Bits (LocUnknown and so on), Text, Elems
	AttrForeign             // any other attribute of MLIR: Text
)

// The kinds of AttrLoc, which are its Bits.
const (
	LocUnknown   = iota //
	LocName             // Text; Elems: the location, if it is known
	LocCallSite         // Elems: callee, caller
	LocFused            // Elems
	LocFusedWith        // Elems: any attribute, then the locations
	LocRange            // Text (the file); Elems: the line and column of its start and of its end
)

// AttrInfo is the content of an attribute.
type AttrInfo struct {
	Kind  AttrKind
	Type  Type
	Bits  uint64
	Text  string
	elems span
}

// NumAttrs is the size of a table that is indexed by Attr.
func (m *Module) NumAttrs() int { return len(m.attrs) }

// AttrInfo returns the content of a. That of the zero Attr has AttrNone.
func (m *Module) AttrInfo(a Attr) *AttrInfo { return &m.attrs[a] }

// Elems returns the attributes inside a.
func (m *Module) Elems(a Attr) []Attr { return view(m.attrLists, m.attrs[a].elems) }

// InternAttr returns the attribute with the given content.
func (m *Module) InternAttr(info AttrInfo, elems ...Attr) Attr {
	m.Tick()
	hash := Hash(uint64(info.Kind)<<32|uint64(info.Type), info.Bits)
	if info.Text != "" {
		hash = Hash(uint64(hash), uint64(HashString(info.Text)))
	}
	for _, e := range elems {
		hash = Hash(uint64(hash), uint64(e))
	}
	a := m.attrIndex.Find(hash, func(a Attr) bool {
		known := &m.attrs[a]
		return known.Kind == info.Kind && known.Type == info.Type && known.Bits == info.Bits && known.Text == info.Text &&
			slices.Equal(m.Elems(a), elems)
	})
	if a == 0 {
		a, info.elems = Attr(len(m.attrs)), store(&m.attrLists, elems)
		m.attrs = append(Grow(m.attrs, 1), info)
		m.attrIndex.Add(hash, a)
	}
	return a
}

// UnitAttr returns the attribute that has no content.
func (m *Module) UnitAttr() Attr { return m.InternAttr(AttrInfo{Kind: AttrUnit}) }

// IntAttr returns an integer or boolean attribute.
func (m *Module) IntAttr(t Type, bits uint64) Attr {
	return m.InternAttr(AttrInfo{Kind: AttrInt, Type: t, Bits: m.truncate(t, bits)})
}

// WordAttr returns a number that has no type.
func (m *Module) WordAttr(n uint64) Attr { return m.InternAttr(AttrInfo{Kind: AttrInt, Bits: n}) }

// ScalarAttr returns the boolean, integer or float of type t that has the given bits.
func (m *Module) ScalarAttr(t Type, bits uint64) Attr {
	if m.Kind(t) == KindFloat {
		return m.InternAttr(AttrInfo{Kind: AttrFloat, Type: t, Bits: bits})
	}
	return m.IntAttr(t, bits)
}

// BoolAttr returns true or false.
func (m *Module) BoolAttr(b bool) Attr { return m.IntAttr(Bool, uint64(boolWord(b))) }

// StringAttr returns a string attribute.
func (m *Module) StringAttr(text string) Attr {
	return m.InternAttr(AttrInfo{Kind: AttrString, Text: text})
}

// TypeAttr returns the attribute that holds a type.
func (m *Module) TypeAttr(t Type) Attr { return m.InternAttr(AttrInfo{Kind: AttrType, Type: t}) }

// ValueAttr returns the attribute that refers to a value outside functions.
func (m *Module) ValueAttr(v Value) Attr {
	return m.InternAttr(AttrInfo{Kind: AttrValue, Bits: uint64(v)})
}

// ArrayAttr returns a list of attributes.
func (m *Module) ArrayAttr(elems ...Attr) Attr {
	return m.InternAttr(AttrInfo{Kind: AttrArray}, elems...)
}

// FileLoc returns the location of a line and column in a file.
func (m *Module) FileLoc(file string, line, column uint32) Attr {
	return m.InternAttr(AttrInfo{Kind: AttrFileLoc, Text: file, Bits: uint64(line)<<32 | uint64(column)})
}
