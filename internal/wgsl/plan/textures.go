package plan

import (
	"cmp"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// decideTexture gives a texture its type, in which WGSL has what SPIR-V leaves to the instructions.
func (p *Plan) decideTexture(b *Binding) {
	use, source, t := &b.use, b.use.Image, &b.Texture
	*t = ir.TypeInfo{Kind: ir.KindImage, Elem: use.componentType(), Image: ir.ImageInfo{
		Dim: spirv.Dim2D, Usage: ir.NeedSampler, Arrayed: source.Arrayed, Multisampled: source.Multisampled,
	}}
	if source.Dim == spirv.Dim3D || source.Dim == spirv.DimCube {
		t.Image.Dim = source.Dim
	}
	storage := source.Dim != spirv.DimSubpassData && (source.Usage == ir.NoSampler || use.Traits.Has(ir.StorageRead|ir.StorageWrite))
	switch {
	case storage:
		p.makeStorage(b)
	case p.options.DeclaredDepth && use.SaysDepth && t.Elem == ir.F32 && source.Dim != spirv.Dim3D:
		t.Image.Depth = ir.IsDepth
	case !use.Traits.Has(ir.Dref) && !p.options.DepthTextures[b.Source.Slot]:
	case t.Elem != ir.F32 || source.Dim == spirv.Dim3D:
		b.refuse("a depth texture must hold floats and cannot be 3D; do not compare with this one, nor give it --depth-texture")
	default:
		t.Image.Depth = ir.IsDepth
	}
	neverSampled := storage || source.Multisampled || source.Dim == spirv.DimSubpassData
	b.Unfiltered = t.Elem == ir.F32 && t.Image.Usage == ir.NeedSampler && t.Image.Depth == ir.NoDepth &&
		(neverSampled || p.options.Unfilterable[b.Source.Slot])
}

// componentType returns what a texture holds in WGSL. SignExtend and ZeroExtend overrule the image's type.
func (r *Resource) componentType() ir.Type {
	switch {
	case r.Scalar == ir.F32 || r.Scalar == ir.F16:
		return ir.F32
	case r.Operands&spirv.ImageOperandsSignExtend != 0:
		return ir.S32
	case r.Operands&spirv.ImageOperandsZeroExtend != 0:
		return ir.U32
	}
	return r.Scalar
}

// makeStorage gives a texture the shape, format and access of a storage image. One that
// is only read stays a sampled texture if no storage texture could be read in its place:
// textureLoad gives the same texels. One that cannot be both read and written is in a buffer by now.
func (p *Plan) makeStorage(b *Binding) {
	t, slot := &b.Texture, b.Source.Slot
	if t.Image.Dim == spirv.DimCube {
		t.Image.Dim, t.Image.Arrayed = spirv.Dim2D, true
	}
	declared := cmp.Or(p.options.StorageFormats[slot], b.use.Image.Format)
	format, access := webgpu.FormatOf(declared), p.storageAccess(b)
	features, possible := format.Needs(access)
	if (declared == spirv.ImageFormatUnknown || t.Image.Multisampled || declared == webgpu.BGRA8 && !possible) && !b.use.Traits.Has(ir.StorageWrite) {
		return
	}
	switch {
	case t.Image.Multisampled:
		b.refuse(unit.WritesSamples)
	case declared == spirv.ImageFormatUnknown:
		b.refuse("WebGPU must know the format of a storage image that is written; declare one, or give --storage-format %s=FORMAT", slot)
	case format.Name == "":
		b.refuse("WebGPU has no storage format %s; use one with 32-bit components", declared)
	case (format.Scalar == ir.F32) != (t.Elem == ir.F32):
		b.refuse("the format %s does not hold this image's %s components; choose one that does", format.Name, builtin.NumericTypeName(t.Elem))
	case access != webgpu.ReadOnly && b.use.Stages&webgpu.Vertex != 0:
		b.refuse("WebGPU lets no vertex shader use a storage image that is written; write it from a compute shader")
	default:
		t.Elem, t.Image.Usage, t.Image.Format, t.Image.Access = format.Scalar, ir.NoSampler, declared, access
		b.Features = features
	}
}

func (p *Plan) storageAccess(b *Binding) uint32 {
	use := &b.use
	reads, writes := use.Traits.Has(ir.StorageRead), use.Traits.Has(ir.StorageWrite)
	switch {
	case reads && writes || p.options.ReadWrite[b.Source.Slot]:
		return webgpu.ReadWrite
	case writes || !reads && use.Stages&webgpu.Vertex == 0 && use.usage.u.M.Decorations(use.Global).Has(spirv.DecorationNonReadable):
		return webgpu.WriteOnly
	}
	return webgpu.ReadOnly
}

// IsFilterable reports whether WebGPU can filter a texture without comparison.
func (b *Binding) IsFilterable() bool {
	return b.Texture.Elem == ir.F32 && b.Texture.Image.Depth != ir.IsDepth && !b.Unfiltered
}
