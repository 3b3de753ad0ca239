package analysis

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// maxConstantParts is how many parts one instruction can list. Nothing longer
// is spelled out, whatever length a type declares.
const maxConstantParts = math.MaxUint16 - 3

// A Specializer evaluates specialization constants in the direct form, with each
// OpSpecConstant at its present Bits. It remembers its results: Reset it after
// changing those, and between modules. The zero value is ready to use.
type Specializer struct {
	m    *ir.Module
	memo map[ir.Value]ir.Value
}

// Reset forgets all results.
func (s *Specializer) Reset() { s.memo = nil }

// ArrayLength returns the length of an array type, and whether it has one that is known and positive.
func (s *Specializer) ArrayLength(m *ir.Module, t ir.Type) (uint32, bool) {
	info := m.Info(t)
	if info.Kind != ir.KindArray {
		return 0, false
	}
	if info.LenValue == 0 {
		return info.Len, info.Len > 0
	}
	length := s.Value(m, info.LenValue)
	n, ok := m.ScalarBits(length)
	if info = m.Info(m.Type(length)); !ok || n > math.MaxUint32 || info.Sign == ir.Signed && ir.SignExtend(n, info.Width) < 0 {
		return 0, false
	}
	return uint32(n), n > 0
}

// Value returns the ordinary constant that v comes to, or zero if that is not
// known. Whatever SPIR-V leaves undefined (OpUndef, a division by zero) becomes
// the null value. New constants are in no block.
func (s *Specializer) Value(m *ir.Module, v ir.Value) ir.Value {
	switch m.Code(v) {
	case spirv.OpConstant, spirv.OpConstantNull, spirv.OpConstantSampler:
		return v
	case spirv.OpSpecConstant:
		return m.Constant(m.Type(v), m.Bits(v))
	case spirv.OpUndef:
		return m.Null(m.Type(v))
	}
	result, seen := s.memo[v]
	if !seen {
		if s.memo == nil {
			s.memo = map[ir.Value]ir.Value{}
		}
		s.m, s.memo[v] = m, 0 // a cycle ends here
		result = s.evaluate(v)
		s.memo[v] = result
	}
	return result
}

func (s *Specializer) evaluate(v ir.Value) ir.Value {
	m, code := s.m, s.m.Code(v)
	if !m.Traits(v).Has(ir.Constant | ir.SpecConstant) {
		return 0
	}
	args := slices.Clone(m.Args(v))
	for i, arg := range args {
		if args[i] = s.Value(m, arg); args[i] == 0 {
			return 0
		}
	}
	switch {
	case m.Traits(v).Has(ir.Constant) && slices.Equal(args, m.Args(v)):
		return v
	case code == spirv.OpConstantComposite || code == spirv.OpSpecConstantComposite:
		return m.Composite(m.Type(v), args...)
	case code != spirv.OpSpecConstantOp:
		return m.NewOp(spirv.OpConstantCompositeReplicateEXT, m.Type(v), args, nil)
	case len(args) == 0 || len(m.Lits(v)) == 0:
		return 0
	}
	return s.operation(spirv.CoreOp(m.Lit(v, 0)), m.Type(v), args, m.Lits(v)[1:])
}

func (s *Specializer) operation(code spirv.Op, t ir.Type, args []ir.Value, lits []uint32) ir.Value {
	m, a, b := s.m, args[0], args[len(args)-1]
	switch code {
	case spirv.OpCopyObject:
		return a
	case spirv.OpCompositeExtract:
		for _, index := range lits {
			a = m.ConstantPart(a, int(index))
		}
		return a
	case spirv.OpCompositeInsert:
		return s.insert(a, b, lits)
	case spirv.OpVectorShuffle:
		return s.build(t, len(lits), func(i int) ir.Value {
			switch lane, split := lits[i], uint32(m.Lanes(m.Type(a))); {
			case lane == math.MaxUint32:
				return m.Null(m.Elem(t))
			case lane < split:
				return m.ConstantPart(a, int(lane))
			default:
				return m.ConstantPart(b, int(lane-split))
			}
		})
	case spirv.OpSelect:
		if len(args) != 3 {
			return 0
		}
		return s.choose(t, a, args[1], b)
	}
	if m.Kind(t) != ir.KindVector {
		return s.scalar(code, t, a, b)
	}
	return s.build(t, m.Lanes(t), func(i int) ir.Value {
		return s.scalar(code, m.Elem(t), m.ConstantPart(a, i), m.ConstantPart(b, i))
	})
}

func (s *Specializer) scalar(code spirv.Op, t ir.Type, a, b ir.Value) ir.Value {
	x, xKnown := s.m.ScalarBits(a)
	y, yKnown := s.m.ScalarBits(b)
	bits, outcome := Fold(s.m, code, t, s.m.Type(a), x, y)
	if !xKnown || !yKnown || outcome == Unknown {
		return 0
	}
	return s.m.Constant(t, bits)
}

func (s *Specializer) choose(t ir.Type, condition, then, otherwise ir.Value) ir.Value {
	m := s.m
	if m.Kind(m.Type(condition)) == ir.KindVector {
		return s.build(t, m.Lanes(t), func(i int) ir.Value {
			return s.choose(m.Elem(t), m.ConstantPart(condition, i), m.ConstantPart(then, i), m.ConstantPart(otherwise, i))
		})
	}
	switch holds, known := m.ScalarBits(condition); {
	case !known:
		return 0
	case holds != 0:
		return then
	}
	return otherwise
}

func (s *Specializer) insert(object, into ir.Value, path []uint32) ir.Value {
	if len(path) == 0 {
		return object
	}
	t := s.m.Type(into)
	parts := s.m.NumParts(t)
	if length, ok := s.ArrayLength(s.m, t); ok {
		parts = int(length)
	}
	return s.build(t, parts, func(i int) ir.Value {
		part := s.m.ConstantPart(into, i)
		if uint32(i) == path[0] {
			return s.insert(object, part, path[1:])
		}
		return part
	})
}

// build returns the composite of n parts, or zero if any of them is.
func (s *Specializer) build(t ir.Type, n int, part func(i int) ir.Value) ir.Value {
	if n <= 0 || n > maxConstantParts {
		return 0
	}
	parts := make([]ir.Value, n)
	for i := range parts {
		if parts[i] = part(i); parts[i] == 0 {
			return 0
		}
	}
	return s.m.Composite(t, parts...)
}
