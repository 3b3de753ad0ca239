package wgsl

import (
	"strconv"
	"strings"
	"unicode"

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
		out = strconv.AppendUint(append(out, '_'), uint64(n.suffix), 10)
	}
	return out
}

// A scope is the function or struct that a name belongs to.
type scope uint32

const moduleScope = ^scope(0)

// namespace records the names in use. Nothing shadows anything, so a value can
// be written wherever its declaration is in scope.
type namespace map[name]claim

type claim struct {
	owner scope
	// tried is the last suffix that a collision with this name went on to, in the scope triedIn.
	tried   uint32
	triedIn scope
}

// take gives owner the name n, or if that is in use in the current scope, n with a higher suffix.
func (space namespace) take(n name, owner, current scope) name {
	first := space[n]
	if first.owner != moduleScope && first.owner != current {
		space[n] = claim{owner: owner}
		return n
	}
	free := n
	if first.triedIn == current {
		free.suffix = first.tried
	}
	for taken := true; taken; {
		free.suffix++
		other := space[free].owner
		taken = other == moduleScope || other == current
	}
	space[n], space[free] = claim{first.owner, free.suffix, current}, claim{owner: owner}
	return free
}

// identifier returns the name closest to the shader's that WGSL allows, or fallback if nothing is left of it.
func (w *writer) identifier(text, fallback string) name {
	const maxLength, maxSuffixDigits = 200, 8
	text = w.legalPart(text[:min(len(text), maxLength)])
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

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) || c == '_' }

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
func (w *writer) legalPart(text string) string {
	plain := 0
	for plain < len(text) && isWordByte(text[plain]) {
		plain++
	}
	if plain == len(text) || plain > 0 && text[plain] == '(' {
		return text[:plain]
	}
	start, gap := w.spellings.Len(), false
	w.spellings.Grow(max(len(text), 256-start))
	for _, r := range text {
		switch started := w.spellings.Len() > start; {
		case r <= unicode.MaxASCII && isWordByte(byte(r)) || r > unicode.MaxASCII && unicode.Is(&letters, r):
			if gap {
				w.spellings.WriteByte('_')
			}
			w.spellings.WriteRune(r)
			gap = false
		case r == '(' && started:
			return w.spellings.String()[start:]
		default:
			gap = started
		}
	}
	return w.spellings.String()[start:]
}

// declare takes a name for a variable, a function or a type, and returns its index in w.names.
func (w *writer) declare(text, fallback string, owner scope) uint32 {
	n := w.identifier(text, fallback)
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
	w.names = append(w.names, n)
	return uint32(len(w.names) - 1)
}

func (w *writer) name(index uint32) { w.out = w.names[index].appendTo(w.out) }

// declareLocal names a value of the current function, and writes the name.
func (w *writer) declareLocal(v ir.Value) {
	info := w.values.At(v)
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
		if info := w.values.At(v); info.name == 0 {
			info.name = w.declare(text, fallback, moduleScope)
		}
	}
	for i := range w.u.Entries {
		entry := &w.u.Entries[i]
		give(entry.Function, entry.Name, "main")
		w.values.At(entry.Function).stamp = uint32(i + 1)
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
	info := w.types.At(t)
	if info.members == 0 {
		info.members = uint32(len(w.names))
		for _, member := range w.m.Members(t) {
			w.keep(w.members.take(w.identifier(member.Name, "field"), scope(t), scope(t)))
		}
	}
	w.name(info.members + i)
}
