package mlir

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// An instruction that MLIR lacks lists its operands in the grammar's order:
//
//	%old = spirv.AtomicLoad %p, <Device>, <None> : !spirv.ptr<i32, Workgroup> -> i32
//	spirv.SpecConstantOp @twice(<IMul>, @n, (2 : i32)) : i32

func isID(kind spirv.Kind) bool { return kind.Info().Category == spirv.CategoryId }

func isEnum(kind spirv.Kind) bool {
	category := kind.Info().Category
	return category == spirv.CategoryValueEnum || category == spirv.CategoryBitEnum
}

// enumBehind returns the enum whose values an id of a kind holds, or KindNone.
func enumBehind(kind spirv.Kind) spirv.Kind {
	switch kind {
	case spirv.KindIdScope:
		return spirv.KindScope
	case spirv.KindIdMemorySemantics:
		return spirv.KindMemorySemantics
	}
	return spirv.KindNone
}

// setOf returns the set of instructions that an OpExtInstImport names.
func setOf(m *ir.Module, imported ir.Value) spirv.Set {
	if m.Code(imported) != spirv.OpExtInstImport {
		return spirv.SetUnknown
	}
	name, _ := spirv.DecodeString(m.Lits(imported))
	return spirv.ImportedSet(name)
}

var anyIDs = []spirv.Operand{{Kind: spirv.KindIdRef, Quantifier: spirv.Variadic}}

// follow tells a cursor the value of a literal, and reports whether it is one of its kind.
// The set is that of an extended instruction.
func follow(c *spirv.Cursor, set spirv.Set, kind spirv.Kind, value uint32) bool {
	if kind != spirv.KindLiteralExtInstInteger {
		return c.Literal(kind, value)
	}
	if set == spirv.SetUnknown || spirv.IsNonSemantic(set.ImportName()) {
		c.Start(anyIDs)
		return true
	}
	c.Start(set.Op(value).Info().Operands)
	return set.Op(value) != spirv.OpNone
}

// walkOperands visits each operand in turn, an Arg or some Lits, and reports whether all fit the grammar.
func walkOperands(m *ir.Module, c *spirv.Cursor, code spirv.Op, args []ir.Value, lits []uint32, visit func(spirv.Kind, ir.Value, []uint32)) bool {
	set := spirv.SetUnknown
	if len(args) > 0 {
		set = setOf(m, args[0])
	}
	c.Start(code.Info().Operands)
	for len(args)+len(lits) > 0 {
		kind, size := c.Next(), 1
		var arg ir.Value
		switch {
		case isID(kind) && len(args) > 0:
			arg, args, size = args[0], args[1:], 0
		case kind == spirv.KindNone || isID(kind) || len(lits) == 0:
			return false
		case kind == spirv.KindLiteralString:
			if size = spirv.StringWords(lits); size == 0 {
				return false
			}
		case !follow(c, set, kind, lits[0]):
			return false
		}
		if visit != nil {
			visit(kind, arg, lits[:size])
		}
		lits = lits[size:]
	}
	return c.Complete()
}

func parseInstruction(p *parser, d *draft) {
	m, info, at := p.m, d.code.Info(), p.start
	d.raw = true
	p.cursor.Start(info.Operands)
	operand := func() { p.instructionOperand(d) }
	isSymbol := p.tok == '@' && p.peek(p.end) == '(' && info.HasResult
	switch {
	case isSymbol:
		d.attrs.add("sym_name", m.StringAttr(p.symbolName()))
		p.list('(', ')', "", operand)
	case info.HasResult && !info.HasType:
		p.refuse(at, "expected a symbol name and the operands in parentheses")
	case len(info.Operands) > 0 && p.tok != '{' && p.tok != ':' && (!p.cursor.Complete() || !strings.Contains(p.src[p.previous:at], "\n")):
		p.separated(operand)
	}
	if !p.cursor.Complete() {
		p.refuse(p.previous, "expected another operand, of the kind %v", p.cursor.Next())
	}
	p.optionalDict(d)
	if len(d.uses) > 0 || info.HasType {
		p.expect(':')
	}
	if len(d.uses) > 0 {
		if d.types = p.types(d.types); info.HasType {
			p.expect(tokArrow)
		}
	}
	if info.HasType && isSymbol {
		d.attrs.set("type", m.TypeAttr(p.typ()))
	} else if info.HasType {
		d.results = append(d.results, p.typ())
	}
	operands := p.resolveAll(d.operands, d.uses, d.types, at)
	for i := range d.args {
		if d.args[i] == 0 {
			d.args[i], operands = operands[0], operands[1:]
		}
	}
}

// instructionOperand parses the next operand. An SSA operand leaves a zero in d.args.
func (p *parser) instructionOperand(d *draft) {
	kind, at := p.cursor.Next(), p.start
	switch {
	case kind == spirv.KindNone:
		p.refuse(at, "has no more operands")
	case kind == spirv.KindLiteralString:
		d.lits = p.literalString(d.lits, p.attrOfKind(ir.AttrString, ir.Void), at)
	case isID(kind) && p.tok == '%':
		d.uses, d.args = append(d.uses, p.use()), append(d.args, 0)
	case isID(kind):
		d.args = append(d.args, p.inPlaceOperand(kind))
	default:
		set := spirv.SetUnknown
		if len(d.args) > 0 {
			set = setOf(p.m, d.args[0])
		}
		value := p.literalOperand(kind, set)
		if d.lits = append(d.lits, value); !follow(&p.cursor, set, kind, value) {
			p.refuse(at, "%d is no %v", value, kind)
		}
	}
}

func (p *parser) inPlaceOperand(kind spirv.Kind) ir.Value {
	at := p.start
	switch {
	case p.tok == '@':
		return p.symbol(p.symbolName(), at)
	case p.tok == '<' && enumBehind(kind) != spirv.KindNone:
		return p.m.ConstU32(p.enumValue(opname.EnumOf(enumBehind(kind))))
	case !p.accept('('):
		p.wrong("expected SSA operand")
	}
	v := p.inPlace(p.attr(0), at)
	if v == 0 {
		p.refuse(at, "expected a constant, a string or a type")
	}
	p.expect(')')
	return v
}

func (p *parser) literalOperand(kind spirv.Kind, set spirv.Set) uint32 {
	prefix := ""
	switch {
	case isEnum(kind):
		return p.enumValue(opname.EnumOf(kind))
	case kind == spirv.KindLiteralSpecConstantOpInteger:
		set, prefix = spirv.SetCore, "Op"
	case kind != spirv.KindLiteralExtInstInteger || p.tok != '<':
		return p.word32()
	}
	p.expect('<')
	at := p.start
	name := p.word()
	code := set.OpNamed(prefix + name)
	if code == spirv.OpNone {
		p.refuse(at, "'%s' is no instruction of the set, or the set is not imported before", name)
	}
	p.expect('>')
	return uint32(code.Info().Code)
}

func printInstruction(w *printer, v *view) bool {
	m, info := w.m, v.code.Info()
	name := v.attrs.take("sym_name")
	if w.text(" "); name != 0 {
		v.attrs.take("type")
		w.symbol(name)
		w.text("(")
	}
	count := 0
	fits := walkOperands(m, &w.cursor, v.code, m.Args(v.op), m.Lits(v.op), func(kind spirv.Kind, arg ir.Value, lits []uint32) {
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
	m, enum := w.m, enumBehind(kind)
	switch {
	case IsOperand(m, v):
		w.value(v)
	case m.Name(v) != "":
		w.out = spell.AppendSymbol(w.out, m.Name(v))
	case enum != spirv.KindNone && m.Code(v) == spirv.OpConstant && m.Type(v) == ir.U32 && isKnown(enum, m.Bits(v)):
		w.shortEnum(enum, uint32(m.Bits(v)))
	default:
		w.text("(")
		w.attr(inPlaceAttr(m, v))
		w.text(")")
	}
}

func (w *printer) literalOperand(kind spirv.Kind, lits []uint32, first ir.Value) {
	named := spirv.OpNone
	if kind == spirv.KindLiteralSpecConstantOpInteger {
		named = spirv.CoreOp(lits[0])
	} else if kind == spirv.KindLiteralExtInstInteger && w.isPrinted(first) {
		named = setOf(w.m, first).Op(lits[0])
	}
	switch {
	case kind == spirv.KindLiteralString:
		text, _ := spirv.DecodeString(lits)
		w.out = spell.AppendQuoted(w.out, text)
	case isEnum(kind):
		w.shortEnum(kind, lits[0])
	case named.Info().Set == spirv.SetCore && named != spirv.OpNone:
		w.text("<" + named.String()[len("Op"):] + ">")
	case named != spirv.OpNone:
		w.text("<" + named.String() + ">")
	default:
		w.out = strconv.AppendUint(w.out, uint64(lits[0]), 10)
	}
}
