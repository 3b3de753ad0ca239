package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has forward-stores treat a struct that is set member by member as one variable for each member.

// maxSplitMembers bounds the ops that a load or a store of a whole struct becomes.
const maxSplitMembers = 32

// chooseSplits finds the structs to split.
func (f *Forwarder) chooseSplits() {
	m := f.m
	canSplit := func(v *variable) bool {
		count, initial := len(m.Members(m.Pointee(v.op))), m.Arg(v.op, 0)
		return count > 0 && count <= maxSplitMembers && !v.stays && v.members == 0 && (initial == 0 || m.ConstantPart(initial, 0) != 0)
	}
	f.members = append(f.members[:0], 0)
	found := false
	for i := 1; i < len(f.variables) && !found; i++ {
		found = canSplit(&f.variables[i])
	}
	if !found {
		return
	}
	for store := range m.Each(spirv.OpStore) {
		if pointer := m.Arg(store, 0); ir.IsAccessChain(m.Code(pointer)) {
			if i := f.index[m.RootOf(pointer)]; i != 0 && canSplit(&f.variables[i]) {
				f.variables[i].members = uint32(len(f.members))
				f.members = append(f.members, make([]ir.Value, m.NumParts(m.Pointee(f.variables[i].op)))...)
			}
		}
	}
}

// split makes an access to a struct in block b go to the variables of its members, and visits what that gives.
func (f *Forwarder) split(op ir.Op, whole uint32, b ir.Block) {
	m, before, t := f.m, f.m.Before(op), f.m.Pointee(f.variables[whole].op)
	switch m.Code(op) {
	case spirv.OpLoad:
		f.parts = f.parts[:0]
		for i := range m.NumParts(t) {
			f.parts = append(f.parts, before.Load(f.member(whole, i)))
			f.visit(f.parts[i], b)
		}
		m.Rewrite(op, spirv.OpCompositeConstruct, t, f.parts, nil)
	case spirv.OpStore:
		for i := range m.NumParts(t) {
			before.Store(f.member(whole, i), before.Extract(m.Arg(op, 1), uint32(i)))
			f.visit(m.Prev(op), b)
		}
		m.Erase(op)
	default:
		i, _ := m.ScalarBits(m.Arg(op, 1))
		f.parts = slices.Delete(append(f.parts[:0], m.Args(op)...), 0, 1)
		f.parts[0] = f.member(whole, int(i))
		m.SetArgs(op, f.parts...)
		f.visit(op, b)
	}
}

// member returns the variable for a member of a struct that is split.
func (f *Forwarder) member(whole uint32, i int) ir.Value {
	m, v := f.m, f.variables[whole]
	made := &f.members[int(v.members)+i]
	if *made == 0 {
		member, role := m.Members(m.Pointee(v.op))[i], labelled
		*made = m.Before(v.op).Variable(member.Name, member.Type, spirv.StorageClassFunction)
		if initial := m.ConstantPart(m.Arg(v.op, 0), i); initial != 0 {
			m.SetArgs(*made, initial)
		}
		if f.u.Options.Minify || member.Name == "" {
			role = temporary
		}
		f.mark(*made, uint32(len(f.variables)))
		f.variables = append(f.variables, variable{op: *made, role: role, block: m.BlockOf(v.op)})
	}
	return *made
}
