package stageio

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// ioPlace is where a stage input or output is, and how it is interpolated.
type ioPlace struct {
	builtIn                    spirv.BuiltIn
	location, component, index uint32
	isBuiltIn, located         bool
	qualifiers                 qualifierSet
}

// qualifierSet has a bit for each of ioQualifiers.
type qualifierSet uint8

var ioQualifiers = [...]spirv.Decoration{
	spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample, spirv.DecorationInvariant,
}

const (
	flatQualifier      qualifierSet = 1
	offCentre          qualifierSet = 3 << 2
	invariantQualifier qualifierSet = 1 << 4
)

// ioSlot is one parameter of an entry function, or one member of its result.
type ioSlot struct {
	ioPlace
	name  string
	typ   ir.Type
	value ir.Value
	lanes [4]ir.Value // of an output that several variables share
	taken uint8       // a bit for each component
}

// ioLeaf is a part of a variable that is one built-in, or within one location.
type ioLeaf struct {
	ioPlace
	variable *ioVariable
	member   memberSet
	typ      ir.Type
	path     []ir.Value
	slot     int // in Lowering.slots, for a location
}

// maxLocations is several times what any device has.
const maxLocations = 128

const tooManyLocations = "it is beyond the locations that any WebGPU device has; pass the data in a buffer"

// collect finds the leaves and the slots of the inputs or of the outputs of the entry point in hand.
func (io *Lowering) collect(output bool) {
	m := io.m
	io.output, io.refused, io.steps = output, false, 0
	io.slots, io.leaves, io.paths = io.slots[:0], io.leaves[:0], io.paths[:0]
	for _, global := range io.entry.Interface {
		v := io.variable(global)
		if v == nil || v.output != output || !output && !io.mayRead(v, io.body) || io.refused || v.listedBy == io.entry {
			continue
		}
		io.path, v.listedBy = io.path[:0], io.entry
		place := io.read(ioPlace{}, m.Decorations(global))
		io.flatten(v, m.Pointee(global), &place, m.Name(global), allMembers)
	}
}

// mayRead reports whether the function of an entry point may read an input. One that it
// does not would only make WebGPU ask the host or the stage before for it.
func (io *Lowering) mayRead(v *ioVariable, body ir.Op) bool {
	return v.used != 0 && (v.reader == 0 || v.reader == body || io.function(v.reader).entries == 0)
}

// read returns place as a list of decorations changes it.
func (io *Lowering) read(place ioPlace, decorations ir.Decorations) ioPlace {
	for _, d := range decorations {
		switch d.Kind {
		case spirv.DecorationBuiltIn:
			place.builtIn, place.isBuiltIn = spirv.BuiltIn(d.Word), true
		case spirv.DecorationLocation:
			place.location, place.located = d.Word, true
		case spirv.DecorationComponent:
			place.component = d.Word
		case spirv.DecorationIndex:
			place.index = d.Word
		default:
			if i := slices.Index(ioQualifiers[:], d.Kind); i >= 0 {
				place.qualifiers |= 1 << i
			}
		}
	}
	return place
}

// flatten adds the leaves of the part of v at io.path, and moves place past them.
func (io *Lowering) flatten(v *ioVariable, t ir.Type, place *ioPlace, name string, member memberSet) {
	m, depth := io.m, len(io.path)
	kind := m.Kind(t)
	if place.isBuiltIn || kind != ir.KindStruct && kind != ir.KindArray && kind != ir.KindMatrix {
		io.leaves = append(io.leaves, ioLeaf{})
		leaf := &io.leaves[len(io.leaves)-1]
		if leaf.ioPlace, leaf.variable, leaf.member, leaf.typ = *place, v, member, t; depth > 0 {
			io.paths = append(io.paths, io.path...)
			leaf.path = io.paths[len(io.paths)-depth:]
		}
		if leaf.qualifiers&offCentre != 0 && unit.IsAtCentre(m, v.global) {
			leaf.qualifiers &^= offCentre
		}
		if !place.isBuiltIn {
			io.locate(leaf, name)
		}
		place.location++
		return
	}
	for i := range m.NumParts(t) {
		if io.steps++; io.steps > 16*maxLocations && !io.refused {
			io.refuse(v.global, tooManyLocations)
		}
		if io.refused {
			return
		}
		io.path = append(io.path[:depth], m.ConstU32(uint32(i)))
		if kind != ir.KindStruct {
			io.flatten(v, m.Elem(t), place, name+"_"+strconv.Itoa(i), member)
			continue
		}
		part := &m.Members(t)[i]
		if depth == 0 {
			member = memberBit(uint64(i))
		}
		inner := io.read(*place, part.Decorations)
		io.flatten(v, part.Type, &inner, cmp.Or(part.Name, name), member)
		if !inner.isBuiltIn {
			place.location, place.located = inner.location, inner.located
		}
	}
	io.path = io.path[:depth]
}

// locate gives the newest leaf its slot, or refuses it.
func (io *Lowering) locate(leaf *ioLeaf, name string) {
	m, global := io.m, leaf.variable.global
	scalar, end := m.Scalar(leaf.typ), int(min(leaf.component, 4))+m.Lanes(leaf.typ)
	for leaf.slot < len(io.slots) && (io.slots[leaf.slot].location != leaf.location || io.slots[leaf.slot].index != leaf.index) {
		leaf.slot++
	}
	if leaf.slot == len(io.slots) {
		io.slots = append(io.slots, ioSlot{})
		slot := &io.slots[leaf.slot]
		slot.ioPlace, slot.name, slot.typ = leaf.ioPlace, name, scalar
	}
	slot, components := &io.slots[leaf.slot], uint8(1<<end-1<<leaf.component)
	isTarget, common := io.output && io.entry.Stage == webgpu.Fragment, m.Scalar(slot.typ)
	mixed := m.Kind(scalar) != m.Kind(common)
	switch {
	case io.entry.Stage == webgpu.Compute:
		io.refuse(global, "a compute shader has no inputs or outputs but built-ins; pass the value in a buffer")
	case !leaf.located:
		io.refuse(global, "it has neither a Location nor a BuiltIn; give it a location")
	case len(io.slots) > maxLocations || leaf.location >= 1<<16:
		io.refuse(global, tooManyLocations)
	case m.Kind(scalar) != ir.KindInt && m.Kind(scalar) != ir.KindFloat || end > 4:
		io.refuse(global, "a location cannot hold %s at component %d; use up to four numbers", m.TypeString(leaf.typ), leaf.component)
	case m.Info(scalar).Width == 64 || m.Info(scalar).Encoding != ir.IEEE:
		io.refuse(global, "a location of WebGPU cannot hold %s; pass its bits in 32-bit integers", m.TypeString(leaf.typ))
	case io.output && slot.taken&components != 0 || m.Info(scalar).Width != m.Info(common).Width || mixed && !io.isBetweenStages():
		io.refuse(global, "it clashes with another variable at location %d; give it a location of its own", leaf.location)
	case leaf.index != 0 && (!isTarget || leaf.index > 1):
		io.refuse(global, "only a fragment output can have an Index, of 0 or 1; remove it")
	default:
		if isTarget {
			end = 4 // WebGPU wants every channel of the target written
		}
		if mixed {
			common = ir.U32 // a location with an integer is flat, so floats can travel as their bits
		}
		slot.typ, slot.taken = m.Vector(common, max(end, m.Lanes(slot.typ))), slot.taken|components
		return
	}
	io.leaves = io.leaves[:len(io.leaves)-1]
}

// refuse refuses a variable, and ends the search for leaves.
func (io *Lowering) refuse(global ir.Value, format string, args ...any) {
	io.u.Refuse(global, format, args...)
	io.refused = true
}

// attributes returns the decorations that WGSL needs on a slot. The next call keeps them.
func (io *Lowering) attributes(slot *ioSlot) ir.Decorations {
	start, qualifiers := len(io.decorations), slot.qualifiers
	add := func(kind spirv.Decoration, word uint32) {
		io.decorations = append(io.decorations, ir.Decoration{Kind: kind, Word: word})
	}
	if slot.isBuiltIn {
		add(spirv.DecorationBuiltIn, uint32(slot.builtIn))
		qualifiers &= invariantQualifier
	} else {
		add(spirv.DecorationLocation, slot.location)
		if io.m.Kind(io.m.Scalar(slot.typ)) == ir.KindInt {
			qualifiers |= flatQualifier
		}
		if qualifiers &^= invariantQualifier; !io.isBetweenStages() {
			qualifiers = 0
		}
		if io.output && io.isDualSource() {
			add(spirv.DecorationIndex, slot.index)
		}
	}
	for ; qualifiers != 0; qualifiers &= qualifiers - 1 {
		add(ioQualifiers[bits.TrailingZeros8(uint8(qualifiers))], 0)
	}
	return io.decorations[start:]
}

// isBetweenStages reports whether the slots in hand are interpolated: vertex outputs or fragment inputs.
func (io *Lowering) isBetweenStages() bool { return io.output == (io.entry.Stage == webgpu.Vertex) }

func (io *Lowering) isDualSource() bool {
	for i := range io.slots {
		if io.slots[i].index != 0 {
			return true
		}
	}
	return false
}

func (io *Lowering) parameter(slot *ioSlot) ir.Value {
	m := io.m
	if slot.value == 0 {
		slot.value, io.decorations = m.AddParam(io.entry.Function, slot.typ), io.decorations[:0]
		m.Annotate(slot.value, slot.name, io.attributes(slot))
	}
	return slot.value
}

// receive adds the parameters, and gives each input its value.
func (io *Lowering) receive(b ir.Builder) {
	m := io.m
	for i := range io.leaves {
		leaf := &io.leaves[i]
		v := leaf.variable
		if v.used&leaf.member == 0 {
			continue
		}
		var value ir.Value
		if leaf.isBuiltIn {
			value = io.builtInInput(b, leaf)
		} else if value = io.parameter(&io.slots[leaf.slot]); m.Lanes(m.Type(value)) != m.Lanes(leaf.typ) {
			value = b.Swizzle(value, []uint32{0, 1, 2, 3}[leaf.component:][:m.Lanes(leaf.typ)]...)
		}
		switch {
		case value == 0:
		case v.reader == io.entry.Function && len(leaf.path) == 0 && m.Kind(leaf.typ) != ir.KindArray:
			v.value = b.Bitcast(leaf.typ, value)
		default:
			b.Store(b.Access(v.global, leaf.path...), b.Bitcast(leaf.typ, value))
		}
	}
}

// send returns the struct of all outputs, or zero if there are none. t is its type, if an earlier return has made that.
func (io *Lowering) send(b ir.Builder, t ir.Type) ir.Value {
	m := io.m
	for i := range io.slots {
		io.slots[i].value = 0
	}
	for i := range io.leaves {
		leaf := &io.leaves[i]
		if leaf.qualifiers&invariantQualifier != 0 && leaf.variable.used&leaf.member != 0 && (!leaf.isBuiltIn || leaf.builtIn != spirv.BuiltInPosition) {
			io.entry.InvariantOutputs = true
		}
		if leaf.isBuiltIn {
			io.builtInOutput(b, leaf, t == 0)
		} else {
			io.fill(b, &io.slots[leaf.slot], leaf)
		}
	}
	if io.entry.Stage == webgpu.Vertex {
		if position := io.builtInSlot(spirv.BuiltInPosition); position.value == 0 {
			position.value = nowhere(m)
		}
	}
	if len(io.slots) == 0 || io.refused {
		return 0
	}
	io.checkDualSource()

	io.members, io.values, io.decorations = io.members[:0], io.values[:0], io.decorations[:0]
	for i := range io.slots {
		slot := &io.slots[i]
		if slot.value == 0 {
			slot.value = io.join(b, slot)
		}
		io.members = append(io.members, ir.Member{Name: slot.name, Type: slot.typ, Decorations: io.attributes(slot)})
		io.values = append(io.values, slot.value)
	}
	if t == 0 {
		name := "VertexOutput"
		if t = m.NewStruct(); io.entry.Stage == webgpu.Fragment {
			name = "FragmentOutput"
		}
		m.SetStruct(t, ir.Struct{Name: name, Members: io.members})
	}
	return b.Construct(t, io.values...)
}

func (io *Lowering) fill(b ir.Builder, slot *ioSlot, leaf *ioLeaf) {
	m := io.m
	lanes := m.Lanes(leaf.typ)
	value := b.Bitcast(m.Vector(m.Scalar(slot.typ), lanes), b.Load(b.Access(leaf.variable.global, leaf.path...)))
	if m.Type(value) == slot.typ {
		slot.value = value
	} else {
		slot.lanes[leaf.component] = value
	}
}

// join builds a slot from its parts. Components that nothing writes are those of (0, 0, 0, 1).
func (io *Lowering) join(b ir.Builder, slot *ioSlot) ir.Value {
	m, scalar := io.m, io.m.Scalar(slot.typ)
	parts := make([]ir.Value, 0, 4)
	for lane := 0; lane < m.Lanes(slot.typ); lane += m.Lanes(m.Type(parts[len(parts)-1])) {
		switch {
		case slot.lanes[lane] != 0:
			parts = append(parts, slot.lanes[lane])
		case lane < 3:
			parts = append(parts, m.Null(scalar))
		case m.Kind(scalar) == ir.KindFloat:
			parts = append(parts, m.Constant(scalar, analysis.FloatBits(1, m.Info(scalar).Width)))
		default:
			parts = append(parts, m.Constant(scalar, 1))
		}
	}
	return b.Construct(slot.typ, parts...)
}

func (io *Lowering) checkDualSource() {
	if !io.isDualSource() {
		return
	}
	io.u.Features |= webgpu.DualSourceBlending
	colours := slices.DeleteFunc(slices.Clone(io.slots), func(s ioSlot) bool { return s.isBuiltIn })
	if len(colours) != 2 || colours[0].location != 0 || colours[1].location != 0 || colours[0].typ != colours[1].typ {
		io.u.Refuse(io.entry.Op, "with dual-source blending WebGPU takes exactly two outputs of one type, both at location 0; remove the others")
	}
}
