package number

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
)

// This file lowers what WGSL's f16 cannot do as Vulkan's does.

// ldexp scales halves as floats, since WGSL's ldexp takes only the exponents that the type has.
func (a *arithmetic) ldexp(t ir.Type, x, exponent ir.Value) ir.Value {
	const beyondAnyHalf = 64
	m := a.m
	if m.Scalar(t) != ir.F16 {
		return 0
	}
	exponent = a.withScalar(exponent, ir.S32)
	bound := func(n int64) ir.Value { return m.Splat(m.Type(exponent), uint64(n)) }
	wide := m.WithScalar(t, ir.F32)
	return a.asFloat(t, a.emit(spirv.OpGLLdexp, wide, a.asFloat(wide, x), a.emit(spirv.OpGLSClamp, m.Type(exponent), exponent, bound(-beyondAnyHalf), bound(beyondAnyHalf))))
}

// roundToHalf rounds as the decoration FPRoundingMode says. What WGSL then converts is a half already.
func (a *arithmetic) roundToHalf(t ir.Type, x ir.Value) ir.Value {
	m := a.m
	mode, ok := m.Decorations(a.op).Word(spirv.DecorationFPRoundingMode)
	if !ok || m.Scalar(t) != ir.F16 {
		return 0
	}
	bits := a.helper(builtin.RoundToHalf+builtin.Function(mode), m.WithScalar(t, ir.U32), x)
	return a.asFloat(t, a.helper(builtin.WidenHalf, m.WithScalar(t, ir.F32), bits))
}

// halfBitcast lowers a bitcast between halves and words, which naga lacks, to conversions. Those keep
// every number. Where the bits of a NaN could show, lower-widths has left no such bitcast.
func (a *arithmetic) halfBitcast(t ir.Type, v ir.Value) ir.Value {
	m, from, b := a.m, a.m.Type(v), lanes.Builder{Builder: a.before()}
	if (m.Scalar(from) == ir.F16) == (m.Scalar(t) == ir.F16) {
		return 0
	}
	var parts []ir.Value
	if m.Scalar(t) == ir.F16 {
		for i := range m.Lanes(from) {
			parts = append(parts, a.helper(builtin.UnpackHalves, m.Vector(ir.F32, 2), b.Bitcast(ir.U32, b.Lane(v, i))))
		}
		if len(parts) > 1 {
			parts[0] = b.Construct(m.WithScalar(t, ir.F32), parts...)
		}
		return a.asFloat(t, parts[0])
	}
	floats := b.Float32(v)
	for i := range uint32(m.Lanes(t)) {
		pair := floats
		if m.Lanes(t) > 1 {
			pair = b.Swizzle(floats, 2*i, 2*i+1)
		}
		parts = append(parts, a.helper(builtin.PackHalves, ir.U32, pair))
	}
	return b.Bitcast(t, b.Vector(parts...))
}
