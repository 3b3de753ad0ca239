package dialect

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// width returns the bits of one scalar of t.
func (c *checker) width(t ir.Type) int64 {
	if c.is(t, isBool) {
		return 1
	}
	return int64(c.m.Info(c.element(t)).Width)
}

func bitcast(c *checker) {
	from, to := c.in(0), c.out
	switch fromPointer, toPointer := c.is(from, isPointer), c.is(to, isPointer); {
	case from == to && c.module() == 0: // compilers write these, and validators take them
		c.errorf("result type must be different from operand type")
	case fromPointer && !toPointer && (!c.is(to, isInt) || !c.isAddress(from) && !c.isPhysical(from)):
		c.errorf("unhandled bit cast conversion from pointer type to non-pointer type")
	case toPointer && !fromPointer && (!c.is(from, isInt) || !c.isAddress(to) && !c.isPhysical(to)):
		c.errorf("unhandled bit cast conversion from non-pointer type to pointer type")
	case fromPointer || toPointer:
	case c.width(from)*c.lanes(from) != c.width(to)*c.lanes(to):
		c.opErrorf("mismatch in result type bitwidth %d and operand type bitwidth %d", c.width(to)*c.lanes(to), c.width(from)*c.lanes(from))
	}
}

// castsCooperative widens Bitcast, which also turns one cooperative matrix or vector into another.
func castsCooperative(c *checker) *rule {
	const cooperative = isCooperativeMatrix | isCooperativeVector
	if c.is(c.in(0), cooperative) && c.is(c.out, cooperative) {
		return &cooperativeBitcast
	}
	return nil
}

// isAddress reports whether a pointer type is known to be physical, and so to be a number.
func (c *checker) isAddress(t ir.Type) bool {
	module := c.module()
	if module == 0 {
		return c.isPhysical(t)
	}
	model := spirv.AddressingModel(c.m.Lit(module, 0))
	return model != spirv.AddressingModelLogical && (model != spirv.AddressingModelPhysicalStorageBuffer64 || c.isPhysical(t))
}

func pointerToInteger(c *checker) {
	if !c.is(c.out, isUnsigned) {
		c.errorf("result must be a scalar type of unsigned integer")
	}
	if c.module() != 0 && !c.isAddress(c.in(0)) {
		c.errorf("operand must be a physical pointer")
	}
}

func integerToPointer(c *checker) {
	if c.module() != 0 && !c.isAddress(c.out) {
		c.errorf("result must be a physical pointer")
	}
}

func changesWidth(c *checker) {
	from, to := c.element(c.in(0)), c.element(c.out)
	if c.width(from) == c.width(to) && c.m.Info(from).Encoding == c.m.Info(to).Encoding {
		c.opErrorf("expected the different bit widths for operand type and result type, but provided %v and %v", from, to)
	}
}

func castToGeneric(c *checker) {
	c.specificStorage("pointer", c.in(0))
	c.genericStorage("result", c.out)
	c.samePointee()
}

func castFromGeneric(c *checker) {
	c.genericStorage("pointer", c.in(0))
	c.specificStorage("result", c.out)
	c.samePointee()
}

func (c *checker) specificStorage(role string, t ir.Type) {
	if s := c.m.Info(t).Storage; s != spirv.StorageClassWorkgroup && s != spirv.StorageClassCrossWorkgroup && s != spirv.StorageClassFunction {
		c.errorf("%v must point to the Workgroup, CrossWorkgroup, or Function Storage Class", role)
	}
}

func (c *checker) genericStorage(role string, t ir.Type) {
	if c.m.Info(t).Storage != spirv.StorageClassGeneric {
		c.errorf("%v type must be of storage class Generic", role)
	}
}

func (c *checker) samePointee() {
	if from, to := c.m.Elem(c.in(0)), c.m.Elem(c.out); from != to {
		c.opErrorf("pointer operand's pointee type must have the same as the op result type, but found %v vs %v", from, to)
	}
}
