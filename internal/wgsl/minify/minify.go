// Package minify shortens the WGSL of package writer and of the helpers: it drops comments and white space,
// and renames all but entry points and overrides. It works on tokens, and assumes of the text that it is valid,
// and that within one function a name stands for one thing, and is declared before it is used.
package minify

import (
	"slices"
	"strings"
)

// Append appends the shortest form of text to out. isTaken says which words WGSL has for itself.
// It calls tick for each token.
func Append(out []byte, text string, isTaken func(word string) bool, tick func()) []byte {
	p := program{text: text, tick: tick, symbols: make([]symbol, 1), module: scope{}, members: scope{}}
	p.scan()
	p.declare()
	p.rename(isTaken)
	return p.append(out)
}

type program struct {
	text   string
	tick   func()
	tokens []token

	symbols         []symbol // zero is none
	module, members scope
	functions       []function
}

// A token is a word, a number, or one character of punctuation.
type token struct {
	start, end uint32
	kind       tokenKind
	symbol     symbolID
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	number
	word   // which may name a declaration
	member // a word after a dot
	fixed  // a word that means something only in its place, such as the name of a built-in value
)

// spelling returns the text of the token at index i, or "" if there is none.
func (p *program) spelling(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.text[p.tokens[i].start:p.tokens[i].end]
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' || c >= 0x80 }

func (p *program) scan() {
	text := p.text
	for at := 0; at < len(text); {
		p.tick()
		start, kind := at, punctuation
		switch c := text[at]; {
		case c == ' ' || c == '\n':
			at++
			continue
		case strings.HasPrefix(text[at:], "//"):
			line, _, _ := strings.Cut(text[at:], "\n")
			at += len(line)
			continue
		case isDigit(c):
			at, kind = endOfNumber(text, at), number
		case isWordByte(c):
			for kind = word; at < len(text) && isWordByte(text[at]); {
				at++
			}
		default:
			at++
		}
		p.tokens = append(p.tokens, token{start: uint32(start), end: uint32(at), kind: kind})
	}
}

func endOfNumber(text string, at int) int {
	exponent := byte('e')
	if strings.HasPrefix(text[at:], "0x") {
		exponent = 'p'
	}
	for ; at < len(text); at++ {
		if c := text[at]; !isWordByte(c) && c != '.' && (c != '-' && c != '+' || text[at-1] != exponent) {
			break
		}
	}
	return at
}

// fused has the pairs of characters that would be one token, or start a comment, without the space between them.
var fused = [...]string{"--", "++", "&&", "/*", ">="}

func (p *program) append(out []byte) []byte {
	first := len(out)
	for i := 0; i < len(p.tokens); i++ {
		p.tick()
		t, text := p.tokens[i], p.spelling(i)
		if text == "," {
			next := p.spelling(i + 1)
			if next == "read" && p.spelling(i-1) == "storage" { // which is the default
				i++
				continue
			}
			if next == ")" || next == "}" {
				continue
			}
		}
		start := len(out)
		switch {
		case t.kind == number:
			out = appendNumber(out, text)
		case t.symbol != 0:
			out = append(out, p.symbols[t.symbol].name...)
		default:
			out = append(out, text...)
		}
		if start > first && t.start > p.tokens[i-1].end {
			if pair := out[start-1 : start+1]; isWordByte(pair[0]) && isWordByte(pair[1]) || slices.Contains(fused[:], string(pair)) {
				out = slices.Insert(out, start, ' ')
			}
		}
	}
	return out
}

// appendNumber appends a literal without the zeros and signs that say nothing.
func appendNumber(out []byte, text string) []byte {
	if strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".e") {
		return append(out, text...)
	}
	digits := strings.TrimRight(text, "fh")
	suffix := text[len(digits):]
	digits, exponent, _ := strings.Cut(digits, "e")
	whole, fraction, _ := strings.Cut(digits, ".")
	if fraction = strings.TrimRight(fraction, "0"); whole != "0" || fraction == "" {
		out = append(out, whole...)
	}
	if fraction != "" || exponent == "" && suffix == "" {
		out = append(append(out, '.'), fraction...)
	}
	if exponent != "" {
		if out = append(out, 'e'); exponent[0] == '-' {
			out = append(out, '-')
		}
		if out = append(out, strings.TrimLeft(exponent, "+-0")...); !isDigit(out[len(out)-1]) {
			out = append(out, '0')
		}
	}
	return append(out, suffix...)
}
