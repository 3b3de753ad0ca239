package plan

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// A Binding is how WGSL holds a resource, in every stage that uses it.
type Binding struct {
	Kind      Kind
	Source    unit.Source
	IsElement bool
	// Slot is the group and the binding. Push constants that are immediates have none.
	Slot unit.Slot

	Writable      bool           // a storage buffer
	DynamicOffset bool           // any buffer
	Holds         unit.HeldImage // a storage buffer that stands for an image

	Texture    ir.TypeInfo // its type in WGSL, whose Elem is one that every module has
	Unfiltered bool        // it holds floats that cannot be filtered, or need not be
	Features   webgpu.Features

	Mode  Mode          // of a sampler
	State *unit.Sampler // nil unless --sampler gives it

	// use is the usage of all stages in one. Its Global and usage are those of the first, for messages.
	use         Resource
	last        *Usage   // that was merged into it
	replacement *Binding // of a texture that has come to the same type as another
	rank        claimRank
	isFiltered  bool // some instruction gives the texture to a filtering sampler
	moved       bool // an option chose its group
}

// A Plan is the bindings of a pipeline. The zero Plan is ready, and keeps its memory between pipelines.
type Plan struct {
	options   *unit.Options
	usages    []*Usage
	resources []*Resource
	pool      []Binding  // it does not grow once there are pointers into it
	bindings  []*Binding // in the order of their sources

	taken map[unit.Slot]*Binding
	tried map[uint32]uint32 // how many bindings of a group are known not to be free, from the top
}

// Merge decides how the resources of some stages are held, and gives each Resource its Binding.
// A refusal or a warning goes to the unit that it is about.
func (p *Plan) Merge(options *unit.Options, usages ...*Usage) {
	p.options, p.usages, p.resources = options, append(p.usages[:0], usages...), p.resources[:0]
	for _, g := range usages {
		for i := range g.Resources[1:] {
			if r := &g.Resources[1+i]; r.Stages != 0 {
				p.resources = append(p.resources, r)
			}
		}
	}
	sorting.Stable(p.resources, func(a, b *Resource) int {
		return cmp.Or(compareSources(a, b), slices.Index(usages, a.usage)-slices.Index(usages, b.usage), cmp.Compare(a.Global, b.Global))
	})
	if len(usages) > 1 {
		p.refuseClashes()
	}
	p.pool, p.bindings = ir.Grow(p.pool[:0], int(NumModes)*len(p.resources)), p.bindings[:0]
	p.eachSource(false, p.mergeSource)
	for _, g := range usages {
		g.chooseModes()
	}
	for _, b := range p.bindings { // one whose texels are only loaded can have any format
		b.Unfiltered = b.Unfiltered || b.IsFilterable() && !b.isFiltered && b.use.Traits.Has(ir.ImageAccess)
	}
	p.eachSource(true, p.mergeSamplers)
	sorting.Stable(p.bindings, func(a, b *Binding) int { return compareSources(&a.use, &b.use) })
}

// eachSource visits the resources that have the same source together: the samplers, or all others.
func (p *Plan) eachSource(samplers bool, visit func([]*Resource)) {
	for rest := p.resources; len(rest) > 0; {
		n := 1
		for n < len(rest) && compareSources(rest[0], rest[n]) == 0 {
			n++
		}
		if samplers == (rest[0].Kind == Sampler) {
			visit(rest[:n])
		}
		rest = rest[n:]
	}
}

// compareSources orders resources by their sources, but with the samplers of a slot after all else that it has.
func compareSources(a, b *Resource) int {
	if a.Source.IsDescriptor() && b.Source.IsDescriptor() && a.Source.Slot == b.Source.Slot && (a.Kind == Sampler) != (b.Kind == Sampler) {
		return cmp.Compare(a.Kind, b.Kind)
	}
	return a.Source.Compare(b.Source)
}

// searched is how many bindings of one source are tried for a resource. It keeps the search linear.
const searched = 16

// mergeSource makes the bindings of resources that have the same source.
func (p *Plan) mergeSource(resources []*Resource) {
	start := len(p.bindings)
	find := func(end int, fits func(*Binding) bool) *Binding {
		candidates := p.bindings[max(start, end-searched):end]
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return candidates[i]
		}
		return nil
	}
	for _, r := range resources {
		if r.Binding = find(len(p.bindings), r.mayShare); r.Binding == nil {
			r.Binding = p.add(r)
		}
		r.Binding.absorb(r)
	}
	for _, b := range p.bindings[start:] {
		p.decide(b)
	}
	// Textures that the shader declares differently may have come to the same type.
	kept := start
	for _, b := range p.bindings[start:] {
		if same := find(kept, b.isSameTexture); same != nil {
			b.replacement, same.Unfiltered = same, same.Unfiltered && b.Unfiltered
			same.use.Traits |= b.use.Traits
		} else {
			p.bindings[kept], kept = b, kept+1
		}
	}
	p.bindings = p.bindings[:kept]
	for _, r := range resources {
		r.Binding = cmp.Or(r.Binding.replacement, r.Binding)
	}
}

func (p *Plan) add(r *Resource) *Binding {
	p.pool = append(p.pool, Binding{Kind: r.Kind, Source: r.Source, IsElement: r.IsElement, Holds: r.Holds, use: *r})
	b := &p.pool[len(p.pool)-1]
	p.bindings = append(p.bindings, b)
	return b
}

// mayShare reports whether a binding for the same source can serve r too. The buffers of different entry
// points can share one, unless that would make it writable for a vertex shader that does not write it.
func (r *Resource) mayShare(b *Binding) bool {
	switch {
	case b.Kind != r.Kind || b.Holds != r.Holds:
		return false
	case r.Kind == Texture:
		return b.last != r.usage && b.use.Image == r.Image && b.use.Scalar == r.Scalar
	}
	return b.last != r.usage || (b.use.Write == 0) == (r.Write == 0) || (b.use.Stages|r.Stages)&webgpu.Vertex == 0
}

func (b *Binding) isSameTexture(other *Binding) bool {
	return b.Kind == Texture && other.Kind == Texture && b.Texture == other.Texture
}

func (b *Binding) absorb(r *Resource) {
	use := &b.use
	use.Stages, use.Traits, use.Operands = use.Stages|r.Stages, use.Traits|r.Traits, use.Operands|r.Operands
	if use.Write == 0 && r.Write != 0 {
		use.Write, use.Global, use.usage = r.Write, r.Global, r.usage
	}
	use.SaysDepth, b.last = use.SaysDepth || r.SaysDepth, r.usage
}

func (b *Binding) refuse(format string, args ...any) {
	b.use.usage.u.Refuse(b.use.Global, format, args...)
}

func (p *Plan) decide(b *Binding) {
	b.DynamicOffset = b.Kind < Texture && p.options.DynamicOffsets[unit.Source{Slot: b.Source.Slot, PushConstants: b.Source.PushConstants, DrawParameters: b.Source.DrawParameters}]
	switch b.Kind {
	case StorageBuffer:
		p.decideAccess(b)
	case Texture:
		p.decideTexture(b)
	}
}

// decideAccess makes a storage buffer writable if need be, and refuses what WebGPU does not allow of one.
func (p *Plan) decideAccess(b *Binding) {
	u, write := b.use.usage.u, b.use.Write
	switch b.Writable = write != 0 || p.options.ReadWrite[b.Source.Slot] || p.options.AllReadWrite && b.use.Stages&webgpu.Vertex == 0; {
	case !b.Writable || b.use.Stages&webgpu.Vertex == 0:
	case write == 0:
		b.refuse("WebGPU has no writable buffers in vertex shaders; leave out --read-write %s", b.Source.Slot)
	case u.Stages(u.M.Function(write))&webgpu.Vertex == 0:
		b.refuse("it is written here and a vertex shader reads it, which WebGPU does not allow; give that shader a copy of the buffer, by translating it alone (see --entry) with --bind %s=%d.%d",
			b.Source, b.Source.Set, drawBinding-1)
	default:
		u.Refuse(write, "WebGPU has no writable buffers in vertex shaders; write it in a compute or fragment shader")
	}
}
