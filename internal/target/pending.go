package target

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

type Env struct{}

func Parse(string) (Env, bool) { return Env{}, false }

func Check(*ir.Module, Env) diag.List { return diag.Errorf(diag.Internal, 0, "not written yet") }
