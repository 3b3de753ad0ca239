package legalize

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// handle is a texture or a sampler of the shader, with what its uses ask of it.
type handle struct {
	declared ir.Value // the shader's global
	image    ir.Type  // the shader's image type; zero for a sampler
	combined bool     // the global is an image and a sampler in one

	traits          ir.Traits           // of all the instructions on a texture
	operands        spirv.ImageOperands // likewise
	stages          Stages              // of a sampler: those that use it without comparison
	comparingStages Stages

	// The WGSL globals: the texture or the plain sampler, and the comparison sampler.
	global, comparing ir.Value

	filters bool // a sampler serves a texture that can be filtered
	warned  bool
}

// handleKey is equal for the declarations that alias one texture or sampler.
type handleKey struct {
	source Source
	image  ir.ImageInfo
	scalar ir.Type  // zero for a sampler
	only   ir.Value // set if the declaration has no aliases
}

func (l *imageLowering) originOfResource(global ir.Value) (o origin) {
	m := l.m
	t := m.Pointee(global)
	if !m.IsHandle(t) {
		return o
	}
	key := handleKey{source: SourceOf(m, global)}
	if _, bound := SlotOf(m, global); !bound {
		key.only = global
	}
	h := handle{declared: global, combined: m.Kind(t) == ir.KindSampledImage}
	if m.Kind(t) != ir.KindImage {
		o.sampler = l.handleFor(key, h)
	}
	if h.image = m.ImageType(t); h.image != 0 {
		key.image, key.scalar = m.Info(h.image).Image, m.Elem(h.image)
		key.image.Depth = ir.NoDepth
		if len(l.u.Entries) > 1 {
			key.only = global // other entry points may bind other things there
		}
		o.texture = l.handleFor(key, h)
	}
	return o
}

func (l *imageLowering) handleFor(key handleKey, h handle) handleID {
	id, ok := l.index[key]
	if !ok {
		id, l.handles = handleID(len(l.handles)), append(l.handles, h)
		l.index[key] = id
	}
	return id
}

// declare makes the WGSL globals of a handle. The shader's own global becomes the first of them.
func (l *imageLowering) declare(h *handle) {
	switch {
	case h.image == 0:
		l.declareSampler(h)
	case h.stages != 0:
		l.declareTexture(h)
	}
}

func (l *imageLowering) declareSampler(h *handle) {
	m := l.m
	own := func(t ir.Type) ir.Value {
		if h.combined {
			return l.addGlobal(h.declared, "_sampler", t)
		}
		m.SetType(h.declared, m.Pointer(t, spirv.StorageClassUniformConstant))
		return h.declared
	}
	switch {
	case h.stages != 0 && h.comparingStages != 0:
		h.comparing = l.addGlobal(h.declared, "_comparison", l.u.ComparisonSampler())
		m.SetAttr(h.comparing, attrTwin, m.UnitAttr())
		h.global = own(ir.Sampler)
	case h.stages != 0:
		h.global = own(ir.Sampler)
	case h.comparingStages != 0:
		h.comparing = own(l.u.ComparisonSampler())
	}
}

// addGlobal declares another handle for the same source.
func (l *imageLowering) addGlobal(like ir.Value, suffix string, t ir.Type) ir.Value {
	m := l.m
	global := m.After(like).Variable("", t, spirv.StorageClassUniformConstant)
	m.CopyNotes(global, like)
	if name := m.Name(like); name != "" {
		m.SetName(global, l.join(name, suffix))
	}
	return global
}

// join concatenates two strings in a shared buffer, which spares an allocation for each sampler.
func (l *imageLowering) join(a, b string) string {
	if l.names == nil || l.names.Cap()-l.names.Len() < len(a)+len(b) {
		l.names = new(strings.Builder)
		l.names.Grow(4096)
	}
	start := l.names.Len()
	l.names.WriteString(a)
	l.names.WriteString(b)
	return l.names.String()[start:]
}

func (l *imageLowering) declareTexture(h *handle) {
	m, options := l.m, l.u.Options
	source := m.Info(h.image).Image
	slot, _ := SlotOf(m, h.declared)
	t := ir.TypeInfo{Kind: ir.KindImage, Elem: h.scalar(m), Image: ir.ImageInfo{
		Dim: spirv.Dim2D, Usage: ir.NeedSampler, Arrayed: source.Arrayed, Multisampled: source.Multisampled,
	}}
	if source.Dim == spirv.Dim3D || source.Dim == spirv.DimCube {
		t.Image.Dim = source.Dim
	}
	storage := source.Dim != spirv.DimSubpassData && (source.Usage == ir.NoSampler || h.traits.Has(ir.StorageRead|ir.StorageWrite))
	switch {
	case storage:
		l.makeStorage(h, &t, slot)
	case !h.traits.Has(ir.Dref) && !options.DepthTextures[slot]:
	case t.Elem != ir.F32 || source.Dim == spirv.Dim3D:
		l.u.Refuse(h.declared, "a depth texture must hold floats and cannot be 3D; do not compare with this one, nor give it --depth-texture")
	default:
		t.Image.Depth = ir.IsDepth
	}
	h.global = h.declared
	m.SetType(h.global, m.Pointer(m.Intern(t), spirv.StorageClassUniformConstant))

	neverSampled := storage || source.Multisampled || source.Dim == spirv.DimSubpassData
	if t.Elem == ir.F32 && t.Image.Usage == ir.NeedSampler && t.Image.Depth == ir.NoDepth && (neverSampled || options.Unfilterable[slot]) {
		m.SetAttr(h.global, attrUnfiltered, m.UnitAttr())
	}
}

// scalar returns the component type of a texture. SignExtend and ZeroExtend overrule the image's type.
func (h *handle) scalar(m *ir.Module) ir.Type {
	switch declared := m.Elem(h.image); {
	case m.Kind(declared) == ir.KindFloat:
		return ir.F32
	case h.operands&spirv.ImageOperandsSignExtend != 0:
		return ir.S32
	case h.operands&spirv.ImageOperandsZeroExtend != 0:
		return ir.U32
	default:
		return declared
	}
}

// makeStorage gives t the shape, format and access of a storage image. One that
// is only read stays a sampled texture if it has no format or is multisampled:
// textureLoad gives the same texels.
func (l *imageLowering) makeStorage(h *handle, t *ir.TypeInfo, slot Slot) {
	m := l.m
	if t.Image.Dim == spirv.DimCube {
		t.Image.Dim, t.Image.Arrayed = spirv.Dim2D, true
	}
	declared := m.Info(h.image).Image.Format
	if declared == spirv.ImageFormatUnknown {
		declared = l.u.Options.StorageFormats[slot]
	}
	access := l.storageAccess(h, slot)
	if (declared == spirv.ImageFormatUnknown || t.Image.Multisampled) && !h.traits.Has(ir.StorageWrite) {
		return
	}
	format := texelFormatOf(declared)
	needs := format.oneWay
	if access == ReadWrite {
		needs = format.twoWays
	}
	switch {
	case t.Image.Multisampled:
		l.u.Refuse(h.declared, "WebGPU cannot write to a multisampled image; render to it instead")
	case declared == spirv.ImageFormatUnknown:
		l.u.Refuse(h.declared, "WebGPU must know the format of a storage image that is written; declare one, or give --storage-format %s=FORMAT", slot)
	case format.oneWay == never:
		l.u.Refuse(h.declared, "WebGPU has no storage format %s; use one with 32-bit components", declared)
	case m.Kind(format.scalar) != m.Kind(t.Elem):
		l.u.Refuse(h.declared, "the format %s does not hold this image's %s components; choose one that does", format.name, NumericTypeName(t.Elem))
	case needs == never:
		l.u.Refuse(h.declared, "WebGPU cannot both read and write an image in the format %s; use one image for each, or a format with one or four components", format.name)
	case access != ReadOnly && h.stages&Vertex != 0:
		l.u.Refuse(h.declared, "WebGPU lets no vertex shader use a storage image that is written; write it from a compute shader")
	default:
		t.Elem, t.Image.Usage, t.Image.Format, t.Image.Access = format.scalar, ir.NoSampler, declared, access
		l.u.Features |= needs.features() | format.oneWay.features()
	}
}

func (l *imageLowering) storageAccess(h *handle, slot Slot) uint32 {
	reads, writes := h.traits.Has(ir.StorageRead), h.traits.Has(ir.StorageWrite)
	switch {
	case reads && writes || l.u.Options.ReadWrite[slot]:
		return ReadWrite
	case writes || !reads && h.stages&Vertex == 0 && l.m.Decorations(h.declared).Has(spirv.DecorationNonReadable):
		return WriteOnly
	}
	return ReadOnly
}

// pair records that a sampler serves a texture without comparison. WebGPU
// filters no integers and no plain depths, and says so in the sampler's layout.
func (l *imageLowering) pair(sampler *handle, filterable bool) {
	m := l.m
	if filterable {
		sampler.filters = true
	} else if !IsUnfiltered(m, sampler.global) {
		m.SetAttr(sampler.global, attrUnfiltered, m.UnitAttr())
	}
	if sampler.filters && IsUnfiltered(m, sampler.global) && !sampler.warned {
		sampler.warned = true
		l.u.Warn(sampler.global, "this sampler also serves a texture that WebGPU cannot filter, so it is bound as non-filtering; use two samplers to filter the others")
	}
}
