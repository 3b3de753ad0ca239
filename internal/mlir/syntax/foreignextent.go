package syntax

import (
	"strings"

	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// Only its dialect knows the grammar of a custom form. This file tells, from the tokens alone, where such an
// op ends and which of its braces are regions. Each function looks ahead on its own copy of the lexer.

func startsLine(l *lexer.Lexer) bool { return strings.ContainsAny(l.Src[l.PrevEnd:l.Start], "\n\r") }

// needsMore reports whether an op cannot end with a token.
func needsMore(t lexer.Token) bool { return t == ',' || t == ':' || t == '=' || t == lexer.Arrow }

// isShortName reports whether a word is an op of the func or the builtin dialect without its prefix.
func isShortName(word string) bool {
	switch word {
	case "module", "return", "call", "call_indirect", "constant", "unrealized_conversion_cast":
		return true
	}
	return false
}

// endsOp reports whether the current token, which is outside all brackets, starts something new.
func endsOp(l lexer.Lexer) bool {
	newLine := startsLine(&l)
	switch l.Tok {
	case lexer.Word:
		word := l.Take()
		return strings.Contains(word, ".") || word == "return" || newLine && isShortName(word) || word == "loc" && atTrailingLocation(l)
	case '%':
		return atResults(l, newLine)
	case lexer.String:
		return newLine && atGenericOp(l)
	case '^':
		return newLine || l.Peek(l.End) == ':'
	case '#', '!':
		l.Next()
		return newLine && l.Tok == '='
	}
	return false
}

// atTrailingLocation reports whether the "(...)" of the op's own location comes next. That of a loop's
// variable has an "=" after it.
func atTrailingLocation(l lexer.Lexer) bool {
	if l.Tok != '(' {
		return false
	}
	l.Resume(l.BracketsEnd(l.Start))
	return l.Tok != '='
}

func atGenericOp(l lexer.Lexer) bool { return l.Accept(lexer.String) && l.Tok == '(' }

// atResults reports whether "%a, %b:2 = " and the name of an op come next. A loop has "%i = " too, but
// neither first in a line nor before such a name.
func atResults(l lexer.Lexer, first bool) bool {
	for more := true; more; more = l.Accept(',') {
		if !l.Accept('%') || l.Accept(':') && !l.Accept(lexer.Int) {
			return false
		}
	}
	if !l.Accept('=') {
		return false
	}
	return atGenericOp(l) || l.Tok == lexer.Word && (first || strings.Contains(l.Text(), ".") || isShortName(l.Text()))
}

// opensRegion reports whether the current "{" starts a region, and not a dictionary or a list. If the op
// has named values that nothing defines, it needs a region for them.
func opensRegion(l lexer.Lexer, hasUnbound bool) bool {
	l.Next()
	switch l.Tok {
	case '}':
		return hasUnbound || startsLine(&l)
	case '^':
		return true
	case '%':
		return atResults(l, true)
	case lexer.String:
		return atGenericOp(l)
	case lexer.Word:
		newLine, spaced, word := startsLine(&l), l.Start > l.PrevEnd, l.Take()
		if l.Tok == '}' || l.Tok == '{' { // an op without operands, or else an attribute without a value
			if l.Accept('{') && (startsLine(&l) || strings.HasPrefix(word, "spirv.")) {
				return true
			}
			return newLine || hasUnbound && spaced || isShortName(word)
		}
		return l.Tok != '=' && l.Tok != ',' && (newLine || strings.Contains(word, ".") || isShortName(word))
	}
	return false
}
