package dialect

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/verify"
)

// isConstant reports whether v is a constant instruction, which specialization may yet change.
func (c *checker) isConstant(v ir.Value) bool {
	code := c.m.Code(v)
	return ir.TraitsOf(code).Has(ir.Constant|ir.SpecConstant) || code == spirv.OpReferenceOf || code == spirv.OpSpecConstantOperation
}

func constant(c *checker) { c.constantValue(c.m.Attr(c.op, "value"), c.out) }

// typedList is an array attribute as the value of a type.
type typedList struct {
	value ir.Attr
	t     ir.Type
}

func (c *checker) constantValue(value ir.Attr, t ir.Type) {
	switch info := c.m.AttrInfo(value); {
	case info.Kind == ir.AttrInt || info.Kind == ir.AttrFloat || info.Kind == ir.AttrRecord && info.Type != 0:
		if info.Type != t {
			c.opErrorf("result type (%v) does not match value type (%v)", t, info.Type)
		}
	case info.Kind == ir.AttrDense:
		c.denseValue(value, t)
	case info.Kind == ir.AttrArray:
		if c.lists[typedList{value, t}] {
			return
		}
		parts := c.m.Elems(value)
		if kind := c.m.Kind(t); kind == ir.KindRuntimeArray || kind != ir.KindArray && !c.takesParts(t, len(parts)) {
			c.opErrorf("must have spirv.array result type for array value")
		}
		for i, part := range parts {
			c.constantValue(part, c.m.Part(t, uint32(i)))
		}
		c.lists[typedList{value, t}] = true
	case !c.isOwn(value, "spirv.null") && !c.isOwn(value, "spirv.undef"):
		c.opErrorf("cannot have attribute: %v", value)
	}
}

func (c *checker) denseValue(value ir.Attr, t ir.Type) {
	m := c.m
	given := m.AttrInfo(value).Type
	if c.is(t, isCooperativeMatrix) && len(m.Elems(value)) != 1 {
		c.opErrorf("expected a splat dense attribute for cooperative matrix constant, but found %v", value)
	}
	if given == t {
		return
	}
	if m.Kind(t) != ir.KindArray {
		c.opErrorf("result or element type (%v) does not match value type (%v), must be the same or spirv.array", t, given)
	}
	size := int64(1)
	for ; m.Kind(t) == ir.KindArray; t = m.Elem(t) {
		size *= int64(m.Info(t).Len)
	}
	switch {
	case !c.isIntOrFloat(t):
		c.opErrorf("only support nested array result type")
	case t != m.Elem(given):
		c.opErrorf("result element type (%v) does not match value element type (%v)", t, m.Elem(given))
	case size != shapeSize(m, given):
		c.opErrorf("result number of elements (%d) does not match value number of elements (%d)", size, shapeSize(m, given))
	}
}

// replicate takes the value of a part of the result at any depth.
func replicate(c *checker) {
	value := c.m.Attr(c.op, "value")
	given := c.valueType(value)
	if given == 0 {
		c.errorf("unknown value attribute type")
	}
	if !c.isComposite(c.out) {
		c.errorf("result type is not a composite type")
	}
	// A struct may be its own first member.
	var buffer [4]ir.Type
	parts := buffer[:0]
	for t := c.out; c.isComposite(t) && c.m.Part(t, 0) != 0 && !slices.Contains(parts, c.m.Part(t, 0)); t = c.m.Part(t, 0) {
		parts = append(parts, c.m.Part(t, 0))
	}
	if slices.Contains(parts, given) {
		return
	}
	// MLIR takes a list for an array without a stride; these are the other composites.
	if part, info := c.m.Part(c.out, 0), c.m.AttrInfo(value); info.Kind == ir.AttrRecord || info.Kind == ir.AttrArray && c.takesParts(part, len(c.m.Elems(value))) {
		c.constantValue(value, part)
		return
	}
	c.errorf("expected value attribute type %v, but got: %v", c.typeList(parts, " or "), given)
}

// valueType returns the type that MLIR sees in an attribute, or zero.
func (c *checker) valueType(value ir.Attr) ir.Type {
	switch info, parts := c.m.AttrInfo(value), c.m.Elems(value); {
	case info.Kind == ir.AttrArray && len(parts) > 0:
		if part := c.valueType(parts[0]); part != 0 {
			return c.m.Array(part, uint32(len(parts)), 0)
		}
	case info.Kind == ir.AttrString && info.Type == 0, c.isOwn(value, "spirv.null"), c.isOwn(value, "spirv.undef"):
		return ir.Void
	case info.Kind == ir.AttrInt, info.Kind == ir.AttrFloat, info.Kind == ir.AttrDense, info.Kind == ir.AttrString:
		return info.Type
	}
	return 0
}

func specConstant(c *checker) {
	m := c.m
	symbol(c)
	if id := m.AttrInfo(m.Attr(c.op, "spec_id")); id.Kind == ir.AttrInt && ir.SignExtend(id.Bits, m.Info(id.Type).Width) < 0 {
		c.opErrorf("SpecId cannot be negative")
	}
	t := c.out
	if value := m.AttrInfo(m.Attr(c.op, "default_value")); value.Kind == ir.AttrInt || value.Kind == ir.AttrFloat {
		t = value.Type
	} else if value.Kind != ir.AttrNone {
		c.opErrorf("default value can only be a bool, integer, or float scalar")
	}
	if !c.is(t, isScalar) {
		c.opErrorf("default value bitwidth disallowed")
	}
}

func (c *checker) compositeSymbol() {
	symbol(c)
	if !c.isComposite(c.out) {
		c.errorf("result type must be a composite type, but provided %v", c.out)
	}
}

func specComposite(c *checker) {
	m := c.m
	c.compositeSymbol()
	parts := m.Args(c.op)
	switch {
	case c.is(c.out, isCooperativeMatrix) && (len(parts) != 1 || c.isDraft()):
		c.errorf("unsupported composite type  %v", c.out)
	case !c.takesParts(c.out, len(parts)):
		c.errorf("has incorrect number of operands: expected %d, but provided %d", c.numParts(c.out), len(parts))
	}
	for i, part := range parts {
		if !c.isConstant(part) && m.Code(part) != spirv.OpUndef {
			c.errorf("constituent '%v' is not a spec constant", m.Name(part))
		}
		if want := m.Part(c.out, uint32(i)); m.Type(part) != want && !c.defers() {
			c.errorf("has incorrect types of operands: expected %v, but provided %v", want, m.Type(part))
		}
	}
}

func specReplicate(c *checker) {
	c.compositeSymbol()
	switch part, want := c.m.Arg(c.op, 0), c.m.Part(c.out, 0); {
	case c.isUnresolved(part):
		c.errorf("splat spec constant reference defining constituent not found")
	case !c.isConstant(part):
		c.errorf("constituent is not a spec constant")
	case c.m.Type(part) != want:
		c.errorf("constituent has incorrect type: expected %v, but provided %v", want, c.m.Type(part))
	}
}

func operationBlock(c *checker) {
	oneBlockAtMost(c)
	if b := c.m.FirstBlock(c.op); b != 0 && c.m.FirstOp(b) == 0 {
		c.opErrorf("expects a non-empty block")
	}
}

func hasBlock(c *checker) {
	if c.m.FirstBlock(c.op) == 0 {
		c.opErrorf("region #0 ('body') failed to verify constraint: region with 1 blocks")
	}
}

func specOperation(c *checker) {
	m := c.m
	wrapped, last := m.FirstOp(m.FirstBlock(c.op)), m.LastOp(m.FirstBlock(c.op))
	switch takes, onlyInKernel := verify.SpecOperation(m.Code(wrapped)); {
	case m.Code(last) != spirv.OpYield:
		c.abort(c.opMessage("expects regions to end with 'spirv.mlir.yield', found '%v'", c.name(last)),
			c.message(c.op, "in custom textual format, the absence of terminator implies 'spirv.mlir.yield'"))
	case m.Next(wrapped) != last:
		c.opErrorf("expected exactly 2 nested ops")
	case !takes || onlyInKernel && !c.inKernel():
		c.opErrorf("invalid enclosed op")
	}
	for _, v := range m.Args(wrapped) {
		if code := m.Code(v); !c.isConstant(v) && code != spirv.OpUndef && code != spirv.OpAddressOf {
			c.opErrorf("invalid operand, must be defined by a constant operation")
		}
	}
}

func (c *checker) inKernel() bool {
	module := c.module()
	return module != 0 && spirv.MemoryModel(c.m.Lit(module, 1)) == spirv.MemoryModelOpenCL
}
