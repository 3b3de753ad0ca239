package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// An expander says an instruction with simpler ones, still in the shader's own types. Of the arithmetic on 64-bit
// numbers it leaves only calls of helpers, bitwise operators and bitcasts, each on a scalar.
type expander struct {
	lanes.Builder
	u       *unit.Unit
	current ir.Op
}

// An instruction is what an op computes.
type instruction struct {
	code spirv.Op
	t    ir.Type
	args []ir.Value
	lits []uint32
}

func isWide(m *ir.Module, t ir.Type) bool { return m.Info(m.Scalar(t)).Width == 64 }

// isNarrow reports whether t is integers of 8 or 16 bits.
func isNarrow(m *ir.Module, t ir.Type) bool {
	info := m.Info(m.Scalar(t))
	return info.Kind == ir.KindInt && info.Width < 32
}

// touches reports whether the result or an operand has a kind of type.
func (in *instruction) touches(m *ir.Module, is func(*ir.Module, ir.Type) bool) bool {
	return is(m, in.t) || slices.ContainsFunc(in.args, func(v ir.Value) bool { return is(m, m.Type(v)) })
}

// expand returns what stands for an instruction, or zero if it stays.
func (e *expander) expand(in instruction) ir.Value {
	m := e.M
	wide := in.touches(m, isWide)
	if !wide && !in.touches(m, isNarrow) || e.u.Refused {
		return 0
	}
	if v := e.anyWidth(in); v != 0 || !wide {
		return v
	}
	for _, rule := range [...]func(instruction) ir.Value{e.lanewise, e.geometry, e.scalarize, e.acrossLanes, e.convert, e.long, e.double} {
		if v := rule(in); v != 0 {
			return v
		}
	}
	if !unit.OnlyMoves(in.code) && !keepsWords[in.code] {
		e.u.Refuse(e.current, "spvkit cannot do this with 64-bit numbers; use 32-bit ones")
	}
	return 0
}

// keepsWords has the instructions that do to a 64-bit integer what they do to its two words.
var keepsWords = ir.CodeSet{
	spirv.OpBitcast: true, spirv.OpBitwiseAnd: true, spirv.OpBitwiseOr: true, spirv.OpBitwiseXor: true, spirv.OpNot: true, spirv.OpWGSLCall: true,
	spirv.OpGroupNonUniformBitwiseAnd: true, spirv.OpGroupNonUniformBitwiseOr: true, spirv.OpGroupNonUniformBitwiseXor: true,
}

// emit inserts an instruction, expanded.
func (e *expander) emit(in instruction) ir.Value {
	if v := e.expand(in); v != 0 {
		return v
	}
	return e.OpLits(in.code, in.t, in.args, in.lits...)
}

// to emits an instruction whose result has the type t.
func (e *expander) to(t ir.Type, code spirv.Op, args ...ir.Value) ir.Value {
	return e.emit(instruction{code: code, t: t, args: args})
}

// do emits an instruction whose result has the type of its first operand.
func (e *expander) do(code spirv.Op, args ...ir.Value) ir.Value {
	return e.to(e.M.Type(args[0]), code, args...)
}

// is emits a test.
func (e *expander) is(code spirv.Op, args ...ir.Value) ir.Value {
	return e.to(e.M.WithScalar(e.M.Type(args[0]), ir.Bool), code, args...)
}

func (e *expander) choose(condition, yes, no ir.Value) ir.Value {
	return e.to(e.M.Type(yes), spirv.OpSelect, condition, yes, e.Bitcast(e.M.Type(yes), no))
}

func (e *expander) call(function builtin.Function, t ir.Type, args ...ir.Value) ir.Value {
	return e.u.Call(e.Builder.Builder, function, t, args...)
}

// like returns an integer constant of the type of v.
func (e *expander) like(v ir.Value, n int64) ir.Value { return e.M.Splat(e.M.Type(v), uint64(n)) }

// resize extends or cuts integers to those of t, with an instruction that says how.
func (e *expander) resize(t ir.Type, code spirv.Op, v ir.Value) ir.Value {
	m := e.M
	t = m.WithScalar(m.Type(v), m.Scalar(t))
	if bitsOf(m, t) == bitsOf(m, m.Type(v)) {
		return e.Bitcast(t, v)
	}
	return e.to(t, code, v)
}

func bitsOf(m *ir.Module, t ir.Type) uint32 { return m.Info(m.Scalar(t)).Width }

// build makes a vector or a matrix from its parts.
func (e *expander) build(t ir.Type, part func(i int) ir.Value) ir.Value {
	parts := make([]ir.Value, e.M.NumParts(t))
	for i := range parts {
		parts[i] = part(i)
	}
	return e.Construct(t, parts...)
}

// pair returns the two results of an instruction as its struct.
func (e *expander) pair(t ir.Type, first, second ir.Value) ir.Value {
	return e.Construct(t, e.Bitcast(e.M.Part(t, 0), first), e.Bitcast(e.M.Part(t, 1), second))
}

// lanewise expands the moves that only a vector allows, since one of 64-bit numbers is held as an array.
func (e *expander) lanewise(in instruction) ir.Value {
	m, args := e.M, in.args
	lanesOf := func(vectors []ir.Value) (all []ir.Value) {
		for _, v := range vectors {
			for i := range m.Lanes(m.Type(v)) {
				all = append(all, e.Lane(v, i))
			}
		}
		return all
	}
	isAt := func(index ir.Value, i int) ir.Value { return e.is(spirv.OpIEqual, index, e.like(index, int64(i))) }
	switch in.code {
	case spirv.OpCompositeConstruct:
		if m.Kind(in.t) == ir.KindVector && len(args) != m.Lanes(in.t) {
			return e.Construct(in.t, lanesOf(args)...)
		}
	case spirv.OpVectorShuffle:
		all := lanesOf(args)
		return e.build(in.t, func(i int) ir.Value { return all[min(in.lits[i], uint32(len(all)-1))] })
	case spirv.OpVectorExtractDynamic:
		all := lanesOf(args[:1])
		for i := 1; i < len(all); i++ {
			all[0] = e.choose(isAt(args[1], i), all[i], all[0])
		}
		return all[0]
	case spirv.OpVectorInsertDynamic:
		return e.build(in.t, func(i int) ir.Value { return e.choose(isAt(args[2], i), args[1], e.Lane(args[0], i)) })
	}
	return 0
}

// scalarize does an instruction on vectors for each lane. An operand that is a scalar serves them all.
func (e *expander) scalarize(in instruction) ir.Value {
	m := e.M
	isPair := m.Kind(in.t) == ir.KindStruct && !unit.OnlyMoves(in.code)
	switch {
	case isPair && m.Lanes(m.Part(in.t, 0)) > 1:
	case m.Kind(in.t) != ir.KindVector || in.code == spirv.OpBitcast:
		return 0
	case unit.OnlyMoves(in.code) && in.code != spirv.OpSelect && !isAcrossLanes(in.code):
		return 0
	}
	lane := func(t ir.Type, i int) ir.Value {
		one := instruction{in.code, t, slices.Clone(in.args), in.lits}
		for j, v := range one.args {
			one.args[j] = e.Lane(v, min(i, m.Lanes(m.Type(v))-1))
		}
		return e.emit(one)
	}
	if !isPair {
		return e.build(in.t, func(i int) ir.Value { return lane(m.Elem(in.t), i) })
	}
	t, pairs := m.NewStruct(), make([]ir.Value, m.Lanes(m.Part(in.t, 0)))
	m.SetStruct(t, ir.Struct{Members: []ir.Member{{Type: m.Elem(m.Part(in.t, 0))}, {Type: m.Elem(m.Part(in.t, 1))}}})
	for i := range pairs {
		pairs[i] = lane(t, i)
	}
	return e.build(in.t, func(member int) ir.Value {
		return e.build(m.Part(in.t, uint32(member)), func(i int) ir.Value { return m.Arg(pairs[i], member) })
	})
}
