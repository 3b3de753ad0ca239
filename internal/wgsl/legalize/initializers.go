package legalize

import (
	"math"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file is the part of lower-arithmetic that deals with the first values of globals.

// IsNonFinite reports whether v is a scalar constant that is infinite or NaN.
func IsNonFinite(m *ir.Module, v ir.Value) bool {
	if m.Code(v) != spirv.OpConstant || m.Kind(m.Type(v)) != ir.KindFloat {
		return false
	}
	f := analysis.FloatValue(m.Bits(v), m.Info(m.Type(v)).Width)
	return math.IsInf(f, 0) || math.IsNaN(f)
}

// storeNonFiniteInitializers has the entry points set the private variables
// whose first values WGSL cannot spell outside a function.
func (a *arithmetic) storeNonFiniteInitializers() {
	m := a.m
	var known map[ir.Value]bool
	var needsFunction func(v ir.Value) bool
	needsFunction = func(v ir.Value) bool {
		needs, ok := known[v]
		if ok || len(m.Args(v)) == 0 {
			return needs || IsNonFinite(m, v)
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
	for _, global := range a.u.Globals {
		if initial := m.Arg(global, 0); initial != 0 && m.Storage(global) == spirv.StorageClassPrivate && needsFunction(initial) &&
			a.u.WithinLimit(global, uint64(len(a.u.Entries))) {
			m.SetArgs(global)
			for _, entry := range a.u.Entries {
				m.AtStart(m.FirstBlock(entry.Function), global).Store(global, initial)
			}
		}
	}
}
