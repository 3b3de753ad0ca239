package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// maxCopiedOps bounds what RestoreReturns adds to one function.
const maxCopiedOps = 64

// RestoreReturns takes away the switch that optimizers put around a function so that it has one return.
//
//	switch 0 { default { if c { r = a; break }  r = b } }  return r        if c { return a }  return b
func RestoreReturns(u *unit.Unit) {
	m := u.M
	for branch := range m.Each(spirv.OpSwitch) {
		wrapper := m.Parent(branch)
		if len(m.Successors(branch)) == 1 && m.Code(wrapper) == spirv.OpSelection && m.Code(m.Parent(wrapper)) == spirv.OpFunction &&
			m.BlockOf(branch) == m.FirstBlock(wrapper) {
			unwrap(m, wrapper, branch)
		}
	}
}

func unwrap(m *ir.Module, wrapper, branch ir.Op) {
	merge, outer := m.LastBlock(wrapper), m.BlockOf(wrapper)
	if yield := m.FirstOp(merge); m.Code(yield) != spirv.OpMerge || !slices.Equal(m.Args(yield), m.BlockArgs(merge)) {
		return
	}
	var tail []ir.Op // what follows the wrapper
	for op := m.Next(wrapper); op != 0; op = m.Next(op) {
		switch code := m.Code(op); {
		case len(tail) == maxCopiedOps:
			return
		case m.Traits(op).Has(ir.Pure), code == spirv.OpLoad, code == spirv.OpReturn, code == spirv.OpReturnValue,
			code == spirv.OpStore && m.Code(m.Arg(op, 0)) == spirv.OpVariable:
			tail = append(tail, op)
		default:
			return
		}
	}
	type exit struct {
		branch ir.Op
		index  int
	}
	var exits []exit
	for op := range m.Walk(wrapper) {
		for i, edge := range m.Successors(op) {
			if edge.Block == merge {
				exits = append(exits, exit{op, i})
			}
		}
	}
	if len(exits)*(len(tail)-1) > maxCopiedOps {
		return
	}

	for _, e := range exits {
		copier, b := m.NewCopier(), m.BlockOf(e.branch)
		for i, v := range m.Passed(m.Successors(e.branch)[e.index]) {
			copier.Map(m.Results(wrapper)[i], v)
		}
		if m.Code(e.branch) == spirv.OpBranch {
			m.Erase(e.branch)
		} else {
			from := b
			b = m.NewBlock()
			m.PlaceBlock(b, m.Owner(from), m.NextBlock(from))
			m.SetSuccessor(e.branch, e.index, b)
		}
		for _, op := range tail {
			m.Append(b, copier.Op(op))
		}
		copier.Finish()
	}
	for _, op := range tail {
		m.Erase(op)
	}
	body := m.Successors(branch)[0]
	m.Before(branch).Branch(body.Block, m.Passed(body)...)
	m.Erase(branch)
	m.MoveOps(m.FirstOp(m.FirstBlock(wrapper)), outer)
	for after := m.NextBlock(outer); m.NextBlock(m.FirstBlock(wrapper)) != merge; {
		m.PlaceBlock(m.NextBlock(m.FirstBlock(wrapper)), m.Owner(outer), after)
	}
	m.Erase(wrapper)
}
