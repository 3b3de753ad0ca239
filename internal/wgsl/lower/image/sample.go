package image

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// locateSample sets place and layer from a float coordinate, and projects place and Dref.
func (a *imageAccess) locateSample() {
	axes, coordinate := a.source.Axes(), a.Float32(a.Coordinate)
	a.place, a.Dref = a.First(coordinate, axes), a.Float32(a.Dref)
	if a.Traits.Has(ir.Projective) {
		q := a.Lane(coordinate, axes)
		a.place = a.Arithmetic(spirv.OpFDiv, a.place, a.Splat(q, axes))
		if a.Dref != 0 {
			a.Dref = a.Arithmetic(spirv.OpFDiv, a.Dref, q)
		}
	}
	if a.source.Dim == spirv.Dim1D {
		a.place = a.Vector(a.place, a.M.ConstF32(0.5))
	}
	if a.source.Arrayed && a.Traits.Has(ir.ImageAccess) {
		a.layer = a.nearestLayer(a.Lane(coordinate, axes))
	}
}

// simplifyLod leaves at most one of Bias, Lod and the gradients, as F32, and drops what has no effect.
func (a *imageAccess) simplifyLod() {
	m := a.M
	a.Bias, a.Lod, a.MinLod = a.Float32(a.Bias), a.Float32(a.Lod), a.Float32(a.MinLod)
	if lanes.IsZero(m, a.Bias) {
		a.Bias = 0
	}
	if lanes.ConstantFloat(m, a.MinLod) <= 0 {
		a.MinLod = 0
	}
	switch {
	case lanes.IsZero(m, a.GradX) && lanes.IsZero(m, a.GradY):
		a.setLod(m.ConstF32(0))
	case a.GradX != 0:
		a.GradX, a.GradY = a.widen(a.Float32(a.GradX)), a.widen(a.Float32(a.GradY))
	case !a.inCompute || !a.Traits.Has(ir.ImplicitLod):
	case a.state != nil:
		a.GradX, a.GradY = a.Derivatives(a.place)
	default:
		a.GradX, a.GradY = a.Gradients(a.place, a.Bias)
		a.Bias = 0
	}
	if a.addSamplerBias(); a.GradX != 0 && a.Bias != 0 { // a sampler that is stated has no anisotropy
		a.computeLod()
	}
	if a.Lod != 0 && a.MinLod != 0 {
		a.setLod(a.Arithmetic(spirv.OpGLFMax, a.Lod, a.MinLod))
		a.MinLod = 0
	}
}

func (a *imageAccess) setLod(lod ir.Value) { a.Lod, a.Bias, a.GradX, a.GradY = lod, 0, 0, 0 }

// computeLod replaces the other ways to choose a level by Lod. It follows Vulkan's
// "Scale Factor Operation" for a sampler without anisotropy, as every non-filtering one is.
func (a *imageAccess) computeLod() {
	if a.Lod != 0 {
		return
	}
	if a.GradX == 0 {
		a.GradX, a.GradY = a.Derivatives(a.place)
	}
	function, direction := builtin.Lod, ir.Value(0)
	if a.target.Dim == spirv.DimCube {
		function, direction = builtin.CubeLod, a.place
	}
	lod := a.call(function, ir.F32, a.size(0), direction, a.GradX, a.GradY)
	if a.Bias != 0 {
		lod = a.Arithmetic(spirv.OpFAdd, lod, a.Bias)
	}
	if a.MinLod != 0 {
		lod, a.MinLod = a.Arithmetic(spirv.OpGLFMax, lod, a.MinLod), 0
	}
	a.setLod(lod)
}

// existingLevel returns the level nearest to Lod that the texture has.
func (a *imageAccess) existingLevel() ir.Value {
	level := a.nearestLevel(a.Lod)
	if lanes.IsZero(a.M, level) {
		return level
	}
	last := a.Arithmetic(spirv.OpISub, a.Signed(a.count(builtin.TextureNumLevels)), a.M.ConstS32(1))
	return a.Arithmetic(spirv.OpGLSMin, level, last)
}

// existingLod returns Lod, brought within the levels that the texture has.
func (a *imageAccess) existingLod() ir.Value {
	last := a.Arithmetic(spirv.OpFSub, a.ToFloat(a.count(builtin.TextureNumLevels)), a.M.ConstF32(1))
	return a.Arithmetic(spirv.OpGLFClamp, a.Lod, a.M.ConstF32(0), last)
}

// existingLayer returns the layer, if there is one, brought within those that the texture has.
func (a *imageAccess) existingLayer() ir.Value {
	if a.layer == 0 {
		return 0
	}
	return a.call(builtin.WrapEdge, ir.S32, a.layer, a.Signed(a.count(builtin.TextureNumLayers)))
}

// constantOffset returns offset as a constant if WGSL takes it as it is, and otherwise zero.
func (a *imageAccess) constantOffset(offset ir.Value) ir.Value {
	if offset == 0 || !plan.IsNearOffset(a.M, offset) {
		return 0
	}
	values, _ := lanes.Constants(a.M, offset)
	parts := []ir.Value{a.M.ConstS32(int32(values[0])), a.M.ConstS32(int32(values[1])), a.M.ConstS32(int32(values[2]))}
	return a.Vector(parts[:a.M.Lanes(a.M.Type(offset))]...)
}

// shifted returns place, moved by a number of texels of a level.
func (a *imageAccess) shifted(offset, level ir.Value) ir.Value {
	return a.Arithmetic(spirv.OpFAdd, a.place, a.Arithmetic(spirv.OpFDiv, a.ToFloat(offset), a.ToFloat(a.size(level))))
}

const farOffset = "WGSL samples only at constant offsets from -8 to 7"

func (a *imageAccess) sample() ir.Value {
	a.locateSample()
	a.simplifyLod()
	switch {
	case a.inShader && a.Dref != 0:
		return a.sampleInShader()
	case a.inShader:
		return a.rgba(a.sampleInShader())
	case a.Dref != 0:
		return a.sampleCompare()
	case a.scalar != ir.F32:
		return a.sampleInteger()
	}
	if a.MinLod != 0 && a.binding.IsFilterable() && a.state == nil { // a sampler that --sampler states has no anisotropy
		a.needState("WGSL has no least level of detail (MinLod)", anyState, "computes the level itself, without anisotropic filtering")
	}
	if a.MinLod != 0 || a.isDepth() && (a.Bias != 0 || a.GradX != 0) {
		a.computeLod()
	}
	given := a.offset()
	offset := a.constantOffset(given)
	if given != 0 && offset == 0 {
		return a.rgba(a.sampleAtFarOffset(given))
	}

	function := builtin.TextureSample
	switch {
	case a.Bias != 0:
		function = builtin.TextureSampleBias
	case a.GradX != 0:
		function = builtin.TextureSampleGrad
	case a.Lod != 0:
		function = builtin.TextureSampleLevel
		if a.isDepth() {
			a.Lod = a.nearestLevel(a.Lod)
		}
	}
	return a.rgba(a.call(function, a.texelType(), a.texture.global, a.sampler, a.place, a.layer, a.Bias, a.Lod, a.GradX, a.GradY, offset))
}

func (a *imageAccess) sampleCompare() ir.Value {
	explicit := a.Lod != 0 || a.GradX != 0
	switch {
	case a.state != nil && a.state.MaxLod <= 0:
		explicit = true
	case explicit && !(lanes.ConstantFloat(a.M, a.Lod) <= 0):
		a.needState("WGSL compares depths only at the first level or at an implicit one", anyState, "compares at the first level")
	case a.Bias != 0 || a.MinLod != 0:
		a.needState("WGSL has no depth comparison with a bias or a least level of detail", anyState, "leaves that out")
	}
	given := a.offset()
	offset := a.constantOffset(given)
	if given != 0 && offset == 0 {
		a.needState(farOffset, anyState, "moves the coordinate by texels of the first level")
		a.place = a.shifted(given, 0)
	}
	function := builtin.TextureSampleCompare
	if explicit {
		function = builtin.TextureSampleCompareLevel
	}
	return a.call(function, ir.F32, a.texture.global, a.sampler, a.place, a.layer, a.Dref, offset)
}

// queryLod gives the level that would be read, and the level of detail before any limits.
func (a *imageAccess) queryLod() ir.Value {
	if row := support.Instruction(spirv.OpImageQueryLod); a.state == nil {
		a.needState(row.Why, anyState, row.Effect)
	}
	a.Coordinate = a.M.Arg(a.op, 1)
	a.locateSample()
	a.addSamplerBias()
	a.computeLod()
	lod := a.Lod
	if a.clampLod(); a.state != nil && a.state.Mipmap == unit.Nearest {
		return a.Vector(a.ToFloat(a.existingLevel()), lod)
	}
	return a.Vector(a.existingLod(), lod)
}

func (a *imageAccess) gather() ir.Value {
	m := a.M
	a.locateSample()
	if _, ok := m.ScalarBits(a.Component); ok || a.Component == 0 {
		return a.gatherComponent(a.Component)
	}
	// WGSL needs a constant component, so gather each and select one.
	result := a.gatherComponent(m.ConstS32(0))
	for i := range int32(3) {
		component := m.ConstS32(i + 1)
		chosen := a.Op(spirv.OpIEqual, ir.Bool, a.Signed(a.Component), component)
		result = a.Op(spirv.OpSelect, m.Type(result), chosen, a.gatherComponent(component), result)
	}
	return result
}

// gatherComponent gathers a constant component, or comparisons if that is zero.
func (a *imageAccess) gatherComponent(component ir.Value) ir.Value {
	m := a.M
	const alpha = 3
	index, _ := m.ScalarBits(component)
	switch index = min(index, alpha); {
	case !a.isDepth():
		component = m.ConstS32(int32(index))
	case index == alpha:
		return a.Splat(m.ConstF32(1), 4)
	case index > 0:
		return m.Null(m.Vector(ir.F32, 4))
	default:
		component = 0
	}
	offsets := a.ConstOffsets
	if offsets == 0 {
		offsets = a.Offsets
	}
	if offsets == 0 {
		return a.gatherAt(component, a.offset())
	}
	// Each offset gives the first texel of its own footprint, which a gather returns last.
	var texels [4]ir.Value
	for i := range texels {
		offset := m.ConstantPart(offsets, i)
		if offset == 0 {
			offset = a.Extract(offsets, uint32(i))
		}
		texels[i] = a.Lane(a.gatherAt(component, a.Signed(offset)), 3)
	}
	return a.Vector(texels[:]...)
}

func (a *imageAccess) gatherAt(component, given ir.Value) ir.Value {
	if a.inShader {
		return a.gatherInShader(component, given)
	}
	place, offset := a.place, a.constantOffset(given)
	if given != 0 && offset == 0 {
		place = a.shifted(given, 0)
	}
	function := builtin.TextureGather
	if a.Dref != 0 {
		function = builtin.TextureGatherCompare
	}
	return a.call(function, a.M.Vector(a.scalar, 4), component, a.texture.global, a.sampler, place, a.layer, a.Dref, offset)
}

// maxIndex is beyond every texture's layers and levels, and well within an S32.
const maxIndex = 1 << 16

// nearestLayer rounds an array layer as Vulkan does, to even. WGSL clamps it.
func (a *imageAccess) nearestLayer(layer ir.Value) ir.Value {
	if known := lanes.ConstantFloat(a.M, layer); !math.IsNaN(known) {
		return a.M.ConstS32(int32(min(max(math.RoundToEven(known), 0), maxIndex)))
	}
	switch code, whole := a.M.Code(layer), a.M.Arg(layer, 0); {
	case code == spirv.OpConvertSToF && a.M.Type(whole) == ir.S32: // a float holds the index of every layer exactly
		return whole
	case code != spirv.OpConvertSToF && code != spirv.OpConvertUToF:
		layer = a.Arithmetic(spirv.OpGLRoundEven, layer)
	}
	return a.Op(spirv.OpConvertFToS, ir.S32, layer)
}

// nearestLevel gives the level that a sampler without mipmap filtering picks. It may be past the last.
func (a *imageAccess) nearestLevel(lod ir.Value) ir.Value {
	m := a.M
	if known := lanes.ConstantFloat(m, lod); !math.IsNaN(known) {
		return m.ConstS32(int32(min(max(math.Ceil(known-0.5), 0), maxIndex)))
	}
	lod = a.Arithmetic(spirv.OpFSub, a.Arithmetic(spirv.OpGLFMax, lod, m.ConstF32(0)), m.ConstF32(0.5))
	return a.Op(spirv.OpConvertFToS, ir.S32, a.Arithmetic(spirv.OpGLCeil, lod))
}
