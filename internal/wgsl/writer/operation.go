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
	reading := reading{sign: sign, guarded: w.unfoldable(op, o, args), counts: math.MaxUint8}
	if o.traits&counted != 0 {
		reading.counts = uint8(max(len(args)-2, 1))
	}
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
}

// operandAt writes v as the operand at index i of an operation.
func (w *Writer) operandAt(i uint8, v ir.Value, r reading, context precedence) {
	t := w.m.Type(v)
	if r.guarded == 0 && !w.isInteger(t) {
		w.value(v, context)
		return
	}
	if i >= r.counts {
		r.sign = ir.U32
	}
	w.operand(v, w.withSign(t, r.sign), r.guarded>>i&1 != 0, context)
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
