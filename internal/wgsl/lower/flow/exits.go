package flow

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// farExit is the variables that take control, and the values that it passes,
// to a block that one break does not reach.
type farExit struct {
	flag   ir.Value
	values []ir.Value
}

// lowerExits makes each edge that leaves several switches or loops leave one at
// a time. It returns the blocks that control is on its way to when it leaves in.breakable.
func (f *Lowering) lowerExits(region ir.Op, outer enclosing) (pending []ir.Block) {
	m := f.m
	if f.isIf(region) && isTooDeep(outer.depth, f.blocks.Get(m.FirstBlock(region)).tail) {
		f.flattenTail(region)
	}
	in := f.enter(region, outer)
	for b := range m.Blocks(region) {
		last := m.LastOp(b)
		for i, edge := range m.Successors(last) {
			if m.Owner(edge.Block) != region && !f.isNear(edge.Block, in) {
				f.startExit(last, i, in)
				pending = append(pending, edge.Block)
			}
		}
		for op := range m.Ops(b) {
			if !ir.IsConstruct(m.Code(op)) {
				continue
			}
			inner := f.lowerExits(op, in)
			if !f.isIf(op) {
				inner = f.resumeExits(op, inner, in)
			}
			pending = append(pending, inner...)
		}
	}
	return pending
}

func (f *Lowering) exitTo(target ir.Block) *farExit {
	m, info := f.m, f.blocks.At(target)
	if info.exit == 0 {
		b := m.AtStart(m.FirstBlock(f.function), m.Owner(target))
		exit := &farExit{flag: b.Variable("leaving", ir.Bool, spirv.StorageClassFunction)}
		for _, t := range f.argumentTypes(target) {
			exit.values = append(exit.values, b.Variable("", t, spirv.StorageClassFunction))
		}
		f.exits = append(f.exits, exit)
		info.exit = uint32(len(f.exits))
	}
	return f.exits[info.exit-1]
}

// startExit makes an edge note where it leads, and break.
func (f *Lowering) startExit(branch ir.Op, index int, in enclosing) {
	m := f.m
	exit, passed := f.exitTo(m.Successors(branch)[index].Block), slices.Clone(f.passed(branch, index))
	if m.Code(branch) != spirv.OpBranch {
		arm := m.NewBlock()
		m.PlaceBlock(arm, m.Parent(branch), m.NextBlock(m.BlockOf(branch)))
		m.SetSuccessor(branch, index, arm)
		branch, index = m.AtEnd(arm, branch).Branch(arm), 0
	}
	b, merge := m.Before(branch), m.LastBlock(in.breakable)
	for i, v := range passed {
		b.Store(exit.values[i], v)
	}
	b.Store(exit.flag, m.ConstBool(true))
	m.SetSuccessor(branch, index, merge, f.undefs(merge)...)
}

// resumeExits sends control on after a switch or a loop that it left on its way
// to one of the targets. It returns those that are still not reached.
func (f *Lowering) resumeExits(construct ir.Op, targets []ir.Block, in enclosing) (pending []ir.Block) {
	m := f.m
	sorting.Ascending(targets)
	next := m.Next(construct)
	for i, target := range slices.Backward(slices.Compact(targets)) {
		b, exit := m.Before(next), f.exitTo(target)
		if i == 0 && m.Code(next) == spirv.OpUnreachable {
			b = m.AtEnd(m.BlockOf(next), next) // there is no other way to get here
			m.Erase(next)
		} else {
			b = b.IfThen(b.Load(exit.flag))
		}
		if !f.isNear(target, in) {
			b.Branch(m.LastBlock(in.breakable), f.undefs(m.LastBlock(in.breakable))...)
			pending = append(pending, target)
			continue
		}
		m.Before(construct).Store(exit.flag, m.ConstBool(false))
		var passed []ir.Value
		for _, variable := range exit.values {
			passed = append(passed, b.Load(variable))
		}
		b.Branch(target, passed...)
	}
	return pending
}

// isTooDeep reports whether conditionals that nest in last place, as those of
// an else-if chain do, come near Dawn's limit of 127 at two for each level.
func isTooDeep(depth, tail uint32) bool { return tail > 4 && depth+tail > 48 }

// tailOf returns the conditional that b ends its region with, or zero.
func (f *Lowering) tailOf(b, merge ir.Block) ir.Op {
	m := f.m
	if last := m.LastOp(b); m.Code(last) == spirv.OpBranch && m.Successors(last)[0].Block == merge && f.isIf(m.Prev(last)) {
		return m.Prev(last)
	}
	return 0
}

func (f *Lowering) measureTail(selection ir.Op, fixed ir.Loop, depth uint32) {
	m := f.m
	var own, inner uint32
	for b := range m.Blocks(selection) {
		if m.Code(m.LastOp(b)) == spirv.OpBranchConditional {
			own++
		} else if tail := f.tailOf(b, fixed.Merge); tail != 0 {
			inner = max(inner, f.blocks.Get(m.FirstBlock(tail)).tail)
		}
	}
	f.blocks.At(fixed.Entry).tail = own + inner
	f.farExits = f.farExits || isTooDeep(depth, own+inner)
}

// flattenTail turns conditionals that nest in last place into a row of them in a switch:
//
//	if a { x } else if b { y } else { z }   →   switch 0 { default { if a { x; break } if b { y; break } z } }
func (f *Lowering) flattenTail(selection ir.Op) {
	m, merge := f.m, f.m.LastBlock(selection)
	f.makeBreakable(selection)
	for b := m.FirstBlock(selection); b != merge; {
		tail := f.tailOf(b, merge)
		if tail == 0 {
			b = m.NextBlock(b)
			continue
		}
		last, inner := m.LastOp(b), f.fixedBlocks(tail)
		f.eachEdge(inner.Merge, func(branch ir.Op, index int) {
			f.forward(branch, index, merge, f.passed(last, 0), func(v ir.Value) bool { return m.Definer(v) == tail })
		})
		m.Erase(last)
		m.MoveOps(m.FirstOp(inner.Entry), b)
		for m.NextBlock(inner.Entry) != inner.Merge {
			m.PlaceBlock(m.NextBlock(inner.Entry), selection, merge)
		}
		m.Erase(tail)
	}
}
