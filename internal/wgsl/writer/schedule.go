package writer

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

type blockInfo struct {
	edges uint32 // how many lead here
	size  uint32 // how much time the schedule gives it and the blocks that only it leads to
	ends  bool   // one of those has an edge to the end of its region
	// isInBody says that a continue construct is written at the one edge that leads to it.
	isInBody bool
}

// clock orders the places of a function while it is scheduled. It runs backwards
// through the text, and ticks at each write to memory and each brace.
type clock struct {
	function scope
	now      uint32
	brace    uint32 // when it last passed a brace
	effect   uint32 // when it last passed a call or the like, which may write anything
	store    uint32 // when it last passed a store to memory that has other names too
	loop     uint32 // when it entered the loop that it left last
	writes   bool   // it has passed a write that the caller can see
}

func (c *clock) passBrace() {
	c.now++
	c.brace = c.now
}

func (w *Writer) scheduleFunction(function ir.Op) {
	w.clock.function, w.clock.writes = scope(function), false
	w.scheduleTree(w.m.FirstBlock(function), region{})
	if w.clock.writes {
		w.values[function].is |= writingFunction
	}
}

// scheduleTree schedules b and the blocks that only b leads to.
func (w *Writer) scheduleTree(b ir.Block, r region) {
	m := w.m
	w.clock.passBrace()
	start, endsBefore := w.clock.now, w.blocks[r.end].edges
	last := m.LastOp(b)
	edges := m.Successors(last)
	for _, edge := range edges {
		target := &w.blocks[edge.Block]
		if target.edges++; target.edges == 1 && w.isArm(edge.Block, r) {
			w.scheduleTree(edge.Block, r)
			w.clock.passBrace()
		}
	}
	for _, edge := range edges {
		w.scheduleEdge(last, edge)
	}
	w.scheduleOps(last, start)
	info := &w.blocks[b]
	info.size, info.ends = w.clock.now-start+1, w.blocks[r.end].edges != endsBefore
}

func (w *Writer) scheduleEdge(branch ir.Op, edge ir.Successor) {
	m := w.m
	plain := m.Code(branch) == spirv.OpBranch
	for i, v := range m.Passed(edge) {
		target := m.BlockArgs(edge.Block)[i]
		if w.values[target].uses == 0 {
			continue
		}
		w.values[v].use(site{stamp: w.clock.now, optional: !plain})
		w.noteDestination(v, target)
		// A result that is only handed on is assigned to its destination in the first place.
		if info := &w.values[v]; plain && m.Code(v) == spirv.OpResult && m.Definer(v) == m.Prev(branch) && !w.isLoopHeader(edge.Block) {
			info.link = target
		}
	}
}

func (w *Writer) scheduleConstruct(op ir.Op) {
	m := w.m
	merge := m.LastBlock(op)
	for i, v := range m.Results(op) {
		result, arg := &w.values[v], &w.values[m.BlockArgs(merge)[i]]
		arg.link, arg.uses = v, result.uses
		if result.uses == many {
			result.link = 0
		}
	}
	r := w.regionOf(op)
	if m.Code(op) == spirv.OpSelection {
		w.scheduleTree(m.FirstBlock(op), r)
		return
	}
	loop, start := m.Loop(op), w.clock.now+1
	for _, v := range m.BlockArgs(loop.Header) {
		w.values[v].uses = many
	}
	w.scheduleTree(loop.Continue, r)
	w.scheduleTree(loop.Header, r)
	w.shareLoopResults(loop)
	w.scheduleTree(loop.Entry, r)
	w.clock.loop = start
}

// shareLoopResults reads results from the loop's own variables, if the test in its header is the only way out.
func (w *Writer) shareLoopResults(loop ir.Loop) {
	m := w.m
	for _, edge := range m.Successors(m.LastOp(loop.Header)) {
		if edge.Block != loop.Merge || w.blocks[loop.Merge].edges != 1 {
			continue
		}
		for i, v := range m.Passed(edge) {
			if m.Code(v) == spirv.OpArgument && m.BlockOf(v) == loop.Header {
				w.values[m.Results(m.Owner(loop.Merge))[i]].link = v
			}
		}
	}
}
