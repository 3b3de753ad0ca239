package normalize

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// This file is the part of fix-spec-constants that declares overrides.

// declareOverrides makes one override for each SpecId. A host may set one that is never used, so it is declared all the same.
func (f *SpecFixer) declareOverrides() {
	m := f.u.M
	var ids []uint32
	byID := map[uint32][]ir.Value{}
	for v := range m.Each(spirv.OpSpecConstant) {
		switch id, hasID := m.Decorations(v).Word(spirv.DecorationSpecId); {
		case !hasID || !f.states.Get(v).used && (m.Type(v) == ir.F16 || lacksShape(m, m.Type(v))):
			m.SetCode(v, spirv.OpConstant)
		case byID[id] == nil:
			ids = append(ids, id)
			fallthrough
		default:
			byID[id] = append(byID[id], v)
		}
	}
	for _, id := range ids {
		f.declareOverride(id, byID[id])
	}
}

// declareOverride makes the override that some constants with one id stand for, and computes each from it.
func (f *SpecFixer) declareOverride(id uint32, constants []ir.Value) {
	u, m := f.u, f.u.M
	// The one to name it after is one that the shader has named, and no boolean if there is a number.
	first := slices.MinFunc(constants, func(a, b ir.Value) int { return cmp.Compare(rankAsOverride(m, a), rankAsOverride(m, b)) })
	b, t := m.Before(constants[0]), overrideType(m, m.Type(first))
	alike := !slices.ContainsFunc(constants, func(v ir.Value) bool {
		return m.Bits(v) != m.Bits(first) || !fitsOverride(m, v)
	})
	initial := nearestConstant(m, t, first)
	if !alike {
		// Vulkan gives each its own default, and WGSL has one. So that is a value which stands for "not set".
		if t == ir.Bool {
			t = ir.U32
		}
		initial = f.unsetValue(t, constants)
	}
	override := first
	if !alike || t != m.Type(first) || f.states.Get(first).fixed {
		override = b.OpLits(spirv.OpSpecConstant, t, nil, m.Lits(initial)...)
		m.SetName(override, m.Name(first))
	}
	index := len(u.Overrides)
	u.Overrides = append(u.Overrides, unit.Override{Value: override, ID: id, HasID: true})
	if id > webgpu.MaxOverrideID {
		u.Warn(first, "WebGPU's ids end at %d, so a pipeline must set this constant by the name that the layout file gives", webgpu.MaxOverrideID)
	}

	var unset ir.Value
	if !alike {
		unset = specOp(b, equality(m, t), ir.Bool, override, initial)
	}
	for _, v := range constants {
		usual := m.Constant(m.Type(v), m.Bits(v))
		switch state := f.states.Get(v); {
		case v == override:
		case state.fixed:
			var value ir.Value
			if fitsOverride(m, v) {
				value = nearestConstant(m, t, v)
			}
			u.Overrides[index].IsFixed = true
			u.Overrides[index].Fixed = cmp.Or(u.Overrides[index].Fixed, value)
			u.Warn(v, "it is fixed at its default of %s, because %s, and a pipeline that sets another value is rejected; --spec %d=VALUE chooses the value",
				formatScalar(m, v), state.because, id)
			f.guard(b, v, override, value, unset)
			m.SetCode(v, spirv.OpConstant)
		case alike && m.Type(v) == t:
			f.replaceConstant(v, override)
		case alike:
			m.Become(v, reinterpret(m.Before(v), m.Type(v), override))
		default:
			m.Become(v, specOp(m.Before(v), spirv.OpSelect, m.Type(v), unset, usual, reinterpret(b, m.Type(v), override)))
		}
	}
}

func rankAsOverride(m *ir.Module, v ir.Value) (rank int) {
	if m.Type(v) == ir.Bool {
		rank += 2
	}
	if !m.IsNamed(v) {
		rank++
	}
	return rank
}

// replaceConstant makes v a mere copy of an override. It stays, since a type may have it as a length.
func (f *SpecFixer) replaceConstant(v, override ir.Value) {
	m := f.u.M
	m.Rewrite(v, spirv.OpSpecConstantOp, m.Type(v), []ir.Value{override}, []uint32{uint32(spirv.OpCopyObject.Info().Code)})
	m.ReplaceUses(v, override)
}

// overrideType returns t, or if WGSL lacks that the nearest type that it has.
func overrideType(m *ir.Module, t ir.Type) ir.Type {
	switch info := m.Info(t); {
	case t < ir.FirstDeclared:
		return t
	case info.Kind == ir.KindFloat:
		return ir.F32
	default:
		return m.Int(32, info.Sign)
	}
}

// fitsOverride reports whether a host could give an override the default of a specialization constant.
func fitsOverride(m *ir.Module, v ir.Value) bool {
	x, limit := analysis.NumberOf(m, v), float64(math.MaxFloat32)
	if info := m.Info(m.Type(v)); info.Sign == ir.Signed {
		return x >= math.MinInt32 && x <= math.MaxInt32
	} else if info.Kind == ir.KindInt {
		limit = math.MaxUint32
	}
	return math.Abs(x) <= limit
}

// nearestConstant returns the default of a specialization constant as an override of type t would have it.
func nearestConstant(m *ir.Module, t ir.Type, v ir.Value) ir.Value {
	info := m.Info(m.Type(v))
	switch {
	case info.Width == m.Info(t).Width:
		return m.Constant(t, m.Bits(v))
	case info.Kind == ir.KindFloat && t == ir.F32:
		return m.ConstF32(float32(max(min(analysis.NumberOf(m, v), math.MaxFloat32), -math.MaxFloat32)))
	case info.Sign == ir.Signed:
		return m.Constant(t, uint64(ir.SignExtend(m.Bits(v), info.Width)))
	}
	return m.Constant(t, m.Bits(v))
}

// unsetValue returns a value that no host gives some constants: zero if one is a workgroup
// size, and otherwise bits that are huge or hugely negative in every type, and mean nothing.
func (f *SpecFixer) unsetValue(t ir.Type, constants []ir.Value) ir.Value {
	m := f.u.M
	for _, entry := range f.u.Entries {
		if slices.ContainsFunc(constants, func(v ir.Value) bool { return slices.Contains(entry.WorkgroupSize[:], v) }) {
			return m.Null(t)
		}
	}
	if t == ir.F16 {
		return m.Constant(t, 0xfbad)
	}
	return m.Constant(t, 0xfe7a11ed)
}

func equality(m *ir.Module, t ir.Type) spirv.Op {
	switch m.Kind(t) {
	case ir.KindFloat:
		return spirv.OpFOrdEqual
	case ir.KindBool:
		return spirv.OpLogicalEqual
	}
	return spirv.OpIEqual
}

// specOp inserts a specialization constant that is computed from others.
func specOp(b ir.Builder, code spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	return b.OpLits(spirv.OpSpecConstantOp, t, args, uint32(code.Info().Code))
}

// reinterpret returns what a constant of type t makes of the word that a host gives an override.
func reinterpret(b ir.Builder, t ir.Type, override ir.Value) ir.Value {
	switch from := b.M.Type(override); t {
	case from:
		return override
	case ir.Bool:
		return specOp(b, spirv.OpLogicalNot, t, specOp(b, equality(b.M, from), t, override, b.M.Null(from)))
	}
	switch m := b.M; {
	case m.Info(t).Width == m.Info(m.Type(override)).Width:
		return specOp(b, spirv.OpBitcast, t, override)
	case m.Info(t).Sign == ir.Signed:
		return specOp(b, spirv.OpSConvert, t, reinterpret(b, ir.S32, override))
	case m.Kind(t) == ir.KindInt && m.Type(override) != ir.F16:
		return specOp(b, spirv.OpUConvert, t, reinterpret(b, ir.U32, override))
	}
	return specOp(b, spirv.OpFConvert, t, override)
}

// guard adds an override that divides by zero unless another has a value or is unset. Each entry point
// names it, so that creating a pipeline fails, with a message that quotes it.
//
//	override N_is_fixed_at_4: u32 = 1u / select(0u, 1u, N == 4i);
func (f *SpecFixer) guard(b ir.Builder, constant, override, value, unset ir.Value) {
	u, m := f.u, f.u.M
	holds := unset
	if value != 0 {
		if holds = specOp(b, equality(m, m.Type(value)), ir.Bool, override, value); unset != 0 {
			holds = specOp(b, spirv.OpLogicalOr, ir.Bool, unset, holds)
		}
	}
	one := m.ConstU32(1)
	divisor := m.NewOp(spirv.OpSelect, ir.U32, []ir.Value{f.expression(holds, 0), one, m.ConstU32(0)}, nil)
	name := cmp.Or(m.Name(constant), "constant") + "_is_fixed_at_" + strings.Replace(formatScalar(m, constant), "-", "minus_", 1)
	guard := f.addOverride(name, m.NewOp(spirv.OpUDiv, ir.U32, []ir.Value{one, divisor}, nil))
	for start := range f.atStart(constant) {
		u.Call(start, builtin.Phony, ir.Void, guard)
	}
}

func (f *SpecFixer) addOverride(name string, expression ir.Value) ir.Value {
	m := f.u.M
	v := m.AtStart(m.Body(), m.Root).Op(spirv.OpSpecConstant, m.Type(expression), expression)
	m.SetName(v, name)
	f.u.Overrides = append(f.u.Overrides, unit.Override{Value: v})
	return v
}

// overrideFor returns an override that has the value of a specialization constant which isExpressible.
func (f *SpecFixer) overrideFor(v ir.Value, name string) ir.Value {
	m := f.u.M
	if v = lookThrough(m, v); !isDerived(m, v) {
		return v
	}
	if f.states.Get(v).override == 0 {
		override := f.addOverride(cmp.Or(m.Name(v), name), f.expression(v, 0))
		f.states.At(v).override = override
	}
	return f.states.Get(v).override
}

// lookThrough returns the constant that v is a copy of, or is extracted as.
func lookThrough(m *ir.Module, v ir.Value) ir.Value {
	for m.Code(v) == spirv.OpSpecConstantOp {
		switch code, whole := spirv.CoreOp(m.Lit(v, 0)), m.Arg(v, 0); {
		case code == spirv.OpCopyObject:
			v = whole
		case code == spirv.OpCompositeExtract && len(m.Lits(v)) == 2 && m.ConstantPart(whole, int(m.Lit(v, 1))) != 0:
			v = m.ConstantPart(whole, int(m.Lit(v, 1)))
		default:
			return v
		}
	}
	return v
}

// isExpressible reports whether an override can be computed as v is: from 32-bit integers and booleans, by operators that WGSL has.
func (f *SpecFixer) isExpressible(v ir.Value) bool {
	m := f.u.M
	v = lookThrough(m, v)
	if t := m.Type(v); t != ir.U32 && t != ir.S32 && t != ir.Bool || m.Code(v) == spirv.OpUndef {
		return false
	}
	known, ok := f.expressible[v]
	if !ok {
		code := spirv.CoreOp(m.Lit(v, 0))
		known = !isDerived(m, v) || code != spirv.OpSMod && code.Info().Class != spirv.ClassComposite &&
			!slices.ContainsFunc(m.Args(v), func(arg ir.Value) bool { return !f.isExpressible(arg) })
		f.expressible[v] = known
	}
	return known
}

// expression returns v as ops for the initializer of an override. What lies deep gets an override of its own.
func (f *SpecFixer) expression(v ir.Value, depth int) ir.Value {
	const deepest = 4
	m := f.u.M
	if v = lookThrough(m, v); !isDerived(m, v) || depth > deepest || f.states.Get(v).override != 0 {
		return f.overrideFor(v, "")
	}
	code, args := spirv.CoreOp(m.Lit(v, 0)), slices.Clone(m.Args(v))
	for i, arg := range args {
		args[i] = f.expression(arg, depth+1)
	}
	// SPIR-V leaves these results undefined, which does no harm if they are not used. WebGPU would reject the pipeline.
	switch last := &args[len(args)-1]; code {
	case spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem:
		if bits, known := m.ScalarBits(*last); !known || bits == 0 {
			t := m.Type(*last)
			isZero := m.NewOp(spirv.OpIEqual, ir.Bool, []ir.Value{*last, m.Null(t)}, nil)
			*last = m.NewOp(spirv.OpSelect, t, []ir.Value{isZero, m.Constant(t, 1), *last}, nil)
		}
	case spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic:
		if bits, known := m.ScalarBits(*last); !known || bits > 31 {
			*last = m.NewOp(spirv.OpBitwiseAnd, ir.U32, []ir.Value{*last, m.ConstU32(31)}, nil)
		}
	}
	return m.NewOp(code, m.Type(v), args, nil)
}
