package memory

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// WGSL's atomics are relaxed, and its barriers order memory only for one workgroup, all of
// which must wait. SPIR-V can also order memory through a message:
//
//	data = 6;                      if (atomicLoad(flag) == 1)     an observer: an atomic or a volatile
//	release: a fence, or ...           use(data);                 load whose result is used
//	atomicStore(flag, 1);          ... a signal that releases
//
// That order can be observed only if some memory is accessed both before a release that a signal
// follows and after an observer, and one of the two writes. If not, it is dropped without a word.

const (
	releases = spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsSequentiallyConsistent
	acquires = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsSequentiallyConsistent
)

// Ordering is the pass order-memory. It refuses a message between workgroups, or outside a compute
// shader. For one inside a workgroup it puts fences beside the atomics, which must then become barriers.
type Ordering struct {
	Usage *plan.Usage

	u *unit.Unit
	m *ir.Module
	// flags marks the atomic and the volatile accesses, and oneFlag says that they are all to one scalar.
	flags   map[ir.Op]bool
	oneFlag bool
	images  map[ir.Op]plan.ResourceID
	// inside is what each function does, with its callees. around is what may run before and after it is called.
	inside map[ir.Op]effects
	around map[ir.Op]surroundings
}

// Run runs the pass.
func (o *Ordering) Run(u *unit.Unit) {
	m := u.M
	o.u, o.m = u, m
	if !o.findFlags() {
		return
	}
	var observed [2]effects // after an observer of any memory, and of a buffer
	var senders []sender
	o.visitAll(func(op ir.Op, around surroundings) {
		if pointer := o.pointerOf(op); o.flags[op] && m.Type(op) != 0 && m.IsUsed(op) {
			observed[0].add(around.after)
			if m.Storage(pointer) != spirv.StorageClassWorkgroup {
				observed[1].add(around.after)
			}
		}
		if scope, semantics := orderOf(m, op); semantics&releases != 0 && scope != spirv.ScopeInvocation {
			senders = append(senders, sender{op, scope, around.before.only(semantics), around.after.signalsBuffer || o.effectsOf(op).signalsBuffer})
		}
	})
	for _, s := range senders {
		inCompute := u.Stages(m.Function(s.op)) == webgpu.Compute
		switch beyondWorkgroup := s.scope != spirv.ScopeWorkgroup && s.scope != spirv.ScopeSubgroup; {
		case (beyondWorkgroup || !inCompute) && s.signalsBuffer && s.before.only(^spirv.MemorySemanticsWorkgroupMemory).conflicts(observed[1]):
			const problem = "this orders memory for an invocation %s that reads an atomic or a volatile flag, and WGSL %s; write the data in one %s and read it in the next"
			if inCompute {
				u.Approximate(s.op, fmt.Sprintf(problem, "of another workgroup", "orders it only within one", "dispatch"), "orders it only within the workgroup")
			} else {
				u.Approximate(s.op, fmt.Sprintf(problem, "of the same draw", "orders it only in compute shaders", "pass"), "leaves the order out")
			}
			return
		case inCompute && !u.FencesMatter && s.before.conflicts(observed[0]):
			u.FencesMatter = o.flags[s.op] || m.Code(s.op) == spirv.OpMemoryBarrier && o.signalFollows(s.op)
		}
	}
	if u.FencesMatter {
		o.fenceAtomics()
	}
}

// A sender is an op that releases.
type sender struct {
	op            ir.Op
	scope         spirv.Scope
	before        effects // in the kinds of memory that it names
	signalsBuffer bool    // it, or something after it
}

// orderOf returns the memory scope and the semantics of a barrier or an atomic. Any other op has none.
func orderOf(m *ir.Module, op ir.Op) (spirv.Scope, spirv.MemorySemantics) {
	var first int
	switch code := m.Code(op); {
	case code == spirv.OpControlBarrier, ir.IsAtomic(code):
		first = 1
	case code != spirv.OpMemoryBarrier:
		return spirv.ScopeInvocation, 0
	}
	scope, _ := m.ScalarBits(m.Arg(op, first))
	bits, _ := m.ScalarBits(m.Arg(op, first+1))
	semantics := spirv.MemorySemantics(bits)
	if isBarrier(m.Code(op)) && semantics&(releases|acquires) == 0 {
		semantics |= spirv.MemorySemanticsAcquireRelease // as old compilers mean it
	}
	return spirv.Scope(scope), semantics
}

// findFlags reports whether there are any.
func (o *Ordering) findFlags() bool {
	m := o.m
	flags := volatileAccesses(o.u)
	for _, code := range m.Codes() {
		if ir.IsAtomic(code) {
			flags = slices.AppendSeq(flags, m.Each(code))
		}
	}
	o.images = ir.EmptyMap(o.images)
	for _, access := range o.Usage.Accesses {
		if image := &o.Usage.Resources[access.Resource]; image.Traits.Has(ir.StorageWrite) && m.Traits(access.Op).Has(ir.StorageRead|ir.StorageWrite) {
			o.images[access.Op] = access.Resource
			isVolatile := m.Decorations(image.Global).Has(spirv.DecorationVolatile) || m.ImageOp(access.Op).Mask&spirv.ImageOperandsVolatileTexel != 0
			if isVolatile && m.Traits(access.Op).Has(ir.StorageRead) {
				o.u.Approximate(access.Op, "WGSL has no volatile or atomic images, so a write by another workgroup may never show; keep the flag in a buffer", "reads it as any other")
			}
		}
	}
	o.flags, o.oneFlag = ir.EmptyMap(o.flags), true
	for _, op := range flags {
		o.flags[op] = true
		o.oneFlag = o.oneFlag && isSameScalar(m, m.Arg(op, 0), m.Arg(flags[0], 0))
	}
	return len(flags) > 0
}

// isSameScalar reports whether two pointers are known to be to one scalar, in every invocation.
func isSameScalar(m *ir.Module, a, b ir.Value) bool {
	if !ir.IsAccessChain(m.Code(a)) || !ir.IsAccessChain(m.Code(b)) {
		return a == b && m.Code(a) == spirv.OpGlobalVariable
	}
	return m.NumParts(m.Pointee(a)) == 0 && isSameScalar(m, m.Arg(a, 0), m.Arg(b, 0)) && slices.EqualFunc(m.Args(a)[1:], m.Args(b)[1:], func(i, j ir.Value) bool {
		x, knownX := m.ScalarBits(i)
		y, knownY := m.ScalarBits(j)
		return knownX && knownY && x == y
	})
}

// signalFollows reports whether a signal can come after a fence with no control barrier in
// between. Such a barrier can order the fence's memory in its place.
func (o *Ordering) signalFollows(fence ir.Op) bool {
	const mostSteps = 10_000
	m := o.m
	seen := map[ir.Op]bool{}
	for todo := []ir.Op{m.Next(fence)}; len(todo) > 0; todo = todo[1:] {
		op := todo[0]
		if seen[op] || m.Code(op) == spirv.OpControlBarrier {
			continue
		}
		seen[op] = true
		switch code := m.Code(op); {
		case o.effectsOf(op).signals || len(seen) > mostSteps:
			return true
		case code == spirv.OpReturn || code == spirv.OpReturnValue:
			if o.around[m.Function(op)].after.signals {
				return true
			}
		case ir.IsConstruct(code):
			todo = append(todo, m.FirstOp(m.FirstBlock(op)))
		case code == spirv.OpMerge:
			todo = append(todo, m.Next(m.Parent(op)))
		case !ir.IsTerminator(code):
			todo = append(todo, m.Next(op))
		}
		for _, edge := range m.Successors(op) {
			todo = append(todo, m.FirstOp(edge.Block))
		}
	}
	return false
}

// fenceAtomics puts a fence before each atomic of a compute shader that releases, and after each that acquires.
func (o *Ordering) fenceAtomics() {
	m := o.m
	flagged := slices.Collect(maps.Keys(o.flags))
	sorting.Ascending(flagged)
	for _, op := range flagged {
		if _, semantics := orderOf(m, op); o.u.Stages(m.Function(op)) == webgpu.Compute {
			if semantics&releases != 0 {
				m.Before(op).Op(spirv.OpMemoryBarrier, 0, m.Arg(op, 1), m.Arg(op, 2))
			}
			if semantics&acquires != 0 {
				m.After(op).Op(spirv.OpMemoryBarrier, 0, m.Arg(op, 1), m.Arg(op, 2))
			}
		}
	}
}
