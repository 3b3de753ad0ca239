package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// geometry expands the instructions on vectors and matrices of doubles that combine their lanes.
func (e *expander) geometry(in instruction) ir.Value {
	if len(in.args) == 0 {
		return 0
	}
	m, t, args := e.M, in.t, in.args
	x, y, z := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	dot := func(a, b ir.Value) ir.Value { return e.sumOfProducts(spirv.OpFMul, spirv.OpFAdd, a, b) }
	scale := func(v, by ir.Value) ir.Value { return e.do(spirv.OpVectorTimesScalar, v, by) }
	column := func(matrix ir.Value, i int) ir.Value { return e.Extract(matrix, uint32(i)) }
	switch in.code {
	case spirv.OpGLPackDouble2x32, spirv.OpGLUnpackDouble2x32:
		return e.Bitcast(t, x)
	case spirv.OpDot:
		return dot(x, y)
	case spirv.OpGLLength:
		if m.Type(x) == t {
			return e.do(spirv.OpGLFAbs, x)
		}
		return e.do(spirv.OpGLSqrt, dot(x, x))
	case spirv.OpGLDistance:
		return e.to(t, spirv.OpGLLength, e.do(spirv.OpFSub, x, y))
	case spirv.OpGLNormalize:
		return e.do(spirv.OpFDiv, x, e.to(m.Scalar(t), spirv.OpGLLength, x))
	case spirv.OpGLCross:
		product := func(i, j int) ir.Value { return e.do(spirv.OpFMul, e.Lane(x, i%3), e.Lane(y, j%3)) }
		return e.build(t, func(i int) ir.Value { return e.do(spirv.OpFSub, product(i+1, i+2), product(i+2, i+1)) })
	case spirv.OpGLFaceForward:
		facing := dot(z, y)
		return e.choose(e.is(spirv.OpFOrdLessThan, facing, e.number(facing, 0)), x, e.do(spirv.OpFNegate, x))
	case spirv.OpGLReflect:
		along := dot(y, x)
		return e.do(spirv.OpFSub, x, scale(y, e.do(spirv.OpFAdd, along, along)))
	case spirv.OpGLRefract:
		if z = e.asFloat(m.Scalar(t), z); !isWide(m, t) {
			return e.do(in.code, x, y, z)
		}
		along, one := dot(y, x), e.number(z, 1)
		k := e.do(spirv.OpFSub, one, e.do(spirv.OpFMul, e.do(spirv.OpFMul, z, z), e.do(spirv.OpFSub, one, e.do(spirv.OpFMul, along, along))))
		bent := e.do(spirv.OpFSub, scale(x, z), scale(y, e.do(spirv.OpGLFma, z, along, e.do(spirv.OpGLSqrt, k))))
		return e.choose(e.is(spirv.OpFOrdLessThan, k, e.number(k, 0)), m.Null(t), bent)
	case spirv.OpMatrixTimesScalar:
		return e.build(t, func(i int) ir.Value { return scale(column(x, i), y) })
	case spirv.OpOuterProduct:
		return e.build(t, func(i int) ir.Value { return scale(x, e.Lane(y, i)) })
	case spirv.OpVectorTimesMatrix:
		return e.build(t, func(i int) ir.Value { return dot(x, column(y, i)) })
	case spirv.OpMatrixTimesVector:
		sum := scale(column(x, 0), e.Lane(y, 0))
		for i := 1; i < m.Lanes(m.Type(y)); i++ {
			sum = e.do(spirv.OpFAdd, sum, scale(column(x, i), e.Lane(y, i)))
		}
		return sum
	case spirv.OpMatrixTimesMatrix:
		return e.build(t, func(i int) ir.Value { return e.to(m.Elem(t), spirv.OpMatrixTimesVector, x, column(y, i)) })
	case spirv.OpTranspose:
		return e.matrix(t, func(i, j uint32) ir.Value { return e.Extract(x, j, i) })
	case spirv.OpGLDeterminant:
		all := []uint32{0, 1, 2, 3}[:m.NumParts(m.Type(x))]
		return e.minor(x, all, all)
	case spirv.OpGLMatrixInverse:
		all := []uint32{0, 1, 2, 3}[:m.NumParts(t)]
		determinant := e.minor(x, all, all)
		return e.matrix(t, func(i, j uint32) ir.Value {
			return e.do(spirv.OpFDiv, e.cofactor(x, all, all, int(j), int(i)), determinant)
		})
	}
	return 0
}

func (e *expander) matrix(t ir.Type, element func(column, row uint32) ir.Value) ir.Value {
	return e.build(t, func(i int) ir.Value {
		return e.build(e.M.Elem(t), func(j int) ir.Value { return element(uint32(i), uint32(j)) })
	})
}

// minor returns the determinant of some columns and rows of a matrix, by Laplace's expansion.
func (e *expander) minor(matrix ir.Value, columns, rows []uint32) ir.Value {
	sum := e.Extract(matrix, columns[0], rows[0])
	if len(rows) == 1 {
		return sum
	}
	sum = e.do(spirv.OpFMul, sum, e.cofactor(matrix, columns, rows, 0, 0))
	for j := 1; j < len(rows); j++ {
		sum = e.do(spirv.OpGLFma, e.Extract(matrix, columns[0], rows[j]), e.cofactor(matrix, columns, rows, 0, j), sum)
	}
	return sum
}

func (e *expander) cofactor(matrix ir.Value, columns, rows []uint32, i, j int) ir.Value {
	minor := e.minor(matrix, slices.Concat(columns[:i], columns[i+1:]), slices.Concat(rows[:j], rows[j+1:]))
	if (i+j)%2 == 1 {
		return e.do(spirv.OpFNegate, minor)
	}
	return minor
}
