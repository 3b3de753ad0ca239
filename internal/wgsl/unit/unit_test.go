package unit

import (
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func TestResetForgetsRefusals(t *testing.T) {
	var u Unit
	m := ir.NewModule()
	u.Reset(m, nil, new(Options))
	u.Refuse(m.NewOp(spirv.OpNop, 0, nil, nil), "it is refused")
	if u.Reset(ir.NewModule(), nil, new(Options)); u.Refused || len(u.RefusedOps) > 0 || len(u.Diagnostics) > 0 {
		t.Errorf("the next module starts with the refusal of %v: %v", u.RefusedOps, u.Diagnostics)
	}
}
