package ir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
)

// A TypeConverter maps each type to a new one. It converts the parts of a type before
// the type itself, and remembers every result. Set its exported fields before use.
type TypeConverter struct {
	M *Module
	// Shape edits a type other than a struct or a function, whose parts are already converted.
	Shape func(*TypeInfo)
	// Struct returns the new type for the struct t. It gets a copy of the declaration, with
	// converted members, which it may edit. If t IsRecursive, it must update t and return it.
	Struct func(t Type, s Struct) Type

	converted Table[Type, Type]
	// open marks the structs whose members are being converted, and recursive those met again meanwhile.
	open, recursive Table[Type, bool]
	chain           diag.Chain // a callback may convert the type of a value that a type names
}

// ConvertAll converts the type of every op and value.
func (c *TypeConverter) ConvertAll() {
	for op := range c.M.All() {
		c.M.SetType(op, c.Convert(c.M.Type(op)))
	}
}

// Convert returns the type that t becomes.
func (c *TypeConverter) Convert(t Type) Type {
	if to := c.converted.Get(t); to != 0 || t == 0 {
		return to
	}
	if c.open.Get(t) {
		c.recursive.Set(t, true)
		return t
	}
	c.chain.Enter(0)
	to := c.rebuild(t)
	c.chain.Leave()
	c.converted.Set(t, to)
	return to
}

// IsRecursive reports whether converting the members of the struct t led back to t.
func (c *TypeConverter) IsRecursive(t Type) bool { return c.recursive.Get(t) }

func (c *TypeConverter) rebuild(t Type) Type {
	m := c.M
	switch info := *m.Info(t); info.Kind {
	case KindStruct:
		s := *m.Struct(t)
		s.Members, s.Decorations = slices.Clone(s.Members), slices.Clone(s.Decorations)
		c.open.Set(t, !s.Literal)
		for i, member := range s.Members {
			s.Members[i].Type, s.Members[i].Decorations = c.Convert(member.Type), slices.Clone(member.Decorations)
		}
		c.open.Set(t, false)
		return c.Struct(t, s)
	case KindFunction:
		inputs, results := m.Signature(t)
		return m.FunctionType(c.convertList(inputs), c.convertList(results))
	default:
		if info.Elem = c.Convert(info.Elem); info.Kind == KindOther {
			params := slices.Clone(m.Elems(info.Params))
			for i, param := range params {
				if a := m.AttrInfo(param); a.Kind == AttrType {
					params[i] = m.TypeAttr(c.Convert(a.Type))
				}
			}
			info.Params = m.ArrayAttr(params...)
		}
		c.Shape(&info)
		return m.Intern(info)
	}
}

func (c *TypeConverter) convertList(list []Type) []Type {
	list = slices.Clone(list)
	for i, t := range list {
		list[i] = c.Convert(t)
	}
	return list
}
