package asm

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// operand assembles one operand of the kind that the grammar expects.
func (a *assembler) operand(kind spirv.Kind, t token) {
	switch category := kind.Info().Category; {
	case t.text[0] == '!':
		a.raw = true
		a.rawOperand(t)
	case category == spirv.CategoryId:
		if t.text[0] != '%' {
			a.unexpected(kind, t)
		}
		a.id(t)
	case category == spirv.CategoryLiteral:
		a.literal(kind, t)
	default:
		value := a.enumerants(kind, t)
		a.Words = append(a.Words, value)
		a.cursor.Literal(kind, value)
	}
}

func (a *assembler) id(t token) {
	index := a.ids.find(t)
	a.Words = append(a.Words, a.ids.at(index).id)
	if a.numIDs < len(a.operands) {
		a.operands[a.numIDs] = index
		a.numIDs++
	}
}

func (a *assembler) literal(kind spirv.Kind, t token) {
	switch {
	case kind == spirv.KindLiteralString:
		a.string(t)
	case kind == spirv.KindLiteralFloat:
		a.number(float32Type, t)
	case kind == spirv.KindLiteralExtInstInteger:
		a.extendedOp(t)
	case kind == spirv.KindLiteralSpecConstantOpInteger:
		op := spirv.SetCore.OpNamed("Op" + t.text)
		if op == spirv.OpNone {
			a.unexpected(kind, t)
		}
		a.Words = append(a.Words, uint32(op.Info().Code))
		a.cursor.Start(op.Info().Operands)
	case kind == spirv.KindLiteralContextDependentNumber:
		typ := a.ids.at(a.operands[0]).declares()
		if typ.kind == notNumber {
			fail(t.pos(), "the type of %s must be an integer or float type that is declared before it", a.op)
		}
		a.number(typ, t)
	case a.op == spirv.OpSwitch:
		typ := a.ids.at(a.operands[0]).valueOf()
		if typ.kind != signed && typ.kind != unsigned {
			fail(t.pos(), "the selector of OpSwitch must be an integer that is defined before it")
		}
		a.number(typ, t)
	default:
		a.number(wordType, t)
	}
}

func (a *assembler) string(t token) {
	text, ok := unquote(t.text)
	if !ok {
		a.unexpected(spirv.KindLiteralString, t)
	}
	if strings.IndexByte(text, 0) >= 0 {
		fail(t.pos(), "a string cannot hold a zero byte")
	}
	a.Words = spirv.AppendString(a.Words, text)
}

func (a *assembler) number(typ numberType, t token) {
	if !typ.hasSyntax() {
		fail(t.pos(), "a %s has no syntax: write its words as !low !high", typ)
	}
	value := parseNumber(typ, t)
	if a.Words = append(a.Words, uint32(value)); typ.width > 32 {
		a.Words = append(a.Words, uint32(value>>32))
	}
}

func parseNumber(typ numberType, t token) uint64 {
	value, err := typ.parse(t.text)
	if err != nil {
		fail(t.pos(), "%s %v %s", t, err, typ)
	}
	return value
}

// extendedOp assembles the instruction operand of OpExtInst.
func (a *assembler) extendedOp(t token) {
	from := a.ids.at(a.operands[2]).imports
	if !from.exists() {
		fail(t.pos(), "the set of %s must be an OpExtInstImport that comes before it", a.op)
	}
	a.nonSemantic = from.nonSemantic
	if op := from.set.OpNamed(t.text); op != spirv.OpNone {
		a.Words = append(a.Words, uint32(op.Info().Code))
		a.cursor.Start(op.Info().Operands)
		return
	}
	number, err := wordType.parse(t.text)
	switch {
	case err == nil && from.nonSemantic:
		a.Words = append(a.Words, uint32(number))
	case from.set == spirv.SetUnknown:
		fail(t.pos(), "expected the number of an instruction, since the set is unknown, found %s", t)
	default:
		fail(t.pos(), "%s has no instruction %s", strings.TrimSuffix(from.set.ImportName(), "."), t)
	}
}

// enumerants returns the value of "Uniform" or "Lod|ConstOffset".
func (a *assembler) enumerants(kind spirv.Kind, t token) (value uint32) {
	for name, rest, more := "", t.text, true; more; {
		name, more = rest, false
		if kind.Info().Category == spirv.CategoryBitEnum {
			name, rest, more = strings.Cut(rest, "|")
		}
		e := kind.EnumerantNamed(name)
		if e == nil {
			a.unexpected(kind, t)
		}
		value |= e.Value
	}
	return value
}

// rawOperand assembles an operand whose kind only its spelling tells.
func (a *assembler) rawOperand(t token) {
	switch first := t.text[0]; {
	case first == '!':
		a.number(wordType, token{t.text[1:], t.offset})
	case first == '%':
		a.id(t)
	case first == '"':
		a.string(t)
	case strings.Contains(t.text, "."):
		a.number(float32Type, t)
	case first == '-':
		a.number(numberType{width: 32, kind: signed}, t)
	default:
		a.number(wordType, t)
	}
}

func (a *assembler) unexpected(kind spirv.Kind, t token) {
	for _, e := range kind.Info().Enumerants {
		if strings.EqualFold(e.Name, t.text) {
			fail(t.pos(), "expected %s, found %s; did you mean %s?", describe(kind), t, e.Name)
		}
	}
	fail(t.pos(), "expected %s, found %s", describe(kind), t)
}

// describe names an operand of some kind in a message.
func describe(kind spirv.Kind) string {
	switch category := kind.Info().Category; {
	case category == spirv.CategoryId:
		return "an id"
	case kind == spirv.KindLiteralString:
		return "a string in double quotes"
	case kind == spirv.KindLiteralExtInstInteger:
		return "an extended instruction"
	case kind == spirv.KindLiteralSpecConstantOpInteger:
		return `an instruction without its "Op"`
	case category == spirv.CategoryLiteral:
		return "a number"
	}
	return "a value of " + kind.String()
}
