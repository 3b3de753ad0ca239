package flow

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// tidy does what every region needs, inner ones first. It drops what cannot be
// reached, joins blocks that follow each other, and notes what else is to be done.
func (f *Lowering) tidy(region ir.Op, outer enclosing) {
	m := f.m
	if m.Code(region) == spirv.OpSelection {
		f.hoistHeader(region)
	}
	for b := range m.Blocks(region) {
		f.blocks.Set(b, flowBlock{})
	}
	fixed := f.fixedBlocks(region)
	oldMerge := fixed.Merge
	if oldMerge != 0 && !slices.Equal(m.Args(m.LastOp(oldMerge)), m.BlockArgs(oldMerge)) {
		fixed.Merge = f.replaceMerge(region)
	}

	in := f.enter(region, outer)
	f.blocks.At(fixed.Entry).ways = 1
	for b := fixed.Entry; b != 0; {
		f.visit(b, in)
		entry := f.blocks.At(fixed.Entry)
		b = entry.queued
		entry.queued = f.blocks.Get(b).next
	}
	f.dropUnreached(region, fixed)
	if oldMerge != fixed.Merge {
		m.EraseBlock(oldMerge)
	}

	unstructured := f.straighten(region, fixed)
	switch {
	case m.Code(region) == spirv.OpLoop:
		if unstructured = !f.hasPlainContinue(fixed) || unstructured; !unstructured {
			f.exposeLoopTest(fixed)
		}
	case !f.isIf(region):
	case f.blocks.Get(fixed.Merge).nested:
		f.makeBreakable(region)
		f.farExits = true
	case !unstructured && !f.flatten(region, fixed):
		f.measureTail(region, fixed, in.depth)
	}
	if unstructured {
		f.unstructured = append(f.unstructured, region)
	}
}

// hoistHeader moves the ops that a selection starts with out of it.
func (f *Lowering) hoistHeader(selection ir.Op) {
	m := f.m
	header := m.FirstBlock(selection)
	for op := m.FirstOp(header); op != m.LastOp(header) && !ir.IsConstruct(m.Code(op)); op = m.FirstOp(header) {
		m.Before(selection).Insert(op)
	}
}

// replaceMerge gives a construct a merge block that yields its own arguments.
// The old one stays until the edges to it have been visited.
func (f *Lowering) replaceMerge(region ir.Op) ir.Block {
	m := f.m
	old, merge := m.LastBlock(region), m.AddBlock(region)
	for _, v := range m.Results(region) {
		m.AddBlockArg(merge, m.Type(v))
	}
	m.AtEnd(merge, region).Op(spirv.OpMerge, 0, m.BlockArgs(merge)...)
	f.blocks.At(old).becomes = merge
	return merge
}

func (f *Lowering) visit(b ir.Block, in enclosing) {
	m := f.m
	for op, next := m.NextConstruct(m.FirstOp(b)), ir.Op(0); op != 0; op = m.NextConstruct(next) {
		next = m.Next(op)
		if f.tidy(op, in); f.diverges(op) {
			for m.LastOp(b) != op {
				m.Erase(m.LastOp(b))
			}
			m.AtEnd(b, op).Op(spirv.OpUnreachable, 0)
			return
		}
	}
	for i := range m.Successors(m.LastOp(b)) {
		f.addEdge(m.LastOp(b), i, in)
	}
}

// diverges reports whether op is a construct whose merge block is never reached.
func (f *Lowering) diverges(op ir.Op) bool {
	return ir.IsConstruct(f.m.Code(op)) && f.blocks.Get(f.m.LastBlock(op)).ways == 0
}

func (f *Lowering) addEdge(branch ir.Op, index int, in enclosing) {
	m := f.m
	to := m.Successors(branch)[index].Block
	if old := to; f.blocks.Get(old).becomes != 0 {
		to = f.blocks.Get(old).becomes
		f.forward(branch, index, to, m.Args(m.LastOp(old)), func(v ir.Value) bool { return m.BlockOf(v) == old })
	}
	region, target := m.Owner(to), f.blocks.At(to)
	if target.ways == 0 && !f.isMerge(to) {
		entry := f.blocks.At(m.FirstBlock(region))
		target.next, entry.queued = entry.queued, to
	}
	switch last := f.edges[target.edges]; {
	case region != m.Parent(branch):
		target.ways, target.nested = joined, true
		f.farExits = f.farExits || !f.isNear(to, in)
	case target.ways == 0:
		target.ways = 1
	case last.branch != branch || m.Code(branch) != spirv.OpSwitch || !slices.Equal(f.passed(branch, index), f.passed(branch, int(last.index))):
		target.ways = joined
	}
	f.edges = append(f.edges, flowEdge{branch, int32(index), target.edges})
	target.edges = int32(len(f.edges) - 1)
}

// isNear reports whether break or continue leads to a block of an enclosing region.
func (f *Lowering) isNear(to ir.Block, in enclosing) bool {
	if f.isMerge(to) {
		return f.m.Owner(to) == in.breakable
	}
	return f.m.Owner(to) == in.loop
}

func (f *Lowering) dropUnreached(region ir.Op, fixed ir.Loop) {
	m := f.m
	for b := range m.Blocks(region) {
		switch info := f.blocks.Get(b); {
		case info.ways > 0 || info.becomes != 0 || b == fixed.Merge:
		case b == fixed.Continue:
			for m.LastOp(b) != 0 {
				m.Erase(m.LastOp(b))
			}
			f.addEdge(m.AtEnd(b, region).Branch(fixed.Header, f.undefs(fixed.Header)...), 0, enclosing{})
		default:
			m.EraseBlock(b)
		}
	}
}

// straighten rids the blocks that one way leads to of their arguments, and
// joins them to the block before if nothing else follows that. It reports whether the region is unstructured.
func (f *Lowering) straighten(region ir.Op, fixed ir.Loop) (unstructured bool) {
	m := f.m
	isArm := func(b ir.Block) bool { return m.Owner(b) == region && !isFixed(b, fixed) }
	for b := fixed.Entry; b != fixed.Merge; b = m.NextBlock(b) {
		info := f.blocks.Get(b)
		if isArm(b) && info.ways == 1 && m.Code(f.edges[info.edges].branch) == spirv.OpBranch {
			continue // the head of its chain takes it, so that no op moves twice
		}
		last := m.LastOp(b)
		for ; m.Code(last) == spirv.OpBranch; last = m.LastOp(b) {
			next := m.Successors(last)[0].Block
			if !isArm(next) || f.blocks.Get(next).ways != 1 {
				break
			}
			f.dropArguments(next)
			m.Erase(last)
			m.MoveOps(m.FirstOp(next), b)
			m.EraseBlock(next)
		}
		switch code := m.Code(last); {
		case code == spirv.OpSwitch:
			unstructured = unstructured || b != fixed.Entry || !f.isSwitch(region)
		case code == spirv.OpUnreachable && fixed.Header == 0 && f.blocks.Get(fixed.Merge).ways > 0 && !f.diverges(m.Prev(last)):
			// A return would make what follows non-uniform.
			f.addEdge(m.Before(last).Branch(fixed.Merge, f.undefs(fixed.Merge)...), 0, enclosing{})
			m.Erase(last)
		}
		if isArm(b) && info.ways == 1 {
			f.dropArguments(b)
		}
		unstructured = unstructured || isArm(b) && info.ways == joined
	}
	return unstructured
}

// dropArguments replaces the arguments of a block by the values that its one way passes.
func (f *Lowering) dropArguments(b ir.Block) {
	m := f.m
	if len(m.BlockArgs(b)) == 0 {
		return
	}
	edge := f.edges[f.blocks.Get(b).edges]
	for i := len(m.BlockArgs(b)) - 1; i >= 0; i-- {
		m.ReplaceUses(m.BlockArgs(b)[i], f.passed(edge.branch, int(edge.index))[i])
		m.RemoveBlockArg(b, i)
	}
	f.eachEdge(b, func(branch ir.Op, index int) { m.SetSuccessor(branch, index, b) })
}
