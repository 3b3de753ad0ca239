package wgsl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

// name is an identifier: base, or base_suffix. No base ends like a suffix
// unless it has one, so that equal spellings are equal names. Temporaries have no base.
type name struct {
	base   string
	suffix uint32
}

func (n name) appendTo(out []byte) []byte {
	out = append(out, n.base...)
	if n.suffix != 0 {
		out = appendNumber(append(out, '_'), n.suffix)
	}
	return out
}

// identifier returns the name closest to the shader's that WGSL allows, or fallback if nothing is left of it.
func identifier(text, fallback string) name {
	const maxLength, maxSuffixDigits = 200, 8
	text = legalPart(text[:min(len(text), maxLength)])
	for strings.HasPrefix(text, "__") {
		text = text[1:]
	}
	if text != "" && isDigit(text[0]) || strings.HasPrefix(text, legalize.HelperPrefix) {
		text = "v" + text
	}

	n, start := name{base: text}, len(text)
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	switch digits := text[start:]; {
	case digits == "" || digits[0] == '0' || text[start-1] != '_':
	case len(digits) > maxSuffixDigits:
		n.base += "_"
	default:
		suffix, _ := strconv.Atoi(digits)
		n = name{text[:start-1], uint32(suffix)}
	}
	switch {
	case n.base == "" && n.suffix != 0:
		n.base = "v"
	case n.base == "" || n.base == "_":
		n.base = fallback
	case n.suffix == 0 && isReserved(n.base):
		n.suffix = 1
	}
	return n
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

// legalPart returns text up to any parenthesis, where glslang starts the types of a
// function's parameters, with one underscore for each run of other characters inside it.
func legalPart(text string) string {
	plain := 0
	for plain < len(text) && isWordByte(text[plain]) {
		plain++
	}
	if plain == len(text) || plain > 0 && text[plain] == '(' {
		return text[:plain]
	}
	var buffer [64]byte
	spelled, gap := append(buffer[:0], text[:plain]...), false
	for _, r := range text[plain:] {
		if r == '(' && len(spelled) > 0 {
			break
		}
		if r < utf8.RuneSelf && !isWordByte(byte(r)) || r >= utf8.RuneSelf && !unicode.Is(&letters, r) {
			gap = len(spelled) > 0
			continue
		}
		if gap {
			spelled = append(spelled, '_')
		}
		spelled, gap = utf8.AppendRune(spelled, r), false
	}
	return string(spelled)
}

// declare takes a name for a variable, a function or a type, and returns its index in w.names.
func (w *writer) declare(text, fallback string, owner scope) uint32 {
	n := identifier(text, fallback)
	if n.base == "" {
		return w.temporary()
	}
	if n.suffix == 0 && isPredeclared(n.base) {
		n.suffix = 1
	}
	return w.keep(w.identifiers.take(n, owner, w.clock.function))
}

func (w *writer) temporary() uint32 {
	w.temporaries++
	return w.keep(name{suffix: w.temporaries})
}

func (w *writer) keep(n name) uint32 {
	w.names = append(ir.Grow(w.names, 1), n)
	return uint32(len(w.names) - 1)
}

func (w *writer) name(index uint32) { w.out = w.names[index].appendTo(w.out) }

// declareLocal names a value of the current function, and writes the name.
func (w *writer) declareLocal(v ir.Value) {
	info := &w.values[v]
	if text := w.m.Name(v); text != "" {
		info.name = w.declare(text, "", w.clock.function)
	} else {
		info.name = w.temporary()
	}
	w.name(info.name)
}

// nameModuleScope gives first choice to what the host refers to by name.
func (w *writer) nameModuleScope() {
	m := w.m
	w.clock.function = moduleScope
	give := func(v ir.Value, text, fallback string) {
		if info := &w.values[v]; info.name == 0 {
			info.name = w.declare(text, fallback, moduleScope)
		}
	}
	for i := range w.u.Entries {
		entry := &w.u.Entries[i]
		give(entry.Function, entry.Name, "main")
		w.values[entry.Function].entry = uint32(i + 1)
	}
	for _, o := range w.u.Overrides {
		give(o.Value, m.Name(o.Value), "constant")
	}
	for _, v := range w.u.Globals {
		text := m.Name(v)
		if text == "" { // GLSL's blocks need no name of their own
			text = uncapitalized(m.Struct(m.Pointee(v)).Name)
		}
		give(v, text, "global")
	}
	for _, function := range w.u.Functions {
		give(function, m.Name(function), "func")
	}
}

func uncapitalized(text string) string {
	rest := strings.TrimLeftFunc(text, unicode.IsUpper)
	return strings.ToLower(text[:len(text)-len(rest)]) + rest
}

// member writes the name of a member of the struct t.
func (w *writer) member(t ir.Type, i uint32) {
	info := &w.types[t]
	if info.members == 0 {
		info.members = uint32(len(w.names))
		for _, member := range w.m.Members(t) {
			w.keep(w.members.take(identifier(member.Name, "field"), scope(t), scope(t)))
		}
	}
	w.name(info.members + i)
}
