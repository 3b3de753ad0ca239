package ir

import (
	"math"

	"github.com/spvkit/spvkit/internal/spirv"
)

// internedOp returns the unique op with the given code, type and bits. It is in no block.
func (m *Module) internedOp(code spirv.Op, t Type, bits uint64) Value {
	hash := Hash(bits, uint64(code)<<32|uint64(t))
	v := m.constantIndex.Find(hash, func(v Value) bool { return m.Code(v) == code && m.Type(v) == t && m.Bits(v) == bits })
	if v == 0 {
		v = m.NewOp(code, t, nil, nil)
		if code == spirv.OpConstant {
			m.SetBits(v, bits)
		}
		m.constantIndex.Add(hash, v)
	}
	return v
}

// Constant returns a scalar constant.
func (m *Module) Constant(t Type, bits uint64) Value {
	return m.internedOp(spirv.OpConstant, t, m.truncate(t, bits))
}

// ConstBool returns true or false.
func (m *Module) ConstBool(b bool) Value { return m.Constant(Bool, uint64(boolWord(b))) }

// ConstU32 returns a constant of type U32.
func (m *Module) ConstU32(n uint32) Value { return m.Constant(U32, uint64(n)) }

// ConstS32 returns a constant of type S32.
func (m *Module) ConstS32(n int32) Value { return m.Constant(S32, uint64(n)) }

// ConstF32 returns a constant of type F32.
func (m *Module) ConstF32(f float32) Value { return m.Constant(F32, uint64(math.Float32bits(f))) }

// Null returns the zero of a type.
func (m *Module) Null(t Type) Value {
	if kind := m.Kind(t); kind == KindBool || kind == KindInt || kind == KindFloat {
		return m.Constant(t, 0)
	}
	return m.internedOp(spirv.OpConstantNull, t, 0)
}

// Undef returns an undefined value of a type.
func (m *Module) Undef(t Type) Value { return m.internedOp(spirv.OpUndef, t, 0) }

// TypeValue returns the value that stands for a type among an op's Args.
func (m *Module) TypeValue(t Type) Value { return m.internedOp(spirv.OpTypeValue, t, 0) }

// Composite returns a constant made of other constants.
func (m *Module) Composite(t Type, parts ...Value) Value {
	return m.NewOp(spirv.OpConstantComposite, t, parts, nil)
}

// Splat returns the scalar or vector constant that has the given bits in every lane.
func (m *Module) Splat(t Type, bits uint64) Value {
	scalar := m.Constant(m.Scalar(t), bits)
	if m.Kind(t) != KindVector {
		return scalar
	}
	parts := make([]Value, 0, 4)
	for range m.Lanes(t) {
		parts = append(parts, scalar)
	}
	return m.Composite(t, parts...)
}

// Bits returns the value of an OpConstant, or the default of an
// OpSpecConstant, with zeros above the type's width.
func (m *Module) Bits(v Value) uint64 {
	return m.truncate(m.Type(v), uint64(m.Lit(v, 0))|uint64(m.Lit(v, 1))<<32)
}

// SetBits changes the value of an OpConstant or an OpSpecConstant.
func (m *Module) SetBits(v Value, bits uint64) {
	info := m.Info(m.Type(v))
	if info.Sign == Signed {
		bits = uint64(SignExtend(bits, info.Width)) // section 2.2.1, "Literal"
	}
	if info.Width > 32 {
		m.SetLits(v, uint32(bits), uint32(bits>>32))
	} else {
		m.SetLits(v, uint32(bits))
	}
}

// ScalarBits returns the bits of v, and whether it is a scalar constant that
// specialization cannot change. It takes both forms.
func (m *Module) ScalarBits(v Value) (uint64, bool) {
	switch n := &m.nodes[v]; n.code {
	case spirv.OpConstant:
		if (n.typ == U32 || n.typ == S32 || n.typ == F32) && n.lits != 0 {
			return uint64(m.literals[n.lits+1]), true
		}
		return m.Bits(v), true
	case spirv.OpConstantNull:
		kind := m.Kind(m.Type(v))
		return 0, kind == KindBool || kind == KindInt || kind == KindFloat
	case spirv.OpInlineConstant:
		info := m.AttrInfo(m.Attr(v, "value"))
		return info.Bits, info.Kind == AttrInt || info.Kind == AttrFloat
	}
	return 0, false
}

// ConstantPart returns the part at index i of a composite constant in the
// direct form, or zero if v is none. Parts of an OpSpecConstantComposite count.
func (m *Module) ConstantPart(v Value, i int) Value {
	switch m.Code(v) {
	case spirv.OpConstantComposite, spirv.OpSpecConstantComposite:
		return m.Arg(v, i)
	case spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantCompositeReplicateEXT:
		return m.Arg(v, 0)
	case spirv.OpConstantNull:
		if t := m.Part(m.Type(v), uint32(i)); t != 0 {
			return m.Null(t)
		}
	}
	return 0
}

// SignExtend reads the low width bits as a signed number.
func SignExtend(bits uint64, width uint32) int64 {
	if width == 0 || width >= 64 {
		return int64(bits)
	}
	return int64(bits<<(64-width)) >> (64 - width)
}

func (m *Module) truncate(t Type, bits uint64) uint64 {
	switch info := &m.types[t]; {
	case info.Kind == KindBool:
		return bits & 1
	case info.Width > 0 && info.Width < 64:
		return bits & (1<<info.Width - 1)
	}
	return bits
}

func boolWord(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
