package opdef

import (
	"testing"

	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func TestEveryOpOfMLIRHasARow(t *testing.T) {
	for code := range spirv.NumOps {
		if s := Of(code); opname.InMLIR(code) && (s == nil || s.IsInstruction) {
			t.Errorf("%s has no row", opname.Of(code))
		}
	}
}
