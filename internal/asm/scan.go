package asm

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
)

// token is one word of the text. Its text is empty at the end.
type token struct {
	text   string
	offset int
}

// String quotes t for a message.
func (t token) String() string {
	const longest = 60
	switch {
	case t.text == "":
		return "the end of the text"
	case len(t.text) > longest:
		return strconv.Quote(t.text[:longest]) + "..."
	}
	return strconv.Quote(t.text)
}

// scanner splits text into words, and looks two of them ahead: "%a =" starts
// an instruction where "%a" alone is an operand.
type scanner struct {
	text        string
	at          int
	next, after token
}

func newScanner(text string) scanner {
	s := scanner{text: text}
	s.next = s.scan()
	s.after = s.scan()
	return s
}

func (s *scanner) take() token {
	t := s.next
	s.next, s.after = s.after, s.scan()
	return t
}

// atInstruction reports whether the operands of the current instruction end here.
func (s *scanner) atInstruction() bool {
	word := s.next.text
	return word == "" || isOpcode(word) || word[0] == '%' && s.after.text == "="
}

func isOpcode(word string) bool {
	return len(word) > 2 && word[:2] == "Op" && word[2] >= 'A' && word[2] <= 'Z'
}

type byteClass uint8

const (
	plain byteClass = iota
	space
	comment
	punctuation
	quote
	backslash
)

var byteClasses = [256]byteClass{
	' ': space, '\t': space, '\r': space, '\n': space, ';': comment,
	'(': punctuation, ')': punctuation, ',': punctuation, '"': quote, '\\': backslash,
}

func (s *scanner) scan() token {
	text, start := s.text, s.skipSpace()
	at := start
word:
	for ; at < len(text); at++ {
		switch byteClasses[text[at]] {
		case plain:
		case backslash:
			at++
		case quote:
			at = s.closingQuote(at)
		case punctuation:
			at = max(at, start+1)
			break word
		default:
			break word
		}
	}
	s.at = min(at, len(text))
	return token{text[start:s.at], start}
}

func (s *scanner) skipSpace() int {
	text, at := s.text, s.at
	for ; at < len(text); at++ {
		switch byteClasses[text[at]] {
		case space:
		case comment:
			length := strings.IndexByte(text[at:], '\n')
			if length < 0 {
				return len(text)
			}
			at += length
		default:
			return at
		}
	}
	return at
}

func (s *scanner) closingQuote(opening int) int {
	for at := opening + 1; at < len(s.text); at++ {
		switch s.text[at] {
		case '\\':
			at++
		case '"':
			return at
		}
	}
	fail(diag.At(opening), "the string has no closing quote")
	return 0
}

// unquote returns the string that a word spells, and whether it is one.
// A backslash only takes away the meaning of the byte after it.
func unquote(word string) (string, bool) {
	if len(word) < 2 || word[0] != '"' || word[len(word)-1] != '"' {
		return "", false
	}
	word = word[1 : len(word)-1]
	if !strings.ContainsAny(word, `\"`) {
		return word, true
	}
	text := make([]byte, 0, len(word))
	for i := 0; i < len(word); i++ {
		if word[i] == '"' {
			return "", false
		}
		if word[i] == '\\' {
			if i++; i == len(word) {
				return "", false
			}
		}
		text = append(text, word[i])
	}
	return string(text), true
}

func isNameByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 'A' && c <= 'Z'
}

func (t token) pos() diag.Pos { return diag.At(t.offset) }

func fail(pos diag.Pos, format string, args ...any) {
	diag.Abort(diag.Errorf(diag.Invalid, pos, format, args...))
}
