package ir

import (
	"math"
	"reflect"
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// operandList is the operands of an instruction, as they are checked against the grammar.
type operandList struct {
	c       *content
	subject string
	cursor  grammar.Cursor
	args    []core.Value
	lits    []uint32
	attrs   []core.Attr // all of them in their order, as types and decorations keep them
}

// readOperands checks some operands against their row of the grammar.
func (c *content) readOperands(subject string, row []grammar.Operand, operands []any) (*operandList, bool) {
	l := &operandList{c: c, subject: subject}
	l.cursor.Start(row)
	for i, operand := range withImageOperands(operands) {
		kind := l.cursor.Next()
		if kind == grammar.KindNone {
			return nil, c.fail(subject, "it takes only %d operands here", i)
		}
		if !l.add(kind, operand) {
			return nil, c.fail(subject, "operand %d must be a %s, and is %v (%[3]T)", i, kind, operand)
		}
	}
	if !l.cursor.Complete() {
		return nil, c.fail(subject, "it lacks an operand of the kind %s", l.cursor.Next())
	}
	return l, c.isEditable(subject)
}

// add reports whether an operand is of a kind.
func (l *operandList) add(kind grammar.Kind, operand any) bool {
	c, isID := l.c, kind.Info().Category == grammar.CategoryId
	switch operand := operand.(type) {
	case Value:
		return isID && c.takes(l.subject, operand) && l.addID(operand.id)
	case Function:
		return isID && c.takes(l.subject, Value(operand.Op)) && l.addID(operand.id)
	case Type:
		return isID && c.takesTypes(l.subject, operand) && l.addID(c.TypeValue(operand.id))
	case string:
		l.lits, l.attrs = grammar.AppendString(l.lits, operand), append(l.attrs, c.StringAttr(operand))
		return kind == grammar.KindLiteralString && c.takesText(l.subject, operand)
	}
	word, enum, isWord := wordOf(operand)
	switch {
	case !isWord || kind == grammar.KindLiteralString:
		return false
	case isID: // a scope and memory semantics are constants
		return "Id"+enum == kind.String() && l.addID(c.ConstU32(word))
	}
	l.lits, l.attrs = append(l.lits, word), append(l.attrs, c.WordAttr(uint64(word)))
	return (enum == "" || enum == kind.String() || enum == "Op" && kind == grammar.KindLiteralSpecConstantOpInteger) && l.cursor.Literal(kind, word)
}

func (l *operandList) addID(v core.Value) bool {
	attr := l.c.ValueAttr(v)
	if l.c.Code(v) == grammar.OpTypeValue {
		attr = l.c.TypeAttr(l.c.Type(v))
	}
	l.args, l.attrs = append(l.args, v), append(l.attrs, attr)
	return true
}

// wordOf reads an integer that fits a word. For an enum of package spirv it also gives the name of its kind.
func wordOf(operand any) (word uint32, enum string, ok bool) {
	switch v := reflect.ValueOf(operand); {
	case v.CanUint():
		if v.Type().PkgPath() == reflect.TypeFor[spirv.Op]().PkgPath() {
			enum = v.Type().Name()
		}
		return uint32(v.Uint()), enum, v.Uint() <= math.MaxUint32
	case v.CanInt():
		return uint32(v.Int()), "", v.Int() >= math.MinInt32 && v.Int() <= math.MaxUint32
	}
	return 0, "", false
}

// takesText reports whether c may be changed, and whether a binary can hold some strings.
func (c *content) takesText(subject string, texts ...string) bool {
	for _, text := range texts {
		if slices.Contains([]byte(text), 0) {
			return c.fail(subject, "%q has a zero byte, which would end it", text)
		}
	}
	return c.isEditable(subject)
}

// insert adds an instruction where at says, which it calls only if all is sound. The result is the zero Type if it has none.
func (c *content) insert(at func() core.Builder, code grammar.Op, result Type, operands []any) Value {
	info := code.Info()
	l, ok := c.readOperands(info.Name, info.Operands, operands)
	switch {
	case !ok:
	case !info.HasType && result != Type{}:
		c.fail(info.Name, "it has no result, so give it the zero Type")
	case !info.HasType || c.takesTypes(info.Name, result):
		return Value{c, at().OpLits(code, result.id, l.args, l.lits...)}
	}
	return Value{c, 0}
}

// decoration reads the operands of a decoration.
func (c *content) decoration(subject string, kind spirv.Decoration, operands []any) (core.Decoration, bool) {
	d := core.Decoration{Kind: grammar.Decoration(kind)}
	l, ok := c.readOperands(subject, []grammar.Operand{{Kind: grammar.KindDecoration}}, append([]any{kind}, operands...))
	switch {
	case !ok || len(operands) == 0:
	case core.TakesWord(d.Kind):
		d.Word = l.lits[1]
	default:
		d.Operands = c.ArrayAttr(l.attrs[1:]...)
	}
	return d, ok
}
