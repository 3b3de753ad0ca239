package legalize

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// texelBuilder reshapes the operands and results of image instructions. It looks
// through constants and vector constructors, so that the output stays short.
type texelBuilder struct{ ir.Builder }

// knownLane returns the value in one lane of v if it exists already, and otherwise zero.
func knownLane(m *ir.Module, v ir.Value, i int) ir.Value {
	switch lanes := m.Lanes(m.Type(v)); {
	case lanes == 1:
		return v
	case m.Code(v) != spirv.OpCompositeConstruct:
		return m.ConstantPart(v, i)
	}
	for _, part := range m.Args(v) {
		lanes := m.Lanes(m.Type(part))
		if i < lanes {
			return knownLane(m, part, i)
		}
		i -= lanes
	}
	return 0
}

// constantLanes returns the bits of a scalar or a vector of up to four, and whether it is a constant of 32 bits.
func constantLanes(m *ir.Module, v ir.Value) (lanes [4]uint32, ok bool) {
	t := m.Type(v)
	if m.Info(m.Scalar(t)).Width != 32 || m.Lanes(t) > len(lanes) {
		return lanes, false
	}
	for i := range m.Lanes(t) {
		bits, ok := m.ScalarBits(knownLane(m, v, i))
		if !ok {
			return lanes, false
		}
		lanes[i] = uint32(bits)
	}
	return lanes, true
}

// constantFloat returns the value of an F32 constant, and NaN for anything else.
func constantFloat(m *ir.Module, v ir.Value) float64 {
	if bits, ok := m.ScalarBits(v); ok && m.Type(v) == ir.F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.NaN()
}

// isZero reports whether v is a constant whose lanes are all zero, of either sign.
func isZero(m *ir.Module, v ir.Value) bool {
	lanes, ok := constantLanes(m, v)
	bits := lanes[0] | lanes[1] | lanes[2] | lanes[3]
	if m.Scalar(m.Type(v)) == ir.F32 {
		bits <<= 1
	}
	return ok && bits == 0
}

func (b texelBuilder) lane(v ir.Value, i int) ir.Value {
	if known := knownLane(b.M, v, i); known != 0 {
		return known
	}
	return b.Extract(v, uint32(i))
}

// first returns the first n lanes of v.
func (b texelBuilder) first(v ir.Value, n int) ir.Value {
	m := b.M
	switch {
	case m.Lanes(m.Type(v)) == n:
		return v
	case n == 1:
		return b.lane(v, 0)
	case m.Code(v) == spirv.OpCompositeConstruct && m.Lanes(m.Type(m.Arg(v, 0))) >= n:
		return b.first(m.Arg(v, 0), n)
	}
	var parts [4]ir.Value
	for i := range n {
		if parts[i] = knownLane(m, v, i); parts[i] == 0 {
			return b.Swizzle(v, []uint32{0, 1, 2, 3}[:n]...)
		}
	}
	return b.vector(parts[:n]...)
}

// vector joins scalars of one type.
func (b texelBuilder) vector(parts ...ir.Value) ir.Value {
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

func (b texelBuilder) splat(v ir.Value, n int) ir.Value {
	return b.vector([]ir.Value{v, v, v, v}[:n]...)
}

// arithmetic inserts an op whose result has the type of its first operand.
func (b texelBuilder) arithmetic(code spirv.Op, args ...ir.Value) ir.Value {
	return b.Op(code, b.M.Type(args[0]), args...)
}

// convert returns v with lanes of another width of float, or another signedness. Zero stays zero.
func (b texelBuilder) convert(v ir.Value, scalar ir.Type) ir.Value {
	m := b.M
	if v == 0 || m.Scalar(m.Type(v)) == scalar {
		return v
	}
	t := m.WithScalar(m.Type(v), scalar)
	if m.Kind(scalar) == ir.KindFloat {
		return b.Op(spirv.OpFConvert, t, v)
	}
	lanes, ok := constantLanes(m, v)
	if !ok {
		return b.Bitcast(t, v)
	}
	var parts [len(lanes)]ir.Value
	for i := range m.Lanes(t) {
		parts[i] = m.Constant(scalar, uint64(lanes[i]))
	}
	return b.vector(parts[:m.Lanes(t)]...)
}

func (b texelBuilder) float32(v ir.Value) ir.Value { return b.convert(v, ir.F32) }

func (b texelBuilder) signed(v ir.Value) ir.Value { return b.convert(v, ir.S32) }

// toFloat converts signed or unsigned integers by value.
func (b texelBuilder) toFloat(v ir.Value) ir.Value {
	t := b.M.Type(v)
	if b.M.Scalar(t) == ir.U32 {
		return b.Op(spirv.OpConvertUToF, b.M.WithScalar(t, ir.F32), v)
	}
	return b.Op(spirv.OpConvertSToF, b.M.WithScalar(t, ir.F32), v)
}

func (b texelBuilder) derivatives(v ir.Value) (dx, dy ir.Value) {
	return b.arithmetic(spirv.OpDPdx, v), b.arithmetic(spirv.OpDPdy, v)
}

// maxIndex is beyond every texture's layers and levels, and well within an S32.
const maxIndex = 1 << 16

// nearestLayer rounds an array layer as Vulkan does, to even. WGSL clamps it.
func (b texelBuilder) nearestLayer(layer ir.Value) ir.Value {
	if known := constantFloat(b.M, layer); !math.IsNaN(known) {
		return b.M.ConstS32(int32(min(max(math.RoundToEven(known), 0), maxIndex)))
	}
	return b.Op(spirv.OpConvertFToS, ir.S32, b.arithmetic(spirv.OpGLRoundEven, layer))
}

// nearestLevel gives the level that a sampler without mipmap filtering picks. It may be past the last.
func (b texelBuilder) nearestLevel(lod ir.Value) ir.Value {
	m := b.M
	if known := constantFloat(m, lod); !math.IsNaN(known) {
		return m.ConstS32(int32(min(max(math.Ceil(known-0.5), 0), maxIndex)))
	}
	lod = b.arithmetic(spirv.OpFSub, b.arithmetic(spirv.OpGLFMax, lod, m.ConstF32(0)), m.ConstF32(0.5))
	return b.Op(spirv.OpConvertFToS, ir.S32, b.arithmetic(spirv.OpGLCeil, lod))
}
