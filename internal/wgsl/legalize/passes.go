package legalize

import (
	"github.com/spvkit/spvkit/internal/ir"
)

type pass struct {
	name string
	run  func(*Unit)
	// gate stops the translation if this pass refuses anything, since later ones rely on it.
	// After any other they go on, to find the module's other causes too.
	gate bool
}

// maxPasses is at least the length of passes, which cannot size a field of Unit since they refer to it.
const maxPasses = 32

// passes is the pipeline.
var passes = []pass{
	{name: "note-shared-bindings", run: noteSharedBindings},
	{name: "select-entry-points", run: selectEntryPoints, gate: true},
	{name: "refuse-instructions", run: refuseInstructions},
	{name: "refuse-types-and-stages", run: refuseTypesAndStages, gate: true},
	{name: "fix-spec-constants", run: fixSpecConstants, gate: true},
	{name: "specialize-calls", run: specializeCalls, gate: true},
	{name: "locate-subpass-reads", run: locateSubpassReads},
	{name: "lower-stage-io", run: lowerStageIO},
	{name: "split-resource-arrays", run: splitResourceArrays, gate: true},
	{name: "lower-images", run: lowerImages, gate: true},
	{name: "lower-memory", run: lowerMemory, gate: true},
	{name: "lower-arithmetic", run: lowerArithmetic, gate: true},
	{name: "lower-control-flow", run: lowerControlFlow, gate: true},
	{name: "check-uniformity", run: checkUniformity},
	{name: "assign-bindings", run: assignBindings},
}

// Run legalizes m. On success u describes the result, and u.Diagnostics holds the warnings.
func (u *Unit) Run(m *ir.Module, options *Options) error {
	u.M, u.Options, u.Features, u.FilterDerivatives, u.Diagnostics, u.Helpers = m, options, 0, false, nil, nil
	u.Entries, u.Functions, u.Globals, u.Overrides, u.notSamplers = u.Entries[:0], u.Functions[:0], u.Globals[:0], u.Overrides[:0], u.notSamplers[:0]
	for i := range passes {
		p := &passes[i]
		u.current = i
		u.refused = false
		p.run(u)
		if p.gate && u.refused {
			break
		}
		if u.AfterPass != nil {
			u.AfterPass(p.name)
		}
	}
	return u.Diagnostics.Err()
}

// scratch returns the memory that the running pass keeps between modules.
func scratch[T any](u *Unit) *T {
	if u.scratch[u.current] == nil {
		u.scratch[u.current] = new(T)
	}
	return u.scratch[u.current].(*T)
}
