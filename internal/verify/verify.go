// Package verify applies the rules of the SPIR-V specification to a module in the direct form.
package verify

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// Verifier checks modules. The zero Verifier is ready, and keeps its memory between modules.
type Verifier struct{}

// Verify returns the first fault of m, or nothing.
func (v *Verifier) Verify(m *ir.Module) diag.List {
	for op := range m.Walk(m.Root) {
		if fault := ImageOp(m, op, Specification); fault != "" {
			return diag.List{m.Diagnose(diag.Error, diag.Invalid, op, "%s", fault)}
		}
	}
	return nil
}
