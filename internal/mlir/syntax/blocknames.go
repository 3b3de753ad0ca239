package syntax

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
)

type blockName struct {
	number, depth uint32
	first, last   uint32 // of its predecessors, in names.edges
	count         uint32
}

type predecessor struct{ number, next uint32 }

// linkBlocks numbers the blocks inside op and lists their predecessors. The path holds the number of the
// current block in each enclosing region. A branch out of a region counts as coming from the block on the
// path in its target's region.
func (w *printer) linkBlocks(op ir.Op, path []uint32) {
	m, depth := w.m, uint32(len(path))
	var number uint32
	for b := range m.Blocks(op) {
		w.blockNames.Set(b, blockName{number: number, depth: depth})
		number++
	}
	path = append(path, 0)
	for b := range m.Blocks(op) {
		path[depth] = w.blockNames.Get(b).number
		for inner := range m.Ops(b) {
			if m.FirstBlock(inner) != 0 {
				w.linkBlocks(inner, path)
			}
		}
		for _, s := range m.Successors(m.LastOp(b)) {
			to, edge := w.blockNames.At(s.Block), uint32(len(w.edges))
			w.edges = append(w.edges, predecessor{number: path[min(to.depth, depth)]})
			if to.count++; to.count == 1 {
				to.first = edge
			} else {
				w.edges[to.last].next = edge
			}
			to.last = edge
		}
	}
}

// label writes the name of a block, with one more caret for each region that a branch to it leaves.
func (w *printer) label(b ir.Block) {
	name := w.blockNames.Get(b)
	for range w.depth - 1 - int(name.depth) {
		w.text("^")
	}
	w.blockNumber(name.number)
}

func (w *printer) blockNumber(number uint32) {
	w.out = strconv.AppendUint(append(w.out, "^bb"...), uint64(number), 10)
}

func (w *printer) predecessors(b ir.Block) {
	name := w.blockNames.Get(b)
	switch {
	case name.count == 0 && name.number > 0:
		w.text("  // no predecessors")
	case name.count == 1:
		w.text("  // pred: ")
	case name.count > 1:
		w.out = append(strconv.AppendUint(append(w.out, "  // "...), uint64(name.count), 10), " preds: "...)
	}
	edge := name.first
	for i := range int(name.count) {
		w.comma(i)
		w.blockNumber(w.edges[edge].number)
		edge = w.edges[edge].next
	}
}
