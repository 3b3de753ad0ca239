package syntax

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func parseInstruction(p *parser, d *opState) {
	m, info, at := p.m, d.code.Info(), p.Start
	d.raw = true
	p.cursor.Start(info.Operands)
	operand := func() { p.instructionOperand(d) }
	isSymbol := p.Tok == '@' && p.Peek(p.End) == '(' && info.HasResult
	switch {
	case isSymbol:
		d.attrs.Add("sym_name", m.StringAttr(p.SymbolName()))
		p.List('(', ')', "", operand)
	case info.HasResult && !info.HasType:
		p.FailInOp(at, "expected a symbol name and the operands in parentheses")
	case len(info.Operands) > 0 && p.Tok != '{' && p.Tok != ':' && (!p.cursor.Complete() || !strings.Contains(p.Src[p.PrevEnd:at], "\n")):
		p.Separated(operand)
	}
	if !p.cursor.Complete() {
		p.FailInOp(p.PrevEnd, "expected another operand, of the kind %v", p.cursor.Next())
	}
	p.optionalDict(d)
	if len(d.uses) > 0 || info.HasType {
		p.Expect(':')
	}
	if len(d.uses) > 0 {
		if d.types = p.Types(d.types); info.HasType {
			p.Expect(lexer.Arrow)
		}
	}
	if info.HasType && isSymbol {
		d.attrs.Set("type", m.TypeAttr(p.Type()))
	} else if info.HasType {
		d.results = append(d.results, p.Type())
	}
	operands := p.resolveAll(d.operands, d.uses, d.types, at)
	for i := range d.args {
		if d.args[i] == 0 {
			d.args[i], operands = operands[0], operands[1:]
		}
	}
}

// instructionOperand parses the next operand. An SSA operand leaves a zero in d.args.
func (p *parser) instructionOperand(d *opState) {
	kind, at := p.cursor.Next(), p.Start
	switch {
	case kind == spirv.KindNone:
		p.FailInOp(at, "has no more operands")
	case kind == spirv.KindLiteralString:
		d.lits = p.literalString(d.lits, p.AttrOfKind(ir.AttrString, ir.Void), at)
	case mlir.IsID(kind) && p.Tok == '%':
		d.uses, d.args = append(d.uses, p.operand()), append(d.args, 0)
	case mlir.IsID(kind):
		d.args = append(d.args, p.inPlaceOperand(kind))
	default:
		set := spirv.SetUnknown
		if len(d.args) > 0 {
			set = mlir.ImportedSet(p.m, d.args[0])
		}
		value := p.literalOperand(kind, set)
		if d.lits = append(d.lits, value); !mlir.FeedLiteral(&p.cursor, set, kind, value) {
			p.FailInOp(at, "%d is no %v", value, kind)
		}
	}
}

func (p *parser) inPlaceOperand(kind spirv.Kind) ir.Value {
	at := p.Start
	switch {
	case p.Tok == '@':
		return p.symbol(p.SymbolName(), at)
	case p.Tok == '<' && mlir.EnumOfID(kind) != spirv.KindNone:
		return p.m.ConstU32(p.EnumValue(opname.EnumOf(mlir.EnumOfID(kind))))
	case !p.Accept('('):
		p.FailAfterPrevious("expected SSA operand")
	}
	v := p.inPlace(p.Attr(0), at)
	if v == 0 {
		p.FailInOp(at, "expected a constant, a string or a type")
	}
	p.Expect(')')
	return v
}

func (p *parser) literalOperand(kind spirv.Kind, set spirv.Set) uint32 {
	prefix := ""
	switch {
	case mlir.IsEnum(kind):
		return p.EnumValue(opname.EnumOf(kind))
	case kind == spirv.KindLiteralSpecConstantOpInteger:
		set, prefix = spirv.SetCore, "Op"
	case kind != spirv.KindLiteralExtInstInteger || p.Tok != '<':
		return p.Uint32()
	}
	p.Expect('<')
	at := p.Start
	name := p.Word()
	code := set.OpNamed(prefix + name)
	if code == spirv.OpNone {
		p.FailInOp(at, "'%s' is no instruction of the set, or the set is not imported before", name)
	}
	p.Expect('>')
	return uint32(code.Info().Code)
}

func printInstruction(w *printer, v *opView) bool {
	m, info := w.m, v.code.Info()
	name := v.attrs.Take("sym_name")
	if w.text(" "); name != 0 {
		v.attrs.Take("type")
		w.symbol(name)
		w.text("(")
	}
	count := 0
	fits := mlir.WalkOperands(m, &w.cursor, v.code, m.Args(v.op), m.Lits(v.op), func(kind spirv.Kind, arg ir.Value, lits []uint32) {
		w.comma(count)
		if count++; arg != 0 {
			w.idOperand(kind, arg)
		} else {
			w.literalOperand(kind, lits, m.Arg(v.op, 0))
		}
	})
	if name != 0 {
		w.text(")")
	} else if count == 0 {
		w.out = w.out[:len(w.out)-1]
	}
	w.dict(v.attrs)
	if len(v.operands) > 0 || info.HasType {
		w.text(" : ")
		w.typesOf(v.operands)
	}
	if info.HasType {
		if len(v.operands) > 0 {
			w.text(" -> ")
		}
		w.typ(m.Type(v.op))
	}
	return fits
}

func (w *printer) idOperand(kind spirv.Kind, v ir.Value) {
	m, enum := w.m, mlir.EnumOfID(kind)
	switch {
	case mlir.IsOperand(m, v):
		w.value(v)
	case m.Name(v) != "":
		w.out = spell.AppendSymbol(w.out, m.Name(v))
	case enum != spirv.KindNone && m.Code(v) == spirv.OpConstant && m.Type(v) == ir.U32 && mlir.IsEnumerant(enum, m.Bits(v)):
		w.shortEnum(enum, uint32(m.Bits(v)))
	default:
		w.text("(")
		w.attr(mlir.InPlaceAttr(m, v))
		w.text(")")
	}
}

func (w *printer) literalOperand(kind spirv.Kind, lits []uint32, first ir.Value) {
	named := spirv.OpNone
	if kind == spirv.KindLiteralSpecConstantOpInteger {
		named = spirv.CoreOp(lits[0])
	} else if kind == spirv.KindLiteralExtInstInteger && w.isImportPrinted(first) {
		named = mlir.ImportedSet(w.m, first).Op(lits[0])
	}
	switch {
	case kind == spirv.KindLiteralString:
		text, _ := spirv.DecodeString(lits)
		w.out = spell.AppendQuoted(w.out, text)
	case mlir.IsEnum(kind):
		w.shortEnum(kind, lits[0])
	case named.Info().Set == spirv.SetCore && named != spirv.OpNone:
		w.text("<" + named.String()[len("Op"):] + ">")
	case named != spirv.OpNone:
		w.text("<" + named.String() + ">")
	default:
		w.out = strconv.AppendUint(w.out, uint64(lits[0]), 10)
	}
}
