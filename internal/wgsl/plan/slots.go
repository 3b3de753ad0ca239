package plan

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// How added bindings are numbered within WebGPU's default limits.
const (
	maxGroups   = webgpu.MaxBindGroups
	maxBindings = webgpu.MaxBindingsPerBindGroup

	pushBinding     = maxBindings - 1
	drawBinding     = maxBindings - 2
	roleBindings    = 150 // the bindings below it have a place for each role
	elementBindings = 12  // the bindings below it have places for their elements
	elementsEach    = 15  // after the first, which keeps the array's own binding
)

// claimRank says why a binding claims its slot. The lower rank gets it.
type claimRank uint8

const (
	pinned   claimRank = iota // an option says so
	own                       // the shader says so
	computed                  // the rule for added bindings says so
	homeless                  // it has none, or another has taken it
)

// AssignSlots gives each binding of the last Merge its group and its number.
//
// An added binding follows from its source alone, so that stages which are translated
// apart agree. Only when that place is taken or out of range is a free one used.
func (p *Plan) AssignSlots() {
	p.taken, p.tried = ir.EmptyMap(p.taken), ir.EmptyMap(p.tried)
	if p.options.Immediates {
		p.bindings = slices.DeleteFunc(p.bindings, func(b *Binding) bool { return b.Kind == PushConstants })
	}
	var leader *Binding // the first of the current slot
	for i, b := range p.bindings {
		if leader == nil || leader.Source.Slot != b.Source.Slot {
			leader = b
		}
		if b.Kind == Sampler && b.Source.Role == unit.RoleResource && (leader.Kind != Sampler || p.isDeclaredNonSampler(b.Source.Slot)) {
			b.Source.Role = unit.RoleSampler
		}
		b.wish(p.options, i > 0 && p.bindings[i-1].Source == b.Source)
	}
	for _, rank := range [...]claimRank{pinned, own, computed} {
		for _, b := range p.bindings {
			if b.rank == rank {
				p.grant(b)
			}
		}
	}
	for _, b := range p.bindings {
		if b.rank == homeless {
			p.grantFree(b)
		}
	}
}

// isDeclaredNonSampler reports whether some stage declares an image or a buffer at a slot, used or not.
func (p *Plan) isDeclaredNonSampler(slot unit.Slot) bool {
	return slices.ContainsFunc(p.usages, func(g *Usage) bool {
		_, found := slices.BinarySearchFunc(g.notSamplers, slot, unit.Slot.Compare)
		return found
	})
}

// wish sets the slot that b asks for. An alias has the same source as the binding before it, which has the pin.
func (b *Binding) wish(o *unit.Options, alias bool) {
	source := b.Source
	if slot, ok := o.Bindings[source]; ok && !alias {
		b.Slot, b.rank, b.moved = slot, pinned, true
		return
	}
	if source.PushConstants {
		b.Slot, b.rank = unit.Slot{Binding: pushBinding}, computed
		return
	}
	if source.DrawParameters {
		b.Slot, b.rank = unit.Slot{Binding: drawBinding}, computed
		return
	}
	b.Slot = source.Slot
	if group, ok := o.Groups[source.Set]; ok {
		b.Slot.Set, b.moved = group, true
	}
	if source == (unit.Source{Slot: source.Slot}) {
		b.rank = own
		return
	}
	if slot, ok := o.Bindings[unit.Source{Slot: source.Slot}]; ok {
		b.Slot, b.moved = slot, true
	}
	if group, ok := o.AddedGroups[source.Set]; ok {
		b.Slot.Set, b.moved = group, true
	}
	b.Slot.Binding, b.rank = addedBinding(o, b.Slot.Binding, source), computed
}

// addedBinding returns the place of an element or a role of the resource at a binding, or one out of range.
func addedBinding(o *unit.Options, binding uint32, source unit.Source) uint32 {
	base := func(given, usual uint32) uint32 { return min(cmp.Or(given, usual), maxBindings) }
	source.Role = min(source.Role, unit.RoleComparison) // twins of either kind have one place, which the first gets
	switch {
	case source.Element > elementsEach, source.Element > 0 && binding >= elementBindings, binding >= roleBindings:
		return maxBindings
	case source.Element > 0:
		return base(o.ElementBase, 3*roleBindings) + (uint32(source.Role)*elementBindings+binding)*elementsEach + source.Element - 1
	case source.Role == unit.RoleSampler:
		return base(o.SamplerBase, roleBindings) + binding
	}
	return base(o.ComparisonBase, 2*roleBindings) + binding
}

func (p *Plan) grant(b *Binding) {
	holder := p.taken[b.Slot]
	switch {
	case b.rank == pinned && holder != nil:
		b.refuse("--bind puts both %s and %s at %s; give each a binding of its own", holder.Source, b.Source, b.Slot)
	case b.rank == pinned && b.Slot.Binding >= maxBindings:
		b.refuse("WebGPU's bindings end at %d; give --bind %s a lower one", maxBindings-1, b.Source)
	case !b.moved && b.Slot.Set >= maxGroups && b.Source.Role == unit.RoleResource:
		b.refuse("WebGPU has only %d bind groups; move this set with --group %d=GROUP, or this resource with --bind %s=GROUP.BINDING", maxGroups, b.Source.Set, b.Source)
	case holder != nil || b.Slot.Binding >= maxBindings:
		b.rank = homeless
	default:
		p.taken[b.Slot] = b
	}
}

// grantFree takes the highest free binding below that of the draw parameters, where it is least likely that another stage has one.
func (p *Plan) grantFree(b *Binding) {
	for tried := p.tried[b.Slot.Set]; tried < drawBinding; tried++ {
		p.tried[b.Slot.Set] = tried + 1
		if b.Slot.Binding = drawBinding - 1 - tried; p.taken[b.Slot] == nil {
			p.taken[b.Slot] = b
			b.use.usage.u.Warn(b.use.Global, "its usual binding is taken or out of range, so it is at %s, which other stages may not agree on; pin it with --bind %s=GROUP.BINDING", b.Slot, b.Source)
			return
		}
	}
	b.refuse("all %d bindings of group %d are taken; move resources to another with --bind or --added-group", maxBindings, b.Slot.Set)
}
