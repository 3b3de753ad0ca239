package width

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// bitcast returns what holds the number of type to that has the bits of v, which the shader knows as a from.
func (l *lowering) bitcast(v ir.Value, from, to ir.Type) ir.Value {
	m := l.m
	isNative := func(t ir.Type) bool { return m.Scalar(t) == ir.F16 && !l.u.HalvesAsBits }
	switch {
	case bitsOf(m, from) != bitsOf(m, to) || isNative(from) || isNative(to):
		return l.fromWords(l.toWords(v, from), to)
	case isWide(m, to):
		return v
	case (m.Info(m.Scalar(from)).Sign == ir.Signed) == (m.Info(m.Scalar(to)).Sign == ir.Signed):
		return v
	}
	return l.lowBits(v, bitsOf(m, to), m.Info(m.Scalar(to)).Sign)
}

// toWords returns the bits of a scalar or a vector, the lowest first. The last word is filled with zeros.
func (l *lowering) toWords(v ir.Value, t ir.Type) (words []ir.Value) {
	m, width, n := l.m, bitsOf(l.m, t), l.m.Lanes(t)
	switch {
	case width == 64 && n > 1:
		for i := range uint32(n) {
			words = append(words, l.Extract(v, i, 0), l.Extract(v, i, 1))
		}
	case width == 64:
		words = append(words, l.Lane(v, 0), l.Lane(v, 1))
	case m.Scalar(m.Type(v)) == ir.F16: // lower-arithmetic does the rest
		for i := 0; i < n; i += 2 {
			high := m.Null(ir.F16)
			if i+1 < n {
				high = l.Lane(v, i+1)
			}
			words = append(words, l.Bitcast(ir.U32, l.Construct(m.Vector(ir.F16, 2), l.Lane(v, i), high)))
		}
	default:
		v = l.Bitcast(m.WithScalar(t, ir.U32), l.extend(v, t, reading{ir.Unsigned, true}))
		for i := range n {
			if lane, shift := l.Lane(v, i), uint32(i)*width%32; shift == 0 {
				words = append(words, lane)
			} else {
				words[len(words)-1] = l.Arithmetic(spirv.OpBitwiseOr, words[len(words)-1], l.Arithmetic(spirv.OpShiftLeftLogical, lane, m.ConstU32(shift)))
			}
		}
	}
	return words
}

// fromWords is the reverse of toWords.
func (l *lowering) fromWords(words []ir.Value, t ir.Type) ir.Value {
	m, width, n, held := l.m, bitsOf(l.m, t), l.m.Lanes(t), l.held.Convert(t)
	switch {
	case width == 64 && n > 1:
		return l.fromParts(held, func(i uint32) ir.Value { return l.Vector(words[2*i:][:2]...) })
	case width >= 32:
		return l.Bitcast(held, l.Vector(words...))
	case m.Scalar(held) == ir.F16:
		return l.First(l.Bitcast(m.Vector(ir.F16, 2*len(words)), l.Vector(words...)), n)
	}
	// Each lane is moved to the top of its word, and back down as its signedness says.
	sources, shifts := make([]ir.Value, n), make([]ir.Value, n)
	for i := range uint32(n) {
		sources[i], shifts[i] = words[i*width/32], m.ConstU32(32-width-i*width%32)
	}
	down := spirv.OpShiftRightLogical
	if m.Scalar(held) == ir.S32 {
		down = spirv.OpShiftRightArithmetic
	}
	return l.Op(down, held, l.Arithmetic(spirv.OpShiftLeftLogical, l.Vector(sources...), l.Vector(shifts...)), m.Splat(m.WithScalar(held, ir.U32), uint64(32-width)))
}
