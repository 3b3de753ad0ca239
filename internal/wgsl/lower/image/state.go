package image

import (
	"fmt"
	"math"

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

// sampleAtFarOffset moves the coordinate by an offset that WGSL does not take, for a sampler that is not stated.
func (a *imageAccess) sampleAtFarOffset(offset ir.Value) ir.Value {
	a.computeLod()
	a.needState(farOffset, anyState, "moves the coordinate by texels of the level nearest to the one asked for, without anisotropic filtering")
	level, lod := a.existingLevel(), a.Lod
	if a.isDepth() {
		lod = level
	}
	return a.call(builtin.TextureSampleLevel, a.texelType(), a.texture.global, a.sampler, a.shifted(offset, level), a.layer, lod)
}

// sampleInteger picks the nearest texel, which is all that Vulkan does with integers. WGSL cannot sample
// those. It is for a cube, and for a sampler that is not stated.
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
	a.needState(problem, anyState, "ignores its limits on the level, and clamps to the edge in a 3D texture and after the first level")
	if offset == 0 {
		offset = a.M.Null(a.M.WithScalar(a.M.Type(a.place), ir.S32))
	}
	if a.target.Dim == spirv.Dim3D {
		return a.call(builtin.Nearest3D, a.texelType(), a.texture.global, a.place, a.existingLevel(), offset)
	}
	return a.call(builtin.Nearest, a.texelType(), a.texture.global, a.sampler, a.place, a.layer, a.existingLevel(), offset)
}
