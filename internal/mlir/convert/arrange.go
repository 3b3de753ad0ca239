package convert

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// blockArranger gives a decoded function the blocks, and the order of blocks, that
// MLIR's deserializer does. There each selection starts a block:
//
//	%c = ...              %c = ...
//	selection {...}  =>   spirv.Branch ^next
//	                    ^next:
//	                      selection {...}
type blockArranger struct {
	m *ir.Module
	// length is the number of branches on the shortest path through a selection or a loop.
	length ir.Table[ir.Op, int]
	// edges counts the branches to each block, and from is the one that comes first in the binary.
	edges            ir.Table[ir.Block, int]
	from             ir.Table[ir.Block, ir.Op]
	visited, movable ir.Table[ir.Block, bool]
}

func (a *blockArranger) function(function ir.Op) {
	m := a.m
	for op := range m.Walk(function) {
		for _, s := range m.Successors(op) {
			if *a.edges.At(s.Block)++; a.edges.Get(s.Block) == 1 || m.Pos(op) < m.Pos(a.from.Get(s.Block)) {
				a.from.Set(s.Block, op)
			}
		}
	}
	a.split(function, 0)
	a.orderByFirstUse(function)
}

// split arranges the constructs in a region, and starts a new block at each selection, except in the block
// whole.
func (a *blockArranger) split(region ir.Op, whole ir.Block) {
	m := a.m
	for b := range m.Blocks(region) {
		// From the end, so that no op moves twice.
		for op := m.LastOp(b); op != 0; {
			before := m.Prev(op)
			if ir.IsConstruct(m.Code(op)) {
				a.construct(op)
			}
			if m.Code(op) == spirv.OpSelection && before != 0 && b != whole {
				terminator := m.LastOp(b)
				branch := m.AtEnd(b, op).Branch(m.SplitBlock(op))
				m.SetAttr(branch, blockAttrName, m.Attr(terminator, blockAttrName))
				m.SetAttr(terminator, blockAttrName, 0)
			}
			op = before
		}
	}
}

func (a *blockArranger) construct(op ir.Op) {
	m := a.m
	header, end, whole := m.FirstBlock(op), m.LastBlock(op), ir.Block(0)
	if m.Code(op) == spirv.OpLoop {
		l := m.Loop(op)
		header, end = l.Header, l.Continue
		// MLIR takes the last block before the merge for the continue target. That is
		// equivalent if the only way into the real one is straight-line control flow.
		branch := a.from.Get(l.Continue)
		if a.edges.Get(l.Continue) == 1 && m.Parent(branch) == op && (m.Code(branch) == spirv.OpBranch || m.BlockOf(branch) == header) {
			m.MarkContinueTarget(l.Continue, false)
		} else if l.Continue == l.Latch {
			whole = l.Latch
		}
	}
	a.split(op, whole)
	if m.Code(op) == spirv.OpLoop {
		end = m.Loop(op).Continue
	}
	a.orderBreadthFirst(op, header, end)
}

// orderBreadthFirst sorts the blocks between header and end by their distance from header. MLIR searches the
// binary's blocks, so a nested construct counts as the length of the path through it.
func (a *blockArranger) orderBreadthFirst(op ir.Op, header, end ir.Block) {
	type step struct {
		block          ir.Block
		distance, wait int
	}
	m, merge := a.m, a.m.LastBlock(op)
	for b := m.NextBlock(header); b != end && b != 0; b = m.NextBlock(b) {
		a.movable.Set(b, true)
	}
	a.visited.Set(header, true)
	last := header
	for queue := []step{{block: header}}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		switch {
		case s.wait > 0:
			queue = append(queue, step{s.block, s.distance + 1, s.wait - 1})
			continue
		case s.block == merge:
			a.length.Set(op, min(s.distance, diag.MaxControlNesting))
		case a.movable.Get(s.block):
			if next := m.NextBlock(last); next != s.block {
				m.PlaceBlock(s.block, op, next)
			}
			last = s.block
		}
		for _, edge := range m.Successors(m.LastOp(s.block)) {
			if m.Owner(edge.Block) == op && !a.visited.Get(edge.Block) {
				a.visited.Set(edge.Block, true)
				queue = append(queue, step{edge.Block, s.distance + 1, a.length.Get(m.FirstOp(edge.Block))})
			}
		}
	}
}

// orderByFirstUse sorts the blocks of a function by where the binary first mentions their labels.
func (a *blockArranger) orderByFirstUse(function ir.Op) {
	m := a.m
	mention := func(b ir.Block) diag.Pos {
		if branch := a.from.Get(b); branch != 0 && !ir.IsConstruct(m.Code(m.FirstOp(b))) {
			return min(m.Pos(branch), m.Pos(m.FirstOp(b)))
		}
		return m.Pos(m.FirstOp(b))
	}
	if blocks := slices.Collect(m.Blocks(function)); len(blocks) > 2 {
		slices.SortStableFunc(blocks[1:], func(x, y ir.Block) int { return cmp.Compare(mention(x), mention(y)) })
		for _, b := range blocks[1:] {
			m.PlaceBlock(b, function, 0)
		}
	}
}
