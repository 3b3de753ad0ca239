package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// These are the rules of SPV_QCOM_image_processing and its sequel.

const (
	blockMatches = "ImageBlockMatchSSDQCOM ImageBlockMatchSADQCOM ImageBlockMatchGatherSSDQCOM ImageBlockMatchGatherSADQCOM "
	windows      = "ImageBlockMatchWindowSSDQCOM ImageBlockMatchWindowSADQCOM"
)

var imageProcessingRows = []row{
	{"ImageSampleWeightedQCOM", nil, func(c *checker) { c.loadedWith(2, 0, spirv.DecorationWeightTextureQCOM) }},
	{blockMatches + windows, nil, func(c *checker) {
		c.loadedWith(0, 0, spirv.DecorationBlockMatchTextureQCOM)
		c.loadedWith(2, 0, spirv.DecorationBlockMatchTextureQCOM)
	}},
	{windows, nil, func(c *checker) {
		c.loadedWith(0, 1, spirv.DecorationBlockMatchSamplerQCOM)
		c.loadedWith(2, 1, spirv.DecorationBlockMatchSamplerQCOM)
	}},
	{implicitLod + explicitLod + gathers + `ImageFetch ImageSparseFetch ImageRead ImageSparseRead ImageWrite Image ImageQuerySize ImageQuerySizeLod
		ImageQueryLod ImageQueryLevels ImageQuerySamples`, nil, func(c *checker) {
		variable := c.loadedFrom(0, 0)
		c.Need(!variable.Decorated(spirv.DecorationWeightTextureQCOM, spirv.DecorationBlockMatchTextureQCOM),
			"%s is decorated for image processing, and can be used for nothing else", variable)
	}},
}

// loadedFrom returns the pointer from which the operand at index i was loaded. Of an OpSampledImage, it takes the given half.
func (c *checker) loadedFrom(i, half int) *inst {
	handle := c.arg(i)
	if handle.Op == spirv.OpSampledImage {
		handle = c.Ref(handle, half)
	}
	if handle.Op != spirv.OpLoad {
		return listing.None
	}
	return c.Ref(handle, 0)
}

func (c *checker) loadedWith(i, half int, decoration spirv.Decoration) {
	c.Need(c.loadedFrom(i, half).Decorated(decoration), "%s must be loaded from a variable that is decorated %v", c.arg(i), decoration)
}
