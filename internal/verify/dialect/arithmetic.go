package dialect

import (
	"github.com/spvkit/spvkit/internal/verify"
)

func imageRules(c *checker) {
	if fault := verify.ImageOp(c.m, c.op, verify.Dialect); fault != "" {
		c.errorf("%v", fault)
	}
}

// twoHalves checks the result of arithmetic that also gives a carry or the high bits.
func twoHalves(c *checker) {
	switch members, t := c.m.Members(c.out), c.in(0); {
	case len(members) != 2:
		c.opErrorf("expected result struct type containing two members")
	case c.in(1) != t || members[0].Type != t || members[1].Type != t:
		c.opErrorf("expected all operand types and struct member types are the same")
	}
}

func frexpResult(c *checker) {
	const exponent = "member one of the resulting struct type must"
	members := c.m.Members(c.out)
	if len(members) != 2 {
		c.errorf("result type must be a struct type with two memebers") //nolint:misspell // MLIR's spelling.
	}
	switch t := members[1].Type; {
	case members[0].Type != c.in(0):
		c.errorf("member zero of the resulting struct type must be the same type as the operand")
	case c.is(t, isVector) && !c.is(t, isInt32):
		c.errorf(exponent + "be a scalar or vector of 32 bit integer type")
	case !c.is(t, isLanes) || !c.is(t, isInt32):
		c.errorf(exponent + " be a scalar or vector of 32 bit integer type")
	case c.lanes(t) != c.lanes(c.in(0)):
		c.errorf(exponent + " have the same number of components as the operand type")
	}
}

func ldexpLanes(c *checker) {
	switch x, exponent := c.in(0), c.in(1); {
	case c.is(x, isScalar) != c.is(exponent, isScalar):
		c.opErrorf("operands must both be scalars or vectors")
	case c.lanes(x) != c.lanes(exponent):
		c.opErrorf("operands must have the same number of elements")
	}
}

// exponentLanes is ldexpLanes for OpenCL, where one integer may serve a whole vector.
func exponentLanes(c *checker) {
	if !c.is(c.in(1), isScalar) {
		ldexpLanes(c)
	}
}

func outerProduct(c *checker) {
	switch rows, columns := c.lanes(c.m.Elem(c.out)), c.numParts(c.out); {
	case rows != c.lanes(c.in(0)):
		c.opErrorf("the result's columns have %d components, but vector1 has %d", rows, c.lanes(c.in(0)))
	case columns != c.lanes(c.in(1)):
		c.opErrorf("the result has %d columns, but vector2 has %d components", columns, c.lanes(c.in(1)))
	}
}

func integerDotProduct(c *checker) {
	t, hasFormat := c.in(0), len(c.m.Lits(c.op)) > 0
	component := c.width(t)
	switch packed := c.is(t, isScalar); {
	case packed && !hasFormat:
		c.opErrorf("requires Packed Vector Format attribute for integer vector operands")
	case packed && component != 32:
		c.opErrorf("with specified Packed Vector Format (PackedVectorFormat4x8Bit) requires integer vector operands to be 32-bits wide")
	case packed:
		component = 8
	case hasFormat:
		c.opErrorf("with invalid format attribute for vector operands of type %v", t)
	}
	// MLIR wants room for the whole vector; the specification, for one component.
	if c.width(c.out) < component || c.width(c.out) < c.width(t)*c.lanes(t) && c.isDraft() {
		c.opErrorf("result type has insufficient bit-width (%d bits) for the specified vector operand type (%d bits)", c.width(c.out), c.width(t)*c.lanes(t))
	}
}
