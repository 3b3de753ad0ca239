package width

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// An integer of 8 or 16 bits is held in one of 32, extended as its type's signedness says. The opcode decides how it is read.

// readings has the instructions whose results depend on the bits above a narrow operand, and how they read it.
var readings = func() map[spirv.Op]ir.Sign {
	all := map[spirv.Op]ir.Sign{}
	for sign, codes := range map[ir.Sign][]spirv.Op{
		ir.Signed: {
			spirv.OpSConvert, spirv.OpConvertSToF, spirv.OpSDiv, spirv.OpSRem, spirv.OpSMod, spirv.OpShiftRightArithmetic,
			spirv.OpSLessThan, spirv.OpSLessThanEqual, spirv.OpSGreaterThan, spirv.OpSGreaterThanEqual,
			spirv.OpGLSAbs, spirv.OpGLSSign, spirv.OpGLSMin, spirv.OpGLSMax, spirv.OpGLSClamp, spirv.OpGLFindSMsb, spirv.OpGLLdexp,
			spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformSMax,
		},
		ir.Unsigned: {
			spirv.OpUConvert, spirv.OpConvertUToF, spirv.OpUDiv, spirv.OpUMod, spirv.OpShiftRightLogical, spirv.OpBitCount,
			spirv.OpULessThan, spirv.OpULessThanEqual, spirv.OpUGreaterThan, spirv.OpUGreaterThanEqual,
			spirv.OpGLUMin, spirv.OpGLUMax, spirv.OpGLUClamp, spirv.OpGLFindUMsb,
			spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformUMax,
		},
	} {
		for _, code := range codes {
			all[code] = sign
		}
	}
	return all
}()

// A reading says how an operand is extended, if that matters.
type reading struct {
	sign    ir.Sign
	matters bool
}

func readingOf(m *ir.Module, op ir.Op, arg int) reading {
	switch code := m.Code(op); {
	case (code == spirv.OpIEqual || code == spirv.OpINotEqual) && arg == 1: // as the first is held
		return reading{m.Info(m.Scalar(m.Type(m.Arg(op, 0)))).Sign, true}
	default:
		sign, matters := readings[code]
		return reading{sign, matters}
	}
}

// extend returns what holds some integers, extended as they are read.
func (l *lowering) extend(v ir.Value, t ir.Type, r reading) ir.Value {
	info := *l.m.Info(l.m.Scalar(t))
	if !isNarrow(l.m, t) || !r.matters || (info.Sign == ir.Signed) == (r.sign == ir.Signed) {
		return v
	}
	return l.lowBits(v, info.Width, r.sign)
}

// wrap returns what holds the integers of type t that have the low bits of v. Any other value stays as it is.
func (l *lowering) wrap(v ir.Value, t ir.Type) ir.Value {
	m := l.m
	switch info := *m.Info(m.Scalar(t)); {
	case isNarrow(m, t):
		return l.lowBits(v, info.Width, info.Sign)
	case info.Kind == ir.KindInt:
		return l.Bitcast(t, v)
	}
	return v
}

// lowBits extends the low bits of some words.
func (l *lowering) lowBits(v ir.Value, width uint32, sign ir.Sign) ir.Value {
	m := l.m
	words := m.WithScalar(m.Type(v), ir.U32)
	if sign != ir.Signed {
		return l.Op(spirv.OpBitwiseAnd, words, v, m.Splat(words, 1<<width-1))
	}
	t, spare := m.WithScalar(words, ir.S32), m.Splat(words, uint64(32-width))
	return l.Op(spirv.OpShiftRightArithmetic, t, l.Op(spirv.OpShiftLeftLogical, t, v, spare), spare)
}

// boundIdentity brings what an exclusive scan gives its first lane into the range of a narrow signed integer.
func (l *lowering) boundIdentity(v ir.Value, op ir.Op) ir.Value {
	m, t := l.m, l.typeOf(op)
	if code := m.Code(op); code != spirv.OpGroupNonUniformSMin && code != spirv.OpGroupNonUniformSMax || !isNarrow(m, t) {
		return v
	}
	least := ^uint64(0) << (bitsOf(m, t) - 1)
	return l.Arithmetic(spirv.OpGLSClamp, v, m.Splat(m.Type(v), least), m.Splat(m.Type(v), ^least))
}
