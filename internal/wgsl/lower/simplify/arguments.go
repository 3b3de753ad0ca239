package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// nearby is how many ops or uses a search looks at before it gives up, which keeps the time linear.
const nearby = 256

// passInPlace gives a call the caller's own variable where a compiler has put a temporary, for an out or an inout parameter.
//
//	param = seed;  next(&param);  seed = param        next(&seed)
func passInPlace(u *unit.Unit, call ir.Op, i int) {
	m, temp := u.M, u.M.Arg(call, i)
	if m.Code(temp) != spirv.OpVariable || m.NumArgs(temp) > 0 || roleOf(u, temp) != temporary {
		return
	}
	result := touching(m, call, m.Next, temp)
	copyOut := m.OnlyUser(result)
	if m.Code(result) != spirv.OpLoad || m.Arg(result, 0) != temp || m.Code(copyOut) != spirv.OpStore {
		return
	}
	own := m.Arg(copyOut, 0)
	if !m.IsWholeLocal(own) || m.Type(own) != m.Type(temp) || slices.Contains(m.Args(call), own) || touching(m, call, m.Next, own) != copyOut {
		return
	}
	// The callee must find the same value in both, or not look.
	switch copyIn := touching(m, call, m.Prev, temp); {
	case m.HasUses(temp, 3) && isCopy(m, copyIn, own, temp) && isUnchanged(m, own, m.Arg(copyIn, 1), call):
		m.Erase(copyIn)
	case m.HasUses(temp, 2) && (isOnlyWrite(m, copyOut) || setsFirst(m, m.Arg(call, 0), i-1)):
	default:
		return
	}
	m.SetArg(call, i, own)
	m.Erase(copyOut)
	m.Erase(result)
	m.Erase(temp)
}

// touching returns the nearest op of a block, in the direction of step, that has an operand which points into a variable.
// It returns zero if a construct comes first.
func touching(m *ir.Module, from ir.Op, step func(ir.Op) ir.Op, variable ir.Value) ir.Op {
	for op, left := step(from), nearby; op != 0 && left > 0 && !ir.IsConstruct(m.Code(op)); op = step(op) {
		for _, arg := range m.Args(op) {
			if left--; m.RootOf(arg) == variable {
				return op
			}
		}
		left--
	}
	return 0
}

func isStoreTo(m *ir.Module, op ir.Op, variable ir.Value) bool {
	return m.Code(op) == spirv.OpStore && m.Arg(op, 0) == variable
}

func isCopy(m *ir.Module, op ir.Op, from, to ir.Value) bool {
	return isStoreTo(m, op, to) && m.Code(m.Arg(op, 1)) == spirv.OpLoad && m.Arg(m.Arg(op, 1), 0) == from
}

// isUnchanged reports whether a variable is only read between a load and a call shortly after it.
func isUnchanged(m *ir.Module, variable ir.Value, load, call ir.Op) bool {
	const maxReads = 16
	op := call
	for range maxReads {
		if op = touching(m, op, m.Prev, variable); m.Code(op) != spirv.OpLoad && !ir.IsAccessChain(m.Code(op)) || op == load {
			break
		}
	}
	return op == load
}

// isOnlyWrite reports whether a variable holds nothing but what one store puts there, and is read whole or through one access chain.
func isOnlyWrite(m *ir.Module, store ir.Op) bool {
	variable, left := m.Arg(store, 0), nearby
	for use := range m.Uses(variable) {
		reader := use.Op
		if ir.IsAccessChain(m.Code(reader)) {
			reader = m.OnlyUser(reader)
		}
		if left--; left == 0 || reader != store && m.Code(reader) != spirv.OpLoad {
			return false
		}
	}
	return m.Code(variable) == spirv.OpVariable && m.NumArgs(variable) == 0
}

// setsFirst reports whether the first thing that a function does with its parameter at index i is to set all of it.
func setsFirst(m *ir.Module, function ir.Op, i int) bool {
	param, first := m.Params(function)[i], m.FirstOp(m.FirstBlock(function))
	if ir.IsConstruct(m.Code(first)) || slices.Contains(m.Args(first), param) {
		return isStoreTo(m, first, param)
	}
	return isStoreTo(m, touching(m, first, m.Next, param), param)
}
