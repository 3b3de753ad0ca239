package spirv

import (
	"encoding/binary"
	"math/bits"
)

// StringWords returns how many of words the literal string at their start
// takes, or 0 if it has no end.
func StringWords(words []uint32) int {
	for i, w := range words {
		if zeroBytes(w) != 0 {
			return i + 1
		}
	}
	return 0
}

// StringLength returns how many bytes the literal string at the start of words has, or -1 if it has no end.
func StringLength(words []uint32) int {
	for i, w := range words {
		if zeros := zeroBytes(w); zeros != 0 {
			return 4*i + bits.TrailingZeros32(zeros)/8
		}
	}
	return -1
}

// zeroBytes returns zero if no byte of w is, and otherwise a number whose lowest bit is in the first such byte.
func zeroBytes(w uint32) uint32 { return (w - 0x01010101) &^ w & 0x80808080 }

// DecodeString returns the literal string at the start of words, and the words after it.
func DecodeString(words []uint32) (string, []uint32) {
	text := AppendText(make([]byte, 0, 64), words)
	return string(text), words[min(len(text)/4+1, len(words)):]
}

// AppendText appends the bytes of the literal string at the start of words.
func AppendText(text []byte, words []uint32) []byte {
	for _, w := range words {
		text = binary.LittleEndian.AppendUint32(text, w)
		if zeros := zeroBytes(w); zeros != 0 {
			return text[:len(text)-4+bits.TrailingZeros32(zeros)/8]
		}
	}
	return text
}

// AppendString appends text to words as a literal string.
func AppendString(words []uint32, text string) []uint32 {
	for ; len(text) >= 4; text = text[4:] {
		words = append(words, uint32(text[0])|uint32(text[1])<<8|uint32(text[2])<<16|uint32(text[3])<<24)
	}
	var last uint32
	for i := range len(text) {
		last |= uint32(text[i]) << (8 * i)
	}
	return append(words, last)
}
