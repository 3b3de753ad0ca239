package dialect

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

type Verifier struct{}

func (*Verifier) Verify(*ir.Module) diag.List { return nil }
