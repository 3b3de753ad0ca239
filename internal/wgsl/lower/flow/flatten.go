package flow

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A choice is one side of a selection that does nothing but give a value.
type choice struct {
	arm   ir.Block // zero if it goes straight to the merge block
	value ir.Value
	// isEmpty says that it has no ops, and isCheap that they only pick a value that is at hand.
	isEmpty, isCheap bool
}

// flatten turns the selection that compilers make of "a && b", "a || b" or "c ? x : y" back
// into an operator, if its arms do no harm when they need not run. It reports whether it has.
func (f *Lowering) flatten(selection ir.Op, fixed ir.Loop) bool {
	m := f.m
	branch, results := m.FirstOp(fixed.Entry), m.Results(selection)
	if len(results) != 1 || m.Type(results[0]) >= ir.FirstDeclared || m.Code(branch) != spirv.OpBranchConditional {
		return false
	}
	var sides [2]choice
	for i, edge := range m.Successors(branch) {
		if sides[i] = f.choiceOf(edge, fixed.Merge); sides[i].value == 0 {
			return false
		}
	}
	condition, t := m.Arg(branch, 0), m.Type(results[0])
	code, skipped, negates := shortCircuit(m, condition, sides)
	if t != ir.Bool || code == spirv.OpNone {
		if code = spirv.OpSelect; !sides[0].isCheap || !sides[1].isCheap {
			return false
		}
	}
	b := m.Before(selection)
	for _, side := range sides {
		for !side.isEmpty && m.FirstOp(side.arm) != m.LastOp(side.arm) {
			b.Insert(m.FirstOp(side.arm))
		}
	}
	args := []ir.Value{condition, sides[0].value, sides[1].value}
	if code != spirv.OpSelect {
		if negates && m.Code(condition) == spirv.OpLogicalNot {
			condition = m.Arg(condition, 0)
		} else if negates {
			condition = b.Op(spirv.OpLogicalNot, ir.Bool, condition)
		}
		args = []ir.Value{condition, sides[1-skipped].value}
	}
	// The result becomes the op, so that its users need not be found.
	result := results[0]
	m.RemoveResult(selection, 0)
	m.Rewrite(result, code, t, args, nil)
	b.Insert(result)
	m.Erase(selection)
	return true
}

// shortCircuit returns the operator for a selection one of whose sides has a value that the condition decides,
// that side, and whether the condition must be negated. The operator is spirv.OpNone if there is no such side.
func shortCircuit(m *ir.Module, condition ir.Value, sides [2]choice) (code spirv.Op, skipped int, negates bool) {
	for i, side := range sides {
		taken := i == 0 // what the condition is on this side
		bits, known := m.ScalarBits(side.value)
		value := bits != 0
		switch {
		case !side.isEmpty:
			continue
		case side.value == condition:
			value = taken
		case m.Code(condition) == spirv.OpLogicalNot && m.Arg(condition, 0) == side.value:
			value = !taken
		case !known:
			continue
		}
		if value {
			return spirv.OpLogicalOr, i, !taken
		}
		return spirv.OpLogicalAnd, i, taken
	}
	return spirv.OpNone, 0, false
}

// choiceOf returns a side of a selection. Its value is zero if it has an effect, or does not lead to the merge block.
func (f *Lowering) choiceOf(edge ir.Successor, merge ir.Block) choice {
	m, c := f.m, choice{isEmpty: true, isCheap: true}
	if edge.Block != merge {
		c.arm = edge.Block
		last := m.LastOp(c.arm)
		if m.Owner(c.arm) != m.Owner(merge) || m.Code(last) != spirv.OpBranch || m.Successors(last)[0].Block != merge {
			return choice{}
		}
		for op := m.FirstOp(c.arm); op != last; op = m.Next(op) {
			if !m.Traits(op).Has(ir.Pure) && m.Code(op) != spirv.OpLoad {
				return choice{}
			}
			c.isEmpty, c.isCheap = false, c.isCheap && isCheap(m, op)
		}
		edge = m.Successors(last)[0]
	}
	if c.value = m.Passed(edge)[0]; m.Code(c.value) == spirv.OpUndef {
		c.isCheap = false // the other side alone is assigned
	}
	return c
}

// isCheap reports whether op costs nothing, and cannot go out of bounds or race with a write, wherever it runs.
func isCheap(m *ir.Module, op ir.Op) bool {
	switch code := m.Code(op); {
	case ir.IsAccessChain(code):
		return !slices.ContainsFunc(m.Args(op)[1:], func(index ir.Value) bool { return m.Code(index) != spirv.OpConstant })
	case code == spirv.OpLoad:
		pointer := m.Arg(op, 0)
		storage := m.Storage(pointer)
		isAtHand := !ir.IsAccessChain(m.Code(pointer)) || m.BlockOf(pointer) == m.BlockOf(op) && !ir.IsAccessChain(m.Code(m.Arg(pointer, 0)))
		return isAtHand && storage != spirv.StorageClassStorageBuffer && storage != spirv.StorageClassWorkgroup
	default:
		return code == spirv.OpCompositeExtract || code == spirv.OpVectorShuffle || code == spirv.OpFNegate
	}
}
