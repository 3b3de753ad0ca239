package mlir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

type ParseOptions struct{ File string }
type PrintOptions struct{}

var pending = diag.Errorf(diag.Internal, 0, "not written yet")

func Parse(*ir.Module, []byte, ParseOptions) error           { return pending }
func Print([]byte, *ir.Module, PrintOptions) ([]byte, error) { return nil, pending }
func ToText(*ir.Module, bool) error                          { return pending }
func ToDirect(*ir.Module) error                              { return pending }
