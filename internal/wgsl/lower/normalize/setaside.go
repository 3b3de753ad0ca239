package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// SetAside takes what has been refused, and all else that WGSL lacks, out of the module, so that the
// later passes can find their own causes. What was computed from it is undefined. It reports whether
// they can go on; the module is no longer fit for anything else.
func SetAside(u *unit.Unit) bool {
	m := u.M
	if u.Entries = slices.DeleteFunc(u.Entries, func(entry unit.Entry) bool { return entry.Stage == webgpu.OtherStage }); len(u.Entries) == 0 {
		return false
	}
	RemoveUnreached(u)
	s := setter{m: m, lacking: map[ir.Type]bool{}, aside: map[ir.Value]bool{}, whole: true}
	for _, op := range u.RefusedOps {
		if code := m.Code(op); code == spirv.OpGlobalVariable || m.Function(op) != 0 && code != spirv.OpFunction && !ir.IsConstruct(code) {
			s.take(op)
		}
	}
	for op := range m.All() {
		switch code := m.Code(op); {
		case code == spirv.OpFunction, code == spirv.OpTypeDeclaration:
		case s.lacks(m.Type(op)), m.Function(op) != 0 && isRefused(m, op):
			s.take(op)
		}
	}
	for i := 0; i < len(s.list) && s.whole; i++ {
		s.takeUsers(s.list[i])
	}
	if !s.whole {
		return false
	}
	for i := range u.Entries {
		u.Entries[i].Interface = slices.DeleteFunc(slices.Clone(u.Entries[i].Interface), func(v ir.Value) bool { return s.aside[v] })
	}
	for _, op := range s.list {
		s.remove(op)
	}
	RemoveUnreached(u)
	return true
}

func isRefused(m *ir.Module, op ir.Op) bool {
	if m.Code(op) == spirv.OpExtInst {
		return support.Extended(setName(m, op), m.Lit(op, 0)).Class == support.Refused
	}
	return support.Instruction(m.Code(op)).Class == support.Refused
}

type setter struct {
	m       *ir.Module
	lacking map[ir.Type]bool
	aside   map[ir.Value]bool
	list    []ir.Value
	whole   bool // the control flow does not depend on anything that is set aside
}

// lacks reports whether WGSL lacks a type or any part of it.
func (s *setter) lacks(t ir.Type) bool {
	m := s.m
	lacks, known := s.lacking[t]
	if !known && t != 0 {
		s.lacking[t] = false // for a type that points to itself
		inputs, results := m.Signature(t)
		lacks = lacksShape(m, t) || m.Kind(t) == ir.KindImage && unsupportedImage(m, t) != "" || s.lacks(m.Elem(t)) ||
			slices.ContainsFunc(slices.Concat(inputs, results), s.lacks) ||
			slices.ContainsFunc(m.Members(t), func(member ir.Member) bool { return s.lacks(member.Type) })
		s.lacking[t] = lacks
	}
	return lacks
}

func (s *setter) take(v ir.Value) {
	if !s.aside[v] {
		s.aside[v], s.list = true, append(s.list, v)
		s.whole = s.whole && !ir.IsTerminator(s.m.Code(v))
	}
}

// staysUndefined reports whether an undefined value can stand for v.
func (s *setter) staysUndefined(v ir.Value) bool {
	t := s.m.Type(v)
	return t != 0 && t != ir.Void && !s.lacks(t) && !s.m.IsReference(t)
}

func (s *setter) takeUsers(v ir.Value) {
	m := s.m
	if s.staysUndefined(v) {
		return
	}
	for use := range m.Uses(v) {
		switch user, code := use.Op, m.Code(use.Op); {
		case !ir.IsTerminator(code):
			if m.Function(user) != 0 || code == spirv.OpGlobalVariable {
				s.take(user)
			}
		case code == spirv.OpSwitch && m.ArgIndex(use) == 0, !s.lacks(m.Type(v)):
			s.whole = false
		case code != spirv.OpMerge || m.Code(v) != spirv.OpArgument:
			m.SetUse(use, m.Undef(ir.U32))
		}
	}
}

func (s *setter) remove(op ir.Op) {
	switch m, code := s.m, s.m.Code(op); {
	case code == spirv.OpArgument || code == spirv.OpResult:
		m.SetType(op, ir.U32) // its function is no longer called, or its block is passed nothing of use
	case s.staysUndefined(op):
		m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{m.Undef(m.Type(op))}, nil)
	case m.Function(op) != 0:
		m.Erase(op)
	}
}
