package image

import (
	"fmt"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// This file has what depends on the state of a sampler, which only --sampler can tell.

// The states that a refusal asks for.
const (
	anyState   = "KEY:VALUE,..."
	firstLevel = "max-lod:0, if it reads only the first level"
)

// needState asks for an approximation that --sampler would make needless.
func (a *imageAccess) needState(problem, state, effect string) {
	a.u.Approximate(a.op, fmt.Sprintf("%s, so the result depends on the sampler's state; give that with --sampler %s=%s", problem, a.samplerSlot, state), effect)
}

// unsupportedState says what of the sampler's state the translation cannot give the instruction, or returns "".
func (a *imageAccess) unsupportedState() string {
	s := a.state
	if s == nil {
		return ""
	}
	addresses := s.Address[:a.source.Axes()]
	if a.source.Dim == spirv.DimCube {
		addresses = nil // a cube has no edges
	}
	samples := a.Traits.Has(ir.Sampling)
	switch {
	case slices.Contains(addresses, unit.ClampToBorder):
		return "clamp to a border"
	case slices.Contains(addresses, unit.MirrorEdge) && (!samples || a.scalar == ir.F32):
		return "mirror once"
	case s.Unnormalized:
		return "take unnormalized coordinates"
	case !samples || s.Filter == unit.Nearest && s.Mipmap == unit.Nearest:
		return ""
	case s.Reduction != 0:
		return "take a minimum or a maximum"
	case a.Dref == 0 && !a.binding.IsFilterable():
		return "filter this texture"
	}
	return ""
}

// addSamplerBias applies the sampler's bias, which WebGPU's samplers lack, to whatever chooses the level.
func (a *imageAccess) addSamplerBias() {
	if a.state == nil || a.state.LodBias == 0 {
		return
	}
	m, bias := a.M, a.state.LodBias
	plus := func(v ir.Value) ir.Value {
		if known := lanes.ConstantFloat(m, v); !math.IsNaN(known) {
			return m.ConstF32(float32(known) + bias)
		}
		return a.Arithmetic(spirv.OpFAdd, v, m.ConstF32(bias))
	}
	switch {
	case a.Lod != 0:
		a.Lod = plus(a.Lod)
	case a.GradX != 0:
		scale := a.Splat(m.ConstF32(float32(math.Exp2(float64(bias)))), m.Lanes(m.Type(a.GradX)))
		a.GradX, a.GradY = a.Arithmetic(spirv.OpFMul, a.GradX, scale), a.Arithmetic(spirv.OpFMul, a.GradY, scale)
	case a.Bias != 0:
		a.Bias = plus(a.Bias)
	default:
		a.Bias = m.ConstF32(bias)
	}
}

// clampLod applies the sampler's limits to Lod, for where the translation picks the level itself.
func (a *imageAccess) clampLod() {
	m, s := a.M, a.state
	switch known := lanes.ConstantFloat(m, a.Lod); {
	case s == nil || s.MinLod <= 0 && s.MaxLod == unit.NoMaxLod:
	case !math.IsNaN(known) || s.MinLod == s.MaxLod:
		a.Lod = m.ConstF32(s.MinLod)
		if float32(known) > s.MinLod {
			a.Lod = m.ConstF32(min(float32(known), s.MaxLod))
		}
	default:
		a.Lod = a.Arithmetic(spirv.OpGLFClamp, a.Lod, m.ConstF32(s.MinLod), m.ConstF32(s.MaxLod))
	}
}

// sampleAtFarOffset samples at an offset that WGSL does not take, by moving the coordinate. An
// offset is in texels of the level that is read, so two levels are sampled apart, and then mixed.
func (a *imageAccess) sampleAtFarOffset(offset ir.Value) ir.Value {
	m := a.M
	a.computeLod()
	a.clampLod()
	at := func(level, lod ir.Value) ir.Value {
		if a.isDepth() {
			lod = level
		}
		return a.call(builtin.TextureSampleLevel, a.texelType(), a.texture.global, a.sampler, a.shifted(offset, level), a.layer, lod)
	}
	isWhole := func(x float64) bool { return x <= 0 || x == math.Trunc(x) }
	switch s := a.state; {
	case s == nil:
		a.needState(farOffset, anyState, "moves the coordinate by texels of the level nearest to the one asked for, without anisotropic filtering")
	case s.Mipmap == unit.Nearest || isWhole(lanes.ConstantFloat(m, a.Lod)):
	case !isWhole(float64(s.MinLod)) || !isWhole(float64(s.MaxLod)):
		a.u.Approximate(a.op, farOffset+", and the sampler's limits lie between levels", "moves the coordinate by texels of the nearest level")
	default:
		last := a.Arithmetic(spirv.OpFSub, a.ToFloat(a.count(builtin.TextureNumLevels)), m.ConstF32(1))
		lod := a.Arithmetic(spirv.OpGLFClamp, a.Lod, m.ConstF32(0), last)
		fine, coarse := a.Arithmetic(spirv.OpGLFloor, lod), a.Arithmetic(spirv.OpGLCeil, lod)
		whole := func(lod ir.Value) ir.Value { return at(a.Op(spirv.OpConvertFToS, ir.S32, lod), lod) }
		return a.Arithmetic(spirv.OpGLFMix, whole(fine), whole(coarse), a.Splat(a.Arithmetic(spirv.OpFSub, lod, fine), 4))
	}
	return at(a.existingLevel(), a.Lod)
}

// sampleInteger picks the nearest texel, which is all that Vulkan does with integers. WGSL cannot sample those.
func (a *imageAccess) sampleInteger() ir.Value {
	const problem = "WGSL cannot sample integers"
	a.computeLod()
	a.clampLod()
	if a.target.Dim == spirv.DimCube {
		if a.state == nil {
			a.needState(problem, firstLevel, "samples the first level")
		} else if !(lanes.ConstantFloat(a.M, a.Lod) <= 0.5) {
			a.u.Approximate(a.op, "WGSL can read only the first level of an integer cube texture", "samples that level")
		}
		return a.call(builtin.NearestCube, a.texelType(), a.texture.global, a.sampler, a.place, a.layer)
	}
	offset := a.offset()
	if a.state != nil {
		return a.loadNearest(offset)
	}
	a.needState(problem, anyState, "ignores its limits on the level, and clamps to the edge in a 3D texture and after the first level")
	if offset == 0 {
		offset = a.M.Null(a.M.WithScalar(a.M.Type(a.place), ir.S32))
	}
	if a.target.Dim == spirv.Dim3D {
		return a.call(builtin.Nearest3D, a.texelType(), a.texture.global, a.place, a.existingLevel(), offset)
	}
	return a.call(builtin.Nearest, a.texelType(), a.texture.global, a.sampler, a.place, a.layer, a.existingLevel(), offset)
}

var wrappers = [...]builtin.Function{
	unit.Repeat: builtin.WrapRepeat, unit.Mirror: builtin.WrapMirror, unit.Edge: builtin.WrapEdge, unit.MirrorEdge: builtin.WrapMirrorEdge,
}

// loadNearest does all that a nearest sampler does (Vulkan's "Wrapping Operation"), and loads the texel.
func (a *imageAccess) loadNearest(offset ir.Value) ir.Value {
	m, level := a.M, a.existingLevel()
	size := a.Signed(a.size(level))
	texel := a.Op(spirv.OpConvertFToS, m.Type(size), a.Arithmetic(spirv.OpGLFloor, a.Arithmetic(spirv.OpFMul, a.place, a.ToFloat(size))))
	if offset != 0 {
		texel = a.Arithmetic(spirv.OpIAdd, texel, offset)
	}
	wrapped := []ir.Value{m.ConstS32(0), m.ConstS32(0), m.ConstS32(0)}[:m.Lanes(m.Type(size))]
	for axis := range a.source.Axes() {
		wrapped[axis] = a.call(wrappers[a.state.Address[axis]], ir.S32, a.Lane(texel, axis), a.Lane(size, axis))
	}
	layer := a.layer
	if layer != 0 {
		layer = a.call(builtin.WrapEdge, ir.S32, layer, a.Signed(a.count(builtin.TextureNumLayers)))
	}
	return a.call(builtin.TextureLoad, a.texelType(), a.texture.global, a.Vector(wrapped...), layer, level)
}
