package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// canonicalizeGL finds clamps that are spelled as two selects.
//
//	%a = low < x ? x : low        =>  %b = GL.FClamp x, low, high
//	%b = %a < high ? %a : high
//
//	%a = x < low ? low : x        =>  the same
//	%b = high < x ? high : %a
func canonicalizeGL(m *ir.Module, root ir.Op) error {
	greedy{pattern: selectsToClamp, rounds: defaultRounds}.run(m, root)
	return nil
}

// choice is `left < right ? then : otherwise`, under some comparison.
type choice struct {
	comparison                   spirv.Op
	left, right, then, otherwise ir.Value
}

func choiceOf(m *ir.Module, op ir.Op) choice {
	if m.Code(op) != spirv.OpSelect {
		return choice{}
	}
	test := m.Arg(op, 0)
	return choice{m.Code(test), m.Arg(test, 0), m.Arg(test, 1), m.Arg(op, 1), m.Arg(op, 2)}
}

func selectsToClamp(m *ir.Module, op ir.Op) ir.Op {
	outer := choiceOf(m, op)
	var clamp spirv.Op
	switch outer.comparison {
	case spirv.OpFOrdLessThan, spirv.OpFOrdLessThanEqual:
		clamp = spirv.OpGLFClamp
	case spirv.OpSLessThan, spirv.OpSLessThanEqual:
		clamp = spirv.OpGLSClamp
	case spirv.OpULessThan, spirv.OpULessThanEqual:
		clamp = spirv.OpGLUClamp
	default:
		return 0
	}
	if inner := choiceOf(m, outer.then); outer.left == outer.then && outer.right == outer.otherwise {
		if x, low := inner.then, inner.otherwise; inner == (choice{outer.comparison, low, x, x, low}) {
			return m.InsertReplacement(op, clamp, x, low, outer.otherwise)
		}
	}
	if inner := choiceOf(m, outer.otherwise); outer.left == outer.then {
		if x, low := outer.right, inner.then; inner == (choice{outer.comparison, x, low, low, x}) {
			return m.InsertReplacement(op, clamp, x, low, outer.then)
		}
	}
	return 0
}
