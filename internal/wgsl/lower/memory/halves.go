package memory

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A half gets between WGSL's f16 and a word only by a conversion, which may change a NaN or a
// subnormal number. That is harmless for one that is computed, or computed with. If one could go
// from a buffer or a bitcast to another untouched, all halves are held as bits instead. So they are if the
// shader does not compute with them, since it then needs no f16 at all.

// An origin is where an untouched half may come from.
type origin uint8

const (
	fromHalves origin = 1 << iota // a buffer that holds it as an f16
	fromBits
)

// A halfFlow follows halves through the instructions that only move them. It does not tell the parts of a value apart.
type halfFlow struct {
	m       *ir.Module
	origins map[ir.Value]origin
	buffers map[ir.Value]origin
	hasHalf map[ir.Type]bool
	todo    []ir.Value
	shows   bool // a conversion could
}

// holdsHalvesAsBits decides that.
func (l *Lowering) holdsHalvesAsBits() bool {
	m := l.m
	touchesHalves := func(op ir.Op) bool {
		return m.Scalar(m.Type(op)) == ir.F16 || slices.ContainsFunc(m.Args(op), func(v ir.Value) bool { return m.Scalar(m.Type(v)) == ir.F16 })
	}
	isNarrow := func(v variable) bool { return l.isNarrow(&v) }
	if !slices.ContainsFunc(l.variables, isNarrow) && !m.Any(touchesHalves, spirv.OpBitcast, spirv.OpFConvert) {
		return false
	}
	f := halfFlow{m: m, origins: map[ir.Value]origin{}, buffers: map[ir.Value]origin{}, hasHalf: map[ir.Type]bool{}}
	if !slices.ContainsFunc(m.Codes(), func(code spirv.Op) bool { return computes(code) && m.Any(touchesHalves, code) }) &&
		!slices.ContainsFunc(l.u.Entries, func(entry unit.Entry) bool { return f.passesHalves(entry.Function) }) {
		return true
	}
	for views := range l.memories() {
		if slices.ContainsFunc(views, isNarrow) {
			o := l.originOf(views)
			for _, v := range views {
				f.reach(v.global, o)
				f.buffers[v.global] = o
			}
		}
	}
	for op := range m.Each(spirv.OpBitcast) {
		f.reach(op, fromBits)
	}
	for op := range m.Each(spirv.OpConstant) {
		if exponent := m.Bits(op) >> 10 & 31; m.Type(op) == ir.F16 && (exponent == 0 || exponent == 31) && m.Bits(op)&0x3ff != 0 {
			f.reach(op, fromHalves)
		}
	}
	for len(f.todo) > 0 && !f.shows {
		v := f.todo[len(f.todo)-1]
		f.todo = f.todo[:len(f.todo)-1]
		f.follow(v, f.origins[v])
	}
	return f.shows
}

// computes reports whether an instruction on halves is a reason to use WGSL's f16. An override is one.
func computes(code spirv.Op) bool {
	return !unit.OnlyMoves(code) && code.Info().Class != spirv.ClassConversion && !ir.TraitsOf(code).Has(ir.Constant) && code != spirv.OpArgument && code != spirv.OpResult &&
		code != spirv.OpGlobalVariable && code != spirv.OpTypeDeclaration
}

// passesHalves reports whether an entry function has halves among its inputs or outputs.
func (f *halfFlow) passesHalves(function ir.Op) bool {
	inputs, results := f.m.Signature(f.m.Type(function))
	return slices.ContainsFunc(slices.Concat(inputs, results), f.holdsHalves)
}

// originOf says how some views of one memory would hold their halves.
func (l *Lowering) originOf(views []variable) origin {
	first := &views[0]
	if slices.ContainsFunc(views[1:], func(v variable) bool { return v.logical != first.logical || v.mark != 0 }) {
		return fromBits
	}
	if l.m.Kind(first.logical) == ir.KindStruct && !l.extents.Of(analysis.Layout{Type: first.logical}).Faulty {
		defer l.forget()
		l.space = l.spaceOf(first)
		if l.structShape(first.logical, first.mark, maxAlign); slices.ContainsFunc(l.shapes, func(s shape) bool { return s.kind == asWords }) {
			return fromBits
		}
	}
	return fromHalves
}

func (f *halfFlow) holdsHalves(t ir.Type) bool {
	has, known := f.hasHalf[t]
	if !known && t != 0 {
		has = t == ir.F16 || f.holdsHalves(f.m.Elem(t)) || slices.ContainsFunc(f.m.Members(t), func(member ir.Member) bool { return f.holdsHalves(member.Type) })
		f.hasHalf[t] = has
	}
	return has
}

// reach notes that v, or the memory that it points to, may have halves of some origins. A terminator stands for all that it passes on.
func (f *halfFlow) reach(v ir.Value, o origin) {
	if o&^f.origins[v] != 0 && (f.holdsHalves(f.m.Type(v)) || ir.IsTerminator(f.m.Code(v)) || f.m.Code(v) == spirv.OpFunction) {
		f.origins[v] |= o
		f.todo = append(f.todo, v)
	}
}

func (f *halfFlow) follow(v ir.Value, o origin) {
	m := f.m
	var targets []ir.Value
	switch code := m.Code(v); {
	case code == spirv.OpReturnValue:
		targets = []ir.Value{m.Function(v)}
	case code == spirv.OpMerge:
		targets = m.Results(m.Parent(v))
	case ir.IsTerminator(code):
		for _, edge := range m.Successors(v) {
			targets = append(targets, m.BlockArgs(edge.Block)...)
		}
	case code == spirv.OpArgument && m.IsReference(m.Type(v)): // the callers' variables
		for use := range m.Uses(m.Function(v)) {
			targets = append(targets, m.RootOf(m.Arg(use.Op, 1+m.Index(v))))
		}
	}
	for _, target := range targets {
		f.reach(target, o)
	}
	for use := range m.Uses(v) {
		switch op, code := use.Op, m.Code(use.Op); {
		case code == spirv.OpBitcast:
			f.shows = true
		case code == spirv.OpStore && m.ArgIndex(use) == 1:
			root := m.RootOf(m.Arg(op, 0))
			if held := f.buffers[root]; held == 0 {
				f.reach(root, o)
			} else if (held|o)&fromBits != 0 {
				f.shows = true
			}
		case code == spirv.OpFunctionCall && m.ArgIndex(use) > 0:
			f.reach(m.Params(m.Arg(op, 0))[m.ArgIndex(use)-1], o)
		case unit.OnlyMoves(code), code == spirv.OpGlobalVariable, m.Traits(op).Has(ir.Constant):
			f.reach(op, o)
		}
	}
}
