package unit

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// LengthOperation takes apart an array length that depends on overrides. It returns
// an operator and its operands, or no operator and what v stands for.
func LengthOperation(m *ir.Module, v ir.Value) (operator string, a, b ir.Value) {
	if m.Code(v) != spirv.OpSpecConstantOp {
		return "", v, 0
	}
	switch spirv.CoreOp(m.Lit(v, 0)) {
	case spirv.OpIAdd:
		operator = "+"
	case spirv.OpISub:
		operator = "-"
	case spirv.OpIMul:
		operator = "*"
	case spirv.OpUDiv:
		operator = "/"
	case spirv.OpCompositeExtract:
		if part := m.Arg(m.Arg(v, 0), int(m.Lit(v, 1))); m.Code(m.Arg(v, 0)) == spirv.OpSpecConstantComposite && len(m.Lits(v)) == 2 {
			return "", part, 0
		}
		fallthrough
	default:
		return "", v, 0
	}
	return operator, m.Arg(v, 0), m.Arg(v, 1)
}
