package spvkit_test

import (
	"crypto/sha256"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// The fuzzer's changes to bytes mostly break the framing or the syntax. These
// edits keep both, so that the verifier and what follows it get the input.

// editor changes a module that is split into lines of tokens, or instructions of words.
type editor[T comparable] struct {
	*rand.Rand
	lines [][]T
	// alike reports whether one token may well stand in the place of the other. Punctuation is like nothing.
	alike func(a, b T) bool
	// invent returns a token for the place of line[i] that the module need not have.
	invent func(r *rand.Rand, line []T, i int) T
	join   func(lines [][]T) []byte
}

// An editFunc tries a number of edits, which follow from choice, and keeps those after which keep accepts the module.
type editFunc func(input, choice []byte, tries int, keep func([]byte) bool) []byte

func (e *editor[T]) try(input []byte, tries int, keep func([]byte) bool) []byte {
	for ; tries > 0 && len(e.lines) > 0; tries-- {
		before := e.lines
		e.lines = slices.Clone(before)
		e.edit()
		e.lines = slices.DeleteFunc(e.lines, func(line []T) bool { return len(line) == 0 })
		if edited := e.join(e.lines); keep(edited) {
			input = edited
		} else {
			e.lines = before
		}
	}
	return input
}

func randomOf(choice []byte) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256(choice))) }

func oneOf[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

// edit makes one change. It replaces lines, and leaves their tokens as they are.
func (e *editor[T]) edit() {
	at := e.IntN(len(e.lines))
	line := slices.Clone(e.lines[at])
	e.lines[at] = line
	i := e.IntN(len(line))
	for tries := 0; tries < 8 && !e.alike(line[i], line[i]); tries++ {
		i = e.IntN(len(line))
	}
	near := min(max(at+e.IntN(9)-4, 0), len(e.lines)-1)
	switch e.IntN(16) {
	case 0:
		e.lines = slices.Delete(e.lines, at, at+1)
	case 1:
		e.lines = slices.Insert(e.lines, near, line)
	case 2:
		e.lines[at], e.lines[near] = e.lines[near], line
	case 3:
		e.lines[at] = slices.Delete(line, i, i+1)
	case 4:
		e.lines[at] = slices.Insert(line, i+1, e.borrow(line[i]))
	case 5, 6, 7:
		e.replaceFrom(oneOf(e.Rand, 0, 0, at), line[i], oneOf(e.Rand, e.borrow(line[i]), e.invent(e.Rand, line, i)))
	case 8, 9, 10, 11:
		line[i] = e.invent(e.Rand, line, i)
	default:
		line[i] = e.borrow(line[i])
	}
}

// borrow looks in the module for another token that is like the given one.
func (e *editor[T]) borrow(token T) T {
	for range 64 {
		if other := oneOf(e.Rand, oneOf(e.Rand, e.lines...)...); other != token && e.alike(token, other) {
			return other
		}
	}
	return token
}

func (e *editor[T]) replaceFrom(first int, old, replacement T) {
	for at := first; at < len(e.lines); at++ {
		for i, token := range e.lines[at] {
			if token == old {
				e.lines[at] = slices.Clone(e.lines[at])
				e.lines[at][i] = replacement
			}
		}
	}
}

func editBinary(input, choice []byte, tries int, keep func([]byte) bool) []byte {
	code, err := words.Read(slices.Clone(input))
	if err != nil || len(code) <= words.HeaderSize {
		return input
	}
	e := editor[uint32]{Rand: randomOf(choice), invent: inventWord, alike: func(a, b uint32) bool { return a>>16 == b>>16 }}
	for rest := code[words.HeaderSize:]; len(rest) > 0; {
		size := min(max(words.Size(rest[0]), 1), len(rest))
		e.lines, rest = append(e.lines, rest[:size:size]), rest[size:]
	}
	e.join = func(instructions [][]uint32) []byte {
		joined := slices.Clone(code[:words.HeaderSize])
		for _, instruction := range instructions {
			joined = append(append(joined, uint32(len(instruction))<<16|instruction[0]&0xffff), instruction[1:]...)
		}
		return words.Append(nil, joined)
	}
	return e.try(input, tries, keep)
}

func inventWord(r *rand.Rand, instruction []uint32, i int) uint32 {
	near := instruction[i] + r.Uint32N(17) - 8
	if i == 0 {
		return near
	}
	return oneOf(r, near, near, r.Uint32N(5), r.Uint32N(80), instruction[i]^1<<r.IntN(32),
		oneOf[uint32](r, 16, 64, 1<<16, 1<<30, 1<<31-1, 1<<31, 1<<32-1, 0x7f800000, 0x7fc00000))
}

var textToken = regexp.MustCompile(`\s+|"[^"]*"|[1-9]\d*x|[%@^!#]?[A-Za-z_][\w.]*|[%@^-]?\d[\w.]*(?:[+-]\d+)?|\S`)

func editText(input, choice []byte, tries int, keep func([]byte) bool) []byte {
	e := editor[string]{Rand: randomOf(choice), invent: inventToken, join: joinText}
	e.alike = func(a, b string) bool { return kindOf(a) != "" && kindOf(a) == kindOf(b) }
	for line := range strings.Lines(string(input)) {
		e.lines = append(e.lines, textToken.FindAllString(line, -1))
	}
	return e.try(input, tries, keep)
}

func joinText(lines [][]string) (text []byte) {
	for _, line := range lines {
		for _, token := range line {
			text = append(text, token...)
		}
	}
	return text
}

// kindOf names the class of a token. It is empty for punctuation and keywords.
func kindOf(token string) string {
	if token == "" { // an edit has removed it
		return ""
	}
	switch first := rune(token[0]); {
	case len(token) > 1 && strings.ContainsRune(`%@^!"`, first):
		return token[:1]
	case strings.HasPrefix(token, "Op"):
		return "instruction"
	case strings.HasPrefix(token, "spirv."):
		return "op"
	case unicode.IsDigit(first) && strings.HasSuffix(token, "x"):
		return "dimension"
	case unicode.IsDigit(first) || first == '-' && len(token) > 1:
		return "number"
	case unicode.IsUpper(first):
		return "enumerant"
	case slices.Contains(scalarTypes, token):
		return "scalar"
	}
	return ""
}

var scalarTypes = []string{"i1", "i8", "i16", "i32", "i64", "si32", "ui32", "f16", "bf16", "f32", "f64"}

func inventToken(r *rand.Rand, line []string, i int) string {
	switch kindOf(line[i]) {
	case "instruction":
		return nearOp(r, line[i], spirv.Op.String)
	case "op":
		return nearOp(r, line[i], opname.Of)
	case "dimension":
		return oneOf(r, "1x", "2x", "3x", "4x", "16x", "2000000000x")
	case "number":
		return oneOf(r, "0", "1", "2", "3", "4", "8", "16", "32", "64", "-1", "0.0", "1.0e38", "65536",
			"2147483647", "-2147483648", "4294967295", "9223372036854775807")
	case "scalar":
		return oneOf(r, scalarTypes...)
	case "enumerant":
		return oneOf(r, "Function", "Private", "Workgroup", "Uniform", "UniformConstant", "StorageBuffer", "PushConstant", "Input", "Output",
			"Vertex", "Fragment", "GLCompute", "Block", "BufferBlock", "RowMajor", "Flat", "NonWritable", "Cube", "Lod", "Bias", "ConstOffset", "None")
	}
	return oneOf(r, line...)
}

// nearOp returns the name of an op close to the named one in the grammar, which is often of its family.
func nearOp(r *rand.Rand, name string, spell func(spirv.Op) string) string {
	for op := spirv.OpNop + 8; op < spirv.OpArgument-8; op++ {
		if spell(op) == name {
			return spell(op + spirv.Op(r.IntN(17)) - 8)
		}
	}
	return name
}
