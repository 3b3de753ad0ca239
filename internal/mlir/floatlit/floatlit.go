// Package floatlit converts between the bits of a float and its literal in MLIR text. It writes
// exactly the digits that MLIR does. It assumes a float type of at most 64 bits.
package floatlit

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// format is the layout of a floating-point type.
type format struct {
	exponent, fraction int  // in bits
	finite             bool // it has no infinity, and only all ones is a NaN
}

func formatOf(info *ir.TypeInfo) format {
	switch {
	case info.Encoding == ir.BFloat:
		return format{8, 7, false}
	case info.Encoding == ir.Float8E4M3:
		return format{4, 3, true}
	case info.Encoding == ir.Float8E5M2:
		return format{5, 2, false}
	case info.Width == 16:
		return format{5, 10, false}
	case info.Width == 32:
		return format{8, 23, false}
	}
	return format{11, 52, false}
}

func (f format) signBit() uint64 { return 1 << (f.exponent + f.fraction) }

// beyond returns the smallest magnitude, as bits, that is not a finite number.
func (f format) beyond() uint64 {
	if f.finite {
		return f.signBit() - 1
	}
	return f.signBit() - 1<<f.fraction
}

// leastExponent returns the power of two that the smallest subnormal number is.
func (f format) leastExponent() int { return 2 - 1<<(f.exponent-1) - f.fraction }

// round returns the bits of the nearest value to x, which is no NaN.
func (f format) round(x float64) uint64 {
	var bits uint64
	if math.IsInf(x, 0) {
		bits = f.beyond()
	} else if x != 0 {
		_, top := math.Frexp(x)
		step := max(top-1-f.fraction, f.leastExponent())
		// The implicit bit, or a carry out of the fraction, adds to the exponent.
		bits = uint64(step-f.leastExponent())<<f.fraction + uint64(math.RoundToEven(math.Ldexp(math.Abs(x), -step)))
		bits = min(bits, f.beyond())
	}
	if math.Signbit(x) {
		bits |= f.signBit()
	}
	return bits
}

// Round returns the bits of the value of a type that is nearest to x, which must not be a NaN.
func Round(typ *ir.TypeInfo, x float64) uint64 { return formatOf(typ).round(x) }

// IsDecimal reports whether Append writes a value in decimal, and not as its bits in hexadecimal.
func IsDecimal(typ *ir.TypeInfo, bits uint64) bool {
	_, ok := decimalText(formatOf(typ), bits)
	return ok
}

// Append appends the literal for a value of a type.
func Append(dst []byte, typ *ir.TypeInfo, bits uint64) []byte {
	if text, ok := decimalText(formatOf(typ), bits); ok {
		return append(dst, text...)
	}
	return fmt.Appendf(dst, "0x%X", bits)
}

// decimalText spells a float as MLIR does: with six digits if they read back
// exactly, and else with all that the format may need. It fails for what MLIR
// writes in hexadecimal: infinities, NaNs and text without a point.
func decimalText(f format, bits uint64) (string, bool) {
	sign, magnitude := "", bits&(f.signBit()-1)
	if bits != magnitude {
		sign = "-"
	}
	if magnitude >= f.beyond() {
		return "", false
	}
	if magnitude == 0 {
		return sign + "0.000000e+00", true
	}
	const short = 6
	digits, power := f.digits(magnitude, short)
	text := fmt.Sprintf("%s.%s%se%+03d", digits[:1], digits[1:], "000000"[len(digits)-1:], power+len(digits)-1)
	if x, _ := strconv.ParseFloat(text, 64); f.round(x) == magnitude {
		return sign + text, true
	}

	const mostZeros = 3
	precision := 2 + (f.fraction+1)*59/196
	digits, power = f.digits(magnitude, precision)
	switch whole := power + len(digits); {
	case power > mostZeros || power >= 0 && whole > precision || whole-1 < -mostZeros:
		if len(digits) == 1 {
			digits += "0"
		}
		return fmt.Sprintf("%s%s.%sE%+d", sign, digits[:1], digits[1:], whole-1), true
	case power >= 0:
		return "", false
	case whole > 0:
		return sign + digits[:whole] + "." + digits[whole:], true
	default:
		return sign + "0." + strings.Repeat("0", -whole) + digits, true
	}
}

// digits returns at most precision digits, without trailing zeros, and the power of ten
// of the last. To match MLIR it first cuts the number to about that many digits, by an
// estimate from its bits, and only rounds what is left: 0.7 has the six digits 699999.
func (f format) digits(magnitude uint64, precision int) (string, int) {
	significand, power := magnitude&(1<<f.fraction-1), f.leastExponent()
	if biased := int(magnitude >> f.fraction); biased > 0 {
		significand, power = significand|1<<f.fraction, power+biased-1
	}
	for ; significand&1 == 0; significand >>= 1 {
		power++
	}
	raise := func(base int64, n int) *big.Int { return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil) }
	n := new(big.Int).SetUint64(significand)
	if power > 0 {
		n, power = n.Lsh(n, uint(power)), 0
	} else {
		n.Mul(n, raise(5, -power))
	}
	if cut := (n.BitLen() - (precision*196+58)/59) * 59 / 196; cut > 0 {
		n.Quo(n, raise(10, cut))
		power += cut
	}
	text := n.String()
	if len(text) > precision {
		kept, _ := strconv.ParseUint(text[:precision], 10, 64)
		if text[precision] >= '5' {
			kept++
		}
		text, power = strconv.FormatUint(kept, 10), power+len(text)-precision
	}
	trimmed := strings.TrimRight(text, "0")
	return trimmed, power + len(text) - len(trimmed)
}
