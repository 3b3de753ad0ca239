package verify

import (
	"fmt"
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

const (
	lodOrGrad      = spirv.ImageOperandsLod | spirv.ImageOperandsGrad
	anyOffset      = spirv.ImageOperandsConstOffset | spirv.ImageOperandsOffset | spirv.ImageOperandsConstOffsets | spirv.ImageOperandsOffsets
	eitherExtended = spirv.ImageOperandsSignExtend | spirv.ImageOperandsZeroExtend
)

// operands checks the image operands, in the order of their bits.
func (c *imageCheck) operands() string {
	switch {
	case c.Traits.Has(ir.ExplicitLod) && c.Mask&lodOrGrad == 0 && c.level != Universal:
		return c.constraint("either Lod or Grad image operands must be present")
	case c.Surplus > 0 && len(c.m.Lits(c.op)) == 0:
		return "the Image Operands should encode what operands follow, as per Image Operands"
	case c.Mask&lodOrGrad == lodOrGrad:
		return "it is invalid to set both the Lod and Grad bits"
	}
	for rest := c.Mask; rest != 0; rest &= rest - 1 {
		if fault := c.imageOperand(rest & -rest); fault != "" {
			return fault
		}
	}
	switch {
	case c.Surplus > 0:
		return "too many image operand arguments have been provided"
	case c.Surplus < 0:
		return "too few image operand arguments have been provided"
	case c.strict && c.image.Multisampled && c.Sample == 0:
		return "a multisampled image needs the Sample operand"
	}
	return ""
}

func (c *imageCheck) imageOperand(bit spirv.ImageOperands) string {
	switch bit {
	case spirv.ImageOperandsBias:
		return c.bias()
	case spirv.ImageOperandsLod:
		return c.lod()
	case spirv.ImageOperandsGrad:
		return c.grad()
	}
	if !c.strict || c.Surplus < 0 {
		return ""
	}
	switch bit {
	case spirv.ImageOperandsConstOffset:
		return c.offset(bit, c.ConstOffset)
	case spirv.ImageOperandsOffset:
		return c.offset(bit, c.Offset)
	case spirv.ImageOperandsConstOffsets:
		return c.offset(bit, c.ConstOffsets)
	case spirv.ImageOperandsOffsets:
		return c.offset(bit, c.Offsets)
	case spirv.ImageOperandsSample:
		return c.sample()
	case spirv.ImageOperandsMinLod:
		return c.minLod()
	case spirv.ImageOperandsMakeTexelAvailable:
		return c.coherence(bit, ir.StorageWrite, "writes")
	case spirv.ImageOperandsMakeTexelVisible:
		return c.coherence(bit, ir.StorageRead, "reads")
	case spirv.ImageOperandsSignExtend, spirv.ImageOperandsZeroExtend:
		return c.extension(bit)
	}
	return ""
}

// gathersColor reports whether SPV_AMD_texture_gather_bias_lod lets the op choose a level.
func (c *imageCheck) gathersColor() bool { return c.Traits&(ir.Gather|ir.Dref) == ir.Gather }

func (c *imageCheck) bias() string {
	switch {
	case !c.Traits.Has(ir.ImplicitLod) && !c.gathersColor():
		return "Bias is only valid with implicit-lod instructions"
	case c.Bias == 0:
		return "Bias operand requires 1 argument"
	case !c.isScalar(c.Bias, ir.KindFloat):
		return c.found("Bias must be a floating-point type scalar", c.m.Type(c.Bias))
	}
	return c.levels("Bias")
}

func (c *imageCheck) lod() string {
	// SPV_AMD_shader_image_load_store_lod gives reads and writes a level, as a fetch has.
	whole := c.Traits.Has(ir.Fetch | ir.StorageRead | ir.StorageWrite)
	switch {
	case !c.Traits.Has(ir.ExplicitLod) && !whole && !c.gathersColor():
		return "Lod is only valid with explicit-lod and fetch instructions"
	case c.Lod == 0:
		return "Lod operand requires 1 argument"
	case !whole && !c.isScalar(c.Lod, ir.KindFloat):
		return c.found("for sampling operations, Lod must be a floating-point type scalar", c.m.Type(c.Lod))
	case whole && !c.isScalar(c.Lod, ir.KindInt):
		return c.found("for fetch operations, Lod must be an integer type scalar", c.m.Type(c.Lod))
	}
	return c.levels("Lod")
}

// levels checks that the image can have the levels of detail that an operand chooses from.
func (c *imageCheck) levels(operand string) string {
	switch {
	case !c.hasLevels():
		return c.found(operand+" must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube", c.operand)
	case c.image.Multisampled:
		return c.found(operand+" must only be used with an image type that has a MS operand of 0", c.operand)
	}
	return ""
}

func (c *imageCheck) grad() string {
	m := c.m
	x, y := m.Type(c.GradX), m.Type(c.GradY)
	vectors := m.Kind(x) == ir.KindVector && m.Kind(y) == ir.KindVector
	// MLIR counts the coordinate's components, which is wrong if some are spare.
	lanes, size := m.Lanes(m.Type(c.Coordinate)), c.image.Axes()
	fits := m.Lanes(x) == size && (c.strict || lanes >= c.coordinateSize()) || !c.strict && m.Lanes(x) == lanes-c.layers()
	switch {
	case !c.Traits.Has(ir.ExplicitLod):
		return "Grad is only valid with explicit-lod instructions"
	case c.GradY == 0:
		return "Grad operand requires 2 arguments (scalars or vectors)"
	case !vectors && (m.Kind(x) != ir.KindFloat || m.Kind(y) != ir.KindFloat):
		return "Grad arguments must be a scalar or vector of floating-point type"
	case c.strict && (!fits || m.Lanes(y) != size):
		return fmt.Sprintf("each Grad argument must have %d component(s), but found %s and %s", size, m.TypeString(x), m.TypeString(y))
	case !fits || m.Lanes(x) != m.Lanes(y):
		return "number of components of each Grad argument must equal the number of components in coordinate, minus the array layer component, if present"
	case !c.is(x, ir.KindFloat) || !c.is(y, ir.KindFloat):
		return "Grad arguments must be a vector of floating-point type"
	}
	return ""
}

func (c *imageCheck) offset(bit spirv.ImageOperands, offset ir.Value) string {
	m, t := c.m, c.m.Type(offset)
	four := bit&(spirv.ImageOperandsConstOffsets|spirv.ImageOperandsOffsets) != 0
	constant := bit&(spirv.ImageOperandsConstOffset|spirv.ImageOperandsConstOffsets) != 0
	switch {
	case bits.OnesCount32(uint32(c.Mask&anyOffset)) > 1:
		return fmt.Sprintf("only one kind of offset may be given, but found %s", c.Mask&anyOffset)
	case c.image.Dim == spirv.DimCube:
		return fmt.Sprintf("%s must not be used with a cube image", bit)
	case four && !c.Traits.Has(ir.Gather):
		return fmt.Sprintf("%s is only valid with gather instructions", bit)
	case four && (m.Kind(t) != ir.KindArray || m.NumParts(t) != 4 || !c.is(m.Elem(t), ir.KindInt) || m.Lanes(m.Elem(t)) != 2):
		return c.found(bit.String()+" must be an array of four vectors of two integers", t)
	case !four && (!c.is(t, ir.KindInt) || m.Lanes(t) != c.image.Axes()):
		return c.found(fmt.Sprintf("%s must be %d integer(s)", bit, c.image.Axes()), t)
	case constant && !m.Traits(offset).Has(ir.Constant|ir.SpecConstant):
		return fmt.Sprintf("%s must be a constant, but %s is none", bit, m.Label(offset))
	}
	return ""
}

func (c *imageCheck) sample() string {
	switch {
	case !c.Traits.Has(ir.Fetch | ir.StorageRead | ir.StorageWrite):
		return "Sample is only valid with fetch, read and write instructions"
	case !c.image.Multisampled:
		return c.found("Sample must only be used with a multisampled image", c.operand)
	case !c.isScalar(c.Sample, ir.KindInt):
		return c.found("Sample must be an integer scalar", c.m.Type(c.Sample))
	}
	return ""
}

func (c *imageCheck) minLod() string {
	switch {
	case !c.Traits.Has(ir.ImplicitLod) && c.GradX == 0:
		return "MinLod is only valid with implicit-lod instructions or with Grad"
	case !c.isScalar(c.MinLod, ir.KindFloat):
		return c.found("MinLod must be a floating-point type scalar", c.m.Type(c.MinLod))
	}
	return c.levels("MinLod")
}

// coherence checks MakeTexelAvailable and MakeTexelVisible.
func (c *imageCheck) coherence(bit spirv.ImageOperands, access ir.Traits, accesses string) string {
	switch {
	case !c.Traits.Has(access):
		return fmt.Sprintf("%s is only valid with image %s", bit, accesses)
	case c.Mask&spirv.ImageOperandsNonPrivateTexel == 0:
		return fmt.Sprintf("%s needs NonPrivateTexel", bit)
	}
	return ""
}

// extension checks SignExtend and ZeroExtend.
func (c *imageCheck) extension(bit spirv.ImageOperands) string {
	switch {
	case c.Mask&eitherExtended == eitherExtended:
		return "it is invalid to set both the SignExtend and ZeroExtend bits"
	case c.level == Universal:
	case !c.is(c.texelType(), ir.KindInt):
		return c.found(bit.String()+" needs a texel of integers", c.texelType())
	case bit == spirv.ImageOperandsZeroExtend && c.m.Info(c.m.Scalar(c.texelType())).Sign == ir.Signed:
		return c.found("ZeroExtend needs a texel of unsigned integers", c.texelType())
	}
	return ""
}
