package mlir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

var pending = diag.Errorf(diag.Internal, 0, "not written yet")

func ToText(*ir.Module, bool) error { return pending }
func ToDirect(*ir.Module) error     { return pending }
