package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// A half is held as its 16 bits in a u32, and computed as an f32. That has more than twice
// the precision, so rounding its sum, product or quotient gives the half's own.

// lowerHalves returns what holds the result of an instruction whose operands had the given types.
func (l *lowering) lowerHalves(op ir.Op, types []ir.Type) ir.Value {
	m, t, args := l.m, l.typeOf(op), slices.Clone(l.m.Args(op))
	if m.Code(op) == spirv.OpBitcast {
		switch {
		case m.Scalar(t) != ir.F16:
			return l.Bitcast(t, l.JoinHalves(args[0]))
		case m.Scalar(types[0]) != ir.F16:
			return l.SplitWords(args[0])
		}
		return args[0]
	}
	for i, v := range args {
		args[i] = l.widen(v, types[i])
	}
	result := args[0]
	if m.Code(op) != spirv.OpFConvert {
		result = m.CopyWithArgs(op, args)
		m.SetName(result, "")
		m.SetType(result, l.computed.Convert(t))
		l.Insert(result)
	}
	mode, _ := m.Decorations(op).Word(spirv.DecorationFPRoundingMode)
	return l.round(result, t, spirv.FPRoundingMode(mode))
}

// eachHalf converts the scalars and vectors of halves in v, which the shader knows as a t. The result has the type to(t).
func (l *lowering) eachHalf(v ir.Value, t ir.Type, to func(ir.Type) ir.Type, convert func(v ir.Value, to ir.Type) ir.Value) ir.Value {
	switch m := l.m; {
	case l.computed.Convert(t) == t:
		return v
	case t == m.WithScalar(t, ir.F16):
		return convert(v, to(t))
	}
	return l.fromParts(to(t), func(i uint32) ir.Value { return l.eachHalf(l.Extract(v, i), l.m.Part(t, i), to, convert) })
}

// widen returns the floats that some bits stand for.
func (l *lowering) widen(bits ir.Value, t ir.Type) ir.Value {
	return l.eachHalf(bits, t, l.computed.Convert, func(v ir.Value, to ir.Type) ir.Value { return l.u.Call(l.Builder.Builder, builtin.WidenHalf, to, v) })
}

// round is the reverse of widen.
func (l *lowering) round(floats ir.Value, t ir.Type, mode spirv.FPRoundingMode) ir.Value {
	return l.eachHalf(floats, t, l.held.Convert, func(v ir.Value, to ir.Type) ir.Value {
		return l.u.Call(l.Builder.Builder, builtin.HalfBitsRTE+builtin.Function(mode), to, v)
	})
}

// fromNative returns the bits of WGSL's own halves.
func (l *lowering) fromNative(v ir.Value) ir.Value {
	return l.round(l.Float32(v), l.m.Type(v), spirv.FPRoundingModeRTZ)
}

// toNative is the reverse of fromNative.
func (l *lowering) toNative(bits ir.Value, t ir.Type) ir.Value {
	return l.eachHalf(bits, t, func(t ir.Type) ir.Type { return t }, func(v ir.Value, to ir.Type) ir.Value { return l.Convert(l.widen(v, to), ir.F16) })
}
