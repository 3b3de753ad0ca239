package width

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// convert expands a conversion from or to one 64-bit number.
func (e *expander) convert(in instruction) ir.Value {
	if in.code < spirv.OpConvertFToU || in.code > spirv.OpFConvert {
		return 0
	}
	m, t, x := e.M, in.t, in.args[0]
	from, long, double := m.Type(x), m.Int(64, ir.Signless), m.Float(64)
	switch in.code {
	case spirv.OpUConvert, spirv.OpSConvert:
		if isWide(m, from) {
			return e.resize(t, in.code, e.word(x, 0))
		}
		low, high := e.resize(ir.U32, in.code, x), m.ConstU32(0)
		if in.code == spirv.OpSConvert {
			high = e.Arithmetic(spirv.OpShiftRightArithmetic, low, m.ConstU32(31))
		}
		return e.join(t, low, high)
	case spirv.OpConvertSToF:
		x = e.resize(long, spirv.OpSConvert, x)
		size := e.to(e.computable(t), spirv.OpConvertUToF, e.do(spirv.OpGLSAbs, x))
		return e.asFloat(t, e.choose(e.isNegative(x), e.do(spirv.OpFNegate, size), size))
	case spirv.OpConvertUToF:
		if t == double {
			return e.call(builtin.DoubleOf64, t, e.resize(long, spirv.OpUConvert, x))
		}
		return e.asFloat(t, e.call(builtin.FloatOf64, ir.F32, x))
	case spirv.OpConvertFToS:
		x = e.asFloat(double, x)
		size := e.to(long, spirv.OpConvertFToU, x)
		return e.resize(t, spirv.OpUConvert, e.choose(e.isNegative(x), e.do(spirv.OpSNegate, size), size))
	case spirv.OpConvertFToU:
		return e.resize(t, spirv.OpUConvert, e.call(builtin.DoubleTo64, long, e.asFloat(double, x)))
	}
	if t == double {
		return e.call(builtin.DoubleOfFloat, t, e.asFloat(ir.F32, x))
	}
	return e.asFloat(t, e.call(builtin.DoubleToFloat, ir.F32, x, m.ConstBool(t != ir.F32)))
}

// computable returns a float that holds all values of another, and that can be negated.
func (e *expander) computable(t ir.Type) ir.Type {
	if isWide(e.M, t) {
		return t
	}
	return ir.F32
}

// asFloat converts a float. A conversion to a small one rounds as the current op says.
func (e *expander) asFloat(t ir.Type, v ir.Value) ir.Value {
	if e.M.Type(v) == t {
		return v
	}
	if v = e.to(t, spirv.OpFConvert, v); bitsOf(e.M, t) < 32 {
		e.M.SetDecorations(v, e.M.Decorations(e.current))
	}
	return v
}

var doubleHelpers = map[spirv.Op]builtin.Function{
	spirv.OpFAdd: builtin.DoubleAdd, spirv.OpFMul: builtin.DoubleMul, spirv.OpVectorTimesScalar: builtin.DoubleMul, spirv.OpFDiv: builtin.DoubleDiv,
	spirv.OpGLSqrt: builtin.DoubleSqrt, spirv.OpGLTrunc: builtin.DoubleTrunc, spirv.OpFOrdLessThan: builtin.DoubleLess, spirv.OpFOrdEqual: builtin.DoubleEqual,
	spirv.OpIsNan: builtin.DoubleIsNaN, spirv.OpIsFinite: builtin.DoubleIsFinite, spirv.OpGLFAbs: builtin.DoubleSize,
}

// number returns a constant of the type of some doubles.
func (e *expander) number(like ir.Value, x float64) ir.Value {
	return e.M.Splat(e.M.Type(like), math.Float64bits(x))
}

// withSignOf returns a double that is not negative with the sign of another.
func (e *expander) withSignOf(size, other ir.Value) ir.Value {
	sign := e.Arithmetic(spirv.OpBitwiseAnd, e.words(other), e.words(e.number(other, math.Copysign(0, -1))))
	return e.Bitcast(e.M.Type(size), e.Arithmetic(spirv.OpBitwiseOr, e.words(size), sign))
}

// double expands an instruction on scalars of which one is a double, by the formulas that Vulkan takes its precision from.
func (e *expander) double(in instruction) ir.Value {
	if helper, ok := doubleHelpers[in.code]; ok {
		return e.call(helper, in.t, in.args...)
	}
	if len(in.args) == 0 {
		return 0
	}
	m, t, args := e.M, in.t, in.args
	x, y, z := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	either := func(a, b ir.Value) ir.Value { return e.Arithmetic(spirv.OpLogicalOr, a, b) }
	switch in.code {
	case spirv.OpFNegate:
		return e.Bitcast(t, e.Arithmetic(spirv.OpBitwiseXor, e.words(x), e.words(e.number(x, math.Copysign(0, -1)))))
	case spirv.OpFSub:
		return e.do(spirv.OpFAdd, x, e.do(spirv.OpFNegate, y))
	case spirv.OpFRem:
		return e.do(spirv.OpFSub, x, e.do(spirv.OpFMul, y, e.do(spirv.OpGLTrunc, e.do(spirv.OpFDiv, x, y))))
	case spirv.OpFMod:
		return e.do(spirv.OpFSub, x, e.do(spirv.OpFMul, y, e.do(spirv.OpGLFloor, e.do(spirv.OpFDiv, x, y))))
	case spirv.OpFOrdLessThanEqual:
		return either(e.is(spirv.OpFOrdLessThan, x, y), e.is(spirv.OpFOrdEqual, x, y))
	case spirv.OpFOrdNotEqual:
		return either(e.is(spirv.OpFOrdLessThan, x, y), e.is(spirv.OpFOrdLessThan, y, x))
	case spirv.OpUnordered:
		return either(e.is(spirv.OpIsNan, x), e.is(spirv.OpIsNan, y))
	case spirv.OpIsInf:
		return e.is(spirv.OpFOrdEqual, e.do(spirv.OpGLFAbs, x), e.number(x, math.Inf(1)))
	case spirv.OpGLNMin:
		return e.choose(e.is(spirv.OpIsNan, x), y, e.do(spirv.OpGLFMin, x, y))
	case spirv.OpGLNMax:
		return e.choose(e.is(spirv.OpIsNan, x), y, e.do(spirv.OpGLFMax, x, y))
	case spirv.OpGLFSign:
		return e.choose(e.is(spirv.OpFOrdNotEqual, x, e.number(x, 0)), e.withSignOf(e.number(x, 1), x), x)
	case spirv.OpGLFloor:
		whole := e.do(spirv.OpGLTrunc, x)
		return e.choose(e.is(spirv.OpFOrdLessThan, x, whole), e.do(spirv.OpFSub, whole, e.number(x, 1)), whole)
	case spirv.OpGLCeil:
		return e.do(spirv.OpFNegate, e.do(spirv.OpGLFloor, e.do(spirv.OpFNegate, x)))
	case spirv.OpGLRound, spirv.OpGLRoundEven: // a sum of at least 2^52 has no room for a fraction
		size, large := e.do(spirv.OpGLFAbs, x), e.number(x, 1<<52)
		return e.choose(e.is(spirv.OpFOrdLessThan, size, large), e.withSignOf(e.do(spirv.OpFSub, e.do(spirv.OpFAdd, size, large), large), x), x)
	case spirv.OpGLFract:
		return e.do(spirv.OpFSub, x, e.do(spirv.OpGLFloor, x))
	case spirv.OpGLModfStruct:
		whole := e.do(spirv.OpGLTrunc, x)
		return e.pair(t, e.withSignOf(e.do(spirv.OpGLFAbs, e.do(spirv.OpFSub, x, whole)), x), whole)
	case spirv.OpGLFrexpStruct:
		exponent := e.call(builtin.DoubleExponent, ir.S32, x)
		return e.pair(t, e.do(spirv.OpGLLdexp, x, e.Arithmetic(spirv.OpSNegate, exponent)), e.resize(m.Part(t, 1), spirv.OpSConvert, exponent))
	case spirv.OpGLLdexp:
		if y = e.resize(ir.S32, spirv.OpSConvert, y); !isWide(m, t) {
			return e.do(in.code, x, y)
		}
		return e.call(builtin.DoubleLdexp, t, x, y)
	case spirv.OpGLInverseSqrt:
		return e.do(spirv.OpFDiv, e.number(x, 1), e.do(spirv.OpGLSqrt, x))
	case spirv.OpGLFma:
		return e.do(spirv.OpFAdd, e.do(spirv.OpFMul, x, y), z)
	case spirv.OpGLFMix:
		return e.do(spirv.OpGLFma, x, e.do(spirv.OpFSub, e.number(x, 1), z), e.do(spirv.OpFMul, y, z))
	case spirv.OpGLStep:
		return e.choose(e.is(spirv.OpFOrdLessThan, y, x), e.number(x, 0), e.number(x, 1))
	case spirv.OpGLSmoothStep:
		s := e.do(spirv.OpGLFClamp, e.do(spirv.OpFDiv, e.do(spirv.OpFSub, z, x), e.do(spirv.OpFSub, y, x)), e.number(x, 0), e.number(x, 1))
		return e.do(spirv.OpFMul, e.do(spirv.OpFMul, s, s), e.do(spirv.OpGLFma, s, e.number(x, -2), e.number(x, 3)))
	}
	return 0
}
