package memory

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// StoreInitializers has the entry points set the private variables
// whose first values WGSL cannot spell outside a function.
func StoreInitializers(u *unit.Unit) {
	m := u.M
	var known map[ir.Value]bool
	var needsFunction func(v ir.Value) bool
	needsFunction = func(v ir.Value) bool {
		needs, ok := known[v]
		if ok || len(m.Args(v)) == 0 {
			return needs || analysis.IsNonFinite(m, v) || u.HalvesAsBits && m.Code(v) == spirv.OpSpecConstant
		}
		needs = m.Traits(v).Has(ir.SpecConstant)
		for _, part := range m.Args(v) {
			needs = needs || m.Traits(part).Has(ir.SpecConstant) || needsFunction(part)
		}
		if known == nil {
			known = map[ir.Value]bool{}
		}
		known[v] = needs
		return needs
	}
	var prologues []ir.Op
	for _, global := range u.Globals {
		if initial := m.Arg(global, 0); initial != 0 && m.Storage(global) == spirv.StorageClassPrivate && needsFunction(initial) {
			if m.SetArgs(global); prologues == nil {
				prologues = u.Prologues(global, false)
			}
			for _, function := range prologues {
				m.AtStart(m.FirstBlock(function), global).Store(global, initial)
			}
		}
	}
}
