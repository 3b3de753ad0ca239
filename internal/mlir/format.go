package mlir

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// format is a syntax that one description gives to both the parser and the printer.
type format struct {
	pieces []piece
	rules  []typeRule
	fixed  int
	rest   spirv.Quantifier
	// colon is the piece after which "(operand types) -> result type" may stand
	// for the rest, when the types break the rules. It is -1 if there is none.
	colon int
}

type pieceKind uint8

const (
	pieceText pieceKind = iota
	pieceOperand
	pieceType
	pieceProperty
	pieceDict
	pieceGroup
)

type piece struct {
	kind  pieceKind
	text  string
	tok   token // of text; tokEnd for a space
	value valueIndex
	class byte
	prop  *property
	group []piece
}

// valueIndex names an operand by its place, or one of these.
type valueIndex uint8

const (
	theResult valueIndex = 4 + iota
	allOperands
	wholeSignature
)

func indexOf(letter byte) valueIndex { return valueIndex(strings.IndexByte("abcdr*f", letter)) }

// newFormat compiles a template, which is the text that is printed, with
//
//	%a, %b, ...  an operand; the last letter of an op with more is all those. %* is all operands.
//	#a, #*, #r   their types, and the result's. #f is the function type of the op.
//	#a/i         a type that must be an integer; likewise /f and /v for a float and a vector
//	$name        a property
//	{}           all other attributes
//	<...>        what is there only if the operand, type or property inside is
//
// The rules are those of newRule.
func newFormat(s *syntax, template, rules string) *format {
	f := &format{fixed: s.fixed, rest: s.rest, colon: -1}
	f.pieces, _ = compilePieces(s, template)
	for text := range strings.FieldsSeq(rules) {
		f.rules = append(f.rules, newRule(text))
	}
	if _, tail, _ := strings.Cut(template, ":"); strings.HasPrefix(tail, " #") && !strings.ContainsAny(tail, "%$") && tail != " #f" {
		f.colon = slices.IndexFunc(f.pieces, func(p piece) bool { return p.tok == ':' })
	}
	return f
}

func compilePieces(s *syntax, template string) (pieces []piece, rest string) {
	word := func(from int) string {
		text := template[from:]
		return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz_"))]
	}
	for template != "" {
		next := piece{text: template[:1], tok: token(template[0])}
		switch template[0] {
		case '>':
			return pieces, template[1:]
		case '<':
			next = piece{kind: pieceGroup}
			next.group, template = compilePieces(s, template[1:])
		case '{':
			next = piece{kind: pieceDict, text: "{}"}
		case '%':
			next = piece{kind: pieceOperand, text: template[:2], value: indexOf(template[1])}
		case '#':
			next = piece{kind: pieceType, text: template[:2], value: indexOf(template[1])}
			if strings.HasPrefix(template[2:], "/") {
				next.text, next.class = template[:4], template[3]
			}
		case '$':
			next = piece{kind: pieceProperty, text: "$" + word(1), prop: s.property(word(1))}
		case '-':
			next.text, next.tok = "->", tokArrow
		case ' ':
			next.tok = tokEnd
		default:
			if word(0) != "" {
				next.text, next.tok = word(0), tokWord
			}
		}
		pieces, template = append(pieces, next), template[len(next.text):]
	}
	return pieces, ""
}

// isList reports whether an index stands for any number of operands.
func (f *format) isList(i valueIndex) bool {
	return i == allOperands || int(i) == f.fixed && f.rest != spirv.One
}
