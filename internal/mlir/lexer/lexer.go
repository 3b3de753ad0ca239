// Package lexer splits MLIR text into tokens, and parses the smallest pieces of its grammar:
// punctuation, keywords, integers, symbol names and lists. It assumes nothing about the text.
//
// Errors have MLIR's wording and positions, because tests written for MLIR match both.
// The first one ends the parse through diag.Abort, so the caller must defer diag.Catch.
package lexer

import "strings"

// A Lexer splits MLIR text into tokens. Set Src and Offset, then call Next for the first token.
type Lexer struct {
	Src string
	// Offset is where Src starts in its file. It is added to each position.
	Offset int

	Tok        Token
	Start, End int // the offsets of the current token in Src
	PrevEnd    int // the end of the token before it

	// Lenient makes a character that starts no token an Other, for the syntax of other dialects.
	Lenient bool

	// CustomOp names the op whose custom syntax is being read, if any. Many of MLIR's messages start with it.
	CustomOp string
	// Context holds a message for each enclosing construct, the outermost first. MLIR reports them after an error.
	Context []string
}

// Token is a kind of token. For a punctuation mark, or a name that starts with a sigil (% ^ @ # !), it is
// that character.
type Token byte

// The other kinds of token.
const (
	EOF Token = iota
	Word
	Int
	Float
	String
	Arrow
	Other // only if Lenient
)

// Class is a set of classes of characters.
type Class uint8

// The classes of characters.
const (
	Digit Class = 1 << iota
	HexDigit
	Letter // or '_'
	InWord // in a keyword or a symbol, after its first character
	InName // in a name after a sigil other than '@'
)

var classes = func() (table [256]Class) {
	mark := func(chars string, class Class) {
		for i := range len(chars) {
			table[chars[i]] |= class
		}
	}
	mark("0123456789", Digit|HexDigit|InWord|InName)
	mark("abcdefABCDEF", HexDigit)
	mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", Letter|InWord|InName)
	mark("$.", InWord|InName)
	mark("-", InName)
	return table
}()

// InClass reports whether c is in any of the given classes.
func InClass(c byte, class Class) bool { return classes[c]&class != 0 }

// Peek returns the byte at an offset, or 0 beyond the end.
func (l *Lexer) Peek(at int) byte {
	if at < len(l.Src) {
		return l.Src[at]
	}
	return 0
}

// runEnd returns the end of the run of characters of a class that starts at an offset.
func (l *Lexer) runEnd(at int, class Class) int {
	src := l.Src
	for uint(at) < uint(len(src)) && classes[src[at]]&class != 0 {
		at++
	}
	return at
}

// Text returns the text of the current token.
func (l *Lexer) Text() string { return l.Src[l.Start:l.End] }

// Resume restarts lexing at an offset, which may lie inside the current token.
func (l *Lexer) Resume(at int) {
	l.End = at
	l.Next()
}

// Next advances to the next token.
func (l *Lexer) Next() {
	l.PrevEnd = l.End
	at := l.End
	for src := l.Src; uint(at) < uint(len(src)) && src[at] == ' '; {
		at++
	}
	if c := l.Peek(at); c < ' ' || c == '/' {
		at = l.skipWhitespace(at)
	}
	l.Start, l.End = at, at+1
	if at == len(l.Src) {
		l.Tok, l.End = EOF, at
		return
	}
	c := l.Src[at]
	l.Tok = Token(c)
	switch c {
	case ':', ',', '=', '(', ')', '{', '}', '[', ']', '<', '>', '?', '*', '+', '|', '/':
	case '-':
		if l.Peek(at+1) == '>' {
			l.Tok, l.End = Arrow, at+2
		}
	case '%', '^', '#', '!':
		l.End = l.nameEnd(at)
	case '@':
		l.End = l.symbolEnd(at + 1)
	case '"':
		l.Tok, l.End = String, l.stringEnd(at)
	default:
		switch {
		case classes[c]&Letter != 0:
			l.Tok, l.End = Word, l.runEnd(at, InWord)
		case classes[c]&Digit != 0:
			l.number()
		case strings.HasPrefix(l.Src[at:], "..."): // no syntax takes it, but MLIR's errors treat it as a token
			l.End = at + len("...")
		default:
			l.End = l.stray(at, "unexpected character")
		}
	}
}

// stray fails at an offset, or if l is lenient makes the token's first character an Other and returns its end.
func (l *Lexer) stray(at int, message string) int {
	if !l.Lenient {
		l.FailAt(at, "%s", message)
	}
	l.Tok = Other
	return l.Start + 1
}

func (l *Lexer) skipWhitespace(at int) int {
	for src := l.Src; at < len(src); at++ {
		switch src[at] {
		case ' ', '\n', '\t', '\r', 0:
		case '/':
			if l.Peek(at+1) != '/' {
				return at
			}
			length := strings.IndexAny(src[at:], "\n\r")
			if length < 0 {
				return len(src)
			}
			at += length
		default:
			return at
		}
	}
	return at
}

// nameEnd returns the end of the name whose sigil is at an offset. The name of a block may start with
// several carets.
func (l *Lexer) nameEnd(sigil int) int {
	at := sigil + 1
	for l.Src[sigil] == '^' && l.Peek(at) == '^' {
		at++
	}
	class := InName
	if classes[l.Peek(at)]&Digit != 0 {
		class = Digit
	}
	end := l.runEnd(at, class)
	if end == at {
		return l.stray(sigil, "invalid "+[...]string{"SSA name", "block name", "attribute name", "type identifier"}[strings.IndexByte("%^#!", l.Src[sigil])])
	}
	return end
}

func (l *Lexer) symbolEnd(at int) int {
	if l.Peek(at) == '"' {
		return l.stringEnd(at)
	}
	if classes[l.Peek(at)]&Letter == 0 {
		return l.stray(at, "@ identifier expected to start with letter or '_'")
	}
	return l.runEnd(at, InWord)
}

func (l *Lexer) stringEnd(quote int) int {
	end, fault := l.scanString(quote)
	if fault != "" {
		l.FailAt(end, "%s", fault)
	}
	return end
}

// scanString returns the end of the string that starts at an offset, or the place and the message of its fault.
func (l *Lexer) scanString(quote int) (end int, fault string) {
	for at := quote + 1; ; at++ {
		switch c := l.Peek(at); {
		case c == '"':
			return at + 1, ""
		case at >= len(l.Src), c == '\n', c == '\v', c == '\f':
			return at, "expected '\"' in string literal"
		case c != '\\':
		case strings.IndexByte(`"\nt`, l.Peek(at+1)) >= 0:
			at++
		case classes[l.Peek(at+1)]&classes[l.Peek(at+2)]&HexDigit == 0:
			return at, "unknown escape in string literal"
		}
	}
}

func (l *Lexer) number() {
	at := l.Start
	l.Tok = Int
	if l.Src[at] == '0' && l.Peek(at+1) == 'x' && classes[l.Peek(at+2)]&HexDigit != 0 {
		l.End = l.runEnd(at+2, HexDigit)
		return
	}
	if l.End = l.runEnd(at, Digit); l.Peek(l.End) != '.' {
		return
	}
	l.Tok, l.End = Float, l.runEnd(l.End+1, Digit)
	if l.Peek(l.End)|0x20 == 'e' {
		digits := l.End + 1
		if c := l.Peek(digits); c == '-' || c == '+' {
			digits++
		}
		if end := l.runEnd(digits, Digit); end > digits {
			l.End = end
		}
	}
}

// BracketsEnd returns the end of the balanced brackets that open at an offset.
func (l *Lexer) BracketsEnd(at int) int {
	const opening, closing = "<[({", ">])}"
	var open []byte
	for ; ; at++ {
		c := l.Peek(at)
		if (c == '<' || c == '>') && l.Peek(at+1) == '=' && len(open) > 0 && open[len(open)-1] == '(' {
			continue // a constraint of an affine set
		}
		switch c {
		case '<', '[', '(', '{':
			open = append(open, c)
		case '-':
			if l.Peek(at+1) == '>' {
				at++
			}
		case '"':
			at = l.stringEnd(at) - 1
		case '>', ']', ')', '}', 0:
			last := open[len(open)-1]
			if c != closing[strings.IndexByte(opening, last)] {
				l.FailAt(l.Start, "unbalanced '%c' character in pretty dialect name", last)
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				return at + 1
			}
		}
	}
}
