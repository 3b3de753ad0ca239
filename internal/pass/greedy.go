package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A pattern inserts, before op, what is to stand in its place, and returns
// that. It returns zero, and changes nothing, if it does not apply.
type pattern func(m *ir.Module, op ir.Op) ir.Op

// greedy folds ops, applies a pattern and drops dead code until nothing
// changes. It visits ops in the order of MLIR's greedy driver, since that
// decides the order in which constants end up at the start of a function.
type greedy struct {
	pattern     pattern
	topDown     bool
	keepBlocks  bool
	mergeBlocks bool
	rounds      int // negative for no limit
}

const defaultRounds = 10

// run reports whether every function settled within the limit.
func (g greedy) run(m *ir.Module, root ir.Op) (settled bool) {
	r := rewriter{greedy: g, m: m}
	settled = true
	for function := range bodies(m, root) {
		settled = r.simplify(function) && settled
	}
	return settled
}

type rewriter struct {
	greedy
	m         *ir.Module
	function  ir.Op
	work      []ir.Op
	queued    map[ir.Op]bool
	constants map[constantKey]ir.Op
}

type constantKey struct {
	value ir.Attr
	typ   ir.Type
}

func (r *rewriter) simplify(function ir.Op) (settled bool) {
	r.function = function
	for round := 0; round != r.rounds; round++ {
		changed := !r.keepBlocks && eraseUnreachable(r.m, function)
		r.queued, r.constants = ir.EmptyMap(r.queued), ir.EmptyMap(r.constants)
		r.seed(function)
		if r.topDown {
			slices.Reverse(r.work)
		}
		for len(r.work) > 0 {
			op := r.work[len(r.work)-1]
			r.m.TickAt(uint32(op))
			r.work, r.queued[op] = r.work[:len(r.work)-1], false
			changed = r.m.Code(op) != spirv.OpNone && r.visit(op) || changed
		}
		changed = !r.keepBlocks && eraseDeadValues(r.m, function) || changed
		if changed = r.mergeBlocks && mergeAlikeBlocks(r.m, function) || changed; !changed {
			return true
		}
	}
	return false
}

// seed queues the ops of a region, and gathers its constants.
func (r *rewriter) seed(region ir.Op) {
	m := r.m
	for b := range m.Blocks(region) {
		for op := range m.Ops(b) {
			if m.Code(op) == spirv.OpInlineConstant && !r.hoist(op) {
				continue
			}
			if r.topDown {
				r.push(op)
			}
			// The op in a spirv.SpecConstantOperation has to stay what it is.
			if ir.IsConstruct(m.Code(op)) {
				r.seed(op)
			}
			r.push(op)
		}
	}
}

// hoist moves a constant to the start of the function, unless it is among the
// constants there. It returns false if it erased it for an equal one.
func (r *rewriter) hoist(op ir.Op) bool {
	m, entry := r.m, r.m.FirstBlock(r.function)
	key := constantKey{constantOf(m, op), m.Type(op)}
	if equal := r.constants[key]; equal != 0 {
		for use := range m.Uses(op) {
			r.revisit(use.Op)
		}
		m.Replace(op, equal)
		m.SetPlace(equal, m.Pos(equal), 0)
		return false
	}
	r.constants[key] = op
	if prev := m.Prev(op); m.BlockOf(op) != entry || prev != 0 && m.Code(prev) != spirv.OpInlineConstant {
		m.Place(op, entry, m.FirstOp(entry))
		m.SetPlace(op, m.Pos(op), 0)
	}
	return true
}

func (r *rewriter) push(op ir.Op) {
	if !r.queued[op] {
		r.work, r.queued[op] = append(r.work, op), true
	}
}

func (r *rewriter) visit(op ir.Op) (changed bool) {
	m := r.m
	if isDead(m, op) {
		r.erase(op)
		return true
	}
	first := ir.Op(m.NumOps())
	with := fold(m, op)
	if with == op || with == 0 && moveConstantRight(m, op) {
		r.revisit(op)
		with, changed = 0, true
	}
	if with == 0 {
		if with = r.pattern(m, op); with == 0 {
			return changed
		}
	}
	for made := first; int(made) < m.NumOps(); made++ {
		r.revisit(made)
	}
	for use := range m.Uses(op) {
		r.revisit(use.Op)
	}
	m.ReplaceUses(op, with)
	r.erase(op)
	return true
}

// erase removes op, and queues what that may have left unused.
func (r *rewriter) erase(op ir.Op) {
	args := slices.Clone(r.m.Args(op))
	r.m.Erase(op)
	for _, arg := range args {
		if r.m.Code(arg) != spirv.OpArgument && !r.m.IsUsed(arg) {
			r.revisit(r.m.Definer(arg))
		}
	}
}

// revisit queues op, if it is the function's, and the constructs around it.
func (r *rewriter) revisit(op ir.Op) {
	for ; ir.IsConstruct(r.m.Code(r.m.Parent(op))); op = r.m.Parent(op) {
		r.push(op)
	}
	if r.m.Parent(op) == r.function {
		r.push(op)
	}
}
