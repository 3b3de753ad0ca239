package opdef

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Format is a declarative custom syntax that drives both the parser and the printer, like MLIR's assembly
// format.
type Format struct {
	Elements []Element
	Rules    []TypeRule
	// NumFixed and Rest repeat those of the op's definition.
	NumFixed int
	Rest     spirv.Quantifier
	// Colon is the index of the ":" after which a whole function type may replace the remaining elements, as a
	// fallback for types that break the Rules. It is -1 if there is no fallback.
	Colon int
	// TakesParentheses says that an optional list may also be read as "(a, b)" in the place of ", a, b".
	TakesParentheses bool
	// Instead names a property that stands for the optional operand, which is required without it.
	Instead string
}

// ElementKind says what an Element stands for.
type ElementKind uint8

// The kinds of element, in the notation of newFormat: literal text, %a, #a, $name, {} and <...>.
const (
	Text ElementKind = iota
	Operand
	Type
	PropertyValue
	AttrDict
	OptionalGroup
)

// Element is one item of a Format.
type Element struct {
	Kind  ElementKind
	Text  string
	Tok   lexer.Token // the token of a Text; EOF for a space
	Value ValueIndex
	Class string // what a type must be: "integer", "float", "vector", or empty for any
	Prop  *Property
	Group []Element
}

// ValueIndex is the index of an operand, or one of the constants below.
type ValueIndex uint8

// The indexes that follow those of the four operands.
const (
	Result ValueIndex = 4 + iota
	AllOperands
	Signature
)

var typeClasses = map[byte]string{'i': "integer", 'f': "float", 'v': "vector"}

func indexOf(letter byte) ValueIndex { return ValueIndex(strings.IndexByte("abcdr*f", letter)) }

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
func newFormat(s *Def, template, rules string) *Format {
	f := &Format{NumFixed: s.NumFixed, Rest: s.rest, Colon: -1}
	f.Elements, _ = compileElements(s, template)
	for text := range strings.FieldsSeq(rules) {
		f.Rules = append(f.Rules, newRule(text))
	}
	if _, tail, _ := strings.Cut(template, ":"); strings.HasPrefix(tail, " #") && !strings.ContainsAny(tail, "%$") && tail != " #f" {
		f.Colon = slices.IndexFunc(f.Elements, func(p Element) bool { return p.Tok == ':' })
	}
	return f
}

func compileElements(s *Def, template string) (elements []Element, rest string) {
	word := func(from int) string {
		text := template[from:]
		return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz_0123456789"))]
	}
	for template != "" {
		next := Element{Text: template[:1], Tok: lexer.Token(template[0])}
		switch template[0] {
		case '>':
			return elements, template[1:]
		case '<':
			next = Element{Kind: OptionalGroup}
			next.Group, template = compileElements(s, template[1:])
		case '{':
			next = Element{Kind: AttrDict, Text: "{}"}
		case '%':
			next = Element{Kind: Operand, Text: template[:2], Value: indexOf(template[1])}
		case '#':
			next = Element{Kind: Type, Text: template[:2], Value: indexOf(template[1])}
			if strings.HasPrefix(template[2:], "/") {
				next.Text, next.Class = template[:4], typeClasses[template[3]]
			}
		case '$':
			next = Element{Kind: PropertyValue, Text: "$" + word(1), Prop: s.Property(word(1))}
		case '-':
			next.Text, next.Tok = "->", lexer.Arrow
		case ' ':
			next.Tok = lexer.EOF
		default:
			if word(0) != "" {
				next.Text, next.Tok = word(0), lexer.Word
			}
		}
		elements, template = append(elements, next), template[len(next.Text):]
	}
	return elements, ""
}

// IsList reports whether an index stands for any number of operands.
func (f *Format) IsList(i ValueIndex) bool {
	return i == AllOperands || int(i) == f.NumFixed && f.Rest != spirv.One
}

// Admits reports whether t is of the class of types that e asks for, if it asks for one.
func (e *Element) Admits(m *ir.Module, t ir.Type) bool {
	switch e.Class {
	case "integer":
		return mlir.IsInteger(m, t)
	case "float":
		return mlir.IsFloat(m, t)
	case "vector":
		return m.Kind(t) == ir.KindVector
	}
	return true
}

// Fits reports whether the parser would infer all the given types from those that the format prints. The op
// has more operands beyond its fixed ones.
func (f *Format) Fits(m *ir.Module, types *ValueTypes, more int) bool {
	for i := range f.Elements {
		e := &f.Elements[i]
		if e.Class != "" && !e.Admits(m, types[e.Value]) {
			return false
		}
		if e.Kind == Type && f.IsList(e.Value) && more == 0 && (e.Value != AllOperands || f.NumFixed == 0) {
			return false // a list of types cannot be empty
		}
	}
	inferred := *types
	for i := range f.Rules {
		if f.Rules[i].Apply(m, &inferred) != "" {
			return false
		}
	}
	return slices.Equal(inferred[:AllOperands], types[:AllOperands])
}
