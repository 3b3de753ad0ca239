package writer

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// region is the selection, loop or (if zero) function body that is being written.
// Its blocks form a tree, whose leaves leave it.
type region struct {
	op ir.Op
	// end is where control goes from the end of the text: the merge block, or of a loop the continue target.
	end ir.Block
	// breakable says that a statement can go to the end too.
	breakable bool
}

func (w *Writer) regionOf(op ir.Op) region {
	m := w.m
	if m.Code(op) == spirv.OpLoop {
		return region{op: op, end: m.PrevBlock(m.LastBlock(op)), breakable: true}
	}
	return region{op: op, end: m.LastBlock(op), breakable: m.Code(m.LastOp(m.FirstBlock(op))) == spirv.OpSwitch}
}

func (w *Writer) isLoopHeader(b ir.Block) bool {
	owner := w.m.Owner(b)
	return w.m.Code(owner) == spirv.OpLoop && w.m.PrevBlock(b) == w.m.FirstBlock(owner)
}

func (w *Writer) isMerge(b ir.Block) bool { return w.m.Code(w.m.LastOp(b)) == spirv.OpMerge }

// isArm reports whether an edge to b stays inside the tree of r.
func (w *Writer) isArm(b ir.Block, r region) bool {
	return r.op == 0 || w.m.Owner(b) == r.op && b != r.end && !w.isMerge(b) && !w.isLoopHeader(b)
}

// maxStatementDepth is Dawn's limit. It counts compound statements as well as their braces.
const maxStatementDepth = 127

// open starts a pair of braces, which Dawn counts as so many levels.
func (w *Writer) open(levels int) {
	if w.depth += levels; w.depth >= maxStatementDepth {
		w.fail(diag.Limit, "control flow is nested deeper than WGSL compilers allow; move the inner part to a function")
	}
	w.text(" {\n")
	w.indent++
}

func (w *Writer) close(levels int) {
	w.depth -= levels
	w.indent--
	w.line("}")
}

// tree writes b and the blocks that only it leads to, as the last thing in their region.
func (w *Writer) tree(b ir.Block, r region) { w.subtree(b, r, true) }

// subtree is tree for any place. Unless it comes last, it must not run off its end.
func (w *Writer) subtree(b ir.Block, r region, last bool) {
	m := w.m
	for {
		var edge ir.Successor
		switch op := w.statements(b); m.Code(op) {
		case spirv.OpBranch:
			edge = m.Successors(op)[0]
		case spirv.OpBranchConditional:
			guard, ok := w.guardOf(op, r)
			if !ok {
				w.startLine()
				w.ifElse(op, r)
				w.char('\n')
				return
			}
			w.startLine()
			w.ifArm(op, guard, r, false)
			w.char('\n')
			edge = m.Successors(op)[1-guard]
		case spirv.OpSwitch:
			w.switchStatement(op, r)
			return
		default:
			w.leave(op, r.op == 0 && last)
			return
		}
		if b = edge.Block; !w.isArm(b, r) {
			w.follow(edge, r, last)
			return
		}
	}
}

// follow writes all that happens from an edge on.
func (w *Writer) follow(edge ir.Successor, r region, last bool) {
	if w.isArm(edge.Block, r) {
		w.subtree(edge.Block, r, last)
		return
	}
	if w.copies(edge); w.blocks[edge.Block].isInBody {
		w.copies(w.m.Successors(w.statements(edge.Block))[0])
	}
	switch {
	case edge.Block == r.end && last:
	case w.isMerge(edge.Block):
		w.line("break;\n")
	default:
		w.line("continue;\n")
	}
}

// leave writes a terminator that has no successors.
func (w *Writer) leave(op ir.Op, endsFunction bool) {
	m := w.m
	switch result := m.ReturnType(ir.Op(w.clock.function)); {
	case m.Code(op) == spirv.OpReturnValue:
		w.line("return ")
		w.given(m.Arg(op, 0))
		w.text(";\n")
	case m.Code(op) == spirv.OpUnreachable && m.Code(m.Prev(op)) == spirv.OpSelection && w.blocks[m.LastBlock(m.Prev(op))].edges == 0:
		// WGSL knows that it is not reached. After a loop, naga does not.
	case result != ir.Void:
		w.line("return ")
		w.zero(result)
		w.text(";\n")
	case !endsFunction:
		w.line("return;\n")
	}
}

// guardOf picks a side of a conditional branch that ends in a jump, so that
// the other side needs no else. Of two it picks the smaller, which keeps the text shallow.
func (w *Writer) guardOf(branch ir.Op, r region) (side int, ok bool) {
	var arms [2]blockInfo
	for i, edge := range w.m.Successors(branch) {
		if arms[i].ends = edge.Block == r.end; w.isArm(edge.Block, r) {
			arms[i] = w.blocks[edge.Block]
		}
	}
	switch {
	case arms[0].ends && !arms[1].ends:
		return 1, true
	case arms[0].ends != arms[1].ends:
		return 0, true
	case arms[0].ends && !r.breakable:
		return 0, false
	case arms[1].size < arms[0].size:
		return 1, true
	}
	return 0, true
}

func (w *Writer) ifArm(branch ir.Op, side int, r region, last bool) {
	w.text("if ")
	w.condition(w.m.Arg(branch, 0), side == 0)
	w.open(2)
	w.follow(w.m.Successors(branch)[side], r, last)
	w.close(2)
}

// ifElse writes a conditional branch that is the last thing in its region.
func (w *Writer) ifElse(branch ir.Op, r region) {
	edges := w.m.Successors(branch)
	if w.isEmpty(edges[0], r) && !w.isEmpty(edges[1], r) {
		w.ifArm(branch, 1, r, true)
		return
	}
	w.ifArm(branch, 0, r, true)
	if w.isEmpty(edges[1], r) {
		return
	}
	w.text(" else")
	if next, inner := w.elseIf(edges[1], r); next != 0 {
		w.char(' ')
		w.depth++
		w.ifElse(next, inner)
		w.depth--
		return
	}
	w.open(2)
	w.follow(edges[1], r, true)
	w.close(2)
}

// isEmpty reports whether an edge leads to the end of r with nothing to write.
func (w *Writer) isEmpty(edge ir.Successor, r region) bool {
	if w.isArm(edge.Block, r) {
		return w.endsSilently(w.m.FirstOp(edge.Block), r)
	}
	return edge.Block == r.end && w.countCopies(edge) == 0 && !w.blocks[edge.Block].isInBody
}

func (w *Writer) endsSilently(from ir.Op, r region) bool {
	op := w.nextStatement(from)
	return w.m.Code(op) == spirv.OpBranch && w.isEmpty(w.m.Successors(op)[0], r)
}

// elseIf returns the conditional branch that is all there is to an arm, and its region; or zero.
func (w *Writer) elseIf(edge ir.Successor, r region) (ir.Op, region) {
	m := w.m
	if !w.isArm(edge.Block, r) {
		return 0, r
	}
	op := w.nextStatement(m.FirstOp(edge.Block))
	if m.Code(op) == spirv.OpSelection && w.endsSilently(m.Next(op), r) && !slices.ContainsFunc(m.Results(op), w.needsVariable) {
		op, r = w.nextStatement(m.FirstOp(m.FirstBlock(op))), w.regionOf(op)
	}
	if m.Code(op) != spirv.OpBranchConditional {
		return 0, r
	}
	return op, r
}

// switchCase is one edge of an OpSwitch. Those with the same group share a clause.
type switchCase struct{ group, edge int }

func (w *Writer) switchStatement(op ir.Op, r region) {
	const maxSelectors = 16383 // Dawn's
	m := w.m
	edges, selector := m.Successors(op), m.Arg(op, 0)
	if len(edges) > maxSelectors {
		w.fail(diag.Limit, "it has %d cases, and WGSL compilers take at most %d; split it", len(edges), maxSelectors)
	}
	if len(edges) > webgpu.SureSelectors {
		w.u.WarnOfCompilers(op, uint64(len(edges)), "cases", webgpu.SureSelectors, "split the switch")
	}
	w.line("switch ")
	w.value(selector, anything)
	w.open(1)
	start := len(w.cases)
	w.groupCases(edges)
	for i, end := start, len(w.cases); i < end; {
		first := w.cases[i]
		if first.edge == 0 {
			w.startLine()
		} else {
			w.line("case ")
		}
		for n := 0; i < end && w.cases[i].group == first.group; i, n = i+1, n+1 {
			w.comma(n)
			if edge := w.cases[i].edge; edge == 0 {
				w.text("default")
			} else {
				w.literal(m.Type(selector), m.CaseValue(op, edge-1), byContext, anything)
			}
		}
		w.open(2)
		w.follow(edges[first.edge], r, true)
		w.close(2)
		w.char('\n')
	}
	w.cases = w.cases[:start]
	w.close(1)
	w.char('\n')
}

// groupCases appends the edges to w.cases: in order, with the default last, but with like edges together.
func (w *Writer) groupCases(edges []ir.Successor) {
	start := len(w.cases)
	for i := range edges {
		w.cases = append(w.cases, switchCase{i, (i + 1) % len(edges)})
	}
	cases := w.cases[start:]
	compare := func(a, b switchCase) int {
		x, y := edges[a.edge], edges[b.edge]
		return cmp.Or(cmp.Compare(x.Block, y.Block), slices.Compare(w.m.Passed(x), w.m.Passed(y)))
	}
	sorting.Stable(cases, compare)
	for i := 1; i < len(cases); i++ {
		if compare(cases[i-1], cases[i]) == 0 {
			cases[i].group = cases[i-1].group
		}
	}
	sorting.Stable(cases, func(a, b switchCase) int { return a.group - b.group })
}
