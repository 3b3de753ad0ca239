package analysis

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// ParseSpecValue reads a value as a person writes it, or as the word that a Vulkan host would give:
// in hexadecimal for any type, and in decimal too for an integer or a boolean.
func ParseSpecValue(t *ir.TypeInfo, text string) (bits uint64, ok bool) {
	digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x")
	base, width := 10, int(t.Width)
	if isHex {
		base = 16
	}
	if t.Kind == ir.KindBool {
		width = 32
	}
	word, err := strconv.ParseUint(digits, base, width)
	switch {
	case t.Kind == ir.KindBool && err != nil:
		truth, err := strconv.ParseBool(text)
		if truth {
			bits = 1
		}
		return bits, err == nil
	case t.Kind == ir.KindBool:
		return min(word, 1), true
	case t.Encoding != ir.IEEE: // only the bits
		return word, isHex && err == nil
	case t.Kind == ir.KindFloat && (!isHex || err != nil):
		x, err := strconv.ParseFloat(text, max(32, width))
		return FloatBits(x, t.Width), err == nil
	case t.Sign == ir.Signed && err != nil:
		n, err := strconv.ParseInt(text, 10, width)
		return uint64(n), err == nil
	}
	return word, err == nil
}
