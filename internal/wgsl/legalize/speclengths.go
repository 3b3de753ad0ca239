package legalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
)

// fixArrayLengths gives a plain length to each array type whose length was a specialization constant.
func (f *specFixer) fixArrayLengths() {
	m := f.u.M
	found := false
	for t := range ir.Type(m.NumTypes()) {
		found = found || m.Info(t).LenValue != 0
	}
	if !found {
		return
	}
	for op := range m.All() {
		m.SetType(op, f.plainType(m.Type(op)))
	}
}

func (f *specFixer) plainType(t ir.Type) ir.Type {
	m := f.u.M
	if known := f.types.Get(t).fixed; known != 0 || t == 0 {
		return known
	}
	f.types.At(t).fixed = t
	plain := t
	switch info := *m.Info(t); info.Kind {
	case ir.KindArray, ir.KindRuntimeArray, ir.KindPointer:
		if length, ok := f.evaluator.ArrayLength(m, t); ok {
			info.Len, info.LenValue = length, 0
		} else if info.LenValue != 0 && f.types.Get(t).used {
			f.u.Refuse(info.LenValue, "it is the length of an array, and is not above zero; give it a value with --spec")
		}
		info.Elem = f.plainType(info.Elem)
		plain = m.Intern(info)
	case ir.KindStruct:
		plain = f.plainStruct(t)
	case ir.KindFunction:
		inputs, results := m.Signature(t)
		types := slices.Concat(inputs, results)
		for i := range types {
			types[i] = f.plainType(types[i])
		}
		plain = m.FunctionType(types[:len(inputs)], types[len(inputs):])
	}
	f.types.At(t).fixed = plain
	return plain
}

func (f *specFixer) plainStruct(t ir.Type) ir.Type {
	m := f.u.M
	s := *m.Struct(t)
	s.Members = slices.Clone(s.Members)
	for i := range s.Members {
		s.Members[i].Type = f.plainType(s.Members[i].Type)
	}
	m.SetStruct(t, s)
	return t
}
