package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// FindSampleShading marks the entry points that run once for each sample. In those, Vulkan's
// FragCoord is that of the sample, and WebGPU's may be that of the pixel's centre. That is the same only if x
// and y are rounded down before anything else is done with them, and z and w are not used; otherwise it is lossy.
func FindSampleShading(u *unit.Unit) {
	m, found := u.M, false
	for i := range u.Entries {
		entry := &u.Entries[i]
		entry.PerSample = entry.Stage == webgpu.Fragment && slices.ContainsFunc(entry.Interface, func(v ir.Value) bool { return asksForSamples(m, v) })
		found = found || entry.PerSample
	}
	if !found {
		return
	}
	for _, entry := range u.Entries {
		for _, v := range entry.Interface {
			if !entry.PerSample || m.Storage(v) != spirv.StorageClassInput {
				continue
			}
			for _, part := range positionParts {
				t := fractionTracer{m: m, mayRound: part.mayRound, marked: map[ir.Value]scalarSet{}}
				if t.mark(v, t.positionIn(v, part.lanes)); t.culprit != 0 {
					u.Approximate(t.culprit, "this shader runs for each sample, and uses "+part.what+" of FragCoord, which WebGPU does not give for the sample; "+
						part.wayOut+"pass the position in an input with the decoration Sample", "uses the pixel's centre")
					return
				}
			}
		}
	}
}

var positionParts = [...]struct {
	lanes        scalarSet
	mayRound     bool
	what, wayOut string
}{{0b0011, true, "the fraction", "round it down, or "}, {0b1100, false, "the z or the w", ""}}

// asksForSamples reports whether an input turns sample shading on. A built-in does so even if it is not read.
func asksForSamples(m *ir.Module, v ir.Value) bool {
	asks := func(list ir.Decorations) bool {
		builtIn, _ := list.BuiltIn()
		return builtIn == spirv.BuiltInSampleId || builtIn == spirv.BuiltInSamplePosition || list.Has(spirv.DecorationSample) && isUsedInFunction(m, v)
	}
	return m.Storage(v) == spirv.StorageClassInput &&
		(asks(m.Decorations(v)) || slices.ContainsFunc(m.Members(m.Innermost(m.Pointee(v))), func(member ir.Member) bool { return asks(member.Decorations) }))
}

// A scalarSet has a bit for each of the first 64 scalars of a value, or of what a pointer points to, in their order.
type scalarSet uint64

const maxScalars = 64

// A fractionTracer follows some lanes of FragCoord through copies, until something uses their fraction.
type fractionTracer struct {
	m        *ir.Module
	mayRound bool // rounding them down is no use of it
	marked   map[ir.Value]scalarSet
	culprit  ir.Op
}

func (t *fractionTracer) positionIn(input ir.Value, lanes scalarSet) (set scalarSet) {
	if builtIn, _ := t.m.Decorations(input).BuiltIn(); builtIn == spirv.BuiltInFragCoord {
		return lanes
	}
	block := t.m.Pointee(input)
	for i, member := range t.m.Members(block) {
		if builtIn, _ := member.Decorations.BuiltIn(); builtIn == spirv.BuiltInFragCoord {
			set |= lanes << t.start(block, uint32(i))
		}
	}
	return set
}

// count returns how many scalars a type has, or maxScalars if it has more.
func (t *fractionTracer) count(typ ir.Type) int {
	if parts := t.m.NumParts(typ); parts > 0 {
		return t.start(typ, uint32(parts))
	}
	return 1
}

// start returns how many scalars come before a part of a type.
func (t *fractionTracer) start(typ ir.Type, part uint32) (n int) {
	for i := uint32(0); i < part && n < maxScalars; i++ {
		n += t.count(t.m.Part(typ, i))
	}
	return min(n, maxScalars)
}

// locate returns where the part at some indexes starts and its type, or maxScalars if that is not known.
func (t *fractionTracer) locate(typ ir.Type, indexes []ir.Value) (start int, part ir.Type) {
	for _, index := range indexes {
		i, known := t.m.ScalarBits(index)
		if !known {
			start = maxScalars
		}
		start, typ = min(start+t.start(typ, uint32(i)), maxScalars), t.m.Part(typ, uint32(i))
	}
	return start, typ
}

func (t *fractionTracer) mark(v ir.Value, set scalarSet) {
	if set &^= t.marked[v]; set == 0 || t.culprit != 0 {
		return
	}
	t.marked[v] |= set
	for use := range t.m.Uses(v) {
		if !t.follow(use.Op, t.m.ArgIndex(use), set) && t.culprit == 0 {
			t.culprit = use.Op
		}
	}
}

// follow takes the marked scalars of one of an op's Args on to its result. It reports false if the op may use their fraction.
func (t *fractionTracer) follow(op ir.Op, arg int, set scalarSet) bool {
	m, args := t.m, t.m.Args(op)
	part := func(whole ir.Type, indexes []ir.Value) bool {
		start, typ := t.locate(whole, indexes)
		t.mark(op, set>>start&(1<<t.count(typ)-1))
		return start < maxScalars || len(indexes) > 0 && t.isOutside(whole, indexes[0], set)
	}
	into := func(v ir.Value, start int) bool {
		t.mark(v, set<<start)
		return set<<start>>start == set
	}
	switch code := m.Code(op); {
	case code == spirv.OpEntryPoint, code == spirv.OpStore && arg == 0:
		return true
	case code == spirv.OpConvertFToS, code == spirv.OpConvertFToU, code == spirv.OpGLFloor, code == spirv.OpGLTrunc:
		return t.mayRound || into(op, 0)
	case code == spirv.OpLoad, code == spirv.OpCopyObject, code == spirv.OpCopyLogical:
		return into(op, 0)
	case ir.IsAccessChain(code):
		return part(m.Pointee(args[0]), args[1:])
	case code == spirv.OpCompositeExtract:
		var indexes []ir.Value
		for _, i := range m.Lits(op) {
			indexes = append(indexes, m.ConstU32(i))
		}
		return part(m.Type(args[0]), indexes)
	case code == spirv.OpCompositeConstruct:
		start := 0
		for _, before := range args[:arg] {
			start += t.count(m.Type(before))
		}
		return into(op, start)
	case code == spirv.OpVectorShuffle:
		set <<= arg * m.Lanes(m.Type(args[0]))
		for i, lane := range m.Lits(op) {
			t.mark(op, set>>lane&1<<i)
		}
		return true
	case code == spirv.OpFunctionCall:
		return into(m.Params(args[0])[arg-1], 0)
	case code == spirv.OpStore:
		variable, indexes := args[0], []ir.Value(nil)
		if ir.IsAccessChain(m.Code(variable)) {
			variable, indexes = m.Arg(variable, 0), m.Args(variable)[1:]
		}
		start, _ := t.locate(m.Pointee(variable), indexes)
		return (m.Code(variable) == spirv.OpVariable || m.Code(variable) == spirv.OpGlobalVariable && m.Storage(variable) == spirv.StorageClassPrivate) && into(variable, start)
	}
	return false
}

// isOutside reports whether the part at a constant index has none of some scalars.
func (t *fractionTracer) isOutside(whole ir.Type, index ir.Value, set scalarSet) bool {
	_, known := t.m.ScalarBits(index)
	start, part := t.locate(whole, []ir.Value{index})
	return known && set>>start&(1<<t.count(part)-1) == 0
}
