package writer

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// signOf returns an integer type that has the signedness with which op reads its operands.
func (w *Writer) signOf(op ir.Op, o *operator) ir.Type {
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
func (w *Writer) operation(op ir.Op, o *operator, t ir.Type, context precedence) {
	m := w.m
	args, sign := m.Args(op), w.signOf(op, o)
	result := w.withSign(m.Type(op), sign)
	if result != t {
		w.typeName(t)
	}
	opened := w.openIf(result != t || o.binds < context)
	reading := w.readingOf(op, o, args, sign)
	switch o.syntax {
	case prefix:
		w.char(o.text[0])
		w.operandAt(0, args[0], reading, primary)
	case infix:
		text, left, right := w.infixForm(op, o)
		w.operandAt(0, args[0], reading, left)
		if len(text) == 1 {
			w.out = append(w.out, ' ', text[0], ' ')
		} else {
			w.out = append(w.out, ' ', text[0], text[1], ' ')
		}
		w.operandAt(1, args[1], reading, right)
	default:
		if w.text(o.text); o.syntax == conversion {
			w.typeName(result)
		}
		w.char('(')
		for i, v := range args {
			w.comma(i)
			w.operandAt(uint8(i), v, reading, anything)
		}
		w.char(')')
	}
	w.closeIf(opened)
}

// reading says how an operation takes its operands.
type reading struct {
	sign    ir.Type // integers have its signedness
	counts  uint8   // but from this one on they are unsigned
	guarded uint8   // a bit for each that must be left to run time
	splat   uint8   // a bit for the vector that is written as the scalar in all its lanes
	typed   uint8   // a bit for each that needs a suffix if it is a literal
}

func (w *Writer) readingOf(op ir.Op, o *operator, args []ir.Value, sign ir.Type) reading {
	m := w.m
	r := reading{sign: sign, guarded: w.unfoldable(op, o, args), counts: math.MaxUint8}
	last := len(args) - 1
	switch {
	case o.traits&counted != 0:
		r.counts = uint8(max(len(args)-2, 1))
	case o.traits&takesScalar == 0 || r.guarded != 0 || m.Type(op)&3 == 0:
	case w.isSplat(args[last]):
		r.splat = 1 << last
	case last == 1 && w.isSplat(args[0]):
		r.splat = 1
	}
	// Literals alone would be computed as abstract numbers, in another range and precision. So one operand must have a type.
	if m.Code(op) == spirv.OpGLLdexp {
		r.typed = 1<<len(args) - 1
	} else if m.Code(args[0]) == spirv.OpConstant {
		r.typed = 1
		for _, v := range args[1:min(len(args), int(r.counts))] {
			if m.Code(v) != spirv.OpConstant {
				r.typed = 0
			}
		}
	}
	return r
}

// operandAt writes v as the operand at index i of an operation.
func (w *Writer) operandAt(i uint8, v ir.Value, r reading, context precedence) {
	if i >= r.counts {
		r.sign = ir.U32
	}
	switch t := w.withSign(w.m.Type(v), r.sign); {
	case r.guarded>>i&1 != 0:
		w.operand(v, t, true, context)
	case r.typed>>i&1 != 0:
		w.valueAs(v, t, context)
	default:
		w.scalarOr(v, r.splat>>i&1 != 0, t, context)
	}
}

// isSplat reports whether the text for a vector would do nothing but repeat one scalar.
func (w *Writer) isSplat(v ir.Value) bool {
	switch m := w.m; m.Code(v) {
	case spirv.OpConstantComposite:
		return allSame(m.Args(v))
	case spirv.OpCompositeConstruct:
		return w.values[v].form == inline && w.isSplatConstructor(v)
	case spirv.OpVectorShuffle:
		return w.values[v].form == inline && allSame(m.Lits(v))
	}
	return false
}

// scalarOr writes v as type t, or if it is a splat, its scalar.
func (w *Writer) scalarOr(v ir.Value, isSplat bool, t ir.Type, context precedence) {
	m := w.m
	switch {
	case !isSplat:
		w.inContext(v, t, context)
	case m.Code(v) != spirv.OpVectorShuffle:
		w.inContext(m.Arg(v, 0), m.Elem(t), context)
	case m.Type(v) == t:
		w.swizzle(w.firstSwizzle(v, m.Lits(v)[:1]), context)
	default:
		w.valueAs(v, t, context)
	}
}

// infixForm returns an operator's text, and the contexts of its operands.
func (w *Writer) infixForm(op ir.Op, o *operator) (text string, left, right precedence) {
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
