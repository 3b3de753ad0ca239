package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// ResizeIndexes gives 32 bits to each integer that chooses something: an index, the selector of a
// switch, or a place in an image. Likewise the texels of integers. Later passes need know no others.
//
//	a[i64]  switch i64 { case 1 << 40: … }        a[i32(i64)]  switch select(0, 1, i64 == 1 << 40) { case 1: … }
func ResizeIndexes(u *unit.Unit) {
	m, found := u.M, false
	for t := range m.DeclaredTypes() {
		found = found || isOddInteger(m, t)
	}
	if !found {
		return
	}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			switch code, last := m.Code(op), m.NumArgs(op)-1; {
			case ir.IsAccessChain(code), code == spirv.OpPtrAccessChain:
				resizeArgs(m, op, 1, ir.Signed)
			case code == spirv.OpVectorExtractDynamic, code == spirv.OpVectorInsertDynamic:
				resizeArgs(m, op, last, ir.Unsigned)
			case code == spirv.OpSwitch && m.Info(m.Type(m.Arg(op, 0))).Width == 64:
				numberCases(m, op)
			case code == spirv.OpSwitch:
				resizeArgs(m, op, 0, m.Info(m.Type(m.Arg(op, 0))).Sign)
			case code.Info().Class == spirv.ClassImage:
				resizeImageOp(m, op)
			}
		}
	}
}

// isOddInteger reports whether t is integers of other than 32 bits.
func isOddInteger(m *ir.Module, t ir.Type) bool {
	info := m.Info(m.Scalar(t))
	return info.Kind == ir.KindInt && info.Width != 32
}

func resizeArgs(m *ir.Module, op ir.Op, first int, sign ir.Sign) {
	for i := first; i < m.NumArgs(op); i++ {
		m.SetArg(op, i, resized(m.Before(op), m.Arg(op, i), sign))
	}
}

// resized returns integers with 32 bits, and anything else as it is.
func resized(b ir.Builder, v ir.Value, sign ir.Sign) ir.Value {
	m, t := b.M, b.M.Type(v)
	if !isOddInteger(m, t) {
		return v
	}
	scalar, code := ir.U32, spirv.OpUConvert
	bits, known := m.ScalarBits(v)
	if sign == ir.Signed {
		scalar, code, bits = ir.S32, spirv.OpSConvert, uint64(ir.SignExtend(bits, m.Info(t).Width))
	}
	if known {
		return m.Constant(scalar, bits)
	}
	return b.Op(code, m.WithScalar(t, scalar), v)
}

// numberCases has a switch choose by the number of its case.
func numberCases(m *ir.Module, op ir.Op) {
	b, selector, number := m.Before(op), m.Arg(op, 0), m.ConstU32(0)
	numbers := make([]uint32, len(m.Successors(op))-1)
	for i := range numbers {
		numbers[i] = uint32(i + 1)
		matches := b.Op(spirv.OpIEqual, ir.Bool, selector, m.Constant(m.Type(selector), m.CaseValue(op, i)))
		number = b.Op(spirv.OpSelect, ir.U32, matches, m.ConstU32(numbers[i]), number)
	}
	m.SetArg(op, 0, number)
	m.SetLits(op, numbers...)
}

func resizeImageOp(m *ir.Module, op ir.Op) {
	for i, v := range m.Args(op) {
		m.SetArg(op, i, resized(m.Before(op), v, m.Info(m.Scalar(m.Type(v))).Sign))
	}
	if t := m.Type(op); isOddInteger(m, t) {
		whole := m.CopyWithArgs(op, m.Args(op))
		m.SetType(whole, m.WithScalar(t, m.Int(32, m.Info(m.Scalar(t)).Sign)))
		m.Before(op).Insert(whole)
		m.Rewrite(op, spirv.OpSConvert, t, []ir.Value{whole}, nil)
	}
}
