package writer

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// maxExpressionDepth keeps clear of the parsers' limits, which count several levels for each of ours.
const maxExpressionDepth = 20

// A role says how an instruction is scheduled.
type role uint8

// The roles of values come first. Such an op is dropped if it is unused.
const (
	other        role = iota
	plainValue        // it may move anywhere, and writes each operand once
	load              //
	shuffle           //
	constructor       //
	specialValue      // see Writer.scheduleOperator
	alias             // it is written anew at each use
	store             //
)

var roles = func() (roles [spirv.NumOps]role) {
	for code := range operators {
		if o := &operators[code]; o.syntax == insertion || o.traits&derivative != 0 {
			roles[code] = specialValue
		} else if o.syntax != none {
			roles[code] = plainValue
		}
	}
	roles[spirv.OpLogicalAnd], roles[spirv.OpLogicalOr] = specialValue, specialValue
	roles[spirv.OpLoad], roles[spirv.OpStore], roles[spirv.OpVectorShuffle], roles[spirv.OpCompositeConstruct] = load, store, shuffle, constructor
	roles[spirv.OpAccessChain], roles[spirv.OpInBoundsAccessChain], roles[spirv.OpCopyObject] = alias, alias, alias
	return roles
}()

// scheduleOps decides on the form of op and of those before it, each given all its uses. Their block was entered at the time start.
func (w *Writer) scheduleOps(op ir.Op, start uint32) {
	for m, next := w.m, op; op != 0; {
		m.TickAt(uint32(op))
		n, info := m.Node(op), &w.values[op]
		role := roles[n.Code()]
		if n.MayBeNamed() && role != alias && n.Code() != spirv.OpVariable && w.keepsName(op) {
			info.stamp = never
		}
		switch {
		case role == store:
			w.scheduleStore(op, n, start)
		case role == other:
			w.scheduleOther(op)
		case info.uses == 0:
		case role == load:
			w.scheduleLoad(n.First(), info)
		case role == plainValue:
			here := info.settle(w.clock.brace, w.clock.now)
			for _, v := range m.ArgsOf(n) {
				w.values[v].use(here)
			}
		case role == alias:
			w.scheduleAlias(n, info)
		case role == shuffle:
			w.scheduleShuffle(op, n, info)
		case role == constructor:
			w.scheduleConstructor(n, info)
		default:
			w.scheduleOperator(op, n.Code())
		}
		if info.form >= statement {
			next = op
		}
		info.next, op = next, n.Prev()
	}
}

func (w *Writer) scheduleOther(op ir.Op) {
	m, info := w.m, &w.values[op]
	switch m.Code(op) {
	case spirv.OpUndef:
	case spirv.OpSelection, spirv.OpLoop:
		info.form = statement
		w.scheduleConstruct(op)
	case spirv.OpVariable:
		w.scheduleVariable(op)
	case spirv.OpFunctionCall:
		for _, v := range m.Args(op) {
			w.values[v].is |= needsMemory
		}
		// It stays even if its result is unused, and may hold derivatives.
		if w.values[m.Arg(op, 0)].is&writingFunction != 0 || info.uses == 0 {
			w.scheduleEffect(op)
		} else {
			w.useAll(op, w.scheduleValue(info, builtin.Derives))
		}
	case spirv.OpWGSLCall:
		if effects := unit.CallEffects(m, op); effects&builtin.Writes != 0 {
			w.scheduleEffect(op)
		} else if info.uses > 0 {
			w.useAll(op, w.scheduleValue(info, effects))
		}
	case spirv.OpDemoteToHelperInvocation:
		w.scheduleEffect(op)
	case spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch, spirv.OpReturn, spirv.OpReturnValue, spirv.OpUnreachable:
		info.form = statement
		w.useAll(op, site{stamp: w.clock.now})
	default:
		w.at = op
		w.fail(diag.Internal, "internal error: no pass has lowered or refused it; please report it with this input")
	}
}

func (w *Writer) scheduleAlias(n *ir.Node, info *valueInfo) {
	info.form = inline
	for i, v := range w.m.ArgsOf(n) {
		operand := &w.values[v]
		if operand.use(info.site); info.uses == many {
			operand.uses = many
		}
		if i > 0 && operand.is&literal == 0 {
			w.values[w.m.RootOf(n.First())].is |= needsMemory // a compiler would copy a let to index it
		}
	}
}

// scheduleShuffle counts a use for each run of lanes from one vector.
func (w *Writer) scheduleShuffle(op ir.Op, n *ir.Node, info *valueInfo) {
	here, args := info.settle(w.clock.brace, w.clock.now), w.m.ArgsOf(n)
	if args[0] == args[1] {
		if w.values[args[0]].use(here); allSame(w.m.Lits(op)) {
			info.is |= splat
		}
		return
	}
	for picks := w.m.Lits(op); len(picks) > 0; {
		vector, run := w.firstRun(args, picks)
		w.values[vector].use(here)
		picks = picks[len(run.picks):]
	}
}

func (w *Writer) scheduleConstructor(n *ir.Node, info *valueInfo) {
	here, args := info.settle(w.clock.brace, w.clock.now), w.m.ArgsOf(n)
	if len(args) > 1 && allSame(args) && len(args) == w.m.Lanes(n.Type()) {
		args, info.is = args[:1], info.is|splat
	}
	for _, v := range args {
		w.values[v].use(here)
	}
}

func (w *Writer) scheduleOperator(op ir.Op, code spirv.Op) {
	switch info := &w.values[op]; {
	case operatorOf(code).syntax == insertion:
		info.form = statement
		w.useAll(op, site{stamp: w.clock.now})
	case operatorOf(code).traits&derivative != 0:
		w.useAll(op, w.scheduleValue(info, builtin.Derives))
	default: // && or ||
		here := w.scheduleValue(info, 0)
		w.values[w.m.Arg(op, 0)].use(here)
		here.optional = true
		w.values[w.m.Arg(op, 1)].use(here)
	}
}

// scheduleEffect schedules an op that must stay in order. It joins the statement right after it, if that is its one user.
func (w *Writer) scheduleEffect(op ir.Op) {
	m, info := w.m, &w.values[op]
	info.form = statement
	next := m.Next(op)
	if ir.IsAccessChain(m.Code(next)) && !slices.Contains(m.Args(next), op) { // of the store, which WGSL evaluates first
		next = m.Next(next)
	}
	switch m.Code(next) {
	case spirv.OpStore, spirv.OpReturnValue, spirv.OpBranchConditional:
		if args := m.Args(next); info.uses == 1 && args[len(args)-1] == op {
			info.form = inline
		}
	case spirv.OpBranch:
		edge := m.Successors(next)[0]
		if passed := m.Passed(edge); info.uses == 1 && len(passed) == 1 && passed[0] == op && !w.isLoopHeader(edge.Block) {
			info.form = inline
		}
	}
	w.clock.now++
	w.clock.effect, w.clock.writes = w.clock.now, true
	w.useAll(op, site{stamp: w.clock.now})
}

// scheduleValue is settle for an op that reads memory or other invocations if it has any effects.
func (w *Writer) scheduleValue(info *valueInfo, effects builtin.Effects) site {
	earliest := w.clock.brace
	if effects != 0 {
		earliest = w.clock.now
	}
	// Under && or the like, control flow is no longer uniform.
	if info.optional && effects&(builtin.Derives|builtin.NeedsUniform) != 0 {
		info.stamp = never
	}
	return info.settle(earliest, w.clock.now)
}

// settle gives a form to an op that does nothing but give a value, and returns the site of its operands. One that is used
// once moves to its user, unless the clock was there before the earliest time, after which it met a brace or a write that matters.
func (info *valueInfo) settle(earliest, now uint32) site {
	if info.uses == 1 && info.stamp >= earliest && info.depth < maxExpressionDepth {
		info.form = inline
		return site{info.stamp, info.depth + 1, info.optional}
	}
	info.form = statement
	return site{stamp: now}
}

// keepsName reports whether the author's name for a value is to be seen.
func (w *Writer) keepsName(v ir.Value) bool {
	return w.m.IsNamed(v) && !w.u.Options.Minify && (w.values[v].is&goesToNamesake == 0 || w.values[v].uses != 1)
}

// noteDestination marks a value that is assigned to a variable of its own name, as each one is in Slang's output.
func (w *Writer) noteDestination(v, variable ir.Value) {
	if w.m.IsNamed(v) && w.m.Name(v) == w.m.Name(variable) {
		w.values[v].is |= goesToNamesake
	}
}

// site is the place at which an operand is written.
type site struct {
	stamp    uint32 // the time at which it is evaluated
	depth    uint8  // in its expression
	optional bool   // that expression may skip it
}

// never is a time before the clock starts. No value can move to it.
const never = 0

func (w *Writer) useAll(op ir.Op, at site) {
	for _, v := range w.m.Args(op) {
		w.values[v].use(at)
	}
}

func (info *valueInfo) use(at site) {
	if info.uses == 0 {
		info.uses, info.site = 1, at
	} else {
		info.uses, info.stamp, info.link = many, min(info.stamp, at.stamp), 0
	}
}
