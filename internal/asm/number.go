package asm

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

type numberKind uint8

const (
	notNumber numberKind = iota
	unsigned
	signed
	float
)

// numberType says how a literal is spelled and how many words it takes.
type numberType struct {
	width    uint32
	kind     numberKind
	fraction uint8 // of a float, the bits after the point; 0 if its format is unknown
}

var (
	wordType    = numberType{32, unsigned, 0}
	float32Type = numberType{32, float, 23}
	float64Type = numberType{64, float, 52}
	e4m3Type    = numberType{8, float, 3}
)

// declaredNumber returns the type that an instruction declares, given its operands after the result.
func declaredNumber(op spirv.Op, operands []uint32) numberType {
	switch {
	case op == spirv.OpTypeInt && len(operands) == 2 && operands[1] == 0:
		return numberType{operands[0], unsigned, 0}
	case op == spirv.OpTypeInt && len(operands) == 2:
		return numberType{operands[0], signed, 0}
	case op == spirv.OpTypeFloat && len(operands) > 0:
		for _, f := range floatFormats {
			if f.width == operands[0] && f.encoded == (len(operands) > 1) && (!f.encoded || uint32(f.encoding) == operands[1]) {
				return f.numberType
			}
		}
		return numberType{operands[0], float, 0}
	}
	return numberType{}
}

var floatFormats = [...]struct {
	numberType
	name     string
	encoded  bool
	encoding spirv.FPEncoding
}{
	{float32Type, "float", false, 0},
	{float64Type, "double", false, 0},
	{numberType{16, float, 10}, "half", false, 0},
	{numberType{16, float, 7}, "bfloat16", true, spirv.FPEncodingBFloat16KHR},
	{e4m3Type, "fp8e4m3", true, spirv.FPEncodingFloat8E4M3EXT},
	{numberType{8, float, 2}, "fp8e5m2", true, spirv.FPEncodingFloat8E5M2EXT},
}

func (t numberType) String() string {
	return strconv.Itoa(int(t.width)) + "-bit " + [...]string{unsigned: "unsigned integer", signed: "signed integer", float: "float"}[t.kind]
}

func (t numberType) words() int { return int((uint64(t.width) + 31) / 32) }

// hasSyntax reports whether values of t can be written as numbers, and not only as raw words.
func (t numberType) hasSyntax() bool {
	return t.width > 0 && t.width <= 64 && (t.kind != float || t.fraction > 0)
}

// bias returns the exponent bias of a float type.
func (t numberType) bias() int { return 1<<(t.width-uint32(t.fraction)-2) - 1 }

// infinity is the bits of a float whose exponent is all ones.
func (t numberType) infinity() uint64 { return uint64(2*t.bias()+1) << t.fraction }

var (
	errSyntax = errors.New("is not a")
	errRange  = errors.New("does not fit in a")
)

// parse returns the bits of a literal. Those of a signed integer are extended to 64.
func (t numberType) parse(text string) (uint64, error) {
	negative := strings.HasPrefix(text, "-")
	if negative || strings.HasPrefix(text, "+") {
		text = text[1:]
	}
	hex := len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x'
	if hex {
		text = text[2:]
	}
	if t.kind != float {
		return t.parseInt(text, negative, hex)
	}
	parse := t.parseDecimalFloat
	if hex {
		parse = t.parseHexFloat
	}
	value, err := parse(text)
	if negative {
		value |= 1 << (t.width - 1)
	}
	return value, err
}

func (t numberType) parseInt(digits string, negative, hex bool) (uint64, error) {
	base := 10
	if hex {
		base = 16
	} else if len(digits) > 1 && digits[0] == '0' {
		base = 8
	}
	value, err := strconv.ParseUint(digits, base, int(t.width))
	half := uint64(1) << (t.width - 1)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errSyntax
	case err != nil, negative && (t.kind == unsigned || value > half):
		return 0, errRange
	case negative:
		return -value, nil
	case t.kind == unsigned || value < half:
		return value, nil
	case hex: // spells the bits, so it may set the sign
		return value | -half, nil
	}
	return 0, errRange
}

// parseDecimalFloat rounds to the nearest float of 32 or 64 bits, and from
// there toward zero for a narrower one, as spirv-as does.
func (t numberType) parseDecimalFloat(text string) (uint64, error) {
	if text == "" || text[0] == '-' || text[0] == '+' || strings.Trim(text, "0123456789.eE+-") != "" || strings.ContainsAny(text, "_xX") {
		return 0, errSyntax
	}
	value, err := strconv.ParseFloat(text, max(32, int(t.width)))
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errSyntax
	}
	fraction, exponent := math.Frexp(value)
	packed, fits := t.pack(uint64(fraction*(1<<53)), exponent-53)
	largest := t.infinity() - 1
	if t == e4m3Type { // it has no infinity, and one NaN
		largest = 0x7e
	}
	if err != nil || !fits || packed > largest {
		return 0, errRange
	}
	return packed, nil
}

// parseHexFloat reads "1.8p+3". An exponent just above the largest spells an infinity or a NaN.
func (t numberType) parseHexFloat(text string) (uint64, error) {
	digits, power, _ := strings.Cut(text, "p")
	scale, err := strconv.ParseInt(power, 10, 28)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errSyntax
	}
	mantissa, exponent, afterPoint := uint64(0), int(scale), false
	for i := range len(digits) {
		if digits[i] == '.' && !afterPoint {
			afterPoint = true
			continue
		}
		digit, err := strconv.ParseUint(digits[i:i+1], 16, 8)
		if err != nil {
			return 0, errSyntax
		}
		if afterPoint {
			exponent -= 4
		}
		if mantissa>>60 == 0 {
			mantissa = mantissa<<4 | digit
		} else {
			exponent += 4
		}
	}
	packed, fits := t.pack(mantissa, exponent)
	switch {
	case fits:
		return packed, nil
	case t == e4m3Type:
		return 0, errRange
	}
	return t.infinity(), nil
}

// pack returns the bits of mantissa * 2^exponent, rounded toward zero, and whether the exponent fits.
func (t numberType) pack(mantissa uint64, exponent int) (uint64, bool) {
	if mantissa == 0 {
		return 0, true
	}
	biased := exponent + bits.Len64(mantissa) - 1 + t.bias()
	mantissa = mantissa << bits.LeadingZeros64(mantissa) >> (63 - t.fraction)
	if biased <= 0 {
		return mantissa >> (1 - biased), true
	}
	return uint64(biased-1)<<t.fraction + mantissa, biased <= 2*t.bias()+1
}

// appendLiteral spells the literal that takes the given words.
func (t numberType) appendLiteral(dst []byte, words []uint32) []byte {
	if !t.hasSyntax() {
		for i, w := range words {
			if i > 0 {
				dst = append(dst, ' ')
			}
			dst = appendWord(append(dst, '!'), w)
		}
		return dst
	}
	value, extended := uint64(words[0]), int64(int32(words[0]))
	if t.width > 32 {
		value |= uint64(words[1]) << 32
		extended = int64(value)
	}
	switch t.kind {
	case signed:
		return strconv.AppendInt(dst, extended, 10)
	case float:
		return t.appendFloat(dst, value)
	}
	return strconv.AppendUint(dst, value, 10)
}

// appendFloat writes zero and the normal floats of 32 or 64 bits in decimal, and all others in hexadecimal.
func (t numberType) appendFloat(dst []byte, value uint64) []byte {
	magnitude := value & (1<<(t.width-1) - 1)
	if magnitude == 0 || magnitude>>t.fraction != 0 && magnitude < t.infinity() {
		switch t {
		case float32Type:
			return strconv.AppendFloat(dst, float64(math.Float32frombits(uint32(value))), 'g', 9, 32)
		case float64Type:
			return strconv.AppendFloat(dst, math.Float64frombits(value), 'g', 17, 64)
		}
	}
	if value>>(t.width-1)&1 != 0 {
		dst = append(dst, '-')
	}
	if magnitude == 0 {
		return append(dst, "0x0p+0"...)
	}
	exponent, fraction := int(magnitude>>t.fraction)-t.bias(), magnitude<<(64-t.fraction)
	if magnitude>>t.fraction == 0 {
		zeros := bits.LeadingZeros64(fraction)
		exponent, fraction = exponent-zeros, fraction<<(zeros+1)
	}
	dst = append(dst, "0x1"...)
	if fraction != 0 {
		dst = append(dst, '.')
	}
	for ; fraction != 0; fraction <<= 4 {
		dst = append(dst, "0123456789abcdef"[fraction>>60])
	}
	if dst = append(dst, 'p'); exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}

func appendWord(dst []byte, word uint32) []byte { return strconv.AppendUint(dst, uint64(word), 10) }
