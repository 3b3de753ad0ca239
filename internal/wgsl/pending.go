package wgsl

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

type Translator struct{ Unit legalize.Unit }

func (t *Translator) Translate(_ []byte, m *ir.Module, o *legalize.Options) ([]byte, error) {
	return nil, diag.Errorf(diag.Internal, 0, "not written yet")
}

func (*Translator) Name(ir.Value) string { return "" }
