package writer

import (
	"math"
	"strconv"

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
	n := w.m.Node(op)
	args, result := w.m.ArgsOf(n), n.Type()
	var r reading
	if w.isInteger(result) || o.sign != likeResult {
		r.sign = w.signOf(op, o)
		if result = w.withSign(result, r.sign); result != t {
			w.typeName(t)
		}
	}
	opened := w.openIf(result != t || o.binds < context)
	if o.traits&risky != 0 || w.values[args[0]].folds != no {
		r.sets.guarded = w.unfoldable(op, o, args)
	}
	switch last := len(args) - 1; {
	case o.traits&bitwise != 0 && !w.u.Options.Minify:
		r.sets.masks = math.MaxUint8
	case o.traits&counted != 0:
		r.sets.counts = math.MaxUint8 << max(last-1, 1)
	case o.traits&takesScalar == 0 || r.sets.guarded != 0:
	case w.isSplat(args[last]):
		r.sets.splat = 1 << last
	case last == 1 && w.isSplat(args[0]):
		r.sets.splat = 1
	}
	if n.Code() == spirv.OpGLLdexp { // its operands are of two kinds
		r.sets.typed = math.MaxUint8
	} else if w.values[args[0]].is&literal != 0 && w.needsSuffix(args, r.sets.counts) {
		r.sets.typed = 1
	}
	switch o.syntax {
	case prefix:
		w.char(o.text[0])
		w.operandAt(1, args[0], r, primary)
	case infix:
		text, left, right := o.text, o.binds, o.binds+1
		if o.binds <= relational {
			text, left, right = w.infixForm(op, o)
		}
		w.operandAt(1, args[0], r, left)
		if len(text) == 1 {
			w.out = append(w.out, ' ', text[0], ' ')
		} else {
			w.out = append(w.out, ' ', text[0], text[1], ' ')
		}
		w.operandAt(2, args[1], r, right)
	default:
		if w.text(o.text); o.syntax == conversion {
			w.typeName(result)
		}
		w.char('(')
		for i, v := range args {
			w.comma(i)
			w.operandAt(1<<i, v, r, anything)
		}
		w.char(')')
	}
	w.closeIf(opened)
}

// reading says how an operation takes its operands. Each set has a bit for each of them.
type reading struct {
	sign ir.Type // integers have its signedness; zero if there are none
	sets operandSets
}

type operandSets struct {
	counts  uint8 // they are unsigned in any case
	guarded uint8 // they must be left to run time
	splat   uint8 // a vector that is written as the scalar in all its lanes
	typed   uint8 // a literal that needs its suffix
	masks   uint8 // a large literal reads better in hexadecimal
}

// needsSuffix reports whether the first operand, a literal, must have a type. Literals alone would be computed
// as abstract numbers, in another range and precision. Counts give the others no type.
func (w *Writer) needsSuffix(args []ir.Value, counts uint8) bool {
	for i, v := range args {
		if w.values[v].is&literal == 0 && counts>>i&1 == 0 {
			return false
		}
	}
	return true
}

// operandAt writes v as the operand of an operation that has a given bit.
func (w *Writer) operandAt(bit uint8, v ir.Value, r reading, context precedence) {
	t := w.m.Type(v)
	if r.sets.counts&bit != 0 {
		r.sign = ir.U32
	}
	switch as := w.withSign(t, r.sign); {
	case r.sets.guarded&bit != 0:
		w.operand(v, as, true, context)
	case r.sets.splat&bit != 0:
		w.scalarOf(v, as, context)
	case as == t && w.values[v].is&literal == 0:
		w.value(v, context)
	case r.sets.typed&bit != 0:
		w.valueAs(v, as, context)
	case r.sets.masks&bit != 0 && w.isMask(v, as):
		w.out = strconv.AppendUint(append(w.out, "0x"...), w.m.Bits(v), 16)
	default:
		w.inContext(v, as, context)
	}
}

// isMask reports whether v is a literal that, as type t, is 0xff or more.
func (w *Writer) isMask(v ir.Value, t ir.Type) bool {
	return w.values[v].is&literal != 0 && w.m.Bits(v) >= 0xff && (t == ir.U32 || w.m.Bits(v) <= math.MaxInt32)
}

// isSplat reports whether the text for a vector would do nothing but repeat one scalar.
func (w *Writer) isSplat(v ir.Value) bool {
	info := &w.values[v]
	return info.is&splat != 0 && info.form != statement
}

// scalarOf writes the scalar of a splat of type t.
func (w *Writer) scalarOf(v ir.Value, t ir.Type, context precedence) {
	switch m := w.m; {
	case m.Code(v) != spirv.OpVectorShuffle:
		w.inContext(m.Arg(v, 0), m.Elem(t), context)
	case m.Type(v) == t:
		vector, lane := w.firstRun(m.Args(v), m.Lits(v)[:1])
		w.swizzle(vector, lane, context)
	default:
		w.valueAs(v, t, context)
	}
}

// scalarIfSplat writes v as type t, in a place that takes a scalar for all lanes.
func (w *Writer) scalarIfSplat(v ir.Value, t ir.Type) {
	if w.isSplat(v) {
		w.scalarOf(v, t, anything)
	} else {
		w.inContext(v, t, anything)
	}
}

// infixForm returns the text of an operator that does not group to the left, and the contexts of its operands.
func (w *Writer) infixForm(op ir.Op, o *operator) (text string, left, right precedence) {
	m := w.m
	switch code := m.Code(op); {
	case o.binds == relational:
		return o.text, additive, additive
	case code != spirv.OpLogicalAnd && code != spirv.OpLogicalOr:
		return o.text, unary, unary
	case m.Type(op) != ir.Bool:
		return o.text[1:], unary, unary
	case m.Code(m.Arg(op, 0)) == code:
		return o.text, anything, relational
	}
	return o.text, relational, relational
}
