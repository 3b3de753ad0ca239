package wgsl

import (
	"math"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

// maxExpressionDepth keeps clear of the parsers' limits, which count several levels for each of ours.
const maxExpressionDepth = 20

// planOps decides on the form of op and of those before it, each given all its uses. Their block was entered at the time start.
func (w *writer) planOps(op ir.Op, start uint32) {
	for m, next := w.m, op; op != 0; op = m.Prev(op) {
		switch code := m.Code(op); {
		case code == spirv.OpLoad:
			w.planLoad(op)
		case isPlainOperator[code]:
			w.planPlain(op, 0, m.Args(op))
		case code == spirv.OpStore:
			w.planStore(op, start)
		case code == spirv.OpAccessChain, code == spirv.OpInBoundsAccessChain, code == spirv.OpCopyObject:
			w.planAlias(op)
		case code == spirv.OpVectorShuffle && m.Arg(op, 0) == m.Arg(op, 1), code == spirv.OpCompositeConstruct && w.isSplatConstructor(op):
			w.planPlain(op, 0, m.Args(op)[:1])
		case code == spirv.OpCompositeConstruct:
			w.planPlain(op, 0, m.Args(op))
		case operatorOf(code).syntax != none:
			w.planOperator(op, code)
		default:
			w.planOther(op)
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

// planPlain is planValue for an op that writes each of some operands once, given when it could next change.
func (w *writer) planPlain(op ir.Op, changed uint32, operands []ir.Value) {
	if w.values[op].uses == 0 {
		return
	}
	here := w.planValue(op, reach{changed: changed})
	for _, v := range operands {
		w.use(v, here)
	}
}

func (w *writer) planOther(op ir.Op) {
	m, info := w.m, &w.values[op]
	switch m.Code(op) {
	case spirv.OpUndef:
	case spirv.OpSelection, spirv.OpLoop:
		info.form = statement
		w.planConstruct(op)
	case spirv.OpVariable:
		w.planVariable(op)
	case spirv.OpFunctionCall:
		// It stays even if its result is unused, and may hold derivatives.
		if w.values[m.Arg(op, 0)].is&writingFunction != 0 || info.uses == 0 {
			w.planEffect(op)
		} else {
			w.useAll(op, w.planValue(op, w.reachOf(legalize.Derives)))
		}
	case spirv.OpWGSLCall:
		if effects := legalize.CallEffects(m, op); effects&legalize.Writes != 0 {
			w.planEffect(op)
		} else if info.uses > 0 {
			w.useAll(op, w.planValue(op, w.reachOf(effects)))
		}
	case spirv.OpDemoteToHelperInvocation:
		w.planEffect(op)
	case spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch, spirv.OpReturn, spirv.OpReturnValue, spirv.OpUnreachable:
		info.form = statement
		w.useAll(op, site{stamp: w.clock.now})
	default:
		w.at = op
		w.fail(diag.Unsupported, "WGSL has no instruction like it; remove it from the shader")
	}
}

// planAlias plans an op that is written anew at each use.
func (w *writer) planAlias(op ir.Op) {
	if info := &w.values[op]; info.uses > 0 {
		info.form = inline
		for _, v := range w.m.Args(op) {
			w.use(v, site{info.stamp, info.depth, info.optional})
			if info.uses == many {
				w.values[v].uses = many
			}
		}
	}
}

func (w *writer) planOperator(op ir.Op, code spirv.Op) {
	var r reach
	switch o := operatorOf(code); {
	case w.values[op].uses == 0:
		return
	case o.syntax == insertion:
		r.changed = math.MaxUint32
	case o.traits&derivative != 0:
		r = w.reachOf(legalize.Derives)
	}
	switch here := w.planValue(op, r); code {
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

func (w *writer) planVariable(v ir.Value) {
	info := &w.values[v]
	if info.link == 0 && info.uses > 0 {
		info.form = statement
		w.useAll(v, site{stamp: w.clock.now})
	} else if info.link != 0 && w.values[info.link].form != loopInit {
		w.values[info.link].form = declaration
	}
	info.link = 0
}

func (w *writer) planStore(op ir.Op, start uint32) {
	m := w.m
	pointer := m.Arg(op, 0)
	w.clock.now++
	root := legalize.RootOf(w.m, pointer)
	*w.lastStore(root) = w.clock.now
	w.clock.writes = w.clock.writes || !w.values[root].isVariable()
	w.values[op].form = statement
	w.useAll(op, site{stamp: w.clock.now})
	if variable := &w.values[pointer]; variable.isVariable() && variable.stamp >= start {
		variable.link = op // unless an earlier use turns up
		if m.Code(m.Next(op)) == spirv.OpLoop && variable.stamp >= w.clock.loop {
			w.values[op].form = loopInit
		}
	}
}

func (w *writer) planLoad(op ir.Op) {
	pointer, changed := w.m.Arg(op, 0), w.clock.effect
	switch w.m.Storage(pointer) {
	case spirv.StorageClassUniformConstant:
		w.values[op].form = inline // a handle cannot be given another name
		return
	case spirv.StorageClassUniform, spirv.StorageClassPushConstant:
		changed = 0
	default:
		changed = max(changed, *w.lastStore(legalize.RootOf(w.m, pointer)))
	}
	w.planPlain(op, changed, []ir.Value{pointer})
}

// lastStore returns when the plan last passed a store that may change what root points to.
func (w *writer) lastStore(root ir.Value) *uint32 {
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

func (w *writer) reachOf(effects legalize.Effects) reach {
	if effects == 0 {
		return reach{}
	}
	return reach{w.clock.now, effects&(legalize.Derives|legalize.NeedsUniform) != 0}
}

// planEffect plans an op that must stay in order. It joins the statement right after it, if that is its one user.
func (w *writer) planEffect(op ir.Op) {
	m, info := w.m, &w.values[op]
	info.form = statement
	switch next := m.Next(op); m.Code(next) {
	case spirv.OpStore, spirv.OpReturnValue, spirv.OpBranchConditional:
		if args := m.Args(next); info.uses == 1 && args[len(args)-1] == op {
			info.form = inline
		}
	}
	w.clock.now++
	w.clock.effect, w.clock.writes = w.clock.now, true
	w.useAll(op, site{stamp: w.clock.now})
}

// planValue plans an op that does nothing but give a value, and returns the site of its operands.
// One that is used once moves to its user, unless that crosses a brace or could change what it reads.
func (w *writer) planValue(op ir.Op, r reach) site {
	info := &w.values[op]
	if info.uses == 1 && info.stamp >= max(w.clock.brace, r.changed) && info.depth < maxExpressionDepth &&
		(!r.required || !info.optional) && !w.m.IsNamed(op) {
		info.form = inline
		return site{stamp: info.stamp, depth: info.depth + 1, optional: info.optional}
	}
	info.form = statement
	return site{stamp: w.clock.now}
}

// site is the place at which an operand is written.
type site struct {
	stamp    uint32 // the time at which it is evaluated
	depth    uint8  // in its expression
	optional bool   // that expression may skip it
}

func (w *writer) useAll(op ir.Op, at site) {
	for _, v := range w.m.Args(op) {
		w.use(v, at)
	}
}

func (w *writer) use(v ir.Value, at site) {
	info := &w.values[v]
	if !info.isVariable() {
		info.stamp, info.depth, info.optional = at.stamp, at.depth, at.optional
	} else if info.uses == 0 {
		info.stamp = w.clock.now
	} else if info.link != 0 {
		w.values[info.link].form, info.link = statement, 0
	}
	info.uses = min(info.uses+1, many)
}
