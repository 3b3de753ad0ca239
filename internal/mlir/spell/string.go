package spell

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// AppendQuoted appends a string literal in which all but printable ASCII is escaped.
func AppendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\\':
			dst = append(dst, c, c)
		case c < ' ' || c > '~' || c == '"':
			dst = fmt.Appendf(dst, `\%02X`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// isIdentifier reports whether MLIR reads name without quotes.
func isIdentifier(name string) bool {
	for i := range len(name) {
		if !lexer.InClass(name[i], lexer.InWord) {
			return false
		}
	}
	return name != "" && lexer.InClass(name[0], lexer.Letter)
}

// AppendName appends a name, in quotes if it needs them.
func AppendName(dst []byte, name string) []byte {
	if isIdentifier(name) {
		return append(dst, name...)
	}
	return AppendQuoted(dst, name)
}

// AppendSymbol appends "@name".
func AppendSymbol(dst []byte, name string) []byte { return AppendName(append(dst, '@'), name) }

// Escape returns a name from the input with the escapes of a string literal, for a message.
func Escape(name string) string {
	quoted := AppendQuoted(nil, name)
	return string(quoted[1 : len(quoted)-1])
}
