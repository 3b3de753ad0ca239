package ir

import "github.com/spvkit/spvkit/internal/spirv"

// Traits is a set of facts about an instruction. Code that treats a family of
// instructions alike asks for a trait instead of listing them.
type Traits uint32

// The traits. An instruction that has neither Pure nor ReadOnly may do anything.
const (
	// Pure gives a result that follows from its operands, and does nothing else.
	Pure Traits = 1 << iota
	// ReadOnly may be dropped if unused, but its result depends on its place:
	// it reads memory or other invocations, or makes a variable.
	ReadOnly
	// Terminator ends a block.
	Terminator
	// Constant is a constant that specialization cannot change.
	Constant
	// SpecConstant is a constant that specialization can change.
	SpecConstant
	// Derivative reads neighbouring fragments.
	Derivative

	// Sampling reads through a sampler with filtering. Gathers are not sampling.
	Sampling
	// ExplicitLod is given its level of detail or its gradients.
	ExplicitLod
	// ImplicitLod derives its level of detail from neighbouring fragments.
	ImplicitLod
	// Fetch reads one texel of a sampled image.
	Fetch
	// Gather reads one component of four texels.
	Gather
	// Dref compares with a depth reference.
	Dref
	// Projective divides its coordinate by the last component.
	Projective
	// Sparse returns a residency code beside the texel.
	Sparse
	// StorageRead reads one texel without a sampler.
	StorageRead
	// StorageWrite writes one texel.
	StorageWrite
	// Query asks about an image.
	Query

	// ImageAccess is the traits of the instructions that take image operands.
	ImageAccess = Sampling | Fetch | Gather | StorageRead | StorageWrite

	implicit = ReadOnly | Sampling | ImplicitLod | Derivative
	explicit = ReadOnly | Sampling | ExplicitLod
	// effectful overrides the Pure of an instruction's class or set.
	effectful Traits = 1 << 31
)

// Has reports whether t has any of the given traits.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

// Traits returns the traits of the instruction that op is.
func (m *Module) Traits(op Op) Traits { return TraitsOf(m.nodes[op].code) }

// TraitsOf returns the traits of an instruction.
func TraitsOf(code spirv.Op) Traits {
	if t := traits[code]; t != 0 {
		return t
	}
	return defaultTraits(code)
}

// IsTerminator reports whether an instruction ends a block.
func IsTerminator(code spirv.Op) bool { return traits[code].Has(Terminator) }

// IsConstruct reports whether an instruction is a selection or a loop.
func IsConstruct(code spirv.Op) bool { return code == spirv.OpSelection || code == spirv.OpLoop }

// IsModule reports whether an instruction is a spirv.module or MLIR's builtin.module.
func IsModule(code spirv.Op) bool { return code == spirv.OpModule || code == spirv.OpBuiltinModule }

// IsFunction reports whether an instruction is a function, MLIR's func.func or a graph.
func IsFunction(code spirv.Op) bool {
	return code == spirv.OpFunction || code == spirv.OpFuncFunc || code == spirv.OpGraphARM
}

func defaultTraits(code spirv.Op) Traits {
	info := code.Info()
	switch info.Class {
	case spirv.ClassConversion, spirv.ClassComposite, spirv.ClassArithmetic, spirv.ClassBit, spirv.ClassRelationalAndLogical:
		return Pure
	case spirv.ClassDerivative:
		return ReadOnly | Derivative
	}
	if info.Set == spirv.SetGLSL || info.Set == spirv.SetOpenCL {
		return Pure
	}
	return 0
}

var traits = [spirv.NumOps]Traits{
	spirv.OpUndef:                      Pure,
	spirv.OpAccessChain:                Pure,
	spirv.OpInBoundsAccessChain:        Pure,
	spirv.OpPtrAccessChain:             Pure,
	spirv.OpInBoundsPtrAccessChain:     Pure,
	spirv.OpArrayLength:                Pure,
	spirv.OpPtrEqual:                   Pure,
	spirv.OpPtrNotEqual:                Pure,
	spirv.OpPtrDiff:                    Pure,
	spirv.OpSampledImage:               Pure,
	spirv.OpImage:                      Pure,
	spirv.OpImageTexelPointer:          Pure,
	spirv.OpImageSparseTexelsResident:  Pure,
	spirv.OpCooperativeMatrixLengthKHR: Pure,
	spirv.OpAddressOf:                  Pure,
	spirv.OpReferenceOf:                Pure,
	spirv.OpSpecConstantOperation:      Pure,

	spirv.OpLoad:                    ReadOnly,
	spirv.OpVariable:                ReadOnly,
	spirv.OpGLInterpolateAtCentroid: ReadOnly,
	spirv.OpGLInterpolateAtSample:   ReadOnly,
	spirv.OpGLInterpolateAtOffset:   ReadOnly,
	spirv.OpCLVloadn:                ReadOnly,
	spirv.OpCLVloadHalf:             ReadOnly,
	spirv.OpCLVloadHalfn:            ReadOnly,
	spirv.OpCLVloadaHalfn:           ReadOnly,

	spirv.OpGLModf:          effectful,
	spirv.OpGLFrexp:         effectful,
	spirv.OpCLFract:         effectful,
	spirv.OpCLFrexp:         effectful,
	spirv.OpCLLgammaR:       effectful,
	spirv.OpCLModf:          effectful,
	spirv.OpCLRemquo:        effectful,
	spirv.OpCLSincos:        effectful,
	spirv.OpCLVstoren:       effectful,
	spirv.OpCLVstoreHalf:    effectful,
	spirv.OpCLVstoreHalfR:   effectful,
	spirv.OpCLVstoreHalfn:   effectful,
	spirv.OpCLVstoreHalfnR:  effectful,
	spirv.OpCLVstoreaHalfn:  effectful,
	spirv.OpCLVstoreaHalfnR: effectful,
	spirv.OpCLPrintf:        effectful,
	spirv.OpCLPrefetch:      effectful,

	spirv.OpBranch:                Terminator,
	spirv.OpBranchConditional:     Terminator,
	spirv.OpSwitch:                Terminator,
	spirv.OpReturn:                Terminator,
	spirv.OpReturnValue:           Terminator,
	spirv.OpKill:                  Terminator,
	spirv.OpUnreachable:           Terminator,
	spirv.OpTerminateInvocation:   Terminator,
	spirv.OpIgnoreIntersectionKHR: Terminator,
	spirv.OpTerminateRayKHR:       Terminator,
	spirv.OpEmitMeshTasksEXT:      Terminator,
	spirv.OpAbortKHR:              Terminator,
	spirv.OpMerge:                 Terminator,
	spirv.OpYield:                 Terminator,
	spirv.OpFuncReturn:            Terminator,

	spirv.OpConstant:                      Pure | Constant,
	spirv.OpConstantComposite:             Pure | Constant,
	spirv.OpConstantCompositeReplicateEXT: Pure | Constant,
	spirv.OpConstantNull:                  Pure | Constant,
	spirv.OpConstantSampler:               Pure | Constant,
	spirv.OpInlineConstant:                Pure | Constant,
	spirv.OpInlineReplicate:               Pure | Constant,

	spirv.OpSpecConstant:                      Pure | SpecConstant,
	spirv.OpSpecConstantComposite:             Pure | SpecConstant,
	spirv.OpSpecConstantCompositeReplicateEXT: Pure | SpecConstant,
	spirv.OpSpecConstantOp:                    Pure | SpecConstant,

	spirv.OpImageQueryFormat:  Pure | Query,
	spirv.OpImageQueryOrder:   Pure | Query,
	spirv.OpImageQuerySizeLod: Pure | Query,
	spirv.OpImageQuerySize:    Pure | Query,
	spirv.OpImageQueryLevels:  Pure | Query,
	spirv.OpImageQuerySamples: Pure | Query,

	spirv.OpImageQueryLod: ReadOnly | Query | Derivative,

	spirv.OpImageSampleImplicitLod:         implicit,
	spirv.OpImageSampleExplicitLod:         explicit,
	spirv.OpImageSampleDrefImplicitLod:     implicit | Dref,
	spirv.OpImageSampleDrefExplicitLod:     explicit | Dref,
	spirv.OpImageSampleProjImplicitLod:     implicit | Projective,
	spirv.OpImageSampleProjExplicitLod:     explicit | Projective,
	spirv.OpImageSampleProjDrefImplicitLod: implicit | Projective | Dref,
	spirv.OpImageSampleProjDrefExplicitLod: explicit | Projective | Dref,
	spirv.OpImageFetch:                     ReadOnly | Fetch,
	spirv.OpImageGather:                    ReadOnly | Gather,
	spirv.OpImageDrefGather:                ReadOnly | Gather | Dref,
	spirv.OpImageRead:                      ReadOnly | StorageRead,

	spirv.OpImageSparseSampleImplicitLod:         implicit | Sparse,
	spirv.OpImageSparseSampleExplicitLod:         explicit | Sparse,
	spirv.OpImageSparseSampleDrefImplicitLod:     implicit | Dref | Sparse,
	spirv.OpImageSparseSampleDrefExplicitLod:     explicit | Dref | Sparse,
	spirv.OpImageSparseSampleProjImplicitLod:     implicit | Projective | Sparse,
	spirv.OpImageSparseSampleProjExplicitLod:     explicit | Projective | Sparse,
	spirv.OpImageSparseSampleProjDrefImplicitLod: implicit | Projective | Dref | Sparse,
	spirv.OpImageSparseSampleProjDrefExplicitLod: explicit | Projective | Dref | Sparse,
	spirv.OpImageSparseFetch:                     ReadOnly | Fetch | Sparse,
	spirv.OpImageSparseGather:                    ReadOnly | Gather | Sparse,
	spirv.OpImageSparseDrefGather:                ReadOnly | Gather | Dref | Sparse,
	spirv.OpImageSparseRead:                      ReadOnly | StorageRead | Sparse,

	spirv.OpImageWrite: StorageWrite,
}
