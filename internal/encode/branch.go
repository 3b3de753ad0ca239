package encode

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// branch writes a terminator that has successors. It declares the merge of the given selection, if any.
func (e *Encoder) branch(op, selection ir.Op) {
	m, f := e.m, &e.function
	code, edges := m.Code(op), m.Successors(op)
	e.groupEdges(op)
	if code == spirv.OpBranchConditional && edges[0].Block == edges[len(edges)-1].Block && e.header.Version >= spirv.Version1_6 {
		code, edges = spirv.OpBranch, edges[:1] // from 1.6 on, the targets must differ
	}
	merge := e.mergeFor(code, op, selection)
	if merge != 0 {
		e.leaveHeader()
	}
	var splitLabel uint32
	start := len(e.stack)
	if code != spirv.OpBranch {
		e.push(e.id(m.Arg(op, 0)))
	}
	for i, edge := range edges {
		if code == spirv.OpSwitch && i > 0 {
			e.push(e.caseWords(op, i)...)
		}
		if code == spirv.OpSwitch && merge != 0 {
			e.push(e.caseLabel(op, edge.Block))
		} else {
			e.push(e.targetLabel(edge.Block))
		}
	}
	switch {
	case code == spirv.OpBranchConditional:
		e.push(m.Lits(op)...)
	case code != m.Code(op) && merge != 0: // a selection needs two distinct targets, so one edge is split
		code, splitLabel = spirv.OpBranchConditional, e.newID()
		e.stack = e.stack[:start]
		e.push(e.id(m.Arg(op, 0)), e.targetLabel(edges[0].Block), splitLabel)
		e.push(m.Lits(op)...)
	}
	e.addEdges(op)

	loc := m.Loc(op)
	if loc == 0 || e.AsMLIR && f.header.op != 0 {
		loc = max(m.Loc(selection), m.Loc(f.header.op))
	}
	e.line(body, loc)
	if merge != 0 {
		e.write(body, spirv.OpSelectionMerge, merge, m.Lit(selection, 0))
	}
	e.terminate(code, start)
	if splitLabel != 0 {
		e.splitEdge(splitLabel, edges[0])
	}
	for i, edge := range edges {
		if group := &f.blocks.At(edge.Block).group; group.splitLabel != 0 && group.first == i {
			e.splitEdge(group.splitLabel, edge)
		}
	}
	if merge != 0 && selection == 0 {
		e.startLabel(merge)
		e.terminate(spirv.OpUnreachable, e.push())
	}
}

// caseLabel returns the label by which a switch goes to a block. A case must start inside the switch's
// construct (section 2.11), so an edge that leaves it or continues a loop is split.
func (e *Encoder) caseLabel(op ir.Op, to ir.Block) uint32 {
	m, parent := e.m, e.m.Parent(op)
	inside := m.Owner(to) == parent
	if inside && m.Code(parent) == spirv.OpLoop {
		l := m.Loop(parent)
		inside = to != l.Merge && to != l.Continue
	}
	if inside {
		return e.targetLabel(to)
	}
	group := &e.function.blocks.At(to).group
	if group.splitLabel == 0 {
		group.splitLabel = e.newID()
	}
	return group.splitLabel
}

// splitEdge writes a block that does nothing but take one edge of the branch before it.
func (e *Encoder) splitEdge(label uint32, edge ir.Successor) {
	e.startLabel(label)
	e.addEdge(edge)
	e.terminate(spirv.OpBranch, e.push(e.targetLabel(edge.Block)))
}

// mergeFor returns the merge label of the OpSelectionMerge that must precede a branch, or zero for none. The
// header of a loop may need one too: its OpLoopMerge covers only a two-way branch, and only if no nested
// construct came before that branch.
func (e *Encoder) mergeFor(code spirv.Op, op, selection ir.Op) uint32 {
	m := e.m
	parent := m.Parent(op)
	switch {
	case m.Code(op) == spirv.OpBranch:
		return 0
	case selection != 0:
		return e.blockLabel(m.LastBlock(selection))
	case code == spirv.OpBranch, m.Code(parent) != spirv.OpLoop, m.BlockOf(op) != m.NextBlock(m.FirstBlock(parent)):
		return 0
	case code == spirv.OpSwitch:
		return e.newID()
	case e.function.header.op != 0:
		return 0
	}
	l := m.Loop(parent)
	for _, edge := range m.Successors(op) {
		if edge.Block == l.Merge || edge.Block == l.Continue {
			return 0
		}
	}
	return e.newID()
}

// caseWords returns the literal that leads an OpSwitch to the successor at index i.
func (e *Encoder) caseWords(op ir.Op, i int) []uint32 {
	lits, cases := e.m.Lits(op), len(e.m.Successors(op))-1
	size := len(lits) / cases
	if size == 0 {
		e.fail(diag.Invalid, "it has %d cases and %d values", cases, len(lits))
	}
	return lits[size*(i-1) : size*i]
}

// terminate ends the current block, with an OpLoopMerge first if it is a loop's header.
func (e *Encoder) terminate(code spirv.Op, start int) {
	if l := e.function.header; l.op != 0 {
		e.function.header = loop{}
		operands := e.push(l.merge, l.continueTarget, e.m.Lit(l.op, 0))
		if lits := e.m.Lits(l.op); len(lits) > 1 {
			e.push(lits[1:]...)
		}
		e.finish(body, spirv.OpLoopMerge, operands)
	}
	e.finish(body, code, start)
	e.lines[body] = 0
}

// nextLabel ends the current block with a branch to a new one.
func (e *Encoder) nextLabel() {
	label := e.newID()
	e.terminate(spirv.OpBranch, e.push(label))
	e.startLabel(label)
}

// leaveHeader makes sure that the current block is not the header of a loop.
func (e *Encoder) leaveHeader() {
	if e.function.header.op != 0 {
		e.nextLabel()
	}
}
