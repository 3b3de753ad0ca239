package plan

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// chooseModes decides for each instruction which kind of sampler it needs, now that the textures have their types.
// WebGPU filters no integers, and no depths without comparison, and wants that said in the sampler's layout.
func (g *Usage) chooseModes() {
	m := g.u.M
	for i := range g.Resources {
		g.Resources[i].Modes = [NumModes]SamplerUse{}
	}
	for i := range g.Accesses {
		access := &g.Accesses[i]
		sampler, texture := &g.Resources[access.Sampler], g.Resources[access.Resource].Binding
		if access.Sampler == 0 {
			continue
		}
		stages, isCube := g.u.Stages(m.Function(access.Op)), texture.Texture.Image.Dim == spirv.DimCube
		switch access.InShader = access.State != nil && needsShader(m, m.ImageOp(access.Op), stages, access.State, texture); {
		case m.Traits(access.Op).Has(ir.Dref):
			access.Mode = Comparing
		case access.InShader && !isCube:
			continue // the texels are loaded
		case texture.IsFilterable() && !access.InShader:
			access.Mode, texture.isFiltered = Filtering, true
		default:
			access.Mode = NonFiltering
		}
		if sampler.Modes[access.Mode].Stages |= stages; access.InShader && isCube { // whose texels cannot be loaded
			sampler.Modes[NonFiltering].Stages |= stages
		}
	}
}

// needsShader reports whether an instruction with a stated sampler takes more than WGSL's function and WebGPU's sampler can do.
func needsShader(m *ir.Module, op ir.ImageOp, stages webgpu.Stages, s *unit.Sampler, texture *Binding) bool {
	image, isInteger := texture.use.Image, texture.Texture.Elem != ir.F32
	lacking := func(a unit.Address) bool { return a == unit.ClampToBorder || a == unit.MirrorEdge }
	offset := cmp.Or(op.ConstOffset, op.Offset)
	switch {
	case image.Dim != spirv.DimCube && (s.Unnormalized || slices.ContainsFunc(s.Address[:image.Axes()], lacking)):
		return true
	case op.Traits.Has(ir.Gather):
		return false
	case isInteger:
		return image.Dim != spirv.DimCube
	case s.Filters() && s.Reduction != unit.Average, offset != 0 && !IsNearOffset(m, offset):
		return true
	case op.Dref != 0: // WGSL compares at an implicit level without more ado, or at the first
		isPlain := stages != webgpu.Compute && op.Lod == 0 && op.GradX == 0 && op.Bias == 0 && op.MinLod == 0 && s.LodBias == 0
		isFirst := s.MaxLod <= 0 || lanes.ConstantFloat(m, op.Lod)+float64(s.LodBias) <= 0
		return s.MinLod > 0 || !isPlain && !isFirst
	}
	return !texture.IsFilterable() && (s.Filters() || s.MinLod > 0)
}

// IsNearOffset reports whether WGSL takes an offset as it is: a constant from -8 to 7.
func IsNearOffset(m *ir.Module, offset ir.Value) bool {
	values, known := lanes.Constants(m, offset)
	return known && !slices.ContainsFunc(values[:], func(bits uint32) bool { return int32(bits) < -8 || int32(bits) > 7 })
}

// mergeSamplers makes a binding for each mode in which the samplers of one source are used.
// The first has the source's own place, and the others are its twins.
func (p *Plan) mergeSamplers(samplers []*Resource) {
	roles := [NumModes]unit.Role{NonFiltering: unit.RoleNearest, Comparing: unit.RoleComparison}
	start := len(p.bindings)
	for mode := range NumModes {
		var b *Binding
		for _, r := range samplers {
			if r.Modes[mode].Stages == 0 {
				continue
			}
			if b == nil {
				b = p.add(r)
				b.Mode, b.State = mode, p.options.Samplers[r.Source.Slot]
			}
			r.Modes[mode].Binding = b
		}
		if b != nil && len(p.bindings) > start+1 {
			b.Source.Role = roles[mode]
		}
	}
}
