package dialect

import (
	"math/bits"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
)

// slots is a set of the operands and the result of an op.
type slots uint8

const (
	first slots = 1 << iota
	second
	third
	result

	operands = first | second | third
)

// A relation ties types of one op together: it must hold between the first of
// the slots that the op has and each of the others.
type relation struct {
	holds func(c *checker, a, b ir.Type) bool
	among slots
	text  string
}

func (c *checker) relate(r *relation) {
	var anchor ir.Type
	for rest := r.among; rest != 0; rest &= rest - 1 {
		t := c.out
		if slot := rest & -rest; slot != result {
			t = c.in(bits.TrailingZeros8(uint8(slot)))
		}
		if anchor == 0 {
			anchor = t
		} else if t != 0 && !r.holds(c, anchor, t) {
			c.opErrorf("%v", r.text)
		}
	}
}

// equalFactors lets those of an integer dot product differ in sign, as a binary's may.
func equalFactors(c *checker, a, b ir.Type) bool {
	return a == b || !c.isDraft() && equalButSign(c, a, b)
}

const (
	failed   = "failed to verify that "
	allOf    = failed + "all of {"
	sameText = "} have same type"
	sameElem = "} have same element type"
)

// The relations that several rules share.
var (
	allSame          = relation{equal, operands | result, "requires the same type for all operands and results"}
	allSameButSign   = relation{equalButSign, operands | result, "requires the same type for all operands and results"}
	allSameShape     = relation{equalShape, operands | result, "requires the same shape for all operands and results"}
	operandsSame     = relation{equalButSign, operands, "requires all operands to have the same type"}
	givesBooleans    = relation{equalLanes, first | result, failed + "type of result to correspond to the `i1` equivalent of the operand"}
	givesElement     = relation{elementOf, first | result, failed + "result type must match operand element type"}
	givesValue       = relation{equal, first | result, allOf + "value, result" + sameText}
	givesBase        = relation{equal, first | result, allOf + "base, result" + sameText}
	givesX           = relation{equal, first | result, allOf + "x, result" + sameText}
	givesMatrix      = relation{equal, first | result, allOf + "matrix, result" + sameText}
	binarySame       = relation{equal, operands | result, allOf + "operand1, operand2, result" + sameText}
	binaryButSign    = relation{equalButSign, operands | result, allOf + "operand1, operand2, result" + sameText}
	vectorsSame      = relation{equal, first | second, allOf + "vector1, vector2" + sameText}
	factorsAlike     = relation{equalFactors, first | second, vectorsSame.text}
	vectorsButSign   = relation{equalButSign, first | second, allOf + "vector1, vector2" + sameText}
	givesAccumulator = relation{equal, third | result, allOf + "accumulator, result" + sameText}
	pointsToValue    = relation{elementOf, first | second, failed + "`value` type matches pointee type of `pointer`"}
	pointsToResult   = relation{elementOf, first | result, failed + "`result` type matches pointee type of `pointer`"}
)

func equal(_ *checker, a, b ir.Type) bool { return a == b }

// equalButSign is for the instructions whose opcode alone gives the signedness.
func equalButSign(c *checker, a, b ir.Type) bool {
	if a == b {
		return true
	}
	if c.is(a, isCooperativeMatrix) && c.is(b, isCooperativeMatrix) && !slices.Equal(c.m.Elems(c.m.Info(a).Params)[1:], c.m.Elems(c.m.Info(b).Params)[1:]) {
		return false // the scope or the use differs
	}
	x, y := c.m.Info(c.element(a)), c.m.Info(c.element(b))
	return x.Kind == ir.KindInt && y.Kind == ir.KindInt && x.Width == y.Width && equalShape(c, a, b)
}

func equalShape(c *checker, a, b ir.Type) bool {
	x, y := c.m.Info(a), c.m.Info(b)
	switch {
	case c.is(a, isCooperativeMatrix):
		return c.is(b, isCooperativeMatrix) && c.cooperative(a).rows == c.cooperative(b).rows && c.cooperative(a).columns == c.cooperative(b).columns
	case x.Kind == ir.KindVector:
		return y.Kind == ir.KindVector && x.Len == y.Len && x.Params == y.Params
	}
	return c.class(a)&anyShape == c.class(b)&anyShape
}

func equalLanes(c *checker, a, b ir.Type) bool { return c.lanes(a) == c.lanes(b) }

func equalElement(c *checker, a, b ir.Type) bool { return c.element(a) == c.element(b) }

// elementOf holds if b is what a is made of or points to. An untyped pointer points to anything.
func elementOf(c *checker, a, b ir.Type) bool {
	if c.is(a, isScalar) {
		return a == b
	}
	return c.m.Elem(a) == b || c.m.Elem(a) == 0
}

// element returns the scalar of a type that has a shape, and any other type itself.
func (c *checker) element(t ir.Type) ir.Type {
	if c.is(t, isCooperativeMatrix|isCooperativeVector|isTensor) || c.m.Kind(t) == ir.KindTensor {
		return c.m.Elem(t)
	}
	return c.m.Scalar(t)
}
