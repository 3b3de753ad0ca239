package mlir

import "strings"

// token is a kind of token. A punctuation mark, or a name that starts with a
// sigil (% ^ @ # !), is that character.
type token byte

const (
	tokEnd token = iota
	tokWord
	tokInt
	tokFloat
	tokString
	tokArrow
)

// The classes of characters.
const (
	isDigit = 1 << iota
	isHex
	isLetter // or '_'
	inWord
	afterSigil // after a sigil other than '@'
)

var classes = func() (table [256]uint8) {
	mark := func(chars string, class uint8) {
		for i := range len(chars) {
			table[chars[i]] |= class
		}
	}
	mark("0123456789", isDigit|isHex|inWord|afterSigil)
	mark("abcdefABCDEF", isHex)
	mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", isLetter|inWord|afterSigil)
	mark("$.", inWord|afterSigil)
	mark("-", afterSigil)
	return table
}()

// peek returns the byte at an offset, or 0 beyond the end.
func (p *parser) peek(at int) byte {
	if at < len(p.src) {
		return p.src[at]
	}
	return 0
}

// span returns the end of the run of characters of a class that starts at an offset.
func (p *parser) span(at int, class uint8) int {
	src := p.src
	for uint(at) < uint(len(src)) && classes[src[at]]&class != 0 {
		at++
	}
	return at
}

// text returns the current token.
func (p *parser) text() string { return p.src[p.start:p.end] }

// resume makes the first token from an offset on the current one.
func (p *parser) resume(at int) {
	p.end = at
	p.next()
}

// next moves on by one token.
func (p *parser) next() {
	p.previous = p.end
	at := p.end
	for src := p.src; uint(at) < uint(len(src)) && src[at] == ' '; {
		at++
	}
	if c := p.peek(at); c < ' ' || c == '/' {
		at = p.skipBlanks(at)
	}
	p.start, p.end = at, at+1
	if at == len(p.src) {
		p.tok, p.end = tokEnd, at
		return
	}
	c := p.src[at]
	p.tok = token(c)
	switch c {
	case ':', ',', '=', '(', ')', '{', '}', '[', ']', '<', '>', '?', '*', '+', '|', '/':
	case '-':
		if p.peek(at+1) == '>' {
			p.tok, p.end = tokArrow, at+2
		}
	case '%', '^', '#', '!':
		p.end = p.nameEnd(at)
	case '@':
		p.end = p.symbolEnd(at + 1)
	case '"':
		p.tok, p.end = tokString, p.stringEnd(at)
	default:
		switch {
		case classes[c]&isLetter != 0:
			p.tok, p.end = tokWord, p.span(at, inWord)
		case classes[c]&isDigit != 0:
			p.number()
		default:
			p.failAt(at, "unexpected character")
		}
	}
}

func (p *parser) skipBlanks(at int) int {
	for src := p.src; at < len(src); at++ {
		switch src[at] {
		case ' ', '\n', '\t', '\r', 0:
		case '/':
			if p.peek(at+1) != '/' {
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

// nameEnd returns the end of the name whose sigil is at an offset. A block's may have several.
func (p *parser) nameEnd(sigil int) int {
	at := sigil + 1
	for p.src[sigil] == '^' && p.peek(at) == '^' {
		at++
	}
	class := uint8(afterSigil)
	if classes[p.peek(at)]&isDigit != 0 {
		class = isDigit
	}
	end := p.span(at, class)
	if end == at {
		p.failAt(sigil, "invalid %s", [...]string{"SSA name", "block name", "attribute name", "type identifier"}[strings.IndexByte("%^#!", p.src[sigil])])
	}
	return end
}

func (p *parser) symbolEnd(at int) int {
	if p.peek(at) == '"' {
		return p.stringEnd(at)
	}
	if classes[p.peek(at)]&isLetter == 0 {
		p.failAt(at, "@ identifier expected to start with letter or '_'")
	}
	return p.span(at, inWord)
}

func (p *parser) stringEnd(quote int) int {
	for at := quote + 1; ; at++ {
		switch c := p.peek(at); {
		case c == '"':
			return at + 1
		case at >= len(p.src), c == '\n', c == '\v', c == '\f':
			p.failAt(at, "expected '\"' in string literal")
		case c != '\\':
		case strings.IndexByte(`"\nt`, p.peek(at+1)) >= 0:
			at++
		case classes[p.peek(at+1)]&classes[p.peek(at+2)]&isHex == 0:
			p.failAt(at, "unknown escape in string literal")
		}
	}
}

func (p *parser) number() {
	at := p.start
	p.tok = tokInt
	if p.src[at] == '0' && p.peek(at+1) == 'x' && classes[p.peek(at+2)]&isHex != 0 {
		p.end = p.span(at+2, isHex)
		return
	}
	if p.end = p.span(at, isDigit); p.peek(p.end) != '.' {
		return
	}
	p.tok, p.end = tokFloat, p.span(p.end+1, isDigit)
	if p.peek(p.end)|0x20 == 'e' {
		digits := p.end + 1
		if c := p.peek(digits); c == '-' || c == '+' {
			digits++
		}
		if end := p.span(digits, isDigit); end > digits {
			p.end = end
		}
	}
}

// unquote returns the content of a string token.
func unquote(quoted string) string {
	body := quoted[1 : len(quoted)-1]
	if strings.IndexByte(body, '\\') < 0 {
		return body
	}
	text := make([]byte, 0, len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == '\\' {
			i++
			if known := strings.IndexByte(`"\nt`, body[i]); known >= 0 {
				c = "\"\\\n\t"[known]
			} else {
				c = hexValue(body[i])<<4 | hexValue(body[i+1])
				i++
			}
		}
		text = append(text, c)
	}
	return string(text)
}

func hexValue(c byte) byte {
	if c <= '9' {
		return c - '0'
	}
	return c | 0x20 - 'a' + 10
}

// bodyEnd returns the end of the balanced brackets that open at an offset.
func (p *parser) bodyEnd(at int) int {
	const opening, closing = "<[({", ">])}"
	var open []byte
	for ; ; at++ {
		switch c := p.peek(at); c {
		case '<', '[', '(', '{':
			open = append(open, c)
		case '-':
			if p.peek(at+1) == '>' {
				at++
			}
		case '"':
			at = p.stringEnd(at) - 1
		case '>', ']', ')', '}', 0:
			last := open[len(open)-1]
			if c != closing[strings.IndexByte(opening, last)] {
				p.failAt(p.start, "unbalanced '%c' character in pretty dialect name", last)
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				return at + 1
			}
		}
	}
}
