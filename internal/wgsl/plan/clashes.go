package plan

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// descriptor returns what a resource must be in a descriptor set of Vulkan. An image and a sampler can be one descriptor.
func (r *Resource) descriptor() string {
	switch {
	case r.Holds.IsTexelBuffer:
		return "a texel buffer"
	case r.Holds != unit.HeldImage{}, r.Kind == Texture && r.Image.Usage == ir.NoSampler && r.Image.Dim != spirv.DimSubpassData:
		return "a storage image"
	case r.Kind == UniformBuffer:
		return "a uniform buffer"
	case r.Kind == StorageBuffer:
		return "a storage buffer"
	case r.Kind == Texture && r.Image.Dim == spirv.DimSubpassData:
		return "an input attachment"
	}
	return "a sampled image or a sampler"
}

// refuseClashes refuses a binding that two stages use as different kinds of descriptor, as Vulkan would.
func (p *Plan) refuseClashes() {
	first := map[unit.Slot]*Resource{}
	for _, r := range p.resources {
		switch other := first[r.Source.Slot]; {
		case !r.Source.IsDescriptor():
		case other == nil:
			first[r.Source.Slot] = r
		case other.usage != r.usage && other.descriptor() != r.descriptor():
			r.clash(other)
			other.clash(r)
		}
	}
}

func (r *Resource) clash(other *Resource) {
	there := other.usage.u
	r.usage.u.Refuse(r.Global, "it is %s at %s, but %s%s is %s there; give one of them another binding",
		r.descriptor(), r.Source.Slot, there.M.Label(other.Global), there.Whereabouts(), other.descriptor())
}
