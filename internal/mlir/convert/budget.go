package convert

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// expansionBudget limits the constituents created by expanding splats, so that a short input cannot exhaust
// memory.
type expansionBudget struct{ parts int }

// maxConstituents is how many constituents one instruction can hold.
const maxConstituents = 1<<16 - 4

func newBudget(m *ir.Module) expansionBudget { return expansionBudget{1<<22 + 4*m.InputSize} }

// spend charges for one composite with the given number of constituents.
func (b *expansionBudget) spend(parts int64, pos diag.Pos) {
	if b.parts -= int(min(parts, maxConstituents)); parts > maxConstituents || b.parts < 0 {
		diag.Abort(diag.Errorf(diag.Limit, pos, "a constant repeats one value %d times, which is too many to spell out; use spirv.EXT.ConstantCompositeReplicate for the whole constant", parts))
	}
}
