package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// runner applies a pass to root and what is in it.
type runner func(m *ir.Module, root ir.Op) error

// pass has either run or, if it takes options, configure.
type pass struct {
	name, summary string
	// on is the op that the pass works on, or OpNone if it takes any.
	on        spirv.Op
	run       runner
	configure func(options []option) (runner, error)
}

// passes is a function because inline has a pipeline of its own, which names passes.
func passes() []pass {
	return []pass{
		{name: "canonicalize", summary: "Fold constants, simplify ops and drop dead code", configure: canonicalize},
		{name: "cse", summary: "Compute each pure value once", run: eliminateCommon},
		{name: "inline", summary: "Replace calls by the bodies of their functions", configure: inline},
		{name: "symbol-dce", summary: "Drop unused private functions and globals", run: eraseDeadSymbols},
		{name: "strip-debuginfo", summary: "Drop source locations and debug instructions", run: stripDebugInfo},
		{name: "decorate-spirv-composite-type-layout", summary: "Give offsets and strides to buffers that have none", on: spirv.OpBuiltinModule, run: decorateLayouts},
		{name: "spirv-canonicalize-gl", summary: "Turn pairs of selects into GL clamps", run: canonicalizeGL},
		{name: "spirv-inline", summary: "Inline calls, except those of DontInline functions", configure: inlineByControl},
		{name: "spirv-lower-abi-attrs", summary: "Turn kernel arguments into globals, and declare entry points", on: spirv.OpModule, run: lowerABI},
		{name: "spirv-promote-to-replicated-constants", summary: "State once the part that a constant repeats", on: spirv.OpModule, run: promoteToReplicated},
		{name: "spirv-rewrite-inserts", summary: "Turn chains of inserts into one construct", on: spirv.OpModule, run: rewriteInserts},
		{name: "spirv-unify-aliased-resource", summary: "Access aliased buffers through one of them", on: spirv.OpModule, run: unifyAliasedResources},
		{name: "spirv-update-vce", summary: "Deduce the version, capabilities and extensions that a module needs", on: spirv.OpModule, run: updateVCE},
		{name: "spirv-webgpu-prepare", summary: "Expand carries and wide products; assume no NaN or infinity", on: spirv.OpModule, run: prepareForWebGPU},
	}
}

// Names returns the names of all passes.
func Names() (names []string) {
	for _, p := range passes() {
		names = append(names, p.name)
	}
	return names
}

// Summary says in one line what the pass with the given name does.
func Summary(name string) string {
	p, _ := passNamed(name)
	return p.summary
}

func passNamed(name string) (pass, bool) {
	for _, p := range passes() {
		if p.name == name {
			return p, true
		}
	}
	return pass{}, false
}
