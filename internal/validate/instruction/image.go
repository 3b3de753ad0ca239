package instruction

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

const (
	implicitLod = `ImageSampleImplicitLod ImageSampleDrefImplicitLod ImageSampleProjImplicitLod ImageSampleProjDrefImplicitLod
		ImageSparseSampleImplicitLod ImageSparseSampleDrefImplicitLod `
	explicitLod = `ImageSampleExplicitLod ImageSampleDrefExplicitLod ImageSampleProjExplicitLod ImageSampleProjDrefExplicitLod
		ImageSparseSampleExplicitLod ImageSparseSampleDrefExplicitLod `
	gathers    = "ImageGather ImageDrefGather ImageSparseGather ImageSparseDrefGather "
	texelPlace = is.Ints | is.Bits32
	texels     = is.IntVector | is.FloatVector | is.Lanes4
)

var imageRows = []row{
	{"TypeImage", nil, imageType},
	{"TypeSampledImage", nil, func(c *checker) {
		c.isType(0, is.Image)
		c.sampleable(imageOf(c.arg(0)))
		c.Need(c.Version < spirv.Version1_6 || imageOf(c.arg(0)).dim != spirv.DimBuffer, "from SPIR-V 1.6, a texel buffer cannot have a sampler")
	}},
	{"SampledImage", wants{is.SampledImage, is.Image, is.Sampler}, sampledImage},
	{"Image", wants{is.Image, is.SampledImage}, func(c *checker) { c.resultLike(is.Same, c.typ(0).Elem) }},
	{implicitLod + explicitLod + gathers, wants{is.Any, is.SampledImage}, sample},
	{implicitLod + "ImageQueryLod", nil, needsDerivatives},
	{"ImageFetch ImageSparseFetch", wants{is.Any, is.Image, texelPlace}, fetch},
	{"ImageRead ImageSparseRead", wants{is.Any, is.Image, is.Numbers | is.Bits32}, read},
	{"ImageWrite", wants{is.Any, is.Image, is.Numbers | is.Bits32, is.Numbers}, write},
	{"ImageTexelPointer", wants{is.Pointer, is.TypedPointer, texelPlace, is.Int}, func(c *checker) { c.texelPointer(c.typ(0).Elem, 1, "OpImageTexelPointer-04658") }},
	{"UntypedImageTexelPointerEXT", wants{is.UntypedPointer, is.Any, is.Pointer, texelPlace, is.Int}, func(c *checker) {
		c.texelPointer(c.arg(0), 2, "OpUntypedImageTexelPointerEXT-11416")
	}},
	{"ImageSparseTexelsResident", wants{is.Bool, is.Int}, nil},

	{"ImageQuerySizeLod", wants{is.Ints, is.Image, is.Int32}, func(c *checker) { c.querySize(c.leveled(c.typ(0))) }},
	{"ImageQuerySize", wants{is.Ints, is.Image}, func(c *checker) {
		image := imageOf(c.typ(0))
		c.dimIn(image, "1D 2D 3D Cube Rect Buffer")
		c.Need(!image.hasLevels() || image.multisampled || image.sampled != 1, "an image with levels needs OpImageQuerySizeLod")
		c.querySize(image)
	}},
	{"ImageQueryLevels", wants{is.Int, is.Image}, func(c *checker) { c.leveled(c.typ(0)) }},
	{"ImageQueryLod", wants{is.FloatVector | is.Lanes2, is.SampledImage, is.Floats | is.Bits32}, func(c *checker) {
		c.coordinate(c.leveled(c.typ(0).Elem).axes())
	}},
	{"ImageQuerySamples", wants{is.Int, is.Image}, func(c *checker) {
		c.dimIn(imageOf(c.typ(0)), "2D")
		c.Need(imageOf(c.typ(0)).multisampled, "the image must be multisampled")
	}},
	{"ImageQueryFormat ImageQueryOrder", wants{is.Int, is.Image}, func(c *checker) { c.dimIn(imageOf(c.typ(0)), "1D 2D 3D Cube Rect Buffer SubpassData") }},

	{"ColorAttachmentReadEXT", wants{is.Numbers, is.Image, is.Int32}, func(c *checker) {
		c.dimIn(imageOf(c.typ(0)), "TileImageDataEXT")
		c.texel("the result", c.result, imageOf(c.typ(0)), is.Any)
	}},
	{"DepthAttachmentReadEXT", wants{is.Float32, is.Int32}, nil},
	{"StencilAttachmentReadEXT", wants{is.Int32, is.Int32}, nil},
}

// image is the operands of an OpTypeImage.
type image struct {
	texel                 *inst
	dim                   spirv.Dim
	depth, sampled        uint32
	arrayed, multisampled bool
	format                spirv.ImageFormat
}

func imageOf(t *inst) image {
	return image{t.Elem, spirv.Dim(t.Arg(1)), t.Arg(2), t.Arg(5), t.Arg(3) != 0, t.Arg(4) != 0, spirv.ImageFormat(t.Arg(6))}
}

func (i image) hasLevels() bool { return i.dim <= spirv.DimCube }

// axes returns the components of a coordinate within one layer.
func (i image) axes() uint32 { return uint32(i.dim.Axes()) }

// layers returns the components that a coordinate has for the layer.
func (i image) layers() uint32 {
	if i.arrayed {
		return 1
	}
	return 0
}

// texelAxes returns the components of the coordinate of a texel, in which the face and the layer of a cube share one.
func (i image) texelAxes() uint32 {
	if i.dim == spirv.DimCube {
		return 3
	}
	return i.axes() + i.layers()
}

func (c *checker) dimIn(i image, dims string) {
	c.Need(rule.Named(i.dim, dims), "the image's Dim must be one of %s, but is %v", dims, i.dim)
}

func imageType(c *checker) {
	i := imageOf(c.In)
	if i.texel.Is(is.Int | is.Bits64) {
		c.NeedCapability("an image of 64-bit integers", spirv.CapabilityInt64ImageEXT)
	}
	c.Vulkan("OpTypeImage-04656", i.texel.Is(is.Float32) || i.texel.Is(is.Int|is.Bits32Or64), "its sampled type must be f32 or an integer of 32 or 64 bits")
	c.isType(0, is.Number|is.Void)
	c.Need(i.depth <= 2 && c.word(3) <= 1 && c.word(4) <= 1 && i.sampled <= 2, "Depth and Sampled must be 0, 1 or 2, and Arrayed and MS 0 or 1")
	switch i.dim {
	case spirv.DimSubpassData:
		c.Cite("OpTypeImage-06214", i.sampled == 2 && (!i.arrayed || !c.IsVulkan()), "an input attachment must have Sampled 2, and under Vulkan no layers")
		c.Need(i.format == spirv.ImageFormatUnknown, "an input attachment must have the format Unknown")
	case spirv.DimTileImageDataEXT:
		c.Need(!i.texel.Is(is.Void) && i.sampled == 2 && i.format == spirv.ImageFormatUnknown && i.depth == 0 && !i.arrayed,
			"a tile image must have a sampled type, Sampled 2, the format Unknown, no depth and no layers")
	default:
		if i.multisampled && i.sampled == 2 {
			c.NeedCapability("a multisampled storage image", spirv.CapabilityStorageImageMultisample)
		}
	}
	c.OpenCL(i.texel.Is(is.Void) && !i.multisampled && i.sampled == 0 && c.has(7), "an image must have the sampled type void, MS 0, Sampled 0 and an access qualifier")
	c.OpenCL(!i.arrayed || i.dim <= spirv.Dim2D, "only a 1D or 2D image can have layers")
	c.Vulkan("OpTypeImage-04657", i.sampled != 0, "Sampled must be 1 or 2")
	c.Vulkan("OpTypeImage-09638", i.dim != spirv.DimRect, "Vulkan has no Rect images")
	if i.format != spirv.ImageFormatUnknown {
		name := i.format.String()
		c.Vulkan("Image-04965", strings.HasSuffix(name, "i") == i.texel.Is(is.Int) && strings.HasPrefix(name, "R64") == i.texel.Is(is.Bits64),
			"the format %v does not hold %s", i.format, i.texel)
	}
}

func (c *checker) sampleable(i image) {
	c.Cite("OpTypeImage-04657", i.sampled != 2, "a storage image cannot have a sampler")
}

func sampledImage(c *checker) {
	a, b := imageOf(c.typ(0)), imageOf(c.result.Elem)
	a.depth = b.depth
	c.Need(a == b && slices.Equal(c.typ(0).Args[7:], c.result.Elem.Args[min(7, len(c.result.Elem.Args)):]), "the result's image must be %s, but for its Depth", c.typ(0))
	c.sampleable(a)
}

// texelType returns the type of the texel that an instruction gives, which a sparse one puts after a code.
func (c *checker) texelType() (what string, t *inst) {
	if !strings.HasPrefix(c.op.String(), "OpImageSparse") {
		return "the result", c.result
	}
	c.Need(c.result.Is(is.Struct) && len(c.result.Members) == 2 && c.result.Member(0).Is(is.Int), "the result must be a struct of an integer and a texel, but is %s", c.result)
	return "the second member of the result", c.result.Member(1)
}

// texel checks that t meets a demand, and has the image's sampled type if that is given.
func (c *checker) texel(what string, t *inst, i image, w is.Want) {
	if !i.texel.Is(is.Void) {
		w |= is.SameComponent
	}
	c.Expect(what, t, w, i.texel)
}

// coordinate checks the size of the coordinate, which is the second operand of every image instruction.
func (c *checker) coordinate(least uint32) {
	c.Need(c.typ(1).Lanes >= least, "the coordinate needs %d component(s), but is %s", least, c.typ(1))
}

func sample(c *checker) {
	i, name := imageOf(c.typ(0).Elem), c.op.String()
	dref, gather := strings.Contains(name, "Dref"), strings.Contains(name, "Gather")
	what, t := c.texelType()
	if dref && !gather {
		c.Expect(what, t, is.Number|is.SameComponent, i.texel)
	} else if dref {
		c.Expect(what, t, texels|is.SameComponent, i.texel)
	} else {
		c.texel(what, t, i, texels)
	}
	c.Need(!i.multisampled, "a multisampled image cannot be sampled; fetch its texels")
	if c.Has(spirv.CapabilityKernel) && (c.op == spirv.OpImageSampleExplicitLod || c.op == spirv.OpImageSparseSampleExplicitLod) {
		c.operand(1, is.Numbers|is.Bits32)
	} else {
		c.operand(1, is.Floats|is.Bits32)
	}
	axes, mask := i.axes()+i.layers(), 2
	if strings.Contains(name, "Proj") {
		c.dimIn(i, "1D 2D 3D Rect")
		c.Need(!i.arrayed, "an image with layers cannot be sampled with a projection")
		axes++
	}
	c.coordinate(axes)
	if gather {
		c.Cite("OpImage-04777", rule.Named(i.dim, "2D Cube Rect"), "only a 2D, Cube or Rect image can be gathered from")
	}
	if dref {
		c.operand(2, is.Float32)
		c.Vulkan("OpImage-04777", i.dim != spirv.Dim3D, "a 3D image cannot be compared with")
		mask++
	} else if gather {
		c.operand(2, is.Int32)
		c.Vulkan("OpImageGather-04664", c.arg(2).IsConstant(), "the component must be a constant")
		mask++
	}
	c.imageOperands(mask, i)
}

func fetch(c *checker) {
	i := imageOf(c.typ(0))
	what, t := c.texelType()
	c.texel(what, t, i, texels)
	c.Need(i.dim != spirv.DimCube && i.sampled == 1, "it needs an image with Sampled 1 that is no cube")
	c.coordinate(i.axes() + i.layers())
	c.imageOperands(2, i)
}

func read(c *checker) {
	i := imageOf(c.typ(0))
	what, t := c.texelType()
	c.texel(what, t, i, is.Numbers)
	c.Vulkan("Result-04780", t.Lanes == 4, "it must read four components")
	c.OpenCL(i.depth == 0 && t.Lanes == 4 || i.depth != 0 && t.Is(is.Float), "it must read one float from a depth image, and four components from any other")
	if i.dim == spirv.DimSubpassData && c.op == spirv.OpImageRead {
		c.OnlyIn("", c.In.Stages(), listing.Fragment, "an input attachment")
		c.Cite("SubpassData-04660", c.isZero(c.arg(1)), "the coordinate of an input attachment must be the constant (0, 0)")
	} else {
		c.storage(i, spirv.CapabilityStorageImageReadWithoutFormat)
	}
	c.coordinate(i.texelAxes())
	c.imageOperands(2, i)
}

func (c *checker) isZero(value *inst) bool {
	zero := value.Op == spirv.OpConstantNull || value.Op == spirv.OpConstantComposite || value.Op == spirv.OpConstantCompositeReplicateEXT
	c.Spend(len(value.Args))
	for _, part := range c.Refs(value) {
		n, known := part.Value()
		zero = zero && known && n == 0
	}
	return zero
}

func write(c *checker) {
	i := imageOf(c.typ(0))
	c.texel("the texel", c.typ(2), i, is.Numbers)
	c.storage(i, spirv.CapabilityStorageImageWriteWithoutFormat)
	c.coordinate(i.texelAxes())
	c.OpenCL(!c.has(3), "it can have no image operands")
	c.imageOperands(3, i)
}

// storage checks an image that is read or written without a sampler.
func (c *checker) storage(i image, withoutFormat spirv.Capability) {
	c.dimIn(i, "1D 2D 3D Cube Rect Buffer")
	c.Need(i.sampled != 1, "an image with Sampled 1 can only be sampled or fetched from")
	for _, kind := range [...]struct {
		is         bool
		capability spirv.Capability
	}{
		{i.dim == spirv.Dim1D, spirv.CapabilityImage1D}, {i.dim == spirv.DimRect, spirv.CapabilityImageRect},
		{i.dim == spirv.DimBuffer, spirv.CapabilityImageBuffer}, {i.dim == spirv.DimCube && i.arrayed, spirv.CapabilityImageCubeArray},
		{i.multisampled && i.arrayed, spirv.CapabilityImageMSArray}, {i.format == spirv.ImageFormatUnknown && c.IsVulkan(), withoutFormat},
	} {
		if kind.is && i.sampled == 2 {
			c.NeedCapability("this kind of storage image", kind.capability)
		}
	}
}

// texelPointer checks a pointer into an image of type t. The coordinate is the operand at index at, and the sample the next.
func (c *checker) texelPointer(t *inst, at int, vuid string) {
	i, pointee := imageOf(t), c.result.Elem
	c.Expect("the image", t, is.Image, nil)
	c.Need(c.result.Class == spirv.StorageClassImage, "the result must point into Image")
	isHalves := pointee.Is(is.FloatVector|is.Bits16) && c.Has(spirv.CapabilityAtomicFloat16VectorNV) &&
		(pointee.Lanes == 2 && i.format == spirv.ImageFormatRg16f || pointee.Lanes == 4 && i.format == spirv.ImageFormatRgba16f)
	if c.result.Is(is.TypedPointer) && !isHalves {
		c.Expect("what the result points to", pointee, is.Same, i.texel)
	}
	c.dimIn(i, "1D 2D 3D Cube Rect Buffer")
	c.lanes("the coordinate", c.typ(at), i.texelAxes())
	sample, known := c.arg(at + 1).Value()
	c.Need(i.multisampled || known && sample == 0, "the image is not multisampled, so the sample must be the constant 0")
	c.Vulkan(vuid, isHalves || rule.Named(i.format, "R64i R64ui R32f R32i R32ui"), "atomics need the format R32i, R32ui, R32f, R64i or R64ui, but the image has %v", i.format)
}

// leveled checks an image whose levels are asked about.
func (c *checker) leveled(t *inst) image {
	i := imageOf(t)
	c.dimIn(i, "1D 2D 3D Cube")
	c.Need(!i.multisampled || c.op != spirv.OpImageQuerySizeLod, "a multisampled image has no levels")
	c.Vulkan("OpImageQuerySizeLod-04659", i.sampled == 1, "only an image with Sampled 1 has levels")
	return i
}

func (c *checker) querySize(i image) {
	if i.dim == spirv.DimCube {
		i.dim = spirv.Dim2D
	}
	c.lanes("the result", c.result, i.axes()+i.layers())
}
