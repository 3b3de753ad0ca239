package legalize

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Unit is one module on its way to WGSL, and what the passes have learnt about
// it. The zero Unit is ready for Run, and keeps its memory between modules.
type Unit struct {
	M       *ir.Module
	Options *Options

	Entries []Entry
	// Functions is every function with callees before callers, and Globals every
	// global variable. A pass that adds or drops either calls Rescan.
	Functions []ir.Op
	Globals   []ir.Value

	// Helpers is the OpWGSLHelper ops; each has a name, and its text as Lits.
	Helpers   []ir.Op
	Overrides []Override
	Features  Features
	// FilterDerivatives says that a derivative is in control flow that WGSL cannot prove uniform.
	FilterDerivatives bool

	Diagnostics diag.List

	// For tests and --mlir-print-ir-after-all: called after each pass, if set.
	AfterPass func(name string)

	hasHandles bool // the shader declares a type of image or sampler
	// notSamplers is the sorted slots of the images and buffers that the shader declares, if it has a sampler.
	notSamplers []Slot

	stages    ir.Table[ir.Op, Stages]
	unreached []Stages // by function or global: the stages that Rescan has yet to find it used by
	scratch   [maxPasses]any
	current   int
	refused   bool // by the current pass
}

// Entry is an entry point that is being translated.
type Entry struct {
	ir.EntryPoint
	Stage Stages
	// Modes is its OpExecutionMode and OpExecutionModeId ops.
	Modes []ir.Op
	// WorkgroupSize is constants, or specialization constants that stay overrides.
	WorkgroupSize [3]ir.Value
}

// Stages is a set of shader stages, with the bits of GPUShaderStage.
type Stages uint8

// The stages.
const (
	Vertex Stages = 1 << iota
	Fragment
	Compute
)

// Override is an OpSpecConstant that is written as an override. It has a SpecId
// decoration, unless it stands for a built-in.
type Override struct {
	Value   ir.Value
	BuiltIn string // "BaseVertex" or the like
}

// Features is a set of optional WebGPU features.
type Features uint16

// The features.
const (
	ShaderF16 Features = 1 << iota
	Subgroups
	ClipDistances
	DualSourceBlending
	PrimitiveIndex
	TextureFormatsTier1
	TextureFormatsTier2
)

// Stages returns the stages whose entry points reach a function or a global, as of the last Rescan.
func (u *Unit) Stages(op ir.Op) Stages { return u.stages.Get(op) }

// maxDiagnostics bounds the report on one module.
const maxDiagnostics = 100

func (u *Unit) report(severity diag.Severity, cause diag.Cause, op ir.Op, format string, args []any) {
	u.refused = u.refused || severity == diag.Error
	if len(u.Diagnostics) < maxDiagnostics || severity == diag.Error && u.Diagnostics.Err() == nil {
		u.Diagnostics = append(u.Diagnostics, u.M.Diagnose(severity, cause, op, format, args...))
	}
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
		u.report(diag.Error, diag.Limit, op, "the translation would need more than %d operations; make the shader's arrays or call graph smaller", []any{limit})
		return false
	}
	return true
}

// Atomic returns the type atomic<scalar>.
func (u *Unit) Atomic(scalar ir.Type) ir.Type {
	return u.M.Intern(ir.TypeInfo{Kind: ir.KindOther, Op: spirv.OpAtomicLoad, Elem: scalar})
}

// IsAtomic reports whether t is a type that Atomic returned.
func IsAtomic(t *ir.TypeInfo) bool { return t.Kind == ir.KindOther && t.Op == spirv.OpAtomicLoad }

// ComparisonSampler returns the type sampler_comparison. It is the one type of
// KindSampler other than ir.Sampler.
func (u *Unit) ComparisonSampler() ir.Type {
	return u.M.Intern(ir.TypeInfo{Kind: ir.KindSampler, Image: ir.ImageInfo{Depth: ir.IsDepth}})
}
