package lexer

import (
	"math"
	"strconv"
	"strings"
)

// Unquote returns the content of a string token.
func Unquote(quoted string) string {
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
				n, _ := strconv.ParseUint(body[i:i+2], 16, 8) // the lexer has checked the digits
				c = byte(n)
				i++
			}
		}
		text = append(text, c)
	}
	return string(text)
}

// ParseUint returns the value of an integer token, and whether it fits 64 bits.
func ParseUint(text string) (uint64, bool) {
	digits, hex := strings.CutPrefix(text, "0x")
	base := 10
	if hex {
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	return n, err == nil
}

// Integer parses a signed or unsigned integer, or a boolean, that fits in width bits, and returns those
// bits.
func (l *Lexer) Integer(width uint32) uint64 {
	at := l.Start
	switch {
	case l.AcceptWord("true"):
		return 1
	case l.AcceptWord("false"):
		return 0
	case l.Tok != Int && l.Tok != '-':
		l.FailInOp(at, "expected integer value")
	}
	negative := l.Accept('-')
	if l.Tok != Int {
		l.FailAfterPrevious("expected integer value")
	}
	n, ok := ParseUint(l.Take())
	bits, fits := FitWidth(n, negative && n != 0, width, false)
	if !ok || !fits {
		l.FailInOp(at, "integer value too large")
	}
	return bits
}

// Uint32 is Integer for 32 bits.
func (l *Lexer) Uint32() uint32 { return uint32(l.Integer(32)) }

// FitWidth returns n, or its negation, in two's complement of the given width, and whether it is in range.
func FitWidth(n uint64, negative bool, width uint32, signed bool) (uint64, bool) {
	most := uint64(math.MaxUint64) >> (64 - min(width, 64))
	switch {
	case negative:
		return -n & most, n != 0 && width != 0 && n-1 <= most>>1
	case signed:
		return n, n <= most>>1
	}
	return n, n <= most
}
