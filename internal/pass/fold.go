package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// fold returns the value that op comes to: an old one, a new constant, or op
// itself if it was simplified in place. It returns zero if there is none.
func fold(m *ir.Module, op ir.Op) ir.Value {
	var v ir.Value
	switch m.Code(op) {
	case spirv.OpBitcast:
		v = foldBitcast(m, op)
	case spirv.OpCompositeExtract:
		v = foldExtract(m, op)
	case spirv.OpSelect:
		v = foldSelect(m, op)
	default:
		if v = foldPoison(m, op); v == 0 {
			v = foldScalar(m, op)
		}
	}
	// An operand may differ from the result in signedness.
	if m.Type(v) != m.Type(op) {
		return 0
	}
	return v
}

// An outcome is what an op comes to when its operands are special.
type outcome uint8

const (
	stays outcome = iota
	givesLeft
	givesRight
	givesZero
	givesTrue
)

// A folder lists the identities that MLIR knows for an op on scalars or vectors.
type folder struct {
	same            outcome // if the operands are one value
	zero, one, ones outcome // if the right operand is that in every lane
	involution      bool    // applying it twice changes nothing
	constants       bool    // it is evaluated if all operands are constants
}

func folderOf(code spirv.Op) folder {
	switch code {
	case spirv.OpIAdd, spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic:
		return folder{zero: givesLeft, constants: true}
	case spirv.OpIMul:
		return folder{zero: givesRight, one: givesLeft, constants: true}
	case spirv.OpSDiv, spirv.OpUDiv:
		return folder{one: givesLeft, constants: true}
	case spirv.OpSMod, spirv.OpSRem, spirv.OpUMod:
		return folder{one: givesZero, constants: true}
	case spirv.OpBitwiseAnd:
		return folder{same: givesLeft, zero: givesRight, ones: givesLeft, constants: true}
	case spirv.OpBitwiseOr:
		return folder{same: givesLeft, zero: givesLeft, ones: givesRight, constants: true}
	case spirv.OpBitwiseXor, spirv.OpLogicalNotEqual:
		return folder{same: givesZero, zero: givesLeft, constants: true}
	case spirv.OpLogicalAnd:
		return folder{zero: givesRight, one: givesLeft}
	case spirv.OpLogicalOr:
		return folder{zero: givesLeft, one: givesRight}
	case spirv.OpISub, spirv.OpINotEqual, spirv.OpSLessThan, spirv.OpSGreaterThan, spirv.OpULessThan, spirv.OpUGreaterThan:
		return folder{same: givesZero, constants: true}
	case spirv.OpIEqual, spirv.OpLogicalEqual,
		spirv.OpSLessThanEqual, spirv.OpSGreaterThanEqual, spirv.OpULessThanEqual, spirv.OpUGreaterThanEqual:
		return folder{same: givesTrue, constants: true}
	case spirv.OpSNegate, spirv.OpNot, spirv.OpLogicalNot:
		return folder{involution: true, constants: true}
	}
	return folder{}
}

func foldScalar(m *ir.Module, op ir.Op) ir.Value {
	f, left, right := folderOf(m.Code(op)), m.Arg(op, 0), m.Arg(op, 1)
	if f == (folder{}) || !isScalarOrVector(m, m.Type(op)) {
		return 0
	}
	if f.involution {
		if right = left; m.Code(left) == m.Code(op) {
			return m.Arg(left, 0)
		}
	}
	switch f.identity(m, op, left, right) {
	case givesLeft:
		return left
	case givesRight:
		return right
	case givesZero:
		return insertConstant(m.Before(op), m.Type(op), 0)
	case givesTrue:
		return insertConstant(m.Before(op), m.Type(op), 1)
	}
	x, y := lanesOf(m, left), lanesOf(m, right)
	if !f.constants || x == nil || y == nil || m.Type(left) != m.Type(right) {
		return 0
	}
	result := make(lanes, max(len(x), len(y)))
	for i := range result {
		var outcome analysis.Outcome
		result[i], outcome = analysis.Fold(m, m.Code(op), m.Type(op), m.Type(left), x.at(i), y.at(i))
		if outcome != analysis.Defined {
			return 0
		}
	}
	return insertConstant(m.Before(op), m.Type(op), result...)
}

func (f folder) identity(m *ir.Module, op ir.Op, left, right ir.Value) outcome {
	switch y := lanesOf(m, right); {
	case y.are(0) && f.zero != stays:
		return f.zero
	case left == right && f.same != stays:
		return f.same
	case y.are(1) && f.one != stays:
		return f.one
	case y.are(allOnes(m, m.Type(right))):
		return f.ones
	case m.Code(op) == spirv.OpBitwiseAnd && m.Code(left) == spirv.OpUConvert && len(y) == 1:
		if narrow := allOnes(m, m.Type(m.Arg(left, 0))); y[0]&narrow == narrow {
			return givesLeft
		}
	}
	return stays
}

// moveConstantRight swaps the operands of a commutative op if only the left one is a constant.
func moveConstantRight(m *ir.Module, op ir.Op) bool {
	left, right := m.Arg(op, 0), m.Arg(op, 1)
	if !isCommutative(m.Code(op)) || constantOf(m, left) == 0 || constantOf(m, right) != 0 {
		return false
	}
	m.SetArg(op, 0, right)
	m.SetArg(op, 1, left)
	return true
}

func foldBitcast(m *ir.Module, op ir.Op) ir.Value {
	v := m.Arg(op, 0)
	if m.Type(v) == m.Type(op) || m.Code(v) != spirv.OpBitcast {
		return v
	}
	if v = m.Arg(v, 0); m.Type(v) == m.Type(op) {
		return v
	}
	// A pointer may only be cast from or to a pointer or integers.
	if from, to := m.Type(v), m.Type(op); (m.Kind(from) == ir.KindPointer) != (m.Kind(to) == ir.KindPointer) {
		return 0
	}
	m.SetArg(op, 0, v)
	return op
}

func foldSelect(m *ir.Module, op ir.Op) ir.Value {
	condition, then, otherwise := lanesOf(m, m.Arg(op, 0)), m.Arg(op, 1), m.Arg(op, 2)
	switch {
	case then == otherwise || condition.are(1):
		return then
	case condition.are(0):
		return otherwise
	}
	x, y := lanesOf(m, then), lanesOf(m, otherwise)
	if condition == nil || x == nil || y == nil {
		return 0
	}
	result := make(lanes, len(condition))
	for i, holds := range condition {
		if result[i] = y.at(i); holds != 0 {
			result[i] = x.at(i)
		}
	}
	return insertConstant(m.Before(op), m.Type(op), result...)
}

// maxInsertChain keeps the work on many extracts from one long chain of inserts linear.
const maxInsertChain = 1024

func foldExtract(m *ir.Module, op ir.Op) ir.Value {
	from, path := m.Arg(op, 0), m.Lits(op)
	if value := constantOf(m, from); value != 0 {
		if part := constantPart(m, value, m.Type(from), path); part != 0 {
			return insertAttr(m.Before(op), m.Type(op), part)
		}
	}
	for steps := 0; m.Code(from) == spirv.OpCompositeInsert && steps < maxInsertChain; steps++ {
		written := m.Lits(from)
		if shared := min(len(path), len(written)); slices.Equal(path[:shared], written[:shared]) {
			if len(path) != len(written) {
				return 0 // one part is inside the other
			}
			return m.Arg(from, 0)
		}
		from = m.Arg(from, 1)
	}
	if m.Code(from) == spirv.OpCompositeConstruct && len(path) == 1 && len(m.Args(from)) == m.NumParts(m.Type(from)) {
		return m.Arg(from, int(path[0]))
	}
	return 0
}

// constantPart returns the part of a constant of type t at a path, or zero.
func constantPart(m *ir.Module, value ir.Attr, t ir.Type, path []uint32) ir.Attr {
	for ; len(path) > 0 && m.AttrInfo(value).Kind == ir.AttrArray; path = path[1:] {
		if int(path[0]) >= len(m.Elems(value)) {
			return 0
		}
		value, t = m.Elems(value)[path[0]], m.Part(t, path[0])
	}
	if len(path) == 0 {
		return value
	}
	// A dense constant lists the scalars of all its levels in one row.
	flat := uint64(0)
	for _, index := range path {
		flat, t = flat*uint64(m.NumParts(t))+uint64(index), m.Part(t, index)
	}
	switch elems := m.Elems(value); {
	case m.AttrInfo(value).Kind != ir.AttrDense || len(elems) == 0 || m.AttrInfo(elems[0]).Type != t:
		return 0
	case len(elems) == 1:
		return elems[0]
	case flat < uint64(len(elems)):
		return elems[flat]
	}
	return 0
}
