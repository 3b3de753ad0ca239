package writer

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// maxExpressionDepth keeps clear of the parsers' limits, which count several levels for each of ours.
const maxExpressionDepth = 20

// scheduleOps decides on the form of op and of those before it, each given all its uses. Their block was entered at the time start.
func (w *Writer) scheduleOps(op ir.Op, start uint32) {
	for m, next := w.m, op; op != 0; op = m.Prev(op) {
		m.TickAt(uint32(op))
		switch code := m.Code(op); {
		case code == spirv.OpLoad:
			w.scheduleLoad(op)
		case isPlainOperator[code]:
			w.schedulePlain(op, 0, m.Args(op))
		case code == spirv.OpStore:
			w.scheduleStore(op, start)
		case code == spirv.OpAccessChain, code == spirv.OpInBoundsAccessChain, code == spirv.OpCopyObject:
			w.scheduleAlias(op)
		case code == spirv.OpVectorShuffle && m.Arg(op, 0) == m.Arg(op, 1), code == spirv.OpCompositeConstruct && w.isSplatConstructor(op):
			w.schedulePlain(op, 0, m.Args(op)[:1])
		case code == spirv.OpCompositeConstruct:
			w.schedulePlain(op, 0, m.Args(op))
		case operatorOf(code).syntax != none:
			w.scheduleOperator(op, code)
		default:
			w.scheduleOther(op)
		}
		info := &w.values[op]
		if info.form >= statement {
			next = op
		}
		info.next = next
	}
}

// isPlainOperator has the operators that may move anywhere, and write each operand once.
var isPlainOperator = func() (set ir.CodeSet) {
	for code := range operators {
		o := &operators[code]
		set[code] = o.syntax != none && o.syntax != insertion && o.traits&derivative == 0
	}
	for _, code := range [...]spirv.Op{spirv.OpCopyObject, spirv.OpVectorShuffle, spirv.OpCompositeConstruct, spirv.OpLogicalAnd, spirv.OpLogicalOr} {
		set[code] = false
	}
	return set
}()

// schedulePlain is scheduleValue for an op that writes each of some operands once, given when it could next change.
func (w *Writer) schedulePlain(op ir.Op, changed uint32, operands []ir.Value) {
	if w.values[op].uses == 0 {
		return
	}
	here := w.scheduleValue(op, reach{changed: changed})
	for _, v := range operands {
		w.use(v, here)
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
			w.useAll(op, w.scheduleValue(op, w.reachOf(builtin.Derives)))
		}
	case spirv.OpWGSLCall:
		if effects := unit.CallEffects(m, op); effects&builtin.Writes != 0 {
			w.scheduleEffect(op)
		} else if info.uses > 0 {
			w.useAll(op, w.scheduleValue(op, w.reachOf(effects)))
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

// scheduleAlias schedules an op that is written anew at each use.
func (w *Writer) scheduleAlias(op ir.Op) {
	if info := &w.values[op]; info.uses > 0 {
		info.form = inline
		for i, v := range w.m.Args(op) {
			if w.use(v, site{info.stamp, info.depth, info.optional}); i > 0 && w.m.Code(v) != spirv.OpConstant {
				w.values[w.m.RootOf(op)].is |= needsMemory // a compiler would copy a let to index it
			}
			if info.uses == many {
				w.values[v].uses = many
			}
		}
	}
}

func (w *Writer) scheduleOperator(op ir.Op, code spirv.Op) {
	var r reach
	switch o := operatorOf(code); {
	case w.values[op].uses == 0:
		return
	case o.syntax == insertion:
		r.changed = math.MaxUint32
	case o.traits&derivative != 0:
		r = w.reachOf(builtin.Derives)
	}
	switch here := w.scheduleValue(op, r); code {
	case spirv.OpLogicalAnd, spirv.OpLogicalOr:
		w.use(w.m.Arg(op, 0), here)
		here.optional = true
		w.use(w.m.Arg(op, 1), here)
	case spirv.OpVectorShuffle:
		for picks := w.m.Lits(op); len(picks) > 0; {
			s := w.firstSwizzle(op, picks)
			w.use(s.vector, here)
			picks = picks[s.count:]
		}
	default:
		w.useAll(op, here)
	}
}

func (w *Writer) scheduleVariable(v ir.Value) {
	info := &w.values[v]
	if info.link == 0 && info.uses > 0 {
		info.form = statement
		w.useAll(v, site{stamp: w.clock.now})
		if info.is&stored != 0 {
			info.is |= needsMemory
		}
	} else if info.link != 0 && w.values[info.link].form != loopInit {
		w.values[info.link].form = declaration
	}
	info.link = 0
}

func (w *Writer) scheduleStore(op ir.Op, start uint32) {
	m := w.m
	pointer := m.Arg(op, 0)
	w.clock.now++
	root := w.m.RootOf(pointer)
	*w.lastStore(root) = w.clock.now
	w.clock.writes = w.clock.writes || !w.values[root].isVariable()
	if info := &w.values[root]; info.isVariable() {
		if pointer != root || info.is&stored != 0 {
			info.is |= needsMemory
		}
		info.is |= stored
	}
	w.values[op].form = statement
	w.useAll(op, site{stamp: w.clock.now})
	if variable := &w.values[pointer]; variable.isVariable() && variable.stamp >= start {
		variable.link = op // unless an earlier use turns up
		if m.Code(m.Next(op)) == spirv.OpLoop && variable.stamp >= w.clock.loop {
			w.values[op].form = loopInit
		}
	}
}

func (w *Writer) scheduleLoad(op ir.Op) {
	info, pointer, changed := &w.values[op], w.m.Arg(op, 0), w.clock.effect
	storage := w.m.Storage(pointer)
	switch storage {
	case spirv.StorageClassUniformConstant:
		info.form = inline // a handle cannot be given another name
		return
	case spirv.StorageClassUniform, spirv.StorageClassPushConstant:
		changed = 0
	default:
		changed = max(changed, *w.lastStore(w.m.RootOf(pointer)))
	}
	// A variable that no other invocation can write is named at each use, as long as it stays the same.
	isOwn := w.values[pointer].isVariable() || storage == spirv.StorageClassPrivate && w.m.Code(pointer) == spirv.OpGlobalVariable
	if isOwn && info.uses == many && info.stamp >= max(w.clock.brace, changed) && !w.keepsName(op) {
		info.form = inline
		w.use(pointer, site{stamp: info.stamp})
		return
	}
	w.schedulePlain(op, changed, []ir.Value{pointer})
}

// lastStore returns when the schedule last passed a store that may change what root points to.
func (w *Writer) lastStore(root ir.Value) *uint32 {
	if w.values[root].isVariable() || w.m.Storage(root) == spirv.StorageClassPrivate {
		return &w.values[root].stored
	}
	return &w.clock.store
}

// reach says how far down the text a value may move.
type reach struct {
	changed  uint32 // the time of the next write that could change it
	required bool   // it must not come under && or the like, where control flow is no longer uniform
}

func (w *Writer) reachOf(effects builtin.Effects) reach {
	if effects == 0 {
		return reach{}
	}
	return reach{w.clock.now, effects&(builtin.Derives|builtin.NeedsUniform) != 0}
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
	}
	w.clock.now++
	w.clock.effect, w.clock.writes = w.clock.now, true
	w.useAll(op, site{stamp: w.clock.now})
}

// scheduleValue schedules an op that does nothing but give a value, and returns the site of its operands.
// One that is used once moves to its user, unless that crosses a brace or could change what it reads.
func (w *Writer) scheduleValue(op ir.Op, r reach) site {
	info := &w.values[op]
	if info.uses == 1 && info.stamp >= max(w.clock.brace, r.changed) && info.depth < maxExpressionDepth &&
		(!r.required || !info.optional) && !w.keepsName(op) {
		info.form = inline
		return site{stamp: info.stamp, depth: info.depth + 1, optional: info.optional}
	}
	info.form = statement
	return site{stamp: w.clock.now}
}

// keepsName reports whether the author's name for a value is to be seen.
func (w *Writer) keepsName(v ir.Value) bool { return w.m.IsNamed(v) && !w.u.Options.Minify }

// site is the place at which an operand is written.
type site struct {
	stamp    uint32 // the time at which it is evaluated
	depth    uint8  // in its expression
	optional bool   // that expression may skip it
}

func (w *Writer) useAll(op ir.Op, at site) {
	for _, v := range w.m.Args(op) {
		w.use(v, at)
	}
}

func (w *Writer) use(v ir.Value, at site) {
	info := &w.values[v]
	if info.uses == 0 {
		info.uses, info.stamp, info.depth, info.optional = 1, at.stamp, at.depth, at.optional
		return
	}
	info.uses, info.stamp = many, min(info.stamp, at.stamp)
	if info.link != 0 && info.isVariable() {
		w.values[info.link].form, info.link = statement, 0
	}
}
