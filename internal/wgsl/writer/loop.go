package writer

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// loop writes an OpLoop. init is the store before it that declares its counter, or zero.
func (w *Writer) loop(op, init ir.Op) {
	m := w.m
	loop, r := m.Loop(op), w.regionOf(op)
	counters := m.BlockArgs(loop.Header)
	test, exit := w.loopTest(loop)
	steps := w.countSteps(loop)
	isFor := test != 0 && steps == 1 && w.stepFitsHeader(loop)
	if !isFor && steps > 0 && w.blocks[loop.Continue].edges == 1 && m.Code(m.LastOp(loop.Continue)) == spirv.OpBranch {
		w.blocks[loop.Continue].isInBody, steps = true, 0
	}
	if init != 0 && (!isFor || len(counters) > 0) {
		w.statement(init)
		init = 0
	}
	initial := m.Passed(m.Successors(w.statements(loop.Entry))[0])
	w.declareResults(op)
	w.declareVariables(m.BlockArgs(loop.Continue))
	ownsCounter := isFor && len(counters) == 1 && !slices.ContainsFunc(m.Results(op), func(v ir.Value) bool { return w.variableOf(v) == counters[0] })
	for i := 0; i < len(counters) && !ownsCounter; i++ {
		w.startLine()
		w.variable(counters[i], m.Type(counters[i]), initial[i])
		w.text(";\n")
	}

	switch {
	case isFor:
		w.line("for (")
		if init != 0 {
			w.simpleStatement(init)
		} else if ownsCounter {
			w.variable(counters[0], m.Type(counters[0]), initial[0])
		}
		w.text("; ")
		w.condition(m.Arg(test, 0), exit == 1)
		w.text("; ")
		w.loopStep(loop)
		w.char(')')
	case test != 0 && steps == 0:
		w.line("while ")
		w.condition(m.Arg(test, 0), exit == 1)
	default:
		w.plainLoop(loop, r, steps > 0)
		return
	}
	w.open(2)
	w.follow(m.Successors(test)[1-exit], r, true)
	w.close(2)
	w.char('\n')
}

// loopTest returns the branch that a loop starts with and the side of it that leaves; or zero.
func (w *Writer) loopTest(loop ir.Loop) (test ir.Op, exit int) {
	test = w.nextStatement(w.m.FirstOp(loop.Header))
	if w.m.Code(test) == spirv.OpBranchConditional {
		for side, edge := range w.m.Successors(test) {
			if edge.Block == loop.Merge && w.countCopies(edge) == 0 {
				return test, side
			}
		}
	}
	return 0, 0
}

// countSteps returns how many statements the continue construct needs: 0, 1 or more.
func (w *Writer) countSteps(loop ir.Loop) (count int) {
	m := w.m
	last := m.LastOp(loop.Continue)
	if m.Code(last) != spirv.OpBranch {
		return many
	}
	for op := w.nextStatement(m.FirstOp(loop.Continue)); op != last && count < many; op = w.nextStatement(m.Next(op)) {
		if count++; m.Code(op) != spirv.OpStore || w.values[op].form != statement {
			return many
		}
	}
	return count + w.countCopies(m.Successors(last)[0])
}

// stepFitsHeader reports whether the one statement of the continue construct needs no name from the body.
func (w *Writer) stepFitsHeader(loop ir.Loop) bool {
	m := w.m
	inBody := func(v ir.Value) bool { return m.Parent(v) == m.Owner(loop.Header) && m.Code(v) != spirv.OpArgument }
	for _, v := range m.Operands(w.nextStatement(m.FirstOp(loop.Continue))) {
		if w.mentions(v, inBody) {
			return false
		}
	}
	return true
}

func (w *Writer) loopStep(loop ir.Loop) {
	m := w.m
	op := w.nextStatement(m.FirstOp(loop.Continue))
	if m.Code(op) == spirv.OpStore {
		w.store(op)
		return
	}
	for i, v := range m.Passed(m.Successors(op)[0]) {
		if target := m.BlockArgs(loop.Header)[i]; w.needsCopy(target, v) {
			w.copy(target, v)
		}
	}
}

func (w *Writer) plainLoop(loop ir.Loop, r region, continuing bool) {
	w.line("loop")
	w.open(2)
	if w.blocks[loop.Merge].edges == 0 && !w.returnsFrom(r.op) {
		w.line("if false { break; }\n") // WGSL rejects a loop with no way out
	}
	w.tree(loop.Header, r)
	if continuing {
		w.line("continuing")
		w.open(1)
		w.backEdge(w.statements(loop.Continue), loop)
		w.close(1)
		w.char('\n')
	}
	w.close(2)
	w.char('\n')
}

func (w *Writer) returnsFrom(loop ir.Op) bool {
	for op := range w.m.Walk(loop) {
		if code := w.m.Code(op); code == spirv.OpReturn || code == spirv.OpReturnValue {
			return true
		}
	}
	return false
}

// backEdge ends a continuing statement. If the branch is conditional, the copies
// of both edges are made before the test: neither side reads the other's.
func (w *Writer) backEdge(branch ir.Op, loop ir.Loop) {
	m := w.m
	edges := m.Successors(branch)
	if len(edges) == 1 {
		w.copies(edges[0])
		return
	}
	exit := 0
	if edges[1].Block == loop.Merge {
		exit = 1
	}
	back := edges[1-exit]
	saved := w.saveIfChanged(m.Arg(branch, 0), back, len(m.Passed(back)))
	w.copies(edges[exit])
	w.copies(back)
	w.line("break if ")
	switch {
	case saved == 0:
		w.condition(m.Arg(branch, 0), exit == 0)
	case exit == 1:
		w.char('!')
		fallthrough
	default:
		w.name(saved)
	}
	w.text(";\n")
}
