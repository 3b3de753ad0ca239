package image

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// imageAccess is one image instruction on its way to a call of a texture function.
type imageAccess struct {
	lanes.Builder
	ir.ImageOp
	u  *unit.Unit
	op ir.Op

	texture     *handle
	binding     *plan.Binding // of the texture
	samplers    *handle
	sampler     ir.Value // the global, if the instruction samples or gathers
	samplerSlot unit.Slot
	state       *unit.Sampler // nil unless --sampler gives it
	inCompute   bool          // where WGSL has no implicit level
	inShader    bool          // the shader does what the sampler would
	functions   map[ownFunction]ir.Op
	source      ir.ImageInfo // the shader's image
	target      ir.ImageInfo // WGSL's texture
	scalar      ir.Type      // of WGSL's texture

	// The coordinate's parts, as WGSL takes them. A 1D image is a 2D texture of height 1.
	place, layer ir.Value
}

func (l *Lowering) lower(use plan.ImageAccess) {
	m, texture := l.m, &l.Usage.Resources[use.Resource]
	a := imageAccess{
		Builder: lanes.Builder{Builder: m.Before(use.Op)}, u: l.u, op: use.Op, texture: &l.handles[use.Resource], binding: texture.Binding,
		source: texture.Image, target: texture.Binding.Texture.Image, scalar: texture.Binding.Texture.Elem,
		samplers: &l.handles[use.Sampler], sampler: l.handles[use.Sampler].samplers[use.Mode], samplerSlot: use.SamplerSlot, state: use.State, inShader: use.InShader, functions: l.functions,
		inCompute: l.u.Stages(m.Function(use.Op)) == webgpu.Compute,
	}
	if a.Traits = m.Traits(use.Op); a.Traits.Has(ir.ImageAccess) {
		a.ImageOp = m.ImageOp(use.Op)
	}
	if problem := a.mismatch(); problem != "" {
		if l.u.Refuse(use.Op, "%s", problem); a.Traits.Has(ir.StorageWrite) {
			m.Erase(use.Op)
		} else {
			m.Replace(use.Op, m.Undef(m.Type(use.Op)))
		}
		return
	}
	newest := ir.Op(m.NumOps())
	switch {
	case a.Traits.Has(ir.Sampling):
		a.finish(a.sample(), newest)
	case a.Traits.Has(ir.Gather):
		a.finish(a.gather(), newest)
	case a.Traits.Has(ir.Fetch | ir.StorageRead):
		a.finish(a.load(), newest)
	case a.Traits.Has(ir.StorageWrite):
		a.store()
		m.Erase(use.Op)
	default:
		a.finish(a.query(), newest)
	}
}

// mismatch says why WGSL's texture cannot serve the instruction, or returns "".
func (a *imageAccess) mismatch() string {
	m := a.M
	texel := m.Type(a.op)
	if a.Texel != 0 {
		texel = m.Type(a.Texel)
	}
	usesSampler := a.Traits.Has(ir.Sampling|ir.Gather) || m.Code(a.op) == spirv.OpImageQueryLod
	switch {
	case a.target.Usage == ir.NoSampler && (usesSampler || a.Traits.Has(ir.Fetch) || a.asksAboutLevels()):
		return "WebGPU cannot use one binding as both a sampled and a storage texture; declare an image for each"
	case a.target.Multisampled && (usesSampler || a.asksAboutLevels()):
		return "WebGPU cannot sample a multisampled texture; fetch its samples"
	case a.Lod != 0 && !a.Traits.Has(ir.Sampling|ir.Fetch) && !lanes.IsZero(m, a.Lod), a.Bias != 0 && !a.Traits.Has(ir.Sampling):
		return "WGSL gathers, reads and writes only the first level; bind the level as a texture of its own"
	case a.Traits.Has(ir.ImageAccess) && m.Kind(m.Scalar(texel)) != m.Kind(a.scalar):
		return "the texel and the image must both hold floats or both hold integers; convert the texel"
	case usesSampler && m.Kind(m.Scalar(m.Type(m.Arg(a.op, 1)))) != ir.KindFloat:
		return "WGSL samples only at coordinates from 0 to 1; fetch the texel instead"
	case a.Traits.Has(ir.Sampling) && a.scalar != ir.F32 && a.state != nil && a.state.Filters():
		return fmt.Sprintf("Vulkan does not filter integers, which --sampler %s asks for; sample them with a nearest sampler", a.samplerSlot)
	}
	return ""
}

func (a *imageAccess) asksAboutLevels() bool {
	code := a.M.Code(a.op)
	return code == spirv.OpImageQueryLevels || code == spirv.OpImageQuerySizeLod
}

func (a *imageAccess) isDepth() bool { return a.target.Depth == ir.IsDepth }

// finish makes the instruction give v. It changes the op in place, which keeps
// its name and needs no use lists. Ops from newest on were made for it.
func (a *imageAccess) finish(v ir.Value, newest ir.Op) {
	m, t := a.M, a.M.Type(a.op)
	v = a.Convert(a.First(v, m.Lanes(t)), m.Scalar(t))
	if v < newest || m.Prev(a.op) != v {
		m.Rewrite(a.op, spirv.OpCopyObject, t, []ir.Value{v}, nil)
		return
	}
	m.Become(a.op, v)
}

// call inserts a call with those of the arguments that are not zero. Globals among them are loaded.
func (a *imageAccess) call(function builtin.Function, result ir.Type, args ...ir.Value) ir.Value {
	given := args[:0]
	for _, v := range args {
		if a.M.Code(v) == spirv.OpGlobalVariable {
			v = a.Load(v)
		}
		if v != 0 {
			given = append(given, v)
		}
	}
	return a.u.Call(a.Builder.Builder, function, result, given...)
}

// texelType returns what WGSL's texture gives for one texel.
func (a *imageAccess) texelType() ir.Type {
	if a.isDepth() {
		return ir.F32
	}
	return a.M.Vector(a.scalar, 4)
}

// rgba widens a depth to the four components that Vulkan gives.
func (a *imageAccess) rgba(texel ir.Value) ir.Value {
	if !a.isDepth() {
		return texel
	}
	zero := a.M.ConstF32(0)
	return a.Vector(texel, zero, zero, a.M.ConstF32(1))
}

// widen gives the offset, gradient or texel coordinate of a 1D image a second axis. Zero stays zero.
func (a *imageAccess) widen(v ir.Value) ir.Value {
	if v == 0 || a.source.Dim != spirv.Dim1D {
		return v
	}
	return a.Vector(v, a.M.Null(a.M.Type(v)))
}

// offset returns the instruction's one offset, signed and with WGSL's axes, or zero.
func (a *imageAccess) offset() ir.Value {
	offset := a.ConstOffset
	if offset == 0 {
		offset = a.Offset
	}
	if offset == 0 || lanes.IsZero(a.M, offset) {
		return 0
	}
	return a.widen(a.Signed(offset))
}

// size returns the unsigned size of one layer at a level, or at the first if that is zero.
func (a *imageAccess) size(level ir.Value) ir.Value {
	axes := builtin.SizeAxes(a.target)
	if lanes.IsZero(a.M, level) {
		level = 0
	}
	return a.call(builtin.TextureDimensions, a.M.Vector(ir.U32, axes), a.texture.global, level)
}

// count calls textureNumLayers, textureNumLevels or textureNumSamples.
func (a *imageAccess) count(function builtin.Function) ir.Value {
	return a.call(function, ir.U32, a.texture.global)
}

// locateTexel sets place and layer from an integer coordinate and its offset.
func (a *imageAccess) locateTexel() {
	axes := a.source.Axes()
	if a.source.Dim == spirv.DimCube {
		axes = 2 // the third is the face, and counts on through the layers
	}
	a.place = a.widen(a.First(a.Coordinate, axes))
	if offset := a.offset(); offset != 0 {
		a.place = a.Arithmetic(spirv.OpIAdd, a.Signed(a.place), offset)
	}
	if a.target.Arrayed {
		a.layer = a.Lane(a.Coordinate, axes)
	}
}

// load fetches or reads one texel. Outside the image it gives zero, as Vulkan's
// robust access and Direct3D do, where WGSL may give any texel.
func (a *imageAccess) load() ir.Value {
	m := a.M
	a.locateTexel()
	var last ir.Value // the sample or the level
	switch {
	case a.target.Multisampled && a.Sample != 0:
		last = a.Signed(a.Sample)
	case a.target.Usage == ir.NoSampler:
	case a.Lod != 0:
		last = a.Signed(a.Lod)
	default:
		last = m.ConstS32(0)
	}
	function := builtin.TextureLoad
	if a.target.Access == webgpu.ReadWrite {
		function = builtin.TextureLoadWritable
	}
	texel := a.call(function, a.texelType(), a.texture.global, a.place, a.layer, last)
	if a.source.Dim == spirv.DimSubpassData {
		return a.rgba(texel)
	}
	return a.rgba(a.Op(spirv.OpSelect, a.texelType(), a.isInside(last), texel, a.emptyTexel()))
}

// isInside tests place, layer, and a level or a sample against the texture's bounds.
func (a *imageAccess) isInside(last ir.Value) ir.Value {
	below := func(v, limit ir.Value) ir.Value {
		return a.Op(spirv.OpULessThan, a.M.WithScalar(a.M.Type(v), ir.Bool), a.Convert(v, ir.U32), limit)
	}
	level, counter := last, builtin.TextureNumLevels
	if a.target.Multisampled {
		level, counter = 0, builtin.TextureNumSamples
	}
	inside := a.Op(spirv.OpAll, ir.Bool, below(a.place, a.size(level)))
	if a.layer != 0 && !lanes.IsZero(a.M, a.layer) {
		inside = a.Arithmetic(spirv.OpLogicalAnd, inside, below(a.layer, a.count(builtin.TextureNumLayers)))
	}
	if last != 0 && !lanes.IsZero(a.M, last) {
		inside = a.Arithmetic(spirv.OpLogicalAnd, inside, below(last, a.count(counter)))
	}
	return inside
}

// emptyTexel is zero, but for the alpha of one in a format that lacks alpha.
func (a *imageAccess) emptyTexel() ir.Value {
	m, format := a.M, webgpu.FormatOf(a.target.Format)
	if format.Name == "" || len(format.Layout().Channels) == 4 {
		return m.Null(a.texelType())
	}
	zero, one := m.Null(a.scalar), m.Constant(a.scalar, 1)
	if a.scalar == ir.F32 {
		one = m.ConstF32(1)
	}
	return a.Vector(zero, zero, zero, one)
}

func (a *imageAccess) store() {
	m := a.M
	a.locateTexel()
	texel := a.Convert(a.Texel, a.scalar)
	if missing := 4 - m.Lanes(m.Type(texel)); missing > 0 {
		zero := m.Null(a.scalar)
		texel = a.Construct(a.texelType(), []ir.Value{texel, zero, zero, zero}[:1+missing]...)
	}
	a.call(builtin.TextureStore, ir.Void, a.texture.global, a.place, a.layer, texel)
}

func (a *imageAccess) query() ir.Value {
	m := a.M
	switch m.Code(a.op) {
	case spirv.OpImageQueryLevels:
		return a.count(builtin.TextureNumLevels)
	case spirv.OpImageQuerySamples:
		return a.count(builtin.TextureNumSamples)
	case spirv.OpImageQueryLod:
		return a.queryLod()
	}
	size := a.size(a.Signed(m.Arg(a.op, 1)))
	if a.source.Dim == spirv.Dim1D {
		size = a.Lane(size, 0)
	}
	if !a.source.Arrayed {
		return size
	}
	layers := a.count(builtin.TextureNumLayers)
	if a.source.Dim != a.target.Dim && a.source.Dim == spirv.DimCube {
		const faces = 6
		layers = a.Arithmetic(spirv.OpUDiv, layers, m.ConstU32(faces))
	}
	return a.Construct(m.Vector(ir.U32, m.Lanes(m.Type(size))+1), size, layers)
}
