package dialect

import (
	"github.com/spvkit/spvkit/internal/ir"
)

// isComposite differs from the constraint composite in refusing a vector of several dimensions.
func (c *checker) isComposite(t ir.Type) bool {
	return c.is(t, isComposite) && (!c.is(t, isVector) || c.m.Info(t).Params == 0)
}

// numParts returns how many parts a composite has, or -1 if the text does not say.
func (c *checker) numParts(t ir.Type) int64 {
	switch info := c.m.Info(t); {
	case c.is(t, isTensor):
		if sizes, _ := c.m.Shape(t); len(sizes) > 0 && sizes[0] != ir.Dynamic {
			return shapeSize(c.m, t)
		}
	case info.Kind == ir.KindVector:
		return vectorSize(c.m, t)
	case info.Kind != ir.KindOther && info.Kind != ir.KindRuntimeArray && info.LenValue == 0:
		return int64(c.m.NumParts(t))
	}
	return -1
}

// takesParts reports whether t is a composite that can be made of n parts.
func (c *checker) takesParts(t ir.Type, n int) bool {
	if c.is(t, isCooperativeMatrix) {
		return n == 1
	}
	return c.isComposite(t) && (c.numParts(t) == int64(n) || c.numParts(t) < 0)
}

// part returns the type that the indices of the op at hand select in t.
func (c *checker) part(t ir.Type) ir.Type {
	indices := c.m.Lits(c.op)
	if len(indices) == 0 {
		c.errorf("expected at least one index for spirv.CompositeExtract")
	}
	for _, i := range indices {
		if !c.isComposite(t) {
			c.errorf("cannot extract from non-composite type %v with index %d", t, int32(i))
		}
		if n := c.numParts(t); n >= 0 && int64(i) >= n {
			c.errorf("index %d out of bounds for %v", int32(i), t)
		}
		t = c.m.Part(t, i)
	}
	return t
}

func compositeExtract(c *checker) {
	if want := c.part(c.in(0)); want != c.out {
		c.opErrorf("invalid result type: expected %v but provided %v", want, c.out)
	}
}

func compositeInsert(c *checker) {
	switch want := c.part(c.in(1)); {
	case want != c.in(0):
		c.opErrorf("object operand type should be %v, but found %v", want, c.in(0))
	case c.in(1) != c.out:
		c.opErrorf("result type should be the same as the composite type, but found %v vs %v", c.in(1), c.out)
	}
}

func compositeConstruct(c *checker) {
	switch n := len(c.operands); {
	case c.is(c.out, isCooperativeVector) || c.is(c.out, isVector) && c.numParts(c.out) != int64(n):
		c.concatenation()
	case c.takesParts(c.out, n) || c.is(c.out, isVector):
		for i := range n {
			if want := c.m.Part(c.out, uint32(i)); c.in(i) != want {
				c.opErrorf("operand type mismatch: expected operand type %v, but provided %v", want, c.in(i))
			}
		}
	case c.is(c.out, isCooperativeMatrix):
		c.opErrorf("has incorrect number of operands: expected 1, but provided %d", n)
	default:
		c.opErrorf("expected to return a vector or cooperative matrix when the number of constituents is less than what the result needs")
	}
}

// concatenation checks a vector that is made of scalars and shorter vectors.
func (c *checker) concatenation() {
	total := int64(0)
	for i := range c.operands {
		t := c.in(i)
		if !c.is(t, isLanes|isCooperativeVector) {
			c.opErrorf("operand type mismatch: expected operand to have a scalar or vector type, but provided %v", t)
		}
		if want := c.m.Elem(c.out); c.element(t) != want {
			c.opErrorf("operand element type mismatch: expected to be %v, but provided %v", want, c.element(t))
		}
		total += c.lanes(t)
	}
	if want := c.numParts(c.out); want >= 0 && total != want {
		c.opErrorf("has incorrect number of operands: expected %d, but provided %d", want, total)
	}
}

func (c *checker) lanes(t ir.Type) int64 {
	if c.m.Kind(t) == ir.KindVector {
		return vectorSize(c.m, t)
	}
	return 1
}

func vectorShuffle(c *checker) {
	const undefined = 0xffffffff
	selectors := c.m.Lits(c.op)
	if n := c.lanes(c.out); n != int64(len(selectors)) {
		c.opErrorf("result type element count (%d) mismatch with the number of component selectors (%d)", n, len(selectors))
	}
	total := c.lanes(c.in(0)) + c.lanes(c.in(1))
	for _, i := range selectors {
		if int64(i) >= total && i != undefined {
			c.opErrorf("component selector %d out of range: expected to be in [0, %d) or 0xffffffff", i, total)
		}
	}
}

// selectsWhole widens Select, which from version 1.4 chooses between two values of any type.
func selectsWhole(c *checker) *rule {
	if c.in(0) == ir.Bool && c.in(1) == c.out && c.in(2) == c.out && !c.is(c.out, isVoid|isForeign) {
		return &wholeSelect
	}
	return nil
}

func selectLanes(c *checker) {
	switch {
	case !c.is(c.in(0), isVector):
	case !c.is(c.out, isVector):
		c.opErrorf("result expected to be of vector type when condition is of vector type")
	case c.lanes(c.out) != c.lanes(c.in(0)):
		c.opErrorf("result should have the same number of elements as the condition when condition is of vector type")
	}
}
