package writer

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// maxSuffixDigits keeps the number at the end of a name, and those after it, within 32 bits.
const maxSuffixDigits = 8

// spellIdentifier writes to room the identifier closest to the shader's name that
// WGSL's grammar allows. It is empty if nothing is left of the name.
func spellIdentifier(room *spelling, text string) []byte {
	const maxLength = 200
	s := spellLegalPart(room, text[:min(len(text), maxLength)])
	if len(s) == 0 {
		return s
	}
	for len(s) > 1 && s[0] == '_' && s[1] == '_' {
		s = slices.Delete(s, 0, 1)
	}
	isOurs := len(s) >= len(builtin.HelperPrefix) && string(s[:len(builtin.HelperPrefix)]) == builtin.HelperPrefix
	if isDigit(s[0]) || isOurs {
		s = slices.Insert(s, 0, 'v')
	}
	switch last := s[len(s)-1]; {
	case len(s) == 1 && last == '_':
		return s[:0]
	case !isDigit(last):
		return s
	}
	switch base, digits := cutSuffix(s); {
	case len(digits) > maxSuffixDigits:
		return append(s, '_')
	case len(base) == 0: // that of a temporary
		return slices.Insert(s, 0, 'v')
	}
	return s
}

// cutSuffix splits "color_12" into "color" and "12". Digits that start with 0 are no suffix.
func cutSuffix(s []byte) (base, digits []byte) {
	start := len(s)
	for start > 0 && isDigit(s[start-1]) {
		start--
	}
	if start == len(s) || start == 0 || s[start] == '0' || s[start-1] != '_' {
		return s, nil
	}
	return s[:start-1], s[start:]
}

// spellLegalPart writes text up to any parenthesis, where glslang starts the types of a
// function's parameters, with one underscore for each run of other characters inside it.
func spellLegalPart(room *spelling, text string) []byte {
	var size, afterGap uint8
	for {
		i := 0
		for i < len(text) && isWordByte(text[i]) {
			i++
		}
		size += uint8(copy(room[size:], text[:i]))
		if text = text[i:]; text == "" || text[0] == '(' && size > 0 {
			break
		}
		r, width := utf8.DecodeRuneInString(text)
		if r >= utf8.RuneSelf && unicode.Is(&letters, r) {
			size += uint8(copy(room[size:], text[:width]))
		} else if size != afterGap {
			room[size] = '_'
			size++
			afterGap = size
		}
		text = text[width:]
	}
	if size > 0 && size == afterGap {
		size--
	}
	return room[:size]
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = [256]bool{
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true, '_': true,
	'A': true, 'B': true, 'C': true, 'D': true, 'E': true, 'F': true, 'G': true, 'H': true, 'I': true, 'J': true, 'K': true, 'L': true, 'M': true,
	'N': true, 'O': true, 'P': true, 'Q': true, 'R': true, 'S': true, 'T': true, 'U': true, 'V': true, 'W': true, 'X': true, 'Y': true, 'Z': true,
	'a': true, 'b': true, 'c': true, 'd': true, 'e': true, 'f': true, 'g': true, 'h': true, 'i': true, 'j': true, 'k': true, 'l': true, 'm': true,
	'n': true, 'o': true, 'p': true, 'q': true, 'r': true, 's': true, 't': true, 'u': true, 'v': true, 'w': true, 'x': true, 'y': true, 'z': true,
}

// letters is the scripts beyond ASCII that are kept. Every version of Unicode
// since 3.0 allows them anywhere in an identifier, so every browser does.
var letters = unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0xc0, Hi: 0xd6, Stride: 1}, {Lo: 0xd8, Hi: 0xf6, Stride: 1}, {Lo: 0xf8, Hi: 0x21f, Stride: 1}, // Latin
	{Lo: 0x391, Hi: 0x3a1, Stride: 1}, {Lo: 0x3a3, Hi: 0x3ce, Stride: 1}, // Greek
	{Lo: 0x400, Hi: 0x481, Stride: 1},                                        // Cyrillic
	{Lo: 0x3041, Hi: 0x3094, Stride: 1}, {Lo: 0x30a1, Hi: 0x30fa, Stride: 1}, // kana
	{Lo: 0x30fc, Hi: 0x30fc, Stride: 1},
	{Lo: 0x4e00, Hi: 0x9fa5, Stride: 1}, // Han
	{Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, // Hangul
}}
