package spirv

import "strings"

// StringWords returns how many of words the literal string at their start
// takes, or 0 if it has no end.
func StringWords(words []uint32) int {
	for i, w := range words {
		if (w-0x01010101)&^w&0x80808080 != 0 {
			return i + 1
		}
	}
	return 0
}

// DecodeString returns the literal string at the start of words, and the words after it.
func DecodeString(words []uint32) (string, []uint32) {
	var text strings.Builder
	text.Grow(4 * StringWords(words))
	for i, w := range words {
		for shift := 0; shift < 32; shift += 8 {
			b := byte(w >> shift)
			if b == 0 {
				return text.String(), words[i+1:]
			}
			text.WriteByte(b)
		}
	}
	return text.String(), nil
}

// AppendString appends text to words as a literal string.
func AppendString(words []uint32, text string) []uint32 {
	for i := 0; i <= len(text); i += 4 {
		var w uint32
		for j := i; j < min(i+4, len(text)); j++ {
			w |= uint32(text[j]) << (8 * (j - i))
		}
		words = append(words, w)
	}
	return words
}
