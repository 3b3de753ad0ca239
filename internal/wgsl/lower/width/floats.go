package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// A small float is held as its bits in a u32, and computed as an f32. That has more than twice
// the precision, so rounding its sum, product or quotient gives the small float's own.

// formats has the helpers for each encoding. Those that round follow the first in the order of spirv.FPRoundingMode.
var formats = [...]struct{ widen, round builtin.Function }{
	ir.IEEE:       {builtin.WidenHalf, builtin.RoundToHalf},
	ir.BFloat:     {builtin.WidenBFloat, builtin.RoundToBFloat},
	ir.Float8E4M3: {builtin.WidenE4M3, builtin.RoundToE4M3},
	ir.Float8E5M2: {builtin.WidenE5M2, builtin.RoundToE5M2},
}

// isSmall reports whether a scalar is a float that is held as its bits.
func (l *lowering) isSmall(info *ir.TypeInfo) bool {
	return info.Kind == ir.KindFloat && info.Width < 32 && (info.Encoding != ir.IEEE || l.u.HalvesAsBits)
}

// compute returns what holds the result of an instruction whose operands had the given types. It is done on 32-bit numbers.
func (l *lowering) compute(op ir.Op, types []ir.Type) ir.Value {
	m, code, t, args := l.m, l.m.Code(op), l.typeOf(op), slices.Clone(l.m.Args(op))
	for i, v := range args {
		args[i] = l.extend(l.widen(v, types[i]), types[i], readingOf(m, op, i))
	}
	computed, result := l.computed.Convert(t), args[0]
	switch code {
	case spirv.OpUConvert, spirv.OpSConvert:
	case spirv.OpFConvert:
		result = l.Convert(result, m.Scalar(computed))
	default:
		result = m.CopyWithArgs(op, args)
		m.SetName(result, "")
		m.SetType(result, computed)
		l.Insert(result)
	}
	return l.wrap(l.round(l.boundIdentity(result, op), t, m.Decorations(op)), t)
}

// eachSmall converts the scalars and vectors of small floats in v, which the shader knows as a t. The result has the type to(t).
func (l *lowering) eachSmall(v ir.Value, t ir.Type, to func(ir.Type) ir.Type, convert func(v ir.Value, t ir.Type) ir.Value) ir.Value {
	switch m, kind := l.m, l.m.Kind(t); {
	case l.computed.Convert(t) == l.held.Convert(t):
		return v
	case kind == ir.KindFloat || kind == ir.KindVector:
		return convert(v, t)
	default:
		return l.fromParts(to(t), func(i uint32) ir.Value { return l.eachSmall(l.Extract(v, i), m.Part(t, i), to, convert) })
	}
}

// widen returns the floats that some bits stand for.
func (l *lowering) widen(bits ir.Value, t ir.Type) ir.Value {
	m := l.m
	return l.eachSmall(bits, t, l.computed.Convert, func(v ir.Value, t ir.Type) ir.Value {
		if known, ok := m.ScalarBits(v); ok && t == ir.F16 {
			return m.ConstF32(float32(analysis.FloatValue(known, 16)))
		}
		return l.call(formats[m.Info(m.Scalar(t)).Encoding].widen, l.computed.Convert(t), v)
	})
}

// round is the reverse of widen. The decorations of the instruction say how it rounds.
func (l *lowering) round(floats ir.Value, t ir.Type, decorations ir.Decorations) ir.Value {
	m := l.m
	mode, _ := decorations.Word(spirv.DecorationFPRoundingMode)
	saturates := decorations.Has(spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	return l.eachSmall(floats, t, l.held.Convert, func(v ir.Value, t ir.Type) ir.Value {
		info := *m.Info(m.Scalar(t))
		if saturates && info.Width == 8 {
			v = l.call(builtin.Saturate, m.Type(v), v, m.ConstF32(map[ir.Encoding]float32{ir.Float8E4M3: 448, ir.Float8E5M2: 57344}[info.Encoding]))
		}
		return l.call(formats[info.Encoding].round+builtin.Function(mode), l.held.Convert(t), v)
	})
}

// fromNative returns the bits of WGSL's own halves.
func (l *lowering) fromNative(v ir.Value) ir.Value { return l.round(l.Float32(v), l.m.Type(v), nil) }

// toNative is the reverse of fromNative. Narrow integers stay as they are held.
func (l *lowering) toNative(bits ir.Value, t ir.Type) ir.Value {
	return l.eachSmall(bits, t, l.interfaces.Convert, func(v ir.Value, t ir.Type) ir.Value { return l.Convert(l.widen(v, t), ir.F16) })
}
