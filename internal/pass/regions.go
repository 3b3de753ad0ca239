package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// eraseUnreachable drops the blocks that no branch leads to, and reports
// whether there were any. Merge and continue blocks stay, since a construct
// needs them, and so does any block that defines what those use.
func eraseUnreachable(m *ir.Module, function ir.Op) (changed bool) {
	kept := map[ir.Block]bool{0: true}
	var work []ir.Block
	keep := func(b ir.Block) {
		if !kept[b] {
			kept[b], work = true, append(work, b)
		}
	}
	for keep(m.FirstBlock(function)); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for op := range m.Ops(b) {
			keep(m.FirstBlock(op))
			keep(m.LastBlock(op))
			if m.Code(op) == spirv.OpLoop && m.FirstBlock(op) != 0 {
				loop := m.Loop(op)
				keep(loop.Continue)
				keep(loop.Latch)
			}
			for _, s := range m.Successors(op) {
				keep(s.Block)
			}
			for _, v := range m.Operands(op) {
				if !ir.IsModule(m.Code(m.Parent(v))) {
					keep(m.BlockOf(v))
				}
			}
		}
	}
	for _, b := range blocksIn(m, function) {
		if !kept[b] && m.Owner(b) != 0 {
			m.EraseBlock(b)
			changed = true
		}
	}
	return changed
}

// blocksIn returns the blocks of a function and of the constructs in it.
func blocksIn(m *ir.Module, function ir.Op) []ir.Block {
	blocks := slices.Collect(m.Blocks(function))
	for op := range m.Walk(function) {
		if ir.IsConstruct(m.Code(op)) {
			blocks = slices.AppendSeq(blocks, m.Blocks(op))
		}
	}
	return blocks
}

// eraseDeadValues drops the pure ops and block arguments that no effect depends
// on, even if they use each other, and reports whether there were any.
func eraseDeadValues(m *ir.Module, function ir.Op) (changed bool) {
	if mlir.HasForeignFlow(m, function) {
		return false
	}
	blocks := blocksIn(m, function)
	live := liveValues(m, blocks)
	for _, b := range blocks {
		for op := range m.Ops(b) {
			if !live[op] {
				m.Erase(op)
				changed = true
			}
		}
		for i, s := range m.Successors(m.LastOp(b)) {
			var passed []ir.Value
			for j, arg := range m.BlockArgs(s.Block) {
				if live[arg] {
					passed = append(passed, m.Passed(s)[j])
				}
			}
			if len(passed) < len(m.Passed(s)) {
				m.SetSuccessor(m.LastOp(b), i, s.Block, passed...)
			}
		}
	}
	for _, b := range blocks[1:] {
		for i, arg := range slices.Backward(m.BlockArgs(b)) {
			if !live[arg] {
				m.RemoveBlockArg(b, i)
				changed = true
			}
		}
	}
	return changed
}

func liveValues(m *ir.Module, blocks []ir.Block) map[ir.Value]bool {
	live, incoming := map[ir.Value]bool{}, map[ir.Block][]ir.Successor{}
	var work []ir.Value
	mark := func(values ...ir.Value) {
		for _, v := range values {
			// Symbols are shared by all functions, so following their operands would be quadratic.
			if !live[v] && !ir.IsModule(m.Code(m.Parent(v))) {
				live[v], work = true, append(work, v)
			}
		}
	}
	for _, b := range blocks {
		for op := range m.Ops(b) {
			if !isPure(m, op) {
				mark(op)
			}
		}
		for _, s := range m.Successors(m.LastOp(b)) {
			incoming[s.Block] = append(incoming[s.Block], s)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		m.TickAt(uint32(v))
		work = work[:len(work)-1]
		mark(m.Args(v)...)
		switch m.Code(v) {
		case spirv.OpArgument:
			for _, s := range incoming[m.BlockOf(v)] {
				mark(m.Passed(s)[m.Index(v)])
			}
		case spirv.OpSpecConstantOperation:
			mark(slices.Collect(m.Walk(v))...)
		}
	}
	return live
}
