package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of image instructions: ImageOp, and what depends on capabilities and stages.
var (
	imageRule = rule{more: (*Verifier).imageInstruction}
)

func (v *Verifier) imageType(t ir.Type) {
	info := v.m.Info(t)
	image := &info.Image
	v.needEnumerant(spirv.KindDim, uint32(image.Dim))
	v.needEnumerant(spirv.KindImageFormat, uint32(image.Format))
	if image.Access != 0 {
		v.needEnumerant(spirv.KindAccessQualifier, image.Access-1)
	}
	if (intScalar | bits64).admits(v.types[info.Elem].is) {
		v.need("an image of 64-bit integers", spirv.CapabilityInt64ImageEXT)
	}
	switch attachment := image.Dim == spirv.DimSubpassData || image.Dim == spirv.DimTileImageDataEXT; {
	case image.Depth > ir.DepthUnknown || image.Usage > ir.NoSampler:
		v.fail("the Depth and Sampled operands of an image must be 0, 1 or 2, but found %d and %d", image.Depth, image.Usage)
	case attachment && (image.Usage != ir.NoSampler || image.Format != spirv.ImageFormatUnknown):
		v.fail("an image of Dim %s must have Sampled 2 and an Unknown format, but found %s", image.Dim, v.show(t))
	case !attachment && image.Multisampled && image.Usage == ir.NoSampler:
		v.need("a multisampled storage image", spirv.CapabilityStorageImageMultisample)
	}
}

func (v *Verifier) imageInstruction() {
	if fault := ImageOp(v.m, v.op, v.Level); fault != "" {
		v.fail("%s", fault)
	}
	traits := ir.TraitsOf(v.code)
	if traits.Has(ir.Derivative) {
		v.limitStages(fragment | derivativeGroups)
	}
	if !traits.Has(ir.ImageAccess) {
		return
	}
	switch mask := spirv.ImageOperands(v.m.Lit(v.op, 0)); {
	case traits.Has(ir.StorageRead | ir.StorageWrite):
		v.storageAccess(&v.m.Info(v.operand(0)).Image, traits, mask)
	case traits.Has(ir.Gather) && mask&(spirv.ImageOperandsBias|spirv.ImageOperandsLod) != 0:
		v.need("a gather with Bias or Lod", spirv.CapabilityImageGatherBiasLodAMD)
	case traits.Has(ir.Sampling) && v.types[v.operand(1)].is&ints != 0:
		v.need("sampling at an integer coordinate", spirv.CapabilityKernel)
	}
}

func (v *Verifier) storageAccess(image *ir.ImageInfo, traits ir.Traits, mask spirv.ImageOperands) {
	if mask&spirv.ImageOperandsLod != 0 {
		v.need("a read or write with Lod", spirv.CapabilityImageReadWriteLodAMD, spirv.CapabilityImageMipmap)
	}
	switch {
	case image.Dim == spirv.DimSubpassData:
		v.limitStages(fragment)
		return
	case !v.shader || !v.strict() || image.Format != spirv.ImageFormatUnknown:
	case traits.Has(ir.StorageWrite):
		v.need("writing an image of Unknown format", spirv.CapabilityStorageImageWriteWithoutFormat)
	default:
		v.need("reading an image of Unknown format", spirv.CapabilityStorageImageReadWithoutFormat)
	}
	switch {
	case image.Usage != ir.NoSampler:
	case image.Dim == spirv.Dim1D:
		v.need("a 1D storage image", spirv.CapabilityImage1D)
	case image.Dim == spirv.DimRect:
		v.need("a rectangle storage image", spirv.CapabilityImageRect)
	case image.Dim == spirv.DimBuffer:
		v.need("a storage texel buffer", spirv.CapabilityImageBuffer)
	case image.Dim == spirv.DimCube && image.Arrayed:
		v.need("a cube array storage image", spirv.CapabilityImageCubeArray)
	case image.Multisampled && image.Arrayed:
		v.need("a multisampled array storage image", spirv.CapabilityImageMSArray)
	}
}
