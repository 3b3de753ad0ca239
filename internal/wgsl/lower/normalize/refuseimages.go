package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// refuseImages refuses the kinds of image that WebGPU lacks, and atomics on a sampled image,
// before any pass has to handle them.
func refuseImages(u *unit.Unit) {
	m := u.M
	for _, v := range u.Globals {
		if t := m.ImageType(m.Innermost(m.Pointee(v))); t != 0 {
			if problem := unsupportedImage(m, t); problem != "" {
				u.Refuse(v, "%s", problem)
			}
		}
	}
	for op := range m.Each(spirv.OpImageTexelPointer) {
		if image := &m.Info(m.Pointee(m.Arg(op, 0))).Image; image.Usage == ir.NeedSampler && image.Dim != spirv.DimBuffer {
			u.Refuse(op, "an image that is declared for sampling can have no atomics; declare it as a storage image, with Sampled 2")
		}
	}
}

// unsupportedImage says why WebGPU has no texture for an image type, or returns "".
func unsupportedImage(m *ir.Module, t ir.Type) string {
	switch image, scalar := m.Info(t).Image, m.Elem(t); {
	case image.Dim == spirv.DimRect:
		return "WebGPU has no rectangle textures; use a 2D image with coordinates from 0 to 1"
	case image.Dim > spirv.DimSubpassData:
		return "WebGPU has no images of the dimension " + image.Dim.String() + "; use a subpass input or a 2D image"
	case image.Arrayed && (image.Dim == spirv.Dim3D || image.Dim == spirv.DimSubpassData || image.Dim == spirv.DimBuffer):
		return "WebGPU has no arrays of 3D images, of texel buffers or of subpass inputs; use a 2D array"
	case image.Multisampled && image.Dim != spirv.Dim2D && image.Dim != spirv.DimSubpassData:
		return "WebGPU's multisampled textures are 2D; use a 2D image"
	case scalar != ir.F32 && scalar != ir.F16 && scalar != ir.S32 && scalar != ir.U32:
		return "WebGPU has no textures of " + m.TypeString(scalar) + "; use 32-bit components"
	}
	return ""
}
