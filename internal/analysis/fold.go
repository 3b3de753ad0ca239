package analysis

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Outcome says whether an operation on constants has a result.
type Outcome uint8

// The outcomes.
const (
	Unknown   Outcome = iota // the operation is none that Fold evaluates
	Defined                  // it has one
	Undefined                // a division by zero, an overflowing division or conversion, or too long a shift
)

// Fold evaluates one lane of an operation on the bits of its operands; b is
// ignored if it has only one. The types are those of the result and of the
// first operand, or of their lanes. Bits have zeros above their type's width.
func Fold(m *ir.Module, code spirv.Op, result, operand ir.Type, a, b uint64) (uint64, Outcome) {
	to, from := m.Info(m.Scalar(result)), m.Info(m.Scalar(operand))
	toWidth, fromWidth := foldWidth(to), foldWidth(from)
	if toWidth == 0 || fromWidth == 0 {
		return 0, Unknown
	}
	var bits uint64
	var outcome Outcome
	switch {
	case code == spirv.OpBitcast && toWidth == fromWidth:
		bits, outcome = a, Defined
	case from.Kind == ir.KindFloat && to.Kind == ir.KindFloat:
		bits, outcome = foldFloat(code, toWidth, FloatValue(a, fromWidth), FloatValue(b, fromWidth))
	case from.Kind == ir.KindFloat:
		bits, outcome = floatToInt(code, toWidth, FloatValue(a, fromWidth))
	case to.Kind == ir.KindFloat:
		bits, outcome = intToFloat(code, toWidth, fromWidth, a)
	default:
		bits, outcome = foldInt(code, fromWidth, a, b)
	}
	return bits & Mask(toWidth), outcome
}

// Mask returns the number whose low width bits are set.
func Mask(width uint32) uint64 { return math.MaxUint64 >> (64 - min(width, 64)) }

// foldWidth returns the width of a scalar that Fold knows, and zero for any other type.
func foldWidth(info *ir.TypeInfo) uint32 {
	switch {
	case info.Kind == ir.KindBool:
		return 1
	case info.Kind == ir.KindInt && info.Width <= 64,
		info.Kind == ir.KindFloat && info.Encoding == ir.IEEE && (info.Width == 16 || info.Width == 32 || info.Width == 64):
		return info.Width
	}
	return 0
}

func foldInt(code spirv.Op, width uint32, a, b uint64) (uint64, Outcome) {
	x, y := ir.SignExtend(a, width), ir.SignExtend(b, width)
	switch code {
	case spirv.OpUConvert:
		return a, Defined
	case spirv.OpSConvert:
		return uint64(x), Defined
	case spirv.OpSNegate:
		return -a, Defined
	case spirv.OpNot, spirv.OpLogicalNot:
		return ^a, Defined
	case spirv.OpIAdd:
		return a + b, Defined
	case spirv.OpISub:
		return a - b, Defined
	case spirv.OpIMul:
		return a * b, Defined
	case spirv.OpBitwiseAnd, spirv.OpLogicalAnd:
		return a & b, Defined
	case spirv.OpBitwiseOr, spirv.OpLogicalOr:
		return a | b, Defined
	case spirv.OpBitwiseXor:
		return a ^ b, Defined
	case spirv.OpUDiv, spirv.OpUMod, spirv.OpSDiv, spirv.OpSRem, spirv.OpSMod:
		return divide(code, width, a, b)
	case spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic:
		return shift(code, width, a, b)
	case spirv.OpIEqual, spirv.OpLogicalEqual:
		return truth(a == b)
	case spirv.OpINotEqual, spirv.OpLogicalNotEqual:
		return truth(a != b)
	case spirv.OpULessThan:
		return truth(a < b)
	case spirv.OpULessThanEqual:
		return truth(a <= b)
	case spirv.OpUGreaterThan:
		return truth(a > b)
	case spirv.OpUGreaterThanEqual:
		return truth(a >= b)
	case spirv.OpSLessThan:
		return truth(x < y)
	case spirv.OpSLessThanEqual:
		return truth(x <= y)
	case spirv.OpSGreaterThan:
		return truth(x > y)
	case spirv.OpSGreaterThanEqual:
		return truth(x >= y)
	}
	return 0, Unknown
}

func truth(holds bool) (uint64, Outcome) {
	if holds {
		return 1, Defined
	}
	return 0, Defined
}

func divide(code spirv.Op, width uint32, a, b uint64) (uint64, Outcome) {
	x, y := ir.SignExtend(a, width), ir.SignExtend(b, width)
	switch {
	case b == 0:
		return 0, Undefined
	case code == spirv.OpUDiv:
		return a / b, Defined
	case code == spirv.OpUMod:
		return a % b, Defined
	case y == -1 && a == 1<<(width-1):
		return 0, Undefined
	case code == spirv.OpSDiv:
		return uint64(x / y), Defined
	}
	rest := x % y
	if code == spirv.OpSMod && rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return uint64(rest), Defined
}

func shift(code spirv.Op, width uint32, a, by uint64) (uint64, Outcome) {
	switch {
	case by >= uint64(width):
		return 0, Undefined
	case code == spirv.OpShiftLeftLogical:
		return a << by, Defined
	case code == spirv.OpShiftRightLogical:
		return a >> by, Defined
	}
	return uint64(ir.SignExtend(a, width) >> by), Defined
}
