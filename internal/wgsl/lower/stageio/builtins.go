package stageio

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// builtInSlot returns the slot of a built-in that WGSL has, adding it if need be.
func (io *Lowering) builtInSlot(builtIn spirv.BuiltIn) *ioSlot {
	i := slices.IndexFunc(io.slots, func(s ioSlot) bool { return s.isBuiltIn && s.builtIn == builtIn })
	if i < 0 {
		row := builtin.ValueOf(builtIn)
		if io.u.Features |= row.Feature; builtIn == spirv.BuiltInSubgroupId || builtIn == spirv.BuiltInNumSubgroups {
			io.u.LanguageFeatures |= webgpu.SubgroupID
		}
		i, io.slots = len(io.slots), append(io.slots, ioSlot{ioPlace: ioPlace{builtIn: builtIn, isBuiltIn: true}, name: row.Alias, typ: io.m.Vector(row.Scalar, row.Lanes)})
	}
	return &io.slots[i]
}

// fits reports whether a leaf's type is, signedness aside, the given number of
// lanes of a scalar, and refuses it if not. SampleMask and ClipDistance are arrays of that.
func (io *Lowering) fits(leaf *ioLeaf, scalar ir.Type, count int) bool {
	m, t := io.m, leaf.typ
	isArray := leaf.builtIn == spirv.BuiltInSampleMask || leaf.builtIn == spirv.BuiltInClipDistance
	if isArray && m.Kind(t) == ir.KindArray {
		t, isArray = m.Elem(t), false
	}
	if !isArray && (t == m.Vector(scalar, count) || scalar == ir.U32 && t == m.Vector(ir.S32, count)) {
		return true
	}
	io.u.Refuse(leaf.variable.global, "the built-in %s cannot be of type %s; declare it as Vulkan does", leaf.builtIn, m.TypeString(leaf.typ))
	return false
}

// approximate reports whether a built-in that is lossy may be translated.
func (io *Lowering) approximate(leaf *ioLeaf) bool {
	row := support.Enumerant(spirv.KindBuiltIn, uint32(leaf.builtIn))
	return io.u.Approximate(leaf.variable.global, row.Why, row.Effect)
}

// builtInInput returns the value of a built-in, or zero if the variable needs none or is refused.
func (io *Lowering) builtInInput(b ir.Builder, leaf *ioLeaf) ir.Value {
	m, global := io.m, leaf.variable.global
	row := builtin.ValueOf(leaf.builtIn)
	if row.In&io.entry.Stage == 0 {
		return io.emulatedInput(b, leaf)
	}
	if !io.fits(leaf, row.Scalar, row.Lanes) {
		return 0
	}
	slot := io.builtInSlot(leaf.builtIn)
	if slot.qualifiers |= leaf.qualifiers; len(leaf.path) == 0 {
		slot.name = cmp.Or(m.Name(global), slot.name)
	}
	value := io.parameter(slot)
	if leaf.builtIn == spirv.BuiltInSampleMask {
		if io.entry.PerSample { // WebGPU may give all the covered samples, and Vulkan only the one that is shaded
			own := b.Op(spirv.OpShiftLeftLogical, ir.U32, m.ConstU32(1), io.parameter(io.builtInSlot(spirv.BuiltInSampleId)))
			value = b.Op(spirv.OpBitwiseAnd, ir.U32, value, own)
		}
		b.Store(b.Access(b.Access(global, leaf.path...), m.ConstU32(0)), b.Bitcast(m.Elem(leaf.typ), value))
		return 0
	}
	return value
}

// forceSampleShading makes the outputs seem to depend on the sample's index. Only then must WebGPU shade each sample.
func (io *Lowering) forceSampleShading(b ir.Builder) {
	const beyondAnySample = 1 << 15
	index := io.parameter(io.builtInSlot(spirv.BuiltInSampleId))
	c, never, always := b.If(b.Op(spirv.OpIEqual, ir.Bool, index, io.m.ConstU32(beyondAnySample)))
	never.Op(spirv.OpDemoteToHelperInvocation, 0)
	never.Branch(c.Merge)
	always.Branch(c.Merge)
}

// nowhere returns a position that every primitive is clipped at. One with a w of zero is an error in WGSL.
func nowhere(m *ir.Module) ir.Value {
	zero := m.ConstF32(0)
	return m.Composite(m.Vector(ir.F32, 4), zero, zero, zero, m.ConstF32(-1))
}

func (io *Lowering) emulatedInput(b ir.Builder, leaf *ioLeaf) ir.Value {
	m, u, global := io.m, io.u, leaf.variable.global
	switch stage := io.entry.Stage; leaf.builtIn {
	case spirv.BuiltInViewIndex: // the host draws each view with a pipeline of its own
		if io.viewIndex == 0 && io.fits(leaf, ir.U32, 1) {
			io.viewIndex = m.Before(global).OpLits(spirv.OpSpecConstant, leaf.typ, nil, 0)
			m.SetName(io.viewIndex, "view_index")
			u.Overrides = append(u.Overrides, unit.Override{Value: io.viewIndex, BuiltIn: leaf.builtIn.String()})
		}
		return io.viewIndex
	case spirv.BuiltInDeviceIndex, spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		return m.Null(leaf.typ) // WebGPU has one of each
	case spirv.BuiltInPointCoord:
		if io.fits(leaf, ir.F32, 2) && io.approximate(leaf) {
			return m.Composite(leaf.typ, m.ConstF32(0.5), m.ConstF32(0.5))
		}
		return 0
	case spirv.BuiltInSamplePosition:
		if stage == webgpu.Fragment && io.fits(leaf, ir.F32, 2) {
			return u.Call(b, builtin.SamplePosition, leaf.typ, io.parameter(io.builtInSlot(spirv.BuiltInSampleId)), u.SampleCount(global))
		}
	case spirv.BuiltInWorkgroupSize:
		if stage == webgpu.Compute && io.fits(leaf, ir.U32, 3) {
			size := io.entry.WorkgroupSize
			return b.Construct(m.Vector(ir.U32, 3), b.Bitcast(ir.U32, size[0]), b.Bitcast(ir.U32, size[1]), b.Bitcast(ir.U32, size[2]))
		}
	case spirv.BuiltInSubgroupEqMask, spirv.BuiltInSubgroupLtMask, spirv.BuiltInSubgroupLeMask, spirv.BuiltInSubgroupGtMask, spirv.BuiltInSubgroupGeMask:
		if stage != webgpu.Vertex && io.fits(leaf, ir.U32, 4) {
			return io.subgroupMask(b, leaf.builtIn)
		}
	}
	u.Refuse(global, "WebGPU has no input like the built-in %s in this stage; pass the value in a location or a buffer", leaf.builtIn)
	return 0
}

func (io *Lowering) subgroupMask(b ir.Builder, mask spirv.BuiltIn) ir.Value {
	m, u := io.m, io.u
	lane := io.parameter(io.builtInSlot(spirv.BuiltInSubgroupLocalInvocationId))
	first, end := lane, b.Op(spirv.OpIAdd, ir.U32, lane, m.ConstU32(1))
	switch mask {
	case spirv.BuiltInSubgroupLtMask:
		first, end = m.ConstU32(0), lane
	case spirv.BuiltInSubgroupLeMask:
		first = m.ConstU32(0)
	case spirv.BuiltInSubgroupGtMask:
		first, end = end, io.parameter(io.builtInSlot(spirv.BuiltInSubgroupSize))
	case spirv.BuiltInSubgroupGeMask:
		end = io.parameter(io.builtInSlot(spirv.BuiltInSubgroupSize))
	}
	return u.Call(b, builtin.LanesBetween, m.Vector(ir.U32, 4), first, end)
}

func isAllZero(m *ir.Module, constant ir.Value) bool {
	if m.Kind(m.Type(constant)) != ir.KindArray {
		return lanes.IsZero(m, constant)
	}
	return !slices.ContainsFunc(m.Args(constant), func(part ir.Value) bool { return !lanes.IsZero(m, part) })
}

// builtInOutput adds the slot of a built-in that the shader writes. It is called for each return.
func (io *Lowering) builtInOutput(b ir.Builder, leaf *ioLeaf, isFirst bool) {
	m, u, v := io.m, io.u, leaf.variable
	row := builtin.ValueOf(leaf.builtIn)
	initial := m.Arg(v.global, 0)
	for _, index := range leaf.path {
		initial = m.ConstantPart(initial, int(m.Bits(index)))
	}
	// Compilers give a whole block a zero initializer, which sets nothing that matters.
	if v.used&leaf.member == 0 && (initial == 0 || len(leaf.path) > 0 && isAllZero(m, initial)) {
		return
	}
	switch {
	case leaf.builtIn == spirv.BuiltInPointSize:
		io.entry.DrawsPoints = true
		// A size of zero is undefined, like one that is never set.
		startsOtherwise := initial != 0 && m.Code(initial) != spirv.OpUndef && !lanes.IsZero(m, initial) && lanes.ConstantFloat(m, initial) != 1
		if v.notOne&leaf.member != 0 || startsOtherwise {
			io.approximate(leaf)
		}
		return
	case row.Out&io.entry.Stage == 0:
		u.Refuse(v.global, "WebGPU has no output like the built-in %s in this stage; write the shader without it", leaf.builtIn)
		return
	case !io.fits(leaf, row.Scalar, row.Lanes):
		return
	case leaf.builtIn == spirv.BuiltInClipDistance && m.NumParts(leaf.typ) > 8:
		u.Refuse(v.global, "it has %d clip distances, and WebGPU has 8; use fewer", m.NumParts(leaf.typ))
		return
	}

	slot, pointer := io.builtInSlot(leaf.builtIn), b.Access(v.global, leaf.path...)
	if slot.value != 0 {
		u.Refuse(v.global, "another variable is the built-in %s too; keep one", leaf.builtIn)
	}
	switch leaf.builtIn {
	case spirv.BuiltInPosition:
		if isFirst && (initial == 0 || lanes.IsZero(m, initial)) && v.alwaysWritten&leaf.member == 0 {
			start := m.AtStart(m.FirstBlock(io.entry.Function), v.global)
			start.Store(start.Access(v.global, leaf.path...), nowhere(m))
		}
	case spirv.BuiltInClipDistance:
		slot.typ = leaf.typ
	case spirv.BuiltInSampleMask:
		pointer = b.Access(pointer, m.ConstU32(0))
	}
	slot.qualifiers, slot.value = leaf.qualifiers, b.Bitcast(slot.typ, b.Load(pointer))
	if leaf.builtIn == spirv.BuiltInPosition && u.Options.FlipY {
		flipped := b.Op(spirv.OpFNegate, ir.F32, b.Extract(slot.value, 1))
		slot.value = b.Construct(slot.typ, b.Extract(slot.value, 0), flipped, b.Swizzle(slot.value, 2, 3))
	}
}
