package plan

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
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
		switch traits := m.Traits(access.Op); {
		case access.Sampler == 0:
			continue
		case traits.Has(ir.Dref):
			access.Mode = Comparing
		case texture.IsFilterable():
			access.Mode = Filtering
		case traits.Has(ir.Sampling) && texture.Texture.Elem != ir.F32 && texture.Texture.Image.Dim != spirv.DimCube && g.u.Options.Samplers[sampler.Source.Slot] != nil:
			continue // the texel is loaded
		default:
			access.Mode = NonFiltering
		}
		sampler.Modes[access.Mode].Stages |= g.u.Stages(m.Function(access.Op))
	}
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
