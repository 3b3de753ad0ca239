package verify

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// query checks the instructions that ask about an image.
func (c *imageCheck) query(code spirv.Op) string {
	if fault := c.operandKind(code == spirv.OpImageQueryLod); fault != "" {
		return fault
	}
	switch {
	case code == spirv.OpImageQuerySize:
		return c.querySize()
	case code == spirv.OpImageQuerySizeLod:
		return c.querySizeLod()
	case (code == spirv.OpImageQueryLod || code == spirv.OpImageQueryLevels) && !c.hasLevels():
		return c.found("the Dim operand of the image type must be 1D, 2D, 3D, or Cube", c.operand)
	case code == spirv.OpImageQueryLod:
		return c.queryLod()
	case code == spirv.OpImageQuerySamples && (c.image.Dim != spirv.Dim2D || !c.image.Multisampled):
		return c.found("the image must be 2D and multisampled", c.operand)
	case !c.isScalar(c.op, ir.KindInt):
		return c.found("the result must be an integer scalar", c.m.Type(c.op))
	}
	return ""
}

func (c *imageCheck) querySize() string {
	switch {
	case c.image.Dim > spirv.DimBuffer:
		return c.found("the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect", c.operand)
	case c.hasLevels() && !c.image.Multisampled && c.image.Usage == ir.NeedSampler:
		return c.found("if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2", c.operand)
	}
	return c.sizeResult()
}

func (c *imageCheck) querySizeLod() string {
	if fault := c.levels("Lod"); fault != "" {
		return fault
	}
	if level := c.m.Arg(c.op, 1); !c.isScalar(level, ir.KindInt) {
		return c.found("the level of detail must be an integer scalar", c.m.Type(level))
	}
	return c.sizeResult()
}

func (c *imageCheck) sizeResult() string {
	t, size := c.m.Type(c.op), c.image.Axes()+c.layers()
	if c.image.Dim == spirv.DimCube {
		size--
	}
	switch {
	case !c.is(t, ir.KindInt):
		return c.found("the result must be a scalar or vector of integers", t)
	case c.m.Lanes(t) != size:
		return fmt.Sprintf("expected the result to have %d component(s), but found %d component(s)", size, c.m.Lanes(t))
	}
	return ""
}

func (c *imageCheck) queryLod() string {
	m := c.m
	switch result, coordinate := m.Type(c.op), m.Type(m.Arg(c.op, 1)); {
	case !c.is(result, ir.KindFloat) || m.Lanes(result) != 2:
		return c.found("the result must be two floats", result)
	case !c.is(coordinate, ir.KindFloat):
		return c.found("the coordinate must be a scalar or vector of floats", coordinate)
	case c.strict && m.Lanes(coordinate) < c.image.Axes():
		return c.found(fmt.Sprintf("the coordinate must have at least %d components", c.image.Axes()), coordinate)
	}
	return ""
}
