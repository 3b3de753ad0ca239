package decode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A binary may use a value wherever its definition dominates, but in the IR a
// value is visible only in its region. One that is used further out becomes a
// result of each region that it leaves:
//
//	loop { %v = ...; merge }        %r = loop { %v = ...; merge %v }
//	use %v                     →    use %r
//
// Where a branch leaves several regions at once, it passes the value as a block argument.

type escapes struct {
	// exported maps a value to the result or block argument that stands for it after a merge block or in a
	// continue construct.
	exported map[escapeKey]ir.Value
	yields   map[regionIndex][]ir.Value
	added    map[int32][]ir.Value // to the arguments of an edge
	work     int                  // counts what has been created or visited, for checkGrowth
}

// escapeKey is a value with the place where it is needed: after the region, or else in its continue
// construct.
type escapeKey struct {
	value   ir.Value
	region  regionIndex
	toMerge bool
}

func (e *escapes) reset() {
	e.work = 0
	e.clear()
}

func (e *escapes) clear() {
	if e.exported == nil || len(e.exported)+len(e.yields)+len(e.added) > 0 {
		e.exported, e.yields, e.added = ir.EmptyMap(e.exported), ir.EmptyMap(e.yields), ir.EmptyMap(e.added)
	}
}

// checkGrowth fails if decoding has created far more ops, edges or decorations than the input has words.
func (d *Decoder) checkGrowth(things int) {
	const bytesPerThing = 64
	if things > diag.MaxOutput(d.m.InputSize)/bytesPerThing {
		d.failLimit("the module grows too large when its phis, decoration groups and uses of values outside their constructs are spelled out")
	}
}

// definingRegion returns the region that defines v.
func (d *Decoder) definingRegion(v ir.Value) regionIndex { return d.body.regionOf.Get(d.m.Parent(v)) }

// escape returns the value that stands for v at the current instruction. The region that defines v is
// closed.
func (d *Decoder) escape(id uint32, v ir.Value) ir.Value {
	b := &d.body
	if d.definingRegion(v) < b.regionOf.Get(b.function) || b.function == 0 {
		d.failf("%s belongs to another function", d.describeID(id))
	}
	return d.makeAvailable(v, 0)
}

func (d *Decoder) makeAvailable(v ir.Value, depth int) ir.Value {
	m, b := d.m, &d.body
	switch {
	case b.regions[d.definingRegion(v)].isOpen():
		return v
	case d.isRematerialized(v) && depth <= diag.MaxControlNesting:
	case !b.reached:
		return m.Undef(m.Type(v)) // in dead code a use need not be dominated
	default:
		return d.visible(v, b.region, ir.Op(m.NumOps()))
	}
	args := slices.Clone(m.Args(v))
	for i := range args {
		args[i] = d.makeAvailable(args[i], depth+1)
	}
	again := m.CopyWithArgs(v, args)
	m.Append(d.op.Block, again)
	b.escapes.work++
	d.checkGrowth(b.escapes.work)
	return again
}

// isRematerialized reports whether v is a pointer or a handle that must be computed again where it is used,
// because it may not flow through a phi or a variable.
func (d *Decoder) isRematerialized(v ir.Value) bool {
	m := d.m
	isHandle := m.IsHandle(m.Innermost(m.Type(v))) || m.Info(m.Type(v)).Op == spirv.OpTypeAccelerationStructureKHR
	switch m.Code(v) {
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpImageTexelPointer,
		spirv.OpUntypedAccessChainKHR, spirv.OpSampledImage, spirv.OpImage:
		return true
	case spirv.OpCopyObject, spirv.OpCompositeExtract:
		return isHandle || m.Kind(m.Type(v)) == ir.KindPointer
	case spirv.OpLoad:
		return isHandle && m.Storage(m.Arg(v, 0)) == spirv.StorageClassUniformConstant
	}
	return false
}

func (d *Decoder) contains(outer, inner regionIndex) bool {
	return outer <= inner && inner < d.body.regions[outer].end
}

// visible returns the value that stands for v at an op in a region, and exports v from its own region if
// need be.
func (d *Decoder) visible(v ir.Value, in regionIndex, at ir.Op) ir.Value {
	regions, left := d.body.regions, d.definingRegion(v)
	if d.contains(left, in) {
		return v
	}
	for !d.contains(regions[left].parent, in) {
		left = regions[left].parent
		d.body.escapes.work++
	}
	common := regions[left].parent
	if from := regions[common].continueFrom; from != 0 && at >= from && regions[left].op < from && regions[left].outermost < left {
		return d.export(escapeKey{v, common, false})
	}
	return d.export(escapeKey{v, left, true})
}

// export makes a value available after a region, or in a loop's continue construct.
func (d *Decoder) export(p escapeKey) ir.Value {
	m, b := d.m, &d.body
	if v, ok := b.escapes.exported[p]; ok {
		return v
	}
	r := &b.regions[p.region]
	var v ir.Value
	if p.toMerge {
		yielded := d.atMerge(p.value, p.region)
		b.escapes.yields[p.region] = append(b.escapes.yields[p.region], yielded)
		v = m.AddResult(r.op, m.Type(p.value))
	} else {
		v = d.passAsArgument(p.value, &b.blocks[r.continueTarget])
	}
	m.SetID(v, m.ID(p.value))
	b.escapes.exported[p] = v
	b.escapes.work++
	d.checkGrowth(b.escapes.work)
	return v
}

// atMerge returns the value that stands for v in the merge block of a region. The region contains the
// definition of v, at any depth.
func (d *Decoder) atMerge(v ir.Value, index regionIndex) ir.Value {
	regions, inner := d.body.regions, d.definingRegion(v)
	if inner == index {
		return v
	}
	for regions[inner].parent != index {
		inner = regions[inner].parent
		d.body.escapes.work++
	}
	if regions[inner].outermost >= inner {
		return d.export(escapeKey{v, inner, true})
	}
	return d.passAsArgument(v, &d.body.blocks[regions[index].merge])
}

// passAsArgument gives a block an argument, for which each branch to it passes v.
func (d *Decoder) passAsArgument(v ir.Value, to *block) ir.Value {
	m, b := d.m, &d.body
	for i := to.edges; i != 0; i = b.edges[i].next {
		e := &b.edges[i]
		passed := d.visible(v, e.region, e.branch)
		b.escapes.added[i] = append(b.escapes.added[i], passed)
		b.escapes.work++
	}
	argument := m.AddBlockArg(to.first, m.Type(v))
	m.SetPlace(argument, m.Pos(v), m.Loc(v))
	return argument
}

// flushEscapes adds the operands that escaping values need to branches and merges.
func (d *Decoder) flushEscapes() {
	m, b := d.m, &d.body
	if len(b.escapes.exported) == 0 {
		return
	}
	for i, e := range b.edges {
		if added := b.escapes.added[int32(i)]; len(added) > 0 {
			s := m.Successors(e.branch)[e.successor]
			m.SetSuccessor(e.branch, int(e.successor), s.Block, append(m.Passed(s), added...)...)
		}
	}
	for index := b.region; int(index) < len(b.regions); index++ {
		if yields := b.escapes.yields[index]; len(yields) > 0 {
			merge := m.LastOp(m.LastBlock(b.regions[index].op))
			m.SetArgs(merge, append(m.Args(merge), yields...)...)
		}
	}
	b.escapes.clear()
}
