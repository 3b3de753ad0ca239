package mlir

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
)

// AttrList is a list of named attributes in any order.
type AttrList []ir.NamedAttr

// Get returns the attribute with a name, or zero.
func (list AttrList) Get(name string) ir.Attr {
	for _, entry := range list {
		if entry.Name == name {
			return entry.Value
		}
	}
	return 0
}

// Add appends an attribute, unless it is zero.
func (list *AttrList) Add(name string, value ir.Attr) {
	if value != 0 {
		*list = append(*list, ir.NamedAttr{Name: name, Value: value})
	}
}

// Set replaces the attribute with a name, or removes it if value is zero.
func (list *AttrList) Set(name string, value ir.Attr) {
	list.Take(name)
	list.Add(name, value)
}

// Take removes the attribute with a name and returns it, or zero. It may reorder the list.
func (list *AttrList) Take(name string) ir.Attr {
	for i, entry := range *list {
		if last := len(*list) - 1; entry.Name == name {
			(*list)[i] = (*list)[last]
			*list = (*list)[:last]
			return entry.Value
		}
	}
	return 0
}

// SortAttrs sorts a list by name, as an op's attributes must be.
func SortAttrs(list []ir.NamedAttr) {
	if len(list) > 1 {
		slices.SortStableFunc(list, func(a, b ir.NamedAttr) int { return strings.Compare(a.Name, b.Name) })
	}
}

// DictAttr sorts a list and returns it as a dictionary.
func DictAttr(m *ir.Module, list []ir.NamedAttr) ir.Attr {
	SortAttrs(list)
	elems := make([]ir.Attr, 0, 2*len(list))
	for _, entry := range list {
		elems = append(elems, m.StringAttr(entry.Name), entry.Value)
	}
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDict}, elems...)
}

// DictsAttr returns an array of dictionaries, as in arg_attrs, or zero if all of them are empty.
func DictsAttr(m *ir.Module, dicts []ir.Attr) ir.Attr {
	if !slices.ContainsFunc(dicts, func(dict ir.Attr) bool { return len(m.Elems(dict)) > 0 }) {
		return 0
	}
	return m.ArrayAttr(dicts...)
}

// Entries returns the content of a dictionary, and nothing for any other attribute.
func Entries(m *ir.Module, dict ir.Attr) (list AttrList) {
	if m.AttrInfo(dict).Kind == ir.AttrDict {
		for pair := range slices.Chunk(m.Elems(dict), 2) {
			list = append(list, ir.NamedAttr{Name: m.AttrInfo(pair[0]).Text, Value: pair[1]})
		}
	}
	return list
}

// The attributes of a function's parameter that stand for decorations. A result may have the last.
const (
	Alignment           = "spirv.alignment"
	MaxByteOffset       = "spirv.max_byte_offset"
	ParameterAttributes = "spirv.func_param_attr"
)

// OwnPrefix starts the names of the attributes that keep what MLIR drops.
const OwnPrefix = "spvkit."

// IsAnnotation reports whether an attribute stands for a decoration or starts with OwnPrefix.
func IsAnnotation(a ir.NamedAttr) bool {
	_, isDecoration := opname.DecorationNamed(a.Name)
	return isDecoration || strings.HasPrefix(a.Name, OwnPrefix)
}
