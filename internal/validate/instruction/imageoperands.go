package instruction

import (
	"math/bits"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

// imageOperands checks the mask at index at of an instruction that accesses an image, and the operands that follow it.
func (c *checker) imageOperands(at int, i image) {
	mask := spirv.ImageOperands(c.word(at))
	c.Need(i.multisampled == (mask&spirv.ImageOperandsSample != 0), "a multisampled image, and no other, needs the operand Sample")
	const offsets = spirv.ImageOperandsConstOffset | spirv.ImageOperandsOffset | spirv.ImageOperandsConstOffsets | spirv.ImageOperandsOffsets
	c.Need(bits.OnesCount32(uint32(mask&offsets)) <= 1, "it can have only one of Offset, ConstOffset, Offsets and ConstOffsets")
	c.Need(mask&offsets == 0 || i.dim != spirv.DimCube, "a cube can have no offset")
	c.Need(mask&spirv.ImageOperandsLod == 0 || mask&spirv.ImageOperandsGrad == 0, "it cannot have both Lod and Grad")
	if mask&(spirv.ImageOperandsBias|spirv.ImageOperandsLod|spirv.ImageOperandsMinLod) != 0 {
		c.Need(i.hasLevels() && !i.multisampled, "Bias, Lod and MinLod need an image that can have levels")
	}
	for rest := mask; rest != 0 && !c.Failed(); rest &= rest - 1 {
		bit := rest & -rest
		c.Need(c.takes(bit, mask), "it cannot have the operand %v here", bit)
		c.imageOperand(bit, at+1, i)
		at += len(spirv.KindImageOperands.Enumerant(uint32(bit)).Parameters)
	}
	if mask&(spirv.ImageOperandsMakeTexelAvailable|spirv.ImageOperandsMakeTexelVisible) != 0 {
		c.Need(mask&spirv.ImageOperandsNonPrivateTexel != 0, "MakeTexelAvailable and MakeTexelVisible need NonPrivateTexel")
	}
	c.signedness(mask, i)
}

// takes reports whether the current instruction can have an image operand, among those of mask.
func (c *checker) takes(bit, mask spirv.ImageOperands) bool {
	name := c.op.String()
	implicit, explicit := strings.HasSuffix(name, "ImplicitLod"), strings.HasSuffix(name, "ExplicitLod")
	gather, fetch := strings.HasSuffix(name, "Gather"), strings.HasSuffix(name, "Fetch")
	reads, writes := strings.HasSuffix(name, "Read"), c.op == spirv.OpImageWrite
	gatherWithLevel := gather && !strings.Contains(name, "Dref") && c.Has(spirv.CapabilityImageGatherBiasLodAMD)
	switch bit {
	case spirv.ImageOperandsBias:
		return implicit || gatherWithLevel
	case spirv.ImageOperandsLod:
		return explicit || fetch || gatherWithLevel || (reads || writes) && c.Has(spirv.CapabilityImageReadWriteLodAMD)
	case spirv.ImageOperandsGrad:
		return explicit
	case spirv.ImageOperandsConstOffsets, spirv.ImageOperandsOffsets:
		return gather
	case spirv.ImageOperandsMinLod:
		return implicit || mask&spirv.ImageOperandsGrad != 0
	case spirv.ImageOperandsMakeTexelAvailable:
		return writes
	case spirv.ImageOperandsMakeTexelVisible:
		return reads
	}
	return true
}

// imageOperand checks the values of one image operand, which start at index at.
func (c *checker) imageOperand(bit spirv.ImageOperands, at int, i image) {
	name, value := bit.String(), c.arg(at)
	switch bit {
	case spirv.ImageOperandsBias, spirv.ImageOperandsMinLod:
		c.Expect(name, value.Type, is.Float32, nil)
	case spirv.ImageOperandsLod:
		if c.typ(0).Is(is.SampledImage) {
			c.Expect(name, value.Type, is.Float32, nil)
		} else {
			c.Expect(name, value.Type, is.Int32, nil)
		}
	case spirv.ImageOperandsGrad:
		for _, t := range [...]*inst{value.Type, c.typ(at + 1)} {
			c.Expect(name, t, is.Floats|is.Bits32, nil)
			c.lanes(name, t, i.axes())
		}
	case spirv.ImageOperandsConstOffset, spirv.ImageOperandsOffset:
		c.Expect(name, value.Type, is.Ints|is.Bits32, nil)
		c.lanes(name, value.Type, i.axes())
		if bit == spirv.ImageOperandsConstOffset {
			c.OpenCL(false, "OpenCL has no ConstOffset")
		} else {
			c.Vulkan("VUID-RuntimeSpirv-Offset-10213", strings.HasSuffix(c.op.String(), "Gather") || c.AllowOffsetTextureOperand || c.BeforeHLSLLegalization,
				"only a gather can have an Offset that is no constant; for a device with maintenance8, give --allow-offset-texture-operand")
		}
	case spirv.ImageOperandsConstOffsets:
		length, _ := c.Length(value.Type)
		c.Need(length == 4 && value.Type.Elem.Is(is.IVec2), "ConstOffsets must be an array of four pairs of 32-bit integers, but is %s", value.Type)
	case spirv.ImageOperandsSample:
		c.Expect(name, value.Type, is.Int32, nil)
	case spirv.ImageOperandsMakeTexelAvailable, spirv.ImageOperandsMakeTexelVisible:
		c.MemoryScope(value)
	}
	c.Need(!strings.HasPrefix(name, "Const") || value.IsConstant(), "%v must be a constant", bit)
}

// signedness checks that integer texels are extended as their format says.
func (c *checker) signedness(mask spirv.ImageOperands, i image) {
	zero, sign := mask&spirv.ImageOperandsZeroExtend != 0, mask&spirv.ImageOperandsSignExtend != 0
	c.Need(!zero || !c.result.Is(is.Ints) || c.result.Is(is.Unsigned), "ZeroExtend cannot give a signed result")
	if name := i.format.String(); i.texel.Is(is.Int) && strings.HasSuffix(name, "i") {
		signed := sign || !zero && !i.texel.Is(is.Unsigned)
		c.Vulkan("Image-04965", signed != strings.HasSuffix(name, "ui"), "the signedness of the access differs from that of the format %v", i.format)
	}
}
