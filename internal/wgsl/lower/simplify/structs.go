package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has forward-stores treat a struct that is set member by member as one variable for each member.

// chooseSplits finds the structs to split. What that adds for their members, and for the loads and
// stores of whole structs, may at most double the module.
func (f *Forwarder) chooseSplits() {
	m := f.m
	canSplit := func(v variable) bool {
		initial := m.Arg(v.op, 0)
		return !v.stays && len(m.Members(m.Pointee(v.op))) > 0 && (initial == 0 || m.ConstantPart(initial, 0) != 0)
	}
	if f.members = append(f.members[:0], 0); !slices.ContainsFunc(f.variables[1:], canSplit) {
		return
	}
	for _, code := range [...]spirv.Op{spirv.OpLoad, spirv.OpStore} {
		for op := range m.Each(code) {
			if pointer := m.Arg(op, 0); f.index[pointer] != 0 {
				f.variables[f.index[pointer]].wholeAccesses++
			} else if code == spirv.OpStore {
				f.variables[f.index[m.RootOf(pointer)]].isSetInParts = true
			}
		}
	}
	budget := m.NumOps()
	for i := 1; i < len(f.variables); i++ {
		v := &f.variables[i]
		if count := m.NumParts(m.Pointee(v.op)); v.isSetInParts && canSplit(*v) && count <= budget/int(v.wholeAccesses+1) {
			budget -= count * int(v.wholeAccesses+1)
			v.members, f.members = uint32(len(f.members)), append(f.members, make([]ir.Value, count)...)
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
