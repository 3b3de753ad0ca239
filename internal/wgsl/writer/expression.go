package writer

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

func (w *Writer) openIf(needed bool) bool {
	if needed {
		w.char('(')
	}
	return needed
}

func (w *Writer) closeIf(opened bool) {
	if opened {
		w.char(')')
	}
}

// value writes a use of v in a context that binds as tightly as given.
func (w *Writer) value(v ir.Value, context precedence) {
	info := &w.values[v]
	if info.form == inline {
		n := w.m.Node(v)
		if n.Code() != spirv.OpLoad {
			w.expression(v, context)
			return
		}
		if info = &w.values[n.First()]; info.is&(localVariable|globalVariable) == 0 {
			w.place(n.First(), context)
			return
		}
	} else if !info.hasOwnName() {
		w.otherValue(v, context)
		return
	}
	w.name(info.name)
}

// otherValue writes a constant, or a value that shares the variable of another.
func (w *Writer) otherValue(v ir.Value, context precedence) {
	switch m := w.m; m.Code(v) {
	case spirv.OpConstant:
		bits, _ := m.ScalarBits(v)
		w.literal(m.Type(v), bits, suffixed, context)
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
func (w *Writer) variableOf(v ir.Value) ir.Value {
	for w.values[v].link != 0 {
		v = w.values[v].link
	}
	return v
}

func (w *Writer) zero(t ir.Type) {
	for w.types[t].isUnwrapped {
		t = w.m.Part(t, 0)
	}
	if kind := w.m.Kind(t); kind == ir.KindBool || kind == ir.KindInt || kind == ir.KindFloat {
		w.literal(t, 0, suffixed, primary)
		return
	}
	if w.typeName(t); t > ir.F16 && t < ir.FirstDeclared {
		w.text("(0)") // naga cannot compute with an empty constructor of halves
	} else {
		w.text("()")
	}
}

// valueAs writes v as type t, which differs from its own at most in signedness.
func (w *Writer) valueAs(v ir.Value, t ir.Type, context precedence) {
	m := w.m
	if m.Type(v) == t {
		w.value(v, context)
		return
	}
	switch isInline, o := w.values[v].form == inline, operatorOf(m.Code(v)); {
	case m.Code(v) == spirv.OpConstant:
		w.literal(t, m.Bits(v), suffixed, context)
	case m.Code(v) == spirv.OpConstantComposite:
		w.composite(v, t)
	case isInline && m.Code(v) == spirv.OpBitcast && w.isInteger(m.Type(m.Arg(v, 0))):
		w.valueAs(m.Arg(v, 0), t, context)
	case isInline && o.isOperation():
		w.operation(v, o, t, context)
	default:
		w.typeName(t)
		w.char('(')
		w.value(v, anything)
		w.char(')')
	}
}

// expression writes what op computes.
func (w *Writer) expression(op ir.Op, context precedence) {
	n := w.m.Node(op)
	switch code, first := n.Code(), n.First(); {
	case code == spirv.OpVectorShuffle:
		w.shuffle(op, context)
	case operatorOf(code).isOperation():
		w.operation(op, operatorOf(code), n.Type(), context)
	case code == spirv.OpCompositeExtract && w.m.Type(first) < ir.FirstDeclared:
		w.swizzle(first, run{picks: w.m.Lits(op)}, context)
	case code == spirv.OpCompositeExtract:
		w.value(first, primary)
		w.path(w.m.Type(first), w.m.Lits(op))
	case code == spirv.OpLoad:
		w.place(first, context)
	case code == spirv.OpCopyObject:
		w.value(first, context)
	default:
		w.specialExpression(op, context)
	}
}

func (w *Writer) specialExpression(op ir.Op, context precedence) {
	m := w.m
	switch code, args := m.Code(op), m.Args(op); code {
	case spirv.OpFunctionCall:
		w.name(w.values[args[0]].name)
		w.arguments(args[1:], byContext)
	case spirv.OpWGSLCall:
		if w.text(w.u.CalleeName(op)); unit.Callee(m, op) == builtin.Phony {
			w.value(args[0], anything)
			return
		}
		w.callArguments(unit.Callee(m, op), args)
	case spirv.OpCompositeConstruct:
		w.constructor(op, context)
	case spirv.OpVectorExtractDynamic:
		w.value(args[0], primary)
		w.index(m.Type(args[0]), args[1])
	case spirv.OpSelect:
		w.selection(args[0], args[1], args[2])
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

// arguments writes a list in parentheses.
func (w *Writer) arguments(args []ir.Value, typed typing) {
	w.char('(')
	w.argumentsFrom(0, args, typed)
}

func (w *Writer) argumentsFrom(start int, args []ir.Value, typed typing) {
	for i := start; i < len(args); i++ {
		w.comma(i)
		w.argument(args[i], typed, i+1 == len(args))
	}
	w.char(')')
}

func (w *Writer) argument(v ir.Value, typed typing, isLast bool) {
	switch t := w.m.Type(v); {
	case t >= ir.FirstDeclared && w.m.Kind(t) == ir.KindPointer:
		w.pointer(v)
	case !isLast && t >= ir.Bool && t < ir.U32:
		w.value(v, unary) // or "a < b, c > d" would read as a template list
	case typed == byContext:
		w.given(v)
	default:
		w.value(v, anything)
	}
}

// callArguments writes the arguments of a helper or a built-in function. One that WGSL could evaluate is kept from that.
func (w *Writer) callArguments(function builtin.Function, args []ir.Value) {
	switch {
	case function.IsHelper():
		w.arguments(args, byContext)
	case len(args) > 0 && w.folds(args...):
		w.char('(')
		w.operand(args[0], w.m.Type(args[0]), true, anything)
		w.argumentsFrom(1, args, suffixed)
	case function.TakesTexture() && !slices.ContainsFunc(args, w.isBeyondS32): // a whole number may be of either sign there
		w.arguments(args, byContext)
	default:
		w.arguments(args, suffixed)
	}
}

func (w *Writer) isBeyondS32(v ir.Value) bool {
	return w.m.Type(v) == ir.U32 && w.m.Code(v) == spirv.OpConstant && w.m.Bits(v) > math.MaxInt32
}

func (w *Writer) constructor(op ir.Op, context precedence) {
	t, args := w.m.Type(op), w.m.Args(op)
	if w.types[t].isUnwrapped {
		w.value(args[0], context)
		return
	}
	w.checkArguments(op, len(args))
	if w.typeName(t); w.values[op].is&splat != 0 {
		args = args[:1]
	}
	if !w.types[t].stageIO || w.countComputed(args) < 2 {
		w.arguments(args, byContext)
		return
	}
	w.text("(\n")
	for _, v := range args {
		w.line("  ")
		w.given(v)
		w.text(",\n")
	}
	w.line(")")
}

// countComputed returns how many of some values are computed where they are used.
func (w *Writer) countComputed(values []ir.Value) (count int) {
	for _, v := range values {
		if w.values[v].form == inline && w.m.Code(v) != spirv.OpLoad {
			count++
		}
	}
	return count
}

// selection writes an OpSelect.
func (w *Writer) selection(condition, ifTrue, ifFalse ir.Value) {
	typed := byContext
	if w.m.Code(ifTrue) == spirv.OpConstant {
		typed = suffixed
	}
	w.text("select(")
	w.argument(ifFalse, typed, false)
	w.text(", ")
	w.argument(ifTrue, byContext, false)
	w.text(", ")
	w.scalarIfSplat(condition, w.m.Type(condition))
	w.char(')')
}

func (w *Writer) bitcast(t ir.Type, v ir.Value, context precedence) {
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

func (w *Writer) isInteger(t ir.Type) bool { return t >= ir.U32 && t < ir.F32 }

// withSign returns the integer type t with the signedness of another, and any other t as it is.
func (w *Writer) withSign(t, like ir.Type) ir.Type {
	if !w.isInteger(t) || !w.isInteger(like) {
		return t
	}
	return like&^3 | t&3 // each scalar is followed by its three vectors
}

// opposites pairs the comparisons of which exactly one holds.
var opposites = [...][2]spirv.Op{
	{spirv.OpIEqual, spirv.OpINotEqual},
	{spirv.OpSLessThan, spirv.OpSGreaterThanEqual}, {spirv.OpSGreaterThan, spirv.OpSLessThanEqual},
	{spirv.OpULessThan, spirv.OpUGreaterThanEqual}, {spirv.OpUGreaterThan, spirv.OpULessThanEqual},
}

// condition writes a scalar boolean, or its negation.
func (w *Writer) condition(v ir.Value, holds bool) {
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
