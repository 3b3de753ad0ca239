package writer

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// nextStatement returns the first op, from op on, that is written at its own place.
func (w *Writer) nextStatement(op ir.Op) ir.Op { return w.values[op].next }

// statements writes the ops of b, and returns its terminator.
func (w *Writer) statements(b ir.Block) ir.Op {
	m := w.m
	last := m.LastOp(b)
	for op := w.nextStatement(m.FirstOp(b)); op != last; op = w.nextStatement(m.Next(op)) {
		w.at = op
		switch code := m.Code(op); {
		case code == spirv.OpStore && w.values[op].form == statement:
			w.startLine()
			w.store(op)
			w.text(";\n")
		case code == spirv.OpSelection:
			op = w.selectionStatement(op)
		case code == spirv.OpLoop:
			w.loop(op, 0)
		case w.values[op].form == loopInit:
			w.loop(m.Next(op), op)
			op = m.Next(op)
		case code == spirv.OpCompositeInsert || code == spirv.OpVectorInsertDynamic:
			w.insert(op)
		case w.isLanesOfName(op):
			w.values[op].form = inline
		default:
			w.statement(op)
		}
	}
	w.at = last
	return last
}

// selectionStatement writes a selection, and returns the last op that it has written. If its result does nothing but start
// a variable, the arms assign to that variable.
func (w *Writer) selectionStatement(op ir.Op) ir.Op {
	m, last := w.m, op
	next := m.Next(op)
	if result := m.Arg(next, 1); w.values[next].form == declaration && slices.Equal(m.Results(op), []ir.Value{result}) &&
		w.values[result].uses == 1 && w.needsVariable(result) && !w.keepsName(result) {
		w.startLine()
		w.variable(m.Arg(next, 0), m.Type(result), 0)
		w.text(";\n")
		w.values[result].name, last = w.values[m.Arg(next, 0)].name, next
	} else {
		w.declareResults(op)
	}
	w.tree(m.FirstBlock(op), w.regionOf(op))
	return last
}

func (w *Writer) statement(op ir.Op) {
	w.startLine()
	w.simpleStatement(op)
	w.text(";\n")
}

// simpleStatement writes a statement that needs no line of its own, without its semicolon.
func (w *Writer) simpleStatement(op ir.Op) {
	m, info := w.m, &w.values[op]
	switch code := m.Code(op); {
	case code == spirv.OpStore:
		w.variable(m.Arg(op, 0), m.Pointee(m.Arg(op, 0)), m.Arg(op, 1))
	case code == spirv.OpVariable:
		w.variable(op, m.Pointee(op), m.Arg(op, 0))
	case code == spirv.OpDemoteToHelperInvocation:
		w.text("discard")
	case info.uses > 0:
		w.let(op)
	case m.Type(op) != ir.Void && code == spirv.OpWGSLCall:
		w.text("_ = ")
		fallthrough
	default:
		w.expression(op, anything)
	}
}

func (w *Writer) store(op ir.Op) {
	args := w.m.Args(op)
	w.place(args[0], anything)
	w.assign(args[0], args[1])
}

func (w *Writer) let(v ir.Value) {
	w.text("let ")
	w.declareLocal(v)
	w.text(" = ")
	w.expression(v, anything)
}

// variable declares v. Its initial value may be none.
func (w *Writer) variable(v ir.Value, t ir.Type, initial ir.Value) {
	w.checkVariable(t)
	if info := &w.values[v]; info.is&(localVariable|needsMemory) == localVariable && initial != 0 && !w.isZero(initial) {
		info.folds, info.stored = min(w.folding(initial), maybe), uint32(len(w.out))
		w.text("let ")
	} else {
		w.text("var ")
		w.countVariable(t)
	}
	w.declareLocal(v)
	if w.isZero(initial) {
		w.text(": ")
		w.typeName(t)
		return
	}
	w.text(" = ")
	if w.m.Code(initial) == spirv.OpConstant {
		w.literal(t, w.m.Bits(initial), byDefault, anything)
	} else {
		w.value(initial, anything)
	}
}

func (w *Writer) countVariable(t ir.Type) { w.variableBytes += min(w.footprints.Of(t).Size, 1<<32) }

// assign writes the rest of an assignment, as a compound one if v starts from the old value of the target.
// That is a pointer, or a block argument.
func (w *Writer) assign(target, v ir.Value) {
	m, n := w.m, w.m.Node(v)
	code := n.Code()
	if !isCompound[code] || w.values[v].form != inline || !w.isOldValue(n.First(), target) || m.Type(n.First()) != n.Type() {
		w.text(" = ")
		w.given(v)
		return
	}
	sign, change := operatorOf(code).text[0], m.Arg(v, 1)
	if (code == spirv.OpIAdd || code == spirv.OpISub) && m.Code(change) == spirv.OpConstant && m.Bits(change) == 1 {
		w.out = append(w.out, sign, sign)
		return
	}
	w.out = append(w.out, ' ', sign, '=', ' ')
	w.scalarIfSplat(change, w.withSign(m.Type(change), n.Type()))
}

var isCompound = ir.CodeSet{
	spirv.OpIAdd: true, spirv.OpISub: true, spirv.OpIMul: true,
	spirv.OpFAdd: true, spirv.OpFSub: true, spirv.OpFMul: true, spirv.OpFDiv: true, spirv.OpVectorTimesScalar: true,
}

func (w *Writer) isOldValue(v, target ir.Value) bool {
	n := w.m.Node(v)
	return v == target || n.Code() == spirv.OpLoad && w.values[v].form == inline && w.isSamePlace(n.First(), target)
}

// insert copies a composite to a variable and changes one part. A chain of inserts shares the variable.
func (w *Writer) insert(op ir.Op) {
	m := w.m
	base, part := m.Arg(op, 1), m.Arg(op, 0)
	if m.Code(op) == spirv.OpVectorInsertDynamic {
		base, part = part, base
	}
	if info := w.values[base]; operatorOf(m.Code(base)).syntax == insertion && info.uses == 1 && m.BlockOf(base) == m.BlockOf(op) {
		w.values[op].name = info.name
	} else {
		w.startLine()
		w.variable(op, m.Type(op), base)
		w.text(";\n")
	}
	w.startLine()
	w.value(op, primary)
	if m.Code(op) == spirv.OpVectorInsertDynamic {
		w.index(m.Type(op), m.Arg(op, 2))
	} else {
		w.path(m.Type(op), m.Lits(op))
	}
	w.text(" = ")
	w.given(part)
	w.text(";\n")
}

// declareResults declares the variables through which values leave a selection or a loop.
func (w *Writer) declareResults(op ir.Op) { w.declareVariables(w.m.Results(op)) }

func (w *Writer) declareVariables(values []ir.Value) {
	for _, v := range values {
		if w.needsVariable(v) {
			w.startLine()
			w.variable(v, w.m.Type(v), 0)
			w.text(";\n")
		}
	}
}

func (w *Writer) needsVariable(v ir.Value) bool {
	info := w.values[v]
	return info.uses > 0 && info.link == 0
}

// needsCopy reports whether passing v to a block argument takes an assignment.
func (w *Writer) needsCopy(target, v ir.Value) bool {
	return w.values[target].uses > 0 && w.m.Code(v) != spirv.OpUndef && w.variableOf(target) != w.variableOf(v)
}

func (w *Writer) countCopies(edge ir.Successor) (count int) {
	for i, v := range w.m.Passed(edge) {
		if w.needsCopy(w.m.BlockArgs(edge.Block)[i], v) {
			count++
		}
	}
	return count
}

// copies assigns the arguments of the block that an edge leads to, as if all at once.
func (w *Writer) copies(edge ir.Successor) {
	m := w.m
	targets, passed := m.BlockArgs(edge.Block), m.Passed(edge)
	var buffer [8]name
	saved := buffer[:0] // only a loop's header has arguments that are still being read
	if len(passed) > 1 && w.isLoopHeader(edge.Block) {
		for i, v := range passed {
			saved = append(saved, w.saveIfChanged(v, edge, i))
		}
	}
	for i, v := range passed {
		if !w.needsCopy(targets[i], v) {
			continue
		}
		w.startLine()
		if i < len(saved) && saved[i] != 0 {
			w.value(targets[i], primary)
			w.text(" = ")
			w.name(saved[i])
		} else {
			w.copy(targets[i], v)
		}
		w.text(";\n")
	}
}

func (w *Writer) copy(target, v ir.Value) {
	w.value(target, primary)
	w.assign(target, v)
}

// saveIfChanged evaluates v now if the first count copies of an edge would
// change it, and returns the name that it is saved under, or zero.
func (w *Writer) saveIfChanged(v ir.Value, edge ir.Successor, count int) name {
	m := w.m
	changes := func(v ir.Value) bool {
		return m.Code(v) == spirv.OpArgument && m.BlockOf(v) == edge.Block && m.Index(v) < count && w.needsCopy(v, m.Passed(edge)[m.Index(v)])
	}
	if !w.mentions(v, changes) {
		return 0
	}
	saved := w.temporary()
	w.line("let ")
	w.name(saved)
	w.text(" = ")
	w.value(v, anything)
	w.text(";\n")
	return saved
}
