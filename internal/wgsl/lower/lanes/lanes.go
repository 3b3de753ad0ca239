// Package lanes builds and takes apart scalars and short vectors for the passes. It looks
// through constants and vector constructors, so that the output stays short. It assumes
// vectors of at most four lanes.
package lanes

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Builder is an ir.Builder that knows the lanes of a vector.
type Builder struct{ ir.Builder }

// Known returns the value in one lane of v if it exists already, and otherwise zero.
func Known(m *ir.Module, v ir.Value, i int) ir.Value {
	switch lanes := m.Lanes(m.Type(v)); {
	case lanes == 1:
		return v
	case m.Code(v) != spirv.OpCompositeConstruct:
		return m.ConstantPart(v, i)
	}
	for _, part := range m.Args(v) {
		lanes := m.Lanes(m.Type(part))
		if i < lanes {
			return Known(m, part, i)
		}
		i -= lanes
	}
	return 0
}

// Constants returns the bits of a scalar or a vector of up to four, and whether it is a constant of 32 bits.
func Constants(m *ir.Module, v ir.Value) (lanes [4]uint32, ok bool) {
	t := m.Type(v)
	if m.Info(m.Scalar(t)).Width != 32 || m.Lanes(t) > len(lanes) {
		return lanes, false
	}
	for i := range m.Lanes(t) {
		bits, ok := m.ScalarBits(Known(m, v, i))
		if !ok {
			return lanes, false
		}
		lanes[i] = uint32(bits)
	}
	return lanes, true
}

// ConstantFloat returns the value of an F32 constant, and NaN for anything else.
func ConstantFloat(m *ir.Module, v ir.Value) float64 {
	if bits, ok := m.ScalarBits(v); ok && m.Type(v) == ir.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.NaN()
}

// IsZero reports whether v is a constant whose lanes are all zero, of either sign.
func IsZero(m *ir.Module, v ir.Value) bool {
	lanes, ok := Constants(m, v)
	bits := lanes[0] | lanes[1] | lanes[2] | lanes[3]
	if m.Scalar(m.Type(v)) == ir.F32 {
		bits <<= 1
	}
	return ok && bits == 0
}

// Lane returns one lane of v.
func (b Builder) Lane(v ir.Value, i int) ir.Value {
	if known := Known(b.M, v, i); known != 0 {
		return known
	}
	return b.Extract(v, uint32(i))
}

// First returns the first n lanes of v.
func (b Builder) First(v ir.Value, n int) ir.Value {
	m := b.M
	switch {
	case m.Lanes(m.Type(v)) == n:
		return v
	case n == 1:
		return b.Lane(v, 0)
	case m.Code(v) == spirv.OpCompositeConstruct && m.Lanes(m.Type(m.Arg(v, 0))) >= n:
		return b.First(m.Arg(v, 0), n)
	}
	var parts [4]ir.Value
	for i := range n {
		if parts[i] = Known(m, v, i); parts[i] == 0 {
			return b.Swizzle(v, []uint32{0, 1, 2, 3}[:n]...)
		}
	}
	return b.Vector(parts[:n]...)
}

// Vector joins scalars of one type.
func (b Builder) Vector(parts ...ir.Value) ir.Value {
	m := b.M
	if len(parts) == 1 {
		return parts[0]
	}
	t := m.Vector(m.Type(parts[0]), len(parts))
	for _, part := range parts {
		if m.Code(part) != spirv.OpConstant {
			return b.Construct(t, parts...)
		}
	}
	return m.Composite(t, parts...)
}

// Splat returns v in n lanes.
func (b Builder) Splat(v ir.Value, n int) ir.Value {
	return b.Vector([]ir.Value{v, v, v, v}[:n]...)
}

// Arithmetic inserts an op whose result has the type of its first operand.
func (b Builder) Arithmetic(code spirv.Op, args ...ir.Value) ir.Value {
	return b.Op(code, b.M.Type(args[0]), args...)
}

// Convert returns v with lanes of another width of float, or another signedness. Zero stays zero.
func (b Builder) Convert(v ir.Value, scalar ir.Type) ir.Value {
	m := b.M
	if v == 0 || m.Scalar(m.Type(v)) == scalar {
		return v
	}
	t := m.WithScalar(m.Type(v), scalar)
	if m.Kind(scalar) == ir.KindFloat {
		return b.Op(spirv.OpFConvert, t, v)
	}
	lanes, ok := Constants(m, v)
	if !ok {
		return b.Bitcast(t, v)
	}
	var parts [len(lanes)]ir.Value
	for i := range m.Lanes(t) {
		parts[i] = m.Constant(scalar, uint64(lanes[i]))
	}
	return b.Vector(parts[:m.Lanes(t)]...)
}

// Float32 returns floats as F32.
func (b Builder) Float32(v ir.Value) ir.Value { return b.Convert(v, ir.F32) }

// Signed returns integers as S32.
func (b Builder) Signed(v ir.Value) ir.Value { return b.Convert(v, ir.S32) }

// ToFloat converts signed or unsigned integers by value.
func (b Builder) ToFloat(v ir.Value) ir.Value {
	t := b.M.Type(v)
	if b.M.Scalar(t) == ir.U32 {
		return b.Op(spirv.OpConvertUToF, b.M.WithScalar(t, ir.F32), v)
	}
	return b.Op(spirv.OpConvertSToF, b.M.WithScalar(t, ir.F32), v)
}

// Derivatives returns how v changes along each axis of the screen.
func (b Builder) Derivatives(v ir.Value) (dx, dy ir.Value) {
	return b.Arithmetic(spirv.OpDPdx, v), b.Arithmetic(spirv.OpDPdy, v)
}

// Gradients returns those with which a sample at v gets its implicit level, with a bias unless that is zero.
func (b Builder) Gradients(v, bias ir.Value) (dx, dy ir.Value) {
	if dx, dy = b.Derivatives(v); bias == 0 {
		return dx, dy
	}
	scale := b.Splat(b.Op(spirv.OpGLExp2, ir.F32, b.Float32(bias)), b.M.Lanes(b.M.Type(v)))
	return b.Arithmetic(spirv.OpFMul, dx, scale), b.Arithmetic(spirv.OpFMul, dy, scale)
}
