package flow

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// hasPlainContinue reports whether the continue construct can be a continuing
// statement. If not, it becomes part of the body.
func (f *Lowering) hasPlainContinue(loop ir.Loop) bool {
	m := f.m
	region, last := m.Owner(loop.Merge), m.LastOp(loop.Continue)
	backEdges, exits := 0, 0
	for _, edge := range m.Successors(last) {
		switch edge.Block {
		case loop.Header:
			backEdges++
		case loop.Merge:
			exits++
		}
	}
	plain := backEdges == 1 && len(m.Successors(last)) == 1+exits && m.Code(last) != spirv.OpSwitch
	f.eachEdge(loop.Header, func(branch ir.Op, _ int) { plain = plain && (branch == last || m.BlockOf(branch) == loop.Entry) })
	for op := range m.Ops(loop.Continue) {
		plain = plain && (!ir.IsConstruct(m.Code(op)) || !f.isLeft(op))
	}
	m.MarkContinueTarget(loop.Continue, false)
	if plain {
		m.PlaceBlock(loop.Continue, region, loop.Merge)
		return true
	}

	latch := m.NewBlock()
	m.PlaceBlock(latch, region, loop.Merge)
	for _, t := range f.argumentTypes(loop.Header) {
		m.AddBlockArg(latch, t)
	}
	f.eachEdge(loop.Header, func(branch ir.Op, index int) {
		if m.BlockOf(branch) != loop.Entry {
			m.SetSuccessor(branch, index, latch, f.passed(branch, index)...)
		}
	})
	m.AtEnd(latch, region).Branch(loop.Header, m.BlockArgs(latch)...)
	return false
}

// isLeft reports whether control may leave a construct other than through its merge block.
func (f *Lowering) isLeft(construct ir.Op) bool {
	m := f.m
	for op := range m.Walk(construct) {
		if code := m.Code(op); code == spirv.OpReturn || code == spirv.OpReturnValue || code == spirv.OpUnreachable {
			return true
		}
		for _, edge := range m.Successors(op) {
			owner := m.Owner(edge.Block)
			for owner != construct && owner != f.function {
				owner = m.Parent(owner)
			}
			if owner != construct {
				return true
			}
		}
	}
	return f.diverges(construct)
}

// exposeLoopTest turns a selection that starts a loop and only breaks from it into
// the branch of the loop's header, where it can become the test of a while or a for.
func (f *Lowering) exposeLoopTest(loop ir.Loop) {
	m := f.m
	selection := m.NextConstruct(m.FirstOp(loop.Header))
	if !f.isIf(selection) || len(m.Results(selection)) > 0 {
		return
	}
	branch := m.FirstOp(m.FirstBlock(selection))
	if m.Code(branch) != spirv.OpBranchConditional {
		return
	}
	var edges [2]ir.Successor
	for i, edge := range m.Successors(branch) {
		if only := m.FirstOp(edge.Block); m.Owner(edge.Block) == selection && m.Code(only) == spirv.OpBranch {
			edge = m.Successors(only)[0]
		}
		edges[i] = edge
	}
	for exit, edge := range edges {
		if edge.Block == loop.Merge && edges[1-exit].Block == m.LastBlock(selection) {
			m.SetSuccessor(branch, exit, loop.Merge, m.Passed(edge)...)
			m.SetSuccessor(branch, 1-exit, m.SplitBlock(m.Next(selection)))
			m.Append(loop.Header, branch)
			m.Erase(selection)
			return
		}
	}
}
