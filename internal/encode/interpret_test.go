package encode_test

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// interpreter runs what randomModule makes, in the direct form.
type interpreter struct {
	m      *ir.Module
	values map[ir.Value]uint32
	trace  []uint32
}

// interpret returns what the last function of m stores, and then what it returns.
func interpret(m *ir.Module, a, b uint32) []uint32 {
	function := m.LastOp(m.Body())
	for m.Code(function) != spirv.OpFunction {
		function = m.Prev(function)
	}
	r := interpreter{m: m, values: map[ir.Value]uint32{m.Params(function)[0]: a, m.Params(function)[1]: b}}
	for op := m.FirstOp(m.FirstBlock(function)); op != 0; {
		op = r.step(op)
	}
	return r.trace
}

func (r *interpreter) get(v ir.Value) uint32 {
	if bits, ok := r.m.ScalarBits(v); ok {
		return uint32(bits)
	}
	return r.values[v]
}

// step runs op and returns the next, or zero at the end.
func (r *interpreter) step(op ir.Op) ir.Op {
	m := r.m
	a, b := r.get(m.Arg(op, 0)), r.get(m.Arg(op, 1))
	switch m.Code(op) {
	case spirv.OpIAdd:
		r.values[op] = a + b
	case spirv.OpISub:
		r.values[op] = a - b
	case spirv.OpIMul:
		r.values[op] = a * b
	case spirv.OpBitwiseAnd:
		r.values[op] = a & b
	case spirv.OpULessThan:
		r.values[op] = uint32((uint64(a) - uint64(b)) >> 63)
	case spirv.OpStore:
		r.trace = append(r.trace, b)
	case spirv.OpReturnValue:
		r.trace = append(r.trace, a)
		return 0
	case spirv.OpSelection, spirv.OpLoop:
		return m.FirstOp(m.FirstBlock(op))
	case spirv.OpMerge:
		r.assign(m.Results(m.Parent(op)), m.Args(op))
		return m.Next(m.Parent(op))
	case spirv.OpBranch:
		return r.follow(op, 0)
	case spirv.OpBranchConditional:
		return r.follow(op, int(1-a))
	case spirv.OpSwitch:
		for i, value := range m.Lits(op) {
			if value == a {
				return r.follow(op, i+1)
			}
		}
		return r.follow(op, 0)
	default:
		panic("cannot run " + m.Describe(op))
	}
	return m.Next(op)
}

func (r *interpreter) follow(branch ir.Op, i int) ir.Op {
	edge := r.m.Successors(branch)[i]
	r.assign(r.m.BlockArgs(edge.Block), r.m.Passed(edge))
	return r.m.FirstOp(edge.Block)
}

// assign sets all values at once, so that two may swap.
func (r *interpreter) assign(to, from []ir.Value) {
	numbers := make([]uint32, len(from))
	for i, v := range from {
		numbers[i] = r.get(v)
	}
	for i, v := range to {
		r.values[v] = numbers[i]
	}
}
