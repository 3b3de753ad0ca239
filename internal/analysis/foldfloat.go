package analysis

import (
	"math"
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

const (
	halfSign        = 0x8000
	halfInfinity    = 0x7c00
	halfQuietNaN    = 0x7e00
	halfFraction    = 10 // bits
	halfMinExponent = -14
)

// FloatValue returns the number that the bits of an IEEE float of width 16, 32 or 64 stand for.
func FloatValue(bits uint64, width uint32) float64 {
	switch width {
	case 16:
		return halfValue(bits)
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FloatBits returns the IEEE float of width 16, 32 or 64 that is nearest to f, ties to even.
func FloatBits(f float64, width uint32) uint64 {
	switch width {
	case 16:
		return halfBits(f)
	case 32:
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

func halfValue(bits uint64) float64 {
	exponent, fraction := int(bits&halfInfinity>>halfFraction), bits&(1<<halfFraction-1)
	var f float64
	switch {
	case bits&halfInfinity == halfInfinity:
		f = math.Float64frombits(0x7ff<<52 | fraction<<(52-halfFraction))
	case exponent == 0:
		f = math.Ldexp(float64(fraction), halfMinExponent-halfFraction)
	default:
		f = math.Ldexp(float64(fraction|1<<halfFraction), exponent-1+halfMinExponent-halfFraction)
	}
	if bits&halfSign != 0 {
		return math.Copysign(f, -1)
	}
	return f
}

func halfBits(f float64) uint64 {
	sign := math.Float64bits(f) >> 48 & halfSign
	switch {
	case math.IsNaN(f):
		return sign | halfQuietNaN
	case math.IsInf(f, 0):
		return sign | halfInfinity
	}
	exponent := max(math.Ilogb(f), halfMinExponent)
	// The leading one, and a carry from rounding, add to the exponent's field.
	significand := uint64(math.RoundToEven(math.Ldexp(math.Abs(f), halfFraction-exponent)))
	return sign | min(uint64(exponent-halfMinExponent)<<halfFraction+significand, halfInfinity)
}

// foldFloat computes in 64 bits. Rounding again to 32 or 16 is harmless for
// these operations, since 64 has over twice the precision.
func foldFloat(code spirv.Op, width uint32, x, y float64) (uint64, Outcome) {
	var f float64
	switch code {
	case spirv.OpFConvert:
		f = x
	case spirv.OpQuantizeToF16:
		if f = halfValue(halfBits(x)); math.Ilogb(f) < halfMinExponent {
			f = math.Copysign(0, x)
		}
	case spirv.OpFNegate:
		f = -x
	case spirv.OpFAdd:
		f = x + y
	case spirv.OpFSub:
		f = x - y
	case spirv.OpFMul:
		f = x * y
	case spirv.OpFDiv:
		f = x / y
	case spirv.OpFRem, spirv.OpFMod:
		if y == 0 {
			return 0, Undefined
		}
		if f = math.Mod(x, y); code == spirv.OpFMod && f != 0 && (f < 0) != (y < 0) {
			f += y
		}
	default:
		return 0, Unknown
	}
	return FloatBits(f, width), Defined
}

func floatToInt(code spirv.Op, width uint32, f float64) (uint64, Outcome) {
	f, end := math.Trunc(f), math.Ldexp(1, int(width))
	switch {
	case code != spirv.OpConvertFToU && code != spirv.OpConvertFToS:
		return 0, Unknown
	case code == spirv.OpConvertFToU && f >= 0 && f < end:
		return uint64(f), Defined
	case code == spirv.OpConvertFToS && f >= -end/2 && f < end/2:
		return uint64(int64(f)), Defined
	}
	return 0, Undefined
}

func intToFloat(code spirv.Op, toWidth, fromWidth uint32, n uint64) (uint64, Outcome) {
	if code != spirv.OpConvertUToF && code != spirv.OpConvertSToF {
		return 0, Unknown
	}
	sign := 1.0
	if signed := ir.SignExtend(n, fromWidth); code == spirv.OpConvertSToF && signed < 0 {
		sign, n = -1, uint64(-signed)
	}
	// Bits that a float64 cannot hold become one sticky bit, so that only one rounding counts.
	if excess := bits.Len64(n) - 53; toWidth < 64 && excess > 0 && n&(1<<excess-1) != 0 {
		n = (n>>excess | 1) << excess
	}
	return FloatBits(sign*float64(n), toWidth), Defined
}

// IsNonFinite reports whether v is a scalar constant that is infinite or NaN.
func IsNonFinite(m *ir.Module, v ir.Value) bool {
	if m.Code(v) != spirv.OpConstant || m.Kind(m.Type(v)) != ir.KindFloat {
		return false
	}
	f := FloatValue(m.Bits(v), m.Info(m.Type(v)).Width)
	return math.IsInf(f, 0) || math.IsNaN(f)
}

// NumberOf returns the value of a scalar constant, or the default of a specialization constant. True is 1.
func NumberOf(m *ir.Module, v ir.Value) float64 {
	switch info, bits := m.Info(m.Type(v)), m.Bits(v); {
	case info.Encoding == ir.BFloat:
		return FloatValue(bits<<16, 32)
	case info.Encoding == ir.Float8E5M2:
		return FloatValue(bits<<8, 16)
	case info.Encoding == ir.Float8E4M3 && bits&0x7f == 0x7f:
		return math.NaN()
	case info.Encoding == ir.Float8E4M3: // as a half its exponent has a bias that is 8 too high
		return FloatValue(bits&0x80<<8|bits&0x7f<<7, 16) * 256
	case info.Kind == ir.KindFloat:
		return FloatValue(bits, info.Width)
	case info.Sign == ir.Signed:
		return float64(ir.SignExtend(bits, info.Width))
	default:
		return float64(bits)
	}
}
