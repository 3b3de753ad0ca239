package legalize

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// WebGPU's default limits, and how added bindings are numbered within them.
const (
	maxGroups   = 4
	maxBindings = 1000

	pushBinding     = maxBindings - 1
	roleBindings    = 150 // the bindings below it have a place for each role
	elementBindings = 12  // the bindings below it have places for their elements
	elementsEach    = 15  // after the first, which keeps the array's own binding
)

// assignBindings gives each resource its final group and binding, turns push
// constants into a uniform buffer, and sorts Unit.Globals by binding.
//
//	set 0 binding 1: sampler2D t    @group(0) @binding(1)   var t
//	                                @group(0) @binding(151) var t_sampler
//	push constants p                @group(0) @binding(999) var<uniform> p
//
// An added binding follows from its source alone, so that the stages of a
// pipeline agree. Only when that place is taken or out of range is a free one used.
func assignBindings(u *Unit) {
	a := scratch[bindingAssigner](u)
	*a = bindingAssigner{u: u, m: u.M, claims: a.claims[:0], others: a.others[:0], taken: ir.EmptyMap(a.taken), tried: ir.EmptyMap(a.tried)}
	a.collect()
	a.findRoles()
	for i := range a.claims {
		a.claims[i].wish(u.Options, i > 0 && a.claims[i-1].source == a.claims[i].source)
	}
	for _, rank := range [...]claimRank{pinned, own, computed} {
		for i := range a.claims {
			if a.claims[i].rank == rank {
				a.grant(&a.claims[i])
			}
		}
	}
	for i := range a.claims {
		if a.claims[i].rank == homeless {
			a.grantFree(&a.claims[i])
		}
	}
	a.apply()
}

// noteSharedBindings records where images and buffers are declared, before the unused
// ones are erased. A sampler on such a binding gives way in every stage, so that they agree.
func noteSharedBindings(u *Unit) {
	m := u.M
	isSampler := func(global ir.Value) bool { return m.Innermost(m.Pointee(global)) == ir.Sampler }
	if !some(m, isSampler, spirv.OpGlobalVariable) {
		return
	}
	for global := range m.Each(spirv.OpGlobalVariable) {
		if slot, bound := SlotOf(m, global); bound && IsResource(m, global) && !isSampler(global) {
			u.notSamplers = append(u.notSamplers, slot)
		}
	}
	slices.SortFunc(u.notSamplers, Slot.compare)
}

type bindingAssigner struct {
	u      *Unit
	m      *ir.Module
	claims []claim
	others []ir.Value        // the globals that take no binding
	taken  map[Slot]ir.Value // by which global
	tried  map[uint32]uint32 // how many bindings of a group are known not to be free, from the top
}

// claim is one binding of the result.
type claim struct {
	global  ir.Value
	sharers []ir.Value // other entry points' buffers for the same source
	source  Source
	sampler bool
	slot    Slot
	rank    claimRank
	moved   bool // an option chose its group
}

// claimRank says why a claim wants its slot. The lower rank gets it.
type claimRank uint8

const (
	pinned   claimRank = iota // an option says so
	own                       // the shader says so
	computed                  // the rule for added bindings says so
	homeless                  // it has none, or another has taken it
)

func (a *bindingAssigner) collect() {
	m := a.m
	for _, v := range a.u.Globals {
		source := SourceOf(m, v)
		_, bound := SlotOf(m, v)
		switch {
		case source.PushConstants && !a.u.Options.Immediates || bound && IsResource(m, v):
			if m.Attr(v, attrTwin) != 0 {
				source.Role = RoleComparison
			}
			a.claims = append(a.claims, claim{global: v, source: source, sampler: m.Kind(m.Pointee(v)) == ir.KindSampler})
		case IsResource(m, v):
			a.u.Refuse(v, "WebGPU needs a binding for each resource; decorate it with DescriptorSet and Binding")
		default:
			a.others = append(a.others, v)
		}
	}
	slices.SortFunc(a.claims, func(x, y claim) int {
		return cmp.Or(cmp.Compare(x.order(), y.order()), x.source.compare(y.source.Slot),
			cmp.Compare(x.part(), y.part()), cmp.Compare(x.global, y.global))
	})
}

func (c *claim) order() int {
	if c.source.PushConstants {
		return 1
	}
	return 0
}

// part orders the claims of one slot: samplers last, and then by element and role.
func (c *claim) part() uint64 {
	part := uint64(c.source.Element)<<2 | uint64(c.source.Role)
	if c.sampler {
		part |= 1 << 63
	}
	return part
}

// findRoles marks the samplers that share a binding with something else, and joins the claims that can be one.
func (a *bindingAssigner) findRoles() {
	kept := a.claims[:0]
	var leader claim // the first of the current slot
	for _, c := range a.claims {
		if leader.global == 0 || leader.source.Slot != c.source.Slot {
			leader = c
		}
		if c.sampler && c.source.Role == RoleResource {
			if _, shared := slices.BinarySearchFunc(a.u.notSamplers, c.source.Slot, Slot.compare); shared || !leader.sampler {
				c.source.Role = RoleSampler
			}
		}
		if !a.join(kept, c) {
			kept = append(kept, c)
		}
	}
	a.claims = kept
}

// join adds c to one of the last claims with its source, and reports whether one binding can serve both.
func (a *bindingAssigner) join(claims []claim, c claim) bool {
	m, u := a.m, a.u
	const reach = 16 // keeps the search linear
	for i := len(claims) - 1; i >= max(0, len(claims)-reach) && claims[i].source == c.source; i-- {
		first := claims[i].global
		switch {
		case m.Storage(first) != m.Storage(c.global):
		case m.Storage(first) == spirv.StorageClassUniformConstant:
			if m.Type(first) == m.Type(c.global) {
				u.stages.Set(first, u.Stages(first)|u.Stages(c.global))
				m.Replace(c.global, first)
				return true
			}
		case c.source.PushConstants: // an entry point has only one such block
			claims[i].sharers = append(claims[i].sharers, c.global)
			return true
		}
	}
	return false
}

// wish sets the slot that c asks for. An alias has the same source as the claim before it, which has the pin.
func (c *claim) wish(o *Options, alias bool) {
	source := c.source
	if slot, ok := o.Bindings[source]; ok && !alias {
		c.slot, c.rank, c.moved = slot, pinned, true
		return
	}
	if source.PushConstants {
		c.slot, c.rank = Slot{0, pushBinding}, computed
		return
	}
	c.slot = source.Slot
	if group, ok := o.Groups[source.Set]; ok {
		c.slot.Set, c.moved = group, true
	}
	if source == (Source{Slot: source.Slot}) {
		c.rank = own
		return
	}
	if slot, ok := o.Bindings[Source{Slot: source.Slot}]; ok {
		c.slot, c.moved = slot, true
	}
	if group, ok := o.AddedGroups[source.Set]; ok {
		c.slot.Set, c.moved = group, true
	}
	c.slot.Binding, c.rank = addedBinding(o, c.slot.Binding, source), computed
}

// addedBinding returns the place of an element or a role of the resource at a binding, or one out of range.
func addedBinding(o *Options, binding uint32, source Source) uint32 {
	base := func(given, usual uint32) uint32 { return min(cmp.Or(given, usual), maxBindings) }
	switch {
	case source.Element > elementsEach, source.Element > 0 && binding >= elementBindings, binding >= roleBindings:
		return maxBindings
	case source.Element > 0:
		return base(o.ElementBase, 3*roleBindings) + (uint32(source.Role)*elementBindings+binding)*elementsEach + source.Element - 1
	case source.Role == RoleSampler:
		return base(o.SamplerBase, roleBindings) + binding
	}
	return base(o.ComparisonBase, 2*roleBindings) + binding
}

func (a *bindingAssigner) grant(c *claim) {
	holder := a.taken[c.slot]
	switch {
	case c.rank == pinned && holder != 0:
		a.u.Refuse(c.global, "--bind puts both this and %s at %s; give each a binding of its own", a.m.Label(holder), c.slot)
	case c.rank == pinned && c.slot.Binding >= maxBindings:
		a.u.Refuse(c.global, "WebGPU's bindings end at %d; give --bind %s a lower one", maxBindings-1, c.source)
	case !c.moved && c.slot.Set >= maxGroups && c.source.Role == RoleResource:
		a.u.Refuse(c.global, "WebGPU has only %d bind groups; move this set with --group %d=GROUP, or this resource with --bind %s=GROUP.BINDING", maxGroups, c.source.Set, c.source)
	case holder != 0 || c.slot.Binding >= maxBindings:
		c.rank = homeless
	default:
		a.taken[c.slot] = c.global
	}
}

// grantFree takes the highest free binding of the group, where it is least likely that another stage has one.
func (a *bindingAssigner) grantFree(c *claim) {
	for tried := a.tried[c.slot.Set]; tried < pushBinding; tried++ {
		a.tried[c.slot.Set] = tried + 1
		if c.slot.Binding = pushBinding - 1 - tried; a.taken[c.slot] == 0 {
			a.taken[c.slot] = c.global
			a.u.Warn(c.global, "its usual binding is taken or out of range, so it is at %s, which other stages may not agree on; pin it with --bind %s=GROUP.BINDING", c.slot, c.source)
			return
		}
	}
	a.u.Refuse(c.global, "all %d bindings of group %d are taken; move resources to another with --bind or --added-group", maxBindings, c.slot.Set)
}

func (a *bindingAssigner) apply() {
	m, u := a.m, a.u
	slices.SortFunc(a.claims, func(x, y claim) int { return x.slot.compare(y.slot) })
	u.Globals = u.Globals[:0]
	pushes := false
	for i := range a.claims {
		c := &a.claims[i]
		pushes = pushes || c.source.PushConstants
		a.move(c.global, c)
		for _, v := range c.sharers {
			a.move(v, c)
		}
	}
	u.Globals = append(u.Globals, a.others...)
	if !pushes {
		return
	}
	for op := range m.All() {
		if m.Storage(op) == spirv.StorageClassPushConstant {
			m.SetType(op, m.Pointer(m.Pointee(op), spirv.StorageClassUniform))
		}
	}
}

func (a *bindingAssigner) move(global ir.Value, c *claim) {
	m := a.m
	a.u.Globals = append(a.u.Globals, global)
	switch {
	case c.source.PushConstants:
		m.SetAttr(global, attrPush, m.UnitAttr())
		m.SetLits(global, uint32(spirv.StorageClassUniform))
	case c.slot != c.source.Slot:
		m.SetAttr(global, attrMovedFrom, m.IntAttr(m.Int(64, ir.Signless), c.source.bits()))
	case m.Decorations(global).Has(spirv.DecorationDescriptorSet):
		return
	}
	notes := append(make(ir.Decorations, 0, 8),
		ir.Decoration{Kind: spirv.DecorationDescriptorSet, Word: c.slot.Set}, ir.Decoration{Kind: spirv.DecorationBinding, Word: c.slot.Binding})
	for _, d := range m.Decorations(global) {
		if d.Kind != spirv.DecorationDescriptorSet && d.Kind != spirv.DecorationBinding {
			notes = append(notes, d)
		}
	}
	m.SetDecorations(global, notes)
}
