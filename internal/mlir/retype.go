package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// retyper maps the types of one form to those of the other, parts first.
type retyper struct {
	m      *ir.Module
	mapped ir.Table[ir.Type, ir.Type]
	// recursive marks the structs that are met again inside themselves.
	open, recursive ir.Table[ir.Type, bool]
	// finished marks the structs whose members are mapped. Only a decoration leads back to one that is not mapped itself.
	finished ir.Table[ir.Type, bool]

	// shape changes a type other than a struct or a function.
	shape func(*ir.TypeInfo)
	// structure returns the type for the struct t, given a copy of it whose members are mapped.
	// If t is recursive, that must be t.
	structure func(t ir.Type, s ir.Struct) ir.Type
}

// all changes the type of every op and value.
func (r *retyper) all() {
	for op := range r.m.All() {
		r.m.SetType(op, r.typ(r.m.Type(op)))
	}
}

func (r *retyper) typ(t ir.Type) ir.Type {
	if to := r.mapped.Get(t); to != 0 || t == 0 {
		return to
	}
	if r.open.Get(t) {
		r.recursive.Set(t, true)
		return t
	}
	to := r.rebuild(t)
	r.mapped.Set(t, to)
	return to
}

func (r *retyper) rebuild(t ir.Type) ir.Type {
	m := r.m
	switch info := *m.Info(t); info.Kind {
	case ir.KindStruct:
		if r.finished.Get(t) {
			diag.Abort(diag.Errorf(diag.Unsupported, 0, "a decoration of a struct names a value whose type holds that struct, which MLIR cannot write; remove the decoration"))
		}
		s := *m.Struct(t)
		s.Members, s.Decorations = slices.Clone(s.Members), slices.Clone(s.Decorations)
		r.open.Set(t, !s.Literal)
		for i, member := range s.Members {
			s.Members[i].Type, s.Members[i].Decorations = r.typ(member.Type), slices.Clone(member.Decorations)
		}
		r.open.Set(t, false)
		r.finished.Set(t, true)
		return r.structure(t, s)
	case ir.KindFunction:
		inputs, results := m.Signature(t)
		return m.FunctionType(r.types(inputs), r.types(results))
	default:
		if info.Elem = r.typ(info.Elem); info.Kind == ir.KindOther {
			params := slices.Clone(m.Elems(info.Params))
			for i, param := range params {
				if a := m.AttrInfo(param); a.Kind == ir.AttrType {
					params[i] = m.TypeAttr(r.typ(a.Type))
				}
			}
			info.Params = m.ArrayAttr(params...)
		}
		r.shape(&info)
		return m.Intern(info)
	}
}

func (r *retyper) types(list []ir.Type) []ir.Type {
	list = slices.Clone(list)
	for i, t := range list {
		list[i] = r.typ(t)
	}
	return list
}

// eachDecoration visits the decorations of a struct and of its members.
func eachDecoration(s *ir.Struct, visit func(*ir.Decoration)) {
	for i := range s.Decorations {
		visit(&s.Decorations[i])
	}
	for _, member := range s.Members {
		for i := range member.Decorations {
			visit(&member.Decorations[i])
		}
	}
}
