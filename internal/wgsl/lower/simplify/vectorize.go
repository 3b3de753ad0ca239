package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has simplify-values compute with vectors what rust-gpu computes lane by lane.
// Each lane gets the same operations on the same numbers as before.

var isLanewise = ir.CodeSet{spirv.OpFAdd: true, spirv.OpFSub: true, spirv.OpFMul: true, spirv.OpFDiv: true, spirv.OpFNegate: true}

// A bundle is scalars that are to become the lanes of one vector. Those after the last are zero.
type bundle [maxLanes]ir.Value

// vectorize replaces scalars that stand next to each other in the constructor of a vector, and that are computed alike.
func (s *Values) vectorize(op ir.Op) {
	m := s.m
	for start := 0; start+1 < m.NumArgs(op); start++ {
		args, count := m.Args(op)[start:], 0
		if !isLanewise[m.Code(args[0])] {
			continue
		}
		var scalars bundle
		for ; count < min(len(args), maxLanes) && m.Code(args[count]) == m.Code(args[0]) && m.Lanes(m.Type(args[count])) == 1; count++ {
			scalars[count] = args[count]
		}
		if count > 1 && scalars[0] != scalars[1] && s.canBundle(scalars[:count], 0) {
			vector := s.bundle(op, scalars[:count])
			m.SetArgs(op, slices.Replace(append(s.parts[:0], m.Args(op)...), start, start+count, vector)...)
		}
	}
}

// isAtHand reports whether a vector of some scalars takes no arithmetic, and little text.
func (s *Values) isAtHand(scalars []ir.Value) bool {
	from, isConstant := s.scalarLane(scalars[0]).source, s.m.Code(scalars[0]) == spirv.OpConstant
	for _, v := range scalars[1:] {
		if isConstant && s.m.Code(v) != spirv.OpConstant || !isConstant && s.scalarLane(v).source != from {
			return false
		}
	}
	return true
}

// canBundle reports whether some scalars are at hand, or come from one operation on such bundles and have no other use.
func (s *Values) canBundle(scalars []ir.Value, depth int) bool {
	m, code := s.m, s.m.Code(scalars[0])
	if s.isAtHand(scalars) {
		return true
	}
	if !isLanewise[code] || depth == maxDepth {
		return false
	}
	if len(s.uses) == 0 {
		s.uses = m.CountUses(s.uses)
	}
	for _, v := range scalars {
		if !s.is(v, code) || int(v) >= len(s.uses) || s.uses[v] != 1 {
			return false
		}
	}
	for i := range m.NumArgs(scalars[0]) {
		if operands := s.operands(scalars, i); !s.canBundle(operands[:len(scalars)], depth+1) {
			return false
		}
	}
	return true
}

func (s *Values) operands(scalars []ir.Value, i int) (operands bundle) {
	for j, v := range scalars {
		operands[j] = s.sourceOf(s.m.Arg(v, i))
	}
	return operands
}

// bundle returns the vector of some scalars that canBundle accepts, as a value before op.
func (s *Values) bundle(op ir.Op, scalars []ir.Value) ir.Value {
	m := s.m
	t, first := m.Vector(m.Type(scalars[0]), len(scalars)), s.scalarLane(scalars[0])
	switch {
	case !s.isAtHand(scalars):
		var args [2]ir.Value
		count := m.NumArgs(scalars[0])
		for i := range count {
			operands := s.operands(scalars, i)
			args[i] = s.bundle(op, operands[:len(scalars)])
		}
		return m.Before(op).Op(m.Code(scalars[0]), t, args[:count]...)
	case m.Code(first.value) == spirv.OpConstant:
		return m.Composite(t, scalars...)
	case first.value == first.scalar:
		return m.Before(op).Construct(t, scalars...)
	}
	var lanes [maxLanes]lane
	for i, v := range scalars {
		lanes[i] = s.scalarLane(v)
	}
	return s.piece(op, lanes[:len(scalars)])
}
