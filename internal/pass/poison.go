package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// foldPoison returns an operand of op that is a ub.poison of the result's type, or zero. As in MLIR, only
// the ops that are evaluated on constants pass poison on.
func foldPoison(m *ir.Module, op ir.Op) ir.Value {
	if !m.MayHave(spirv.OpForeign) || !folderOf(m.Code(op)).constants {
		return 0
	}
	for _, v := range m.Args(op) {
		if m.Type(v) == m.Type(op) && mlir.OpName(m, m.Definer(v)) == "ub.poison" {
			return v
		}
	}
	return 0
}
