package number

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// lowerOther lowers what only copies or chooses values, and hands on the rest.
func (a *arithmetic) lowerOther(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m := a.m
	switch code {
	case spirv.OpExpectKHR:
		return args[0]
	case spirv.OpCompositeInsert:
		if len(m.Lits(a.op)) == 0 {
			return args[0]
		}
	case spirv.OpNop, spirv.OpAssumeTrueKHR:
		m.Erase(a.op)
	case spirv.OpCopyLogical:
		return a.copyLogical(a.before(), t, args[0])
	case spirv.OpCompositeConstructReplicateEXT:
		return a.construct(t, func(uint32) ir.Value { return args[0] })
	case spirv.OpSelect:
		if kind := m.Kind(t); kind == ir.KindStruct || kind == ir.KindArray || kind == ir.KindMatrix {
			c := a.before().Selection(t)
			branch := m.AtEnd(c.Header, a.op).Op(spirv.OpBranchConditional, 0, args[0])
			for _, v := range args[1:] {
				arm := c.AddBlock(m)
				m.AddSuccessor(branch, arm)
				m.AtEnd(arm, a.op).Branch(c.Merge, v)
			}
			return m.Results(c.Op)[0]
		}
	default:
		return a.foldIntegers(code, t, args)
	}
	return 0
}

// foldIntegers evaluates arithmetic on two constants, which WGSL would fold too but might reject.
func (a *arithmetic) foldIntegers(code spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	m := a.m
	if t != ir.U32 && t != ir.S32 || len(args) != 2 || m.Code(args[0]) != spirv.OpConstant || m.Code(args[1]) != spirv.OpConstant {
		return 0
	}
	if bits, outcome := analysis.Fold(m, code, t, m.Type(args[0]), m.Bits(args[0]), m.Bits(args[1])); outcome == analysis.Defined {
		return m.Constant(t, bits)
	}
	return 0
}

// construct builds a composite from its parts, in order.
func (a *arithmetic) construct(t ir.Type, part func(i uint32) ir.Value) ir.Value {
	if !a.u.WithinLimit(a.op, uint64(a.m.NumParts(t))) {
		return a.m.Undef(t)
	}
	parts := make([]ir.Value, a.m.NumParts(t))
	for i := range parts {
		parts[i] = part(uint32(i))
	}
	return a.before().Construct(t, parts...)
}

// copyLogical returns v as a type that has the same parts but other structs.
func (a *arithmetic) copyLogical(b ir.Builder, t ir.Type, v ir.Value) ir.Value {
	m := a.m
	switch {
	case m.Innermost(t) == m.Innermost(m.Type(v)):
		return v // arrays that differ only in stride are spelled alike
	case !a.u.WithinLimit(a.op, uint64(len(m.Members(t)))):
		return m.Undef(t)
	case m.Kind(t) == ir.KindStruct:
		parts := make([]ir.Value, m.NumParts(t))
		for i := range uint32(len(parts)) {
			parts[i] = a.copyLogical(b, m.Part(t, i), b.Extract(v, i))
		}
		return b.Construct(t, parts...)
	}
	start := m.AtStart(m.FirstBlock(m.Function(a.op)), a.op)
	from, to := start.Variable("", m.Type(v), spirv.StorageClassFunction), start.Variable("", t, spirv.StorageClassFunction)
	b.Store(from, v)
	i, body := b.Repeat(m.ConstU32(uint32(m.NumParts(t))))
	element := a.copyLogical(body, m.Elem(t), body.Load(body.Access(from, i)))
	body.Store(body.Access(to, i), element)
	return b.Load(to)
}
