// Package unit holds what the passes to WGSL share: the module that is being translated, its
// entry points, what they reach, the options, and the way to refuse. It assumes a verified
// module in the direct form.
package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Unit is one module on its way to WGSL, and what the passes have learnt about
// it. The zero Unit is ready for Reset, and keeps its memory between modules.
type Unit struct {
	M       *ir.Module
	Options *Options
	// IsStage says that it is translated with others, whose messages call it Name. Reset clears both.
	IsStage bool
	Name    string

	Entries []Entry
	// SizeConstant is the built-in WorkgroupSize, if the module has it and a compute entry point.
	SizeConstant ir.Value
	Reachability
	// Graph, if Reset was given one, is the verifier's call graph of M, which spares a walk. It is nil once that is used or stale.
	Graph *analysis.CallGraph

	Helpers          []Helper
	Overrides        []Override
	Features         webgpu.Features
	LanguageFeatures webgpu.LanguageFeatures
	// Limits is what the whole pipeline needs of each. A value at or below the default need not be the least.
	Limits [webgpu.NumLimits]uint64
	// Linked says that the varyings have been made to fit another stage.
	Linked bool
	// FilterDerivatives says that a derivative is in control flow that WGSL cannot prove uniform.
	FilterDerivatives bool
	// FencesMatter says that an invocation could tell if a fence were left out.
	FencesMatter bool
	// HalvesAsBits says that each half is held as its bits, and not as an f16.
	HalvesAsBits bool

	Diagnostics diag.List
	// Refused says that the pass which is running has refused something.
	Refused bool
	// RefusedOps is what.
	RefusedOps []ir.Op

	defaults    map[ir.Value]uint64 // of the overrides that are computed
	sampleCount ir.Value
}

// Reset starts on another module. Of the last one it keeps only memory.
func (u *Unit) Reset(m *ir.Module, graph *analysis.CallGraph, options *Options) {
	u.Functions, u.Globals = u.Functions[:0], u.Globals[:0]
	*u = Unit{
		M: m, Graph: graph, Options: options, Reachability: u.Reachability,
		Entries: u.Entries[:0], Overrides: u.Overrides[:0], Helpers: u.Helpers[:0], defaults: ir.EmptyMap(u.defaults),
	}
}

// Entry is an entry point that is being translated.
type Entry struct {
	ir.EntryPoint
	Stage webgpu.Stages
	// Modes is its OpExecutionMode and OpExecutionModeId ops.
	Modes []ir.Op
	// WorkgroupSize is constants, or specialization constants that stay overrides.
	WorkgroupSize [3]ir.Value
	// PerSample says that a fragment shader runs once for each sample.
	PerSample bool
	// InvariantOutputs says that an output other than the position is Invariant.
	InvariantOutputs bool
	// DrawsPoints says that it writes a point size.
	DrawsPoints bool
	// Varyings is the outputs of a vertex shader, or the inputs that a fragment shader reads. Only a pipeline has them.
	Varyings []Varying
}

// An Override is an OpSpecConstant that is written as an override. One that is computed from
// others has that expression as its one Arg: ops that are in no block. The host sets the rest.
type Override struct {
	Value ir.Value
	// ID is the SpecId of the constants that it stands for, if HasID. BuiltIn is the built-in that it stands for, if any.
	ID      uint32
	HasID   bool
	BuiltIn string
	// IsFixed says that a guard holds it to a value. Fixed is that constant, or zero if it may only be left unset.
	IsFixed bool
	Fixed   ir.Value
}

// Untraceable is the refusal of a pointer or a handle that cannot be followed back to its variable.
const Untraceable = "WGSL cannot keep or choose a pointer, an image or a sampler in this way; use the variable or resource itself, with an index in the place of a pointer that moves; for HLSL, spirv-opt --legalize-hlsl may do that"

// WritesSamples is the refusal of a multisampled image that is written.
const WritesSamples = "WebGPU cannot write to a multisampled image; render to it instead"

// maxDiagnostics bounds the report on one module.
const maxDiagnostics = 100

func (u *Unit) report(severity diag.Severity, cause diag.Cause, op ir.Op, format string, args []any) {
	if severity == diag.Error {
		u.Refused, u.RefusedOps = true, append(u.RefusedOps, op)
	}
	if u.hasRoom(severity) {
		u.record(u.M.Diagnose(severity, cause, op, format, args...))
	}
}

func (u *Unit) hasRoom(severity diag.Severity) bool {
	return len(u.Diagnostics) < maxDiagnostics || severity == diag.Error && u.Diagnostics.Err() == nil
}

// record adds a diagnostic, unless a copy of the same instruction has had it.
func (u *Unit) record(d diag.Diagnostic) {
	if u.hasRoom(d.Severity) && !slices.ContainsFunc(u.Diagnostics, func(old diag.Diagnostic) bool { return old.Pos == d.Pos && old.Message == d.Message }) {
		u.Diagnostics = append(u.Diagnostics, d)
	}
}

// Whereabouts returns " of NAME" for a message about another stage, or "" if the module has no name.
func (u *Unit) Whereabouts() string {
	if u.Name == "" {
		return ""
	}
	return " of " + u.Name
}

// IsBeyondLimit reports whether the module has been refused for its size.
func (u *Unit) IsBeyondLimit() bool {
	return slices.ContainsFunc(u.Diagnostics, func(d diag.Diagnostic) bool { return d.Cause == diag.Limit })
}

// WarnOfCompilers warns that op has more of something than every WGSL compiler must take.
func (u *Unit) WarnOfCompilers(op ir.Op, count uint64, things string, sure int, way string) {
	u.Warn(op, "it has %d %s, above the limit of %d that WGSL guarantees, so some browsers will reject it; %s", count, things, sure, way)
}

// Refuse records that WGSL cannot express op. The message gives the cause and
// the way out. The pass goes on, so that it finds all its causes at once.
func (u *Unit) Refuse(op ir.Op, format string, args ...any) {
	u.report(diag.Error, diag.Unsupported, op, format, args)
}

// Warn records a warning about op.
func (u *Unit) Warn(op ir.Op, format string, args ...any) {
	u.report(diag.Warning, diag.Unsupported, op, format, args)
}

// Approximate reports whether the pass may go on with an approximation of op.
// It warns if so, and refuses if not. The problem is a clause, such as "WebGPU
// has no point size", and the effect a phrase, such as "draws points of size 1".
func (u *Unit) Approximate(op ir.Op, problem, effect string) bool {
	if u.Options.Lossy {
		u.Warn(op, "%s; the translation %s", problem, effect)
	} else {
		u.Refuse(op, "%s; with --lossy the translation %s", problem, effect)
	}
	return u.Options.Lossy
}

// WithinLimit reports whether a pass may make this many more ops, and refuses
// at op if not. A pass asks before it unrolls or copies anything whose size the input declares.
func (u *Unit) WithinLimit(op ir.Op, more uint64) bool {
	const bytesPerOp = 64
	limit := uint64(diag.MaxOutput(u.M.InputSize) / bytesPerOp)
	if more > limit || uint64(u.M.NumOps())+more > limit {
		// A pass may ask millions of times more before it ends.
		if u.Refused = true; len(u.Diagnostics) == 0 || u.Diagnostics[len(u.Diagnostics)-1].Cause != diag.Limit {
			u.Exceed(op, "the translation would need more than %d operations; make the shader's arrays or call graph smaller", limit)
		}
		return false
	}
	return true
}

// Exceed records that op is beyond a stated limit.
func (u *Unit) Exceed(op ir.Op, format string, args ...any) {
	u.report(diag.Error, diag.Limit, op, format, args)
}
