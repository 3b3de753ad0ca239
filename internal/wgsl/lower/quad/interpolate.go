// Package quad emulates what WGSL lacks among the four invocations of a quad: interpolation at
// any place in the pixel, from the slopes across them, and derivatives in a compute shader.
//
// It assumes that calls are specialized, and that no function with a derivative serves two stages.
package quad

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Interpolate lowers InterpolateAtOffset, AtSample and AtCentroid. An input times FragCoord.w changes evenly across
// the screen, as FragCoord.w does. So their slopes, taken while the whole quad still runs, give the input anywhere:
//
//	interpolateAtOffset(uv, o)    uv + (uv_dx * o.x + uv_dy * o.y) / (w + w_dx * o.x + w_dy * o.y)
//
// That needs the input at the pixel's centre. If it is declared elsewhere, its own value is worked out in the same way.
func Interpolate(u *unit.Unit) unit.Preserved {
	m := u.M
	if !m.MayHave(interpolations[:]...) {
		return unit.PreservedReachability
	}
	p := interpolator{u: u, m: m, slopes: map[ir.Value][2]ir.Value{}}
	var ops []ir.Op
	for _, code := range interpolations {
		ops = slices.AppendSeq(ops, m.Each(code))
	}
	for _, op := range ops {
		input := m.RootOf(m.Arg(op, 0))
		if _, isBuiltIn := m.Decorations(input).BuiltIn(); isBuiltIn || m.Storage(input) != spirv.StorageClassInput || u.Stages(m.Function(op)) != webgpu.Fragment {
			u.Refuse(op, "only a fragment shader's input at a location can be interpolated; give it the input itself, and no copy")
			return unit.PreservedReachability
		}
		if isOffCentre(m, input) {
			ops = append(ops, p.offCentreLoads()...)
		}
	}
	for _, op := range ops {
		p.lower(op)
	}
	prepared := map[ir.Op][]ir.Value{} // by entry function, the built-ins that it has come to read
	for i := range u.Entries {
		entry := &u.Entries[i]
		if _, done := prepared[entry.Function]; !done {
			prepared[entry.Function] = p.prepare(entry)
		}
		for _, input := range prepared[entry.Function] {
			entry.List(m, input)
		}
	}
	return unit.PreservedNone
}

var interpolations = [...]spirv.Op{spirv.OpGLInterpolateAtCentroid, spirv.OpGLInterpolateAtSample, spirv.OpGLInterpolateAtOffset}

type interpolator struct {
	u *unit.Unit
	m *ir.Module
	// These are private variables, made when they are first needed.
	slopes       map[ir.Value][2]ir.Value // of an input along x and y, in its own type
	plane        ir.Value                 // the slopes of FragCoord.w, and its value at the centre
	mask, sample ir.Value
	recentred    bool
}

// isOffCentre reports whether an input, or a member of it, is declared at the centroid or at the sample.
func isOffCentre(m *ir.Module, input ir.Value) bool {
	says := func(list ir.Decorations) bool {
		return !list.Has(spirv.DecorationFlat) && (list.Has(spirv.DecorationCentroid) || list.Has(spirv.DecorationSample))
	}
	return says(m.Decorations(input)) || slices.ContainsFunc(m.Members(m.Innermost(m.Pointee(input))), func(member ir.Member) bool { return says(member.Decorations) })
}

// offCentreLoads moves all inputs to the centre, since several may share a location, and returns the loads that this changes.
func (p *interpolator) offCentreLoads() (loads []ir.Op) {
	m := p.m
	if p.recentred {
		return nil
	}
	p.recentred = true
	for op := range m.Each(spirv.OpLoad) {
		if input := m.RootOf(m.Arg(op, 0)); m.Storage(input) == spirv.StorageClassInput && p.u.Stages(input) == webgpu.Fragment && isOffCentre(m, input) {
			loads = append(loads, op)
		}
	}
	for _, global := range p.u.Globals {
		if m.Storage(global) == spirv.StorageClassInput && isOffCentre(m, global) {
			unit.SetAtCentre(m, global)
		}
	}
	return loads
}

// A part is an input, or something within one.
type part struct {
	input       ir.Value
	path        []ir.Value
	typ         ir.Type
	decorations ir.Decorations // of all that it is in
}

func (p *interpolator) partAt(pointer ir.Value) part {
	m := p.m
	if !ir.IsAccessChain(m.Code(pointer)) {
		return part{pointer, nil, m.Pointee(pointer), m.Decorations(pointer)}
	}
	found := p.partAt(m.Arg(pointer, 0))
	for _, index := range m.Args(pointer)[1:] {
		found = p.inside(found, index)
	}
	return found
}

func (p *interpolator) inside(whole part, index ir.Value) part {
	i, _ := p.m.ScalarBits(index)
	if members := p.m.Members(whole.typ); len(members) > 0 {
		whole.decorations = slices.Concat(whole.decorations, members[i].Decorations)
	}
	return part{whole.input, slices.Concat(whole.path, []ir.Value{index}), p.m.Part(whole.typ, uint32(i)), whole.decorations}
}

// build calls leaf for each scalar and vector of a part, and puts the results together.
func (p *interpolator) build(b lanes.Builder, whole part, leaf func(part) ir.Value) ir.Value {
	m := p.m
	if kind := m.Kind(whole.typ); kind != ir.KindStruct && kind != ir.KindArray && kind != ir.KindMatrix {
		return leaf(whole)
	}
	const opsPerLeaf = 100
	if !p.u.WithinLimit(whole.input, opsPerLeaf*uint64(m.NumParts(whole.typ))) {
		return m.Undef(whole.typ)
	}
	parts := make([]ir.Value, m.NumParts(whole.typ))
	for i := range parts {
		parts[i] = p.build(b, p.inside(whole, m.ConstU32(uint32(i))), leaf)
	}
	return b.Construct(whole.typ, parts...)
}

// varies reports whether a scalar or a vector changes across a primitive.
func (p *interpolator) varies(leaf part) bool {
	return p.m.Kind(p.m.Scalar(leaf.typ)) == ir.KindFloat && !leaf.decorations.Has(spirv.DecorationFlat)
}

// private returns the variable in a field, and declares it if there is none yet.
func (p *interpolator) private(field *ir.Value, cause ir.Op, name string, t ir.Type) ir.Value {
	if *field == 0 {
		*field = p.m.AtStart(p.m.Body(), cause).Variable(name, t, spirv.StorageClassPrivate)
	}
	return *field
}

// lower rewrites an interpolation, or a load of an input that has been moved to the centre.
func (p *interpolator) lower(op ir.Op) {
	m := p.m
	b := lanes.Builder{Builder: m.Before(op)}
	value := p.build(b, p.partAt(m.Arg(op, 0)), func(leaf part) ir.Value {
		centre := b.Load(b.Access(leaf.input, leaf.path...))
		if !p.varies(leaf) {
			return centre
		}
		if offset := p.offsetOf(b, op, leaf); offset != 0 {
			return b.Convert(b.Arithmetic(spirv.OpFAdd, b.Float32(centre), p.change(b, leaf, offset)), m.Scalar(leaf.typ))
		}
		return centre
	})
	m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{value}, nil)
}

// offsetOf returns how far from the centre an instruction wants a leaf, or zero if it wants it there.
func (p *interpolator) offsetOf(b lanes.Builder, op ir.Op, leaf part) ir.Value {
	m, place, argument := p.m, builtin.SamplePosition, p.m.Arg(op, 1)
	switch code := m.Code(op); {
	case code == spirv.OpGLInterpolateAtOffset:
		return b.Float32(argument)
	case code == spirv.OpGLInterpolateAtSample:
		argument = b.Convert(argument, ir.U32)
	case code == spirv.OpLoad && leaf.decorations.Has(spirv.DecorationSample):
		argument = b.Load(p.private(&p.sample, op, "own_sample", ir.U32))
	case code != spirv.OpLoad || leaf.decorations.Has(spirv.DecorationCentroid):
		place, argument = builtin.Centroid, b.Load(p.private(&p.mask, op, "coverage", ir.U32))
	default:
		return 0
	}
	position := p.u.Call(b.Builder, place, m.Vector(ir.F32, 2), argument, p.u.SampleCount(op))
	return b.Arithmetic(spirv.OpFSub, position, b.Splat(m.ConstF32(0.5), 2))
}

// change returns what must be added to a leaf's value at the centre to give that at an offset.
func (p *interpolator) change(b lanes.Builder, leaf part, offset ir.Value) ir.Value {
	m, slopes, count := p.m, p.slopes[leaf.input], p.m.Lanes(leaf.typ)
	var along [2]ir.Value
	for axis, suffix := range [...]string{"_dx", "_dy"} {
		slope := p.private(&slopes[axis], leaf.input, cmp.Or(m.Name(leaf.input), "input")+suffix, m.Pointee(leaf.input))
		along[axis] = b.Arithmetic(spirv.OpFMul, b.Float32(b.Load(b.Access(slope, leaf.path...))), b.Splat(b.Lane(offset, axis), count))
	}
	p.slopes[leaf.input] = slopes
	sum := b.Arithmetic(spirv.OpFAdd, along[0], along[1])
	if leaf.decorations.Has(spirv.DecorationNoPerspective) {
		return sum
	}
	plane := b.Load(p.private(&p.plane, leaf.input, "w_plane", m.Vector(ir.F32, 3)))
	w := b.Op(spirv.OpDot, ir.F32, plane, b.Construct(m.Type(plane), offset, m.ConstF32(1)))
	return b.Arithmetic(spirv.OpFDiv, sum, b.Splat(w, count))
}

var fine = [...]spirv.Op{spirv.OpDPdxFine, spirv.OpDPdyFine}

// prepare fills the private variables at the start of an entry point, and returns the built-ins that this reads.
func (p *interpolator) prepare(entry *unit.Entry) (builtIns []ir.Value) {
	m := p.m
	inputs := slices.DeleteFunc(slices.Clone(entry.Interface), func(v ir.Value) bool { return p.slopes[v][0] == 0 })
	if len(inputs) == 0 {
		return nil
	}
	b := lanes.Builder{Builder: m.AtStart(m.FirstBlock(entry.Function), entry.Op)}
	read := func(builtIn spirv.BuiltIn, name string, t ir.Type) ir.Value {
		builtIns = append(builtIns, unit.AddBuiltInInput(m, entry.Op, builtIn, name, t))
		return builtIns[len(builtIns)-1]
	}
	if p.mask != 0 {
		b.Store(p.mask, b.Load(b.Access(read(spirv.BuiltInSampleMask, "sample_mask", m.Array(ir.U32, 1, 0)), m.ConstU32(0))))
	}
	if p.sample != 0 && entry.PerSample {
		b.Store(p.sample, b.Load(read(spirv.BuiltInSampleId, "sample_index", ir.U32)))
	}
	var plane ir.Value
	if p.plane != 0 {
		plane = planeOf(b, b.Load(read(spirv.BuiltInFragCoord, "frag_coord", m.Vector(ir.F32, 4))), entry.PerSample)
		b.Store(p.plane, plane)
	}
	for _, input := range inputs {
		for axis, slope := range p.slopes[input] {
			b.Store(slope, p.build(b, p.partAt(input), func(leaf part) ir.Value { return p.slopeOf(b, leaf, axis, plane) }))
		}
	}
	return builtIns
}

// planeOf returns the slopes of FragCoord.w, and its value at the centre. FragCoord may be that of a sample.
func planeOf(b lanes.Builder, position ir.Value, perSample bool) ir.Value {
	w := b.Lane(position, 3)
	slopes := b.Vector(b.Arithmetic(fine[0], w), b.Arithmetic(fine[1], w))
	if perSample {
		toCentre := b.Arithmetic(spirv.OpFSub, b.Splat(b.M.ConstF32(0.5), 2), b.Arithmetic(spirv.OpGLFract, b.First(position, 2)))
		w = b.Arithmetic(spirv.OpFAdd, w, b.Op(spirv.OpDot, ir.F32, slopes, toCentre))
	}
	return b.Construct(b.M.Vector(ir.F32, 3), slopes, w)
}

// slopeOf returns that of a leaf along an axis. With perspective it is that of leaf × w, less what the change of w alone would give.
func (p *interpolator) slopeOf(b lanes.Builder, leaf part, axis int, plane ir.Value) ir.Value {
	m := p.m
	if !p.varies(leaf) {
		return m.Null(leaf.typ)
	}
	v := b.Float32(b.Load(b.Access(leaf.input, leaf.path...)))
	if plane == 0 || leaf.decorations.Has(spirv.DecorationNoPerspective) {
		return b.Convert(b.Arithmetic(fine[axis], v), m.Scalar(leaf.typ))
	}
	times := func(lane int) ir.Value {
		return b.Arithmetic(spirv.OpFMul, v, b.Splat(b.Lane(plane, lane), m.Lanes(leaf.typ)))
	}
	return b.Convert(b.Arithmetic(spirv.OpFSub, b.Arithmetic(fine[axis], times(2)), times(axis)), m.Scalar(leaf.typ))
}
