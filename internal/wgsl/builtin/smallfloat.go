package builtin

import "strconv"

// A smallFloat is a format of floats below 32 bits, as the placeholders of helpers/small.wgsl have it.
type smallFloat []string

// small describes a format by its bits, those of its fraction, the bias of its exponent, and the bits of its highest finite number.
func small(name string, width, digits, bias, largest int) smallFloat {
	return smallFloat{
		"$format", name, "$width", strconv.Itoa(width), "$digits", strconv.Itoa(digits), "$least", strconv.Itoa(128 - bias),
		"$largest", "0x" + strconv.FormatInt(int64(largest), 16), "$step", "0x1p" + strconv.Itoa(1-bias-digits),
	}
}

var (
	half   = small("half", 16, 10, 15, 0x7bff)
	bfloat = small("bfloat", 16, 7, 127, 0x7f7f)
	e4m3   = small("e4m3", 8, 3, 7, 0x7e)
	e5m2   = small("e5m2", 8, 2, 15, 0x7b)
)

func (f smallFloat) widen() helper {
	return helper{Info: pure("widen small", floats32, unsigned), with: f}
}

// modes has, in the order of spirv.FPRoundingMode, what each adds to a helper's name, and when it rounds away from zero.
var modes = [...]struct{ suffix, up string }{
	{"", "rest + (down & $U(1)) > half"}, {"_rtz", "false"}, {"_rtp", "(rest != $U()) & !negative"}, {"_rtn", "(rest != $U()) & negative"},
}

func (f smallFloat) round(mode int) helper {
	return helper{Info: pure("round small", words, floats), with: append(f[:len(f):len(f)], "$mode", modes[mode].suffix, "$up", modes[mode].up)}
}
