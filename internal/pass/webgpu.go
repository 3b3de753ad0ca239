package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// prepareForWebGPU rewrites what MLIR takes WebGPU to lack. Translating to WGSL
// does not need it, and unlike it keeps the meaning of IsInf and IsNan.
//
//	%r = IAddCarry %x, %y  =>  %s = IAdd %x, %y
//	                           %r = CompositeConstruct %s, (%s < %x ? 1 : 0)
//	%n = IsNan %f          =>  %n = Constant false
func prepareForWebGPU(m *ir.Module, root ir.Op) error {
	greedy{pattern: webGPUPattern, rounds: defaultRounds}.run(m, root)
	return nil
}

func webGPUPattern(m *ir.Module, op ir.Op) ir.Op {
	b, x, y := m.Before(op), m.Arg(op, 0), m.Arg(op, 1)
	switch code, t := m.Code(op), m.Type(x); {
	case code == spirv.OpIsInf || code == spirv.OpIsNan:
		return insertConstant(b, m.Type(op), 0)
	case laneWidth(m, t) != 32:
		return 0
	case code == spirv.OpIAddCarry:
		one, zero := insertConstant(b, t, 1), insertConstant(b, t, 0)
		sum := b.Op(spirv.OpIAdd, t, x, y)
		wrapped := b.Op(spirv.OpULessThan, m.WithScalar(t, ir.Bool), sum, x)
		return b.Construct(m.Type(op), sum, b.Op(spirv.OpSelect, t, wrapped, one, zero))
	case code == spirv.OpUMulExtended || code == spirv.OpSMulExtended:
		a := digitArithmetic{b, t, insertConstant(b, t, 0xffff), insertConstant(b, t, 16)}
		signed := code == spirv.OpSMulExtended
		product := a.multiply(a.split(x, signed), a.split(y, signed))
		return b.Construct(m.Type(op), a.join(product[0], product[1]), a.join(product[2], product[3]))
	}
	return 0
}

// digits is a 64-bit number in base 2^16, lowest first. No value is a digit of zero.
type digits [4]ir.Value

type digitArithmetic struct {
	ir.Builder
	t             ir.Type
	mask, sixteen ir.Value
}

func (a digitArithmetic) low(v ir.Value) ir.Value { return a.Op(spirv.OpBitwiseAnd, a.t, v, a.mask) }

func (a digitArithmetic) high(v ir.Value) ir.Value {
	return a.Op(spirv.OpShiftRightLogical, a.t, v, a.sixteen)
}

func (a digitArithmetic) join(low, high ir.Value) ir.Value {
	return a.Op(spirv.OpBitwiseOr, a.t, low, a.Op(spirv.OpShiftLeftLogical, a.t, high, a.sixteen))
}

func (a digitArithmetic) add(digit, v ir.Value) ir.Value {
	if digit == 0 {
		return v
	}
	return a.Op(spirv.OpIAdd, a.t, digit, v)
}

func (a digitArithmetic) split(v ir.Value, signed bool) digits {
	d := digits{a.low(v), a.high(v)}
	if signed {
		d[2] = a.high(a.Op(spirv.OpShiftRightArithmetic, a.t, v, a.sixteen))
		d[3] = d[2]
	}
	return d
}

// multiply is long multiplication. A product of two digits leaves room in 32 bits for what is added to it.
func (a digitArithmetic) multiply(x, y digits) (product digits) {
	for i := range x {
		for place := i; place < len(product) && x[i] != 0 && y[place-i] != 0; place++ {
			sum := a.add(product[place], a.Op(spirv.OpIMul, a.t, x[i], y[place-i]))
			if product[place] = a.low(sum); place+1 < len(product) {
				product[place+1] = a.add(product[place+1], a.high(sum))
			}
		}
	}
	return product
}
