package number

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// ExpandExtensions says the arithmetic of vendors' extensions with core instructions, on numbers of any width.
//
//	OpFDot2MixAcc32VALVE %a %b %sum        dot(vec2f(a), vec2f(b)) + sum
func ExpandExtensions(u *unit.Unit) {
	m := u.M
	a := arithmetic{u: u, m: m}
	for a.op = range m.Each(spirv.OpExtInst) {
		m.Become(a.op, a.extended(m.Type(a.op), m.Args(a.op)[1:]))
	}
	for code := spirv.OpFDot2MixAcc32VALVE; code <= spirv.OpFDot4MixAcc32VALVE; code++ {
		for a.op = range m.Each(code) {
			m.Become(a.op, a.mixedDot(m.Type(a.op), slices.Clone(m.Args(a.op))))
		}
	}
}

// mixedDot computes in f32. The extension leaves the order and the precision open.
func (a *arithmetic) mixedDot(t ir.Type, args []ir.Value) ir.Value {
	m := a.m
	isFloats := func(v ir.Value, lanes int) bool {
		return m.Kind(m.Scalar(m.Type(v))) == ir.KindFloat && m.Type(v) == m.Vector(m.Scalar(m.Type(v)), lanes)
	}
	if n := m.Lanes(m.Type(args[0])); n == 1 || !isFloats(args[0], n) || !isFloats(args[1], n) || !isFloats(args[2], 1) || m.Type(args[2]) != t {
		a.u.Refuse(a.op, "it must have two vectors of floats and a sum of its own type; correct the shader")
		return a.emit(spirv.OpCopyObject, t, m.Undef(t))
	}
	for i, v := range args {
		args[i] = a.asFloat(m.WithScalar(m.Type(v), ir.F32), v)
	}
	return a.asFloat(t, a.emit(spirv.OpFAdd, ir.F32, a.emit(spirv.OpDot, ir.F32, args[0], args[1]), args[2]))
}

// extended lowers AMD's minimum, maximum and middle of three.
func (a *arithmetic) extended(t ir.Type, args []ir.Value) ir.Value {
	number := a.m.Lit(a.op, 0) - 1
	least := [...]spirv.Op{spirv.OpGLFMin, spirv.OpGLUMin, spirv.OpGLSMin}[number%3]
	most := [...]spirv.Op{spirv.OpGLFMax, spirv.OpGLUMax, spirv.OpGLSMax}[number%3]
	switch x, y, z := args[0], args[1], args[2]; number / 3 {
	case 0:
		return a.emit(least, t, a.emit(least, t, x, y), z)
	case 1:
		return a.emit(most, t, a.emit(most, t, x, y), z)
	default:
		return a.emit(most, t, a.emit(least, t, x, y), a.emit(least, t, a.emit(most, t, x, y), z))
	}
}
