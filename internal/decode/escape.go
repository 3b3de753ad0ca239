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
// A module with very many such values has the rest go through variables: see spill.go.

type escapes struct {
	// exported maps a value to the result or block argument that stands for it after a merge block or in a
	// continue construct.
	exported map[escapeKey]ir.Value
	yields   map[regionIndex][]ir.Value
	added    map[int32][]ir.Value // to the arguments of an edge
	// copies has the latest copy of each pointer or handle that was computed again in a crowded module.
	copies ir.Table[ir.Value, ir.Value]
	made   int // how many results, arguments and copies escapes have taken
	work   int // those, and what phis and decoration groups have added; see checkGrowth
}

// escapeKey is a value with the place where it is needed: after the region, or else in its continue
// construct.
type escapeKey struct {
	value   ir.Value
	region  regionIndex
	toMerge bool
}

func (e *escapes) reset() {
	e.made, e.work = 0, 0
	e.copies.Reset(0)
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

func (d *Decoder) countEscape() {
	d.m.Tick()
	e := &d.body.escapes
	e.made, e.work = e.made+1, e.work+1
	d.checkGrowth(e.work)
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
		return d.rematerialize(v, depth)
	case !b.reached:
		return m.Undef(m.Type(v)) // in dead code a use need not be dominated
	case d.isCrowded() && d.isStorable(m.Type(v)):
		return d.reload(v)
	}
	return d.visible(v, b.region, ir.Op(m.NumOps()))
}

// rematerialize computes v again at the current instruction.
func (d *Decoder) rematerialize(v ir.Value, depth int) ir.Value {
	m, b := d.m, &d.body
	if earlier := b.escapes.copies.Get(v); earlier != 0 && m.BlockOf(earlier) == d.op.Block {
		return earlier
	}
	args := slices.Clone(m.Args(v))
	for i := range args {
		args[i] = d.makeAvailable(args[i], depth+1)
	}
	again := m.CopyWithArgs(v, args)
	m.Append(d.op.Block, again)
	if d.isCrowded() && m.Code(v) != spirv.OpSampledImage { // which must be in the binary's block that uses it
		b.escapes.copies.Set(v, again)
	}
	d.countEscape()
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

// outermostLeft returns the outermost region that control leaves on its way from one region to another,
// which the first does not contain.
func (d *Decoder) outermostLeft(from, to regionIndex) regionIndex {
	for {
		switch r := &d.body.regions[from]; {
		case d.contains(r.parent, to):
			return from
		case d.contains(r.ancestor, to):
			from = r.parent
		default:
			from = r.ancestor
		}
	}
}

// visible returns the value that stands for v at an op in a region, and exports v from its own region if
// need be.
func (d *Decoder) visible(v ir.Value, in regionIndex, at ir.Op) ir.Value {
	regions, left := d.body.regions, d.definingRegion(v)
	if d.contains(left, in) {
		return v
	}
	left = d.outermostLeft(left, in)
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
	d.countEscape()
	return v
}

// atMerge returns the value that stands for v in the merge block of a region. The region contains the
// definition of v, at any depth.
func (d *Decoder) atMerge(v ir.Value, index regionIndex) ir.Value {
	regions, inner := d.body.regions, d.definingRegion(v)
	if inner == index {
		return v
	}
	if inner = d.outermostLeft(inner, index); regions[inner].outermost >= inner {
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
		d.countEscape()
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
