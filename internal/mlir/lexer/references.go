package lexer

import (
	"iter"
	"strings"
)

// References yields each "#name", "!name" and "@name" that a text has outside strings. A quoted symbol is
// given without its quotes. The text need not be made of tokens.
func References(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		l := Lexer{Src: text}
		for at := 0; ; {
			skipped := strings.IndexAny(text[at:], `#!@"`)
			if skipped < 0 {
				return
			}
			start := at + skipped
			var name string
			switch {
			case text[start] == '"':
				_, at = l.looseString(start)
			case text[start] != '@':
				at = l.runEnd(start+1, InName)
				name = text[start:at]
			case l.Peek(start+1) == '"':
				name, at = l.looseString(start + 1)
				name = "@" + name
			default:
				at = l.runEnd(start+1, InWord)
				name = text[start:at]
			}
			if len(name) > 1 && !yield(name) {
				return
			}
		}
	}
}

// looseString returns the content and the end of the string at an offset. If it is malformed, as a quote in
// a comment may be, it has no content and ends at the fault.
func (l *Lexer) looseString(quote int) (content string, end int) {
	end, fault := l.scanString(quote)
	if fault != "" {
		return "", end
	}
	return Unquote(l.Src[quote:end]), end
}
