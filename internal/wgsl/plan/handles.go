package plan

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// handleKey is equal for the declarations that alias one texture or sampler.
type handleKey struct {
	source unit.Source
	image  ir.ImageInfo
	scalar ir.Type  // zero for a sampler
	only   ir.Value // set if the declaration has no aliases
}

func (g *Usage) findImageAccesses() {
	m := g.u.M
	g.handles = ir.EmptyMap(g.handles)
	for _, code := range m.Codes() {
		if ir.TraitsOf(code).Has(ir.ImageAccess | ir.Query) {
			for op := range m.Each(code) {
				g.noteAccess(op)
			}
		}
	}
	sorting.Stable(g.Accesses, func(a, b ImageAccess) int { return int(a.Op) - int(b.Op) })
}

func (g *Usage) noteAccess(op ir.Op) {
	m, traits := g.u.M, g.u.M.Traits(op)
	access := ImageAccess{Op: op, Origin: g.originOf(m.Arg(op, 0)), Mode: NumModes}
	samples := traits.Has(ir.Sampling | ir.Gather)
	if access.Resource == 0 || samples && access.Sampler == 0 {
		g.u.Refuse(op, unit.Untraceable)
		return
	}
	stages := g.u.Stages(m.Function(op))
	texture := &g.Resources[access.Resource]
	texture.Traits |= traits
	texture.Stages |= stages
	if traits.Has(ir.ImageAccess) {
		texture.Operands |= spirv.ImageOperands(m.Lit(op, 0))
	}
	if access.Sampler != 0 {
		access.SamplerSlot = g.Resources[access.Sampler].Source.Slot
		access.State = g.u.Options.Samplers[access.SamplerSlot]
	}
	if samples {
		g.Resources[access.Sampler].Stages |= stages
	} else {
		access.Sampler = 0
	}
	g.Accesses = append(g.Accesses, access)
}

// originOf follows a handle back to its global variables.
func (g *Usage) originOf(v ir.Value) Origin {
	switch m := g.u.M; m.Code(v) {
	case spirv.OpGlobalVariable:
		if !m.IsHandle(m.Pointee(v)) {
			return Origin{}
		}
		if g.origins.Get(v) == (Origin{}) {
			g.origins.Set(v, g.declareHandle(v))
		}
		return g.origins.Get(v)
	case spirv.OpLoad:
		return g.originOf(m.Arg(v, 0))
	case spirv.OpImage, spirv.OpSampledImage:
		// The image may have been through a long chain of these, so the result is kept.
		if g.origins.Get(v) == (Origin{}) {
			texture := g.originOf(m.Arg(v, 0)).Resource
			g.origins.Set(v, Origin{texture, g.originOf(m.Arg(v, 1)).Sampler})
		}
		return g.origins.Get(v)
	}
	return Origin{}
}

func (g *Usage) declareHandle(global ir.Value) (o Origin) {
	m := g.u.M
	t, key := m.Pointee(global), handleKey{source: unit.SourceOf(m, global)}
	if _, bound := unit.SlotOf(m, global); !bound {
		key.only = global
	}
	if m.Kind(t) != ir.KindImage {
		o.Sampler = g.handleFor(key, Resource{Kind: Sampler, Global: global, Combined: m.Kind(t) == ir.KindSampledImage})
	}
	if image := m.ImageType(t); image != 0 {
		key.image, key.scalar = m.Info(image).Image, m.Elem(image)
		key.image.Depth = ir.NoDepth // Vulkan ignores it
		if len(g.u.Entries) > 1 {
			key.only = global // other entry points may bind other things there
		}
		o.Resource = g.handleFor(key, Resource{Kind: Texture, Global: global, Image: key.image, Scalar: key.scalar})
		if m.Info(image).Image.Depth == ir.IsDepth {
			g.Resources[o.Resource].SaysDepth = true
		}
	}
	return o
}

func (g *Usage) handleFor(key handleKey, r Resource) ResourceID {
	if g.handles[key] == 0 {
		g.handles[key] = g.add(r)
	}
	return g.handles[key]
}
