package wgsl

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

func (w *writer) openIf(needed bool) bool {
	if needed {
		w.char('(')
	}
	return needed
}

func (w *writer) closeIf(opened bool) {
	if opened {
		w.char(')')
	}
}

// value writes a use of v in a context that binds as tightly as given.
func (w *writer) value(v ir.Value, context precedence) {
	m, info := w.m, &w.values[v]
	if info.form == inline {
		w.expression(v, context)
		return
	}
	switch code := m.Code(v); code {
	case spirv.OpConstant:
		w.literal(m.Type(v), m.Bits(v), false, context)
	case spirv.OpConstantNull, spirv.OpUndef:
		w.zero(m.Type(v))
	case spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT,
		spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT:
		w.composite(v, m.Type(v))
	default:
		name := w.values[w.variableOf(v)].name
		if name == 0 {
			w.fail(diag.Unsupported, "WGSL cannot use %s here", m.Describe(v))
		}
		w.name(name)
	}
}

// variableOf returns the value whose name v goes by.
func (w *writer) variableOf(v ir.Value) ir.Value {
	for w.values[v].link != 0 && w.m.Code(v) != spirv.OpVariable {
		v = w.values[v].link
	}
	return v
}

func (w *writer) zero(t ir.Type) {
	if kind := w.m.Kind(t); kind == ir.KindBool || kind == ir.KindInt || kind == ir.KindFloat {
		w.literal(t, 0, false, primary)
		return
	}
	w.typeName(t)
	w.text("()")
}

// valueAs writes v as type t, which differs from its own at most in signedness.
func (w *writer) valueAs(v ir.Value, t ir.Type, context precedence) {
	m := w.m
	if m.Type(v) == t {
		w.value(v, context)
		return
	}
	switch isInline, o := w.values[v].form == inline, operatorOf(m.Code(v)); {
	case m.Code(v) == spirv.OpConstant:
		w.literal(t, m.Bits(v), false, context)
	case m.Code(v) == spirv.OpConstantComposite:
		w.composite(v, t)
	case isInline && m.Code(v) == spirv.OpBitcast && w.isInteger(m.Type(m.Arg(v, 0))):
		w.valueAs(m.Arg(v, 0), t, context)
	case isInline && o.syntax >= call && o.syntax <= conversion:
		w.operation(v, o, t, context)
	default:
		w.typeName(t)
		w.char('(')
		w.value(v, anything)
		w.char(')')
	}
}

// expression writes what op computes.
func (w *writer) expression(op ir.Op, context precedence) {
	m := w.m
	switch code, args := m.Code(op), m.Args(op); code {
	case spirv.OpLoad:
		w.place(args[0], context)
	case spirv.OpCopyObject:
		w.value(args[0], context)
	case spirv.OpFunctionCall:
		w.name(w.values[args[0]].name)
		w.arguments(args[1:], false)
	case spirv.OpWGSLCall:
		w.literalString(m.Lits(op)[1:])
		w.arguments(args, len(args) > 0 && w.allFold(args) && !legalize.IsHelperCall(m, op))
	case spirv.OpCompositeConstruct:
		w.typeName(m.Type(op))
		w.arguments(w.constructorArgs(op), false)
	case spirv.OpCompositeExtract:
		w.value(args[0], primary)
		w.path(m.Type(args[0]), m.Lits(op))
	case spirv.OpVectorExtractDynamic:
		w.value(args[0], primary)
		w.index(m.Type(args[0]), args[1])
	case spirv.OpVectorShuffle:
		w.shuffle(op, context)
	case spirv.OpSelect:
		w.text("select")
		w.arguments([]ir.Value{args[2], args[1], args[0]}, false)
	case spirv.OpBitcast:
		w.bitcast(m.Type(op), args[0], context)
	case spirv.OpArrayLength:
		w.text("arrayLength(&")
		w.place(args[0], primary)
		w.step(m.Pointee(args[0]), m.Lit(op, 0))
		w.char(')')
	default:
		w.operation(op, operatorOf(code), m.Type(op), context)
	}
}

// arguments writes a list in parentheses. It can keep the first from being folded.
func (w *writer) arguments(args []ir.Value, atRuntime bool) {
	w.char('(')
	for i, v := range args {
		w.comma(i)
		switch t := w.m.Type(v); {
		case w.m.Kind(t) == ir.KindPointer:
			w.pointer(v)
		case i == 0 && atRuntime:
			w.operand(v, t, true, anything)
		case i+1 < len(args) && t >= ir.Bool && t < ir.U32:
			w.value(v, unary) // or "a < b, c > d" would read as a template list
		default:
			w.value(v, anything)
		}
	}
	w.char(')')
}

func (w *writer) constructorArgs(op ir.Op) []ir.Value {
	m := w.m
	args := m.Args(op)
	if len(args) > 1 && len(args) == m.Lanes(m.Type(op)) && isSplat(args) {
		return args[:1]
	}
	return args
}

func (w *writer) bitcast(t ir.Type, v ir.Value, context precedence) {
	m := w.m
	if from := m.Type(v); from == t || w.isInteger(from) && w.isInteger(t) {
		w.valueAs(v, t, context)
		return
	}
	w.text("bitcast<")
	w.typeName(t)
	w.text(">(")
	w.operand(v, m.Type(v), w.folds(v), anything)
	w.char(')')
}

func (w *writer) isInteger(t ir.Type) bool { return t >= ir.U32 && t < ir.F32 }

// withSign returns the integer type t with the signedness of another, and any other t as it is.
func (w *writer) withSign(t, like ir.Type) ir.Type {
	if !w.isInteger(t) || !w.isInteger(like) {
		return t
	}
	return like&^3 | t&3 // each scalar is followed by its three vectors
}

// signOf returns an integer type that has the signedness with which op reads its operands.
func (w *writer) signOf(op ir.Op, o *operator) ir.Type {
	switch o.sign {
	case signed:
		return ir.S32
	case unsigned:
		return ir.U32
	case likeFirst:
		return w.m.Type(w.m.Arg(op, 0))
	}
	return w.m.Type(op)
}

// operation writes op by a row of the table of operators, as type t.
func (w *writer) operation(op ir.Op, o *operator, t ir.Type, context precedence) {
	m := w.m
	args, sign := m.Args(op), w.signOf(op, o)
	result := w.withSign(m.Type(op), sign)
	if result != t {
		w.typeName(t)
	}
	opened := w.openIf(result != t || o.binds < context)
	guarded := w.unfoldable(op, o)
	operand := func(i int, context precedence) {
		like := sign
		if o.traits&counted != 0 && i >= max(len(args)-2, 1) {
			like = ir.U32
		}
		w.operand(args[i], w.withSign(m.Type(args[i]), like), guarded&(1<<i) != 0, context)
	}
	switch o.syntax {
	case prefix:
		w.text(o.text)
		operand(0, primary)
	case infix:
		text, left, right := w.infixForm(op, o)
		operand(0, left)
		w.char(' ')
		w.text(text)
		w.char(' ')
		operand(1, right)
	default:
		if w.text(o.text); o.syntax == conversion {
			w.typeName(result)
		}
		w.char('(')
		for i := range args {
			w.comma(i)
			operand(i, anything)
		}
		w.char(')')
	}
	w.closeIf(opened)
}

// infixForm returns an operator's text, and the contexts of its operands.
func (w *writer) infixForm(op ir.Op, o *operator) (text string, left, right precedence) {
	m := w.m
	switch code := m.Code(op); {
	case o.binds == relational:
		return o.text, additive, additive
	case o.binds != anything:
		return o.text, o.binds, o.binds + 1
	case code != spirv.OpLogicalAnd && code != spirv.OpLogicalOr:
		return o.text, unary, unary
	case m.Type(op) != ir.Bool:
		return o.text[1:], unary, unary
	case m.Code(m.Arg(op, 0)) == code:
		return o.text, anything, relational
	}
	return o.text, relational, relational
}

// opposites pairs the comparisons of which exactly one holds.
var opposites = [...][2]spirv.Op{
	{spirv.OpIEqual, spirv.OpINotEqual},
	{spirv.OpSLessThan, spirv.OpSGreaterThanEqual}, {spirv.OpSGreaterThan, spirv.OpSLessThanEqual},
	{spirv.OpULessThan, spirv.OpUGreaterThanEqual}, {spirv.OpUGreaterThan, spirv.OpULessThanEqual},
}

// condition writes a scalar boolean, or its negation.
func (w *writer) condition(v ir.Value, holds bool) {
	if holds {
		w.value(v, anything)
		return
	}
	if code := w.m.Code(v); w.values[v].form == inline {
		if code == spirv.OpLogicalNot {
			w.value(w.m.Arg(v, 0), anything)
			return
		}
		for _, pair := range opposites {
			if code == pair[0] || code == pair[1] {
				w.operation(v, operatorOf(pair[0]+pair[1]-code), ir.Bool, anything)
				return
			}
		}
	}
	w.char('!')
	w.value(v, primary)
}
