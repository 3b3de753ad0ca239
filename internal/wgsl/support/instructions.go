package support

import "github.com/spvkit/spvkit/internal/spirv"

// translatedRanges has the first and the last of each run of translated instructions, in the grammar's order.
var translatedRanges = [...][2]spirv.Op{
	// The IR's own ops, and what declares or names something.
	{spirv.OpArgument, spirv.OpMerge},
	{spirv.OpWGSLCall, spirv.OpWGSLCall},
	{spirv.OpUndef, spirv.OpUndef},
	{spirv.OpExtInstImport, spirv.OpExtInstImport},
	{spirv.OpEntryPoint, spirv.OpEntryPoint},
	{spirv.OpExecutionMode, spirv.OpExecutionMode},
	{spirv.OpExecutionModeId, spirv.OpExecutionModeId},
	{spirv.OpConstant, spirv.OpConstant},
	{spirv.OpConstantComposite, spirv.OpConstantComposite},
	{spirv.OpConstantNull, spirv.OpConstantNull},
	{spirv.OpSpecConstant, spirv.OpSpecConstantOp},
	{spirv.OpConstantCompositeReplicateEXT, spirv.OpCompositeConstructReplicateEXT},
	// Functions and control flow.
	{spirv.OpFunction, spirv.OpFunction},
	{spirv.OpFunctionCall, spirv.OpFunctionCall},
	{spirv.OpBranch, spirv.OpUnreachable},
	{spirv.OpTerminateInvocation, spirv.OpTerminateInvocation},
	{spirv.OpDemoteToHelperInvocation, spirv.OpDemoteToHelperInvocation},
	// Memory.
	{spirv.OpVariable, spirv.OpCopyMemory},
	{spirv.OpAccessChain, spirv.OpArrayLength},
	{spirv.OpControlBarrier, spirv.OpAtomicXor},
	{spirv.OpAtomicFMinEXT, spirv.OpAtomicFMinEXT},
	{spirv.OpAtomicFMaxEXT, spirv.OpAtomicFMaxEXT},
	{spirv.OpAtomicFAddEXT, spirv.OpAtomicFAddEXT},
	// Images.
	{spirv.OpSampledImage, spirv.OpImage},
	{spirv.OpImageQuerySizeLod, spirv.OpImageQuerySize},
	{spirv.OpImageQueryLevels, spirv.OpImageQuerySamples},
	// Values.
	{spirv.OpVectorExtractDynamic, spirv.OpTranspose},
	{spirv.OpCopyLogical, spirv.OpCopyLogical},
	{spirv.OpConvertFToU, spirv.OpQuantizeToF16},
	{spirv.OpBitcast, spirv.OpBitcast},
	{spirv.OpSNegate, spirv.OpIsFinite},
	{spirv.OpLessOrGreater, spirv.OpFwidthCoarse},
	{spirv.OpSDot, spirv.OpSUDotAccSat},
	{spirv.OpFDot2MixAcc32VALVE, spirv.OpFDot4MixAcc32VALVE},
	{spirv.OpExpectKHR, spirv.OpExpectKHR},
	// GLSL.std.450.
	{spirv.OpGLRound, spirv.OpGLFMix},
	{spirv.OpGLStep, spirv.OpGLNClamp},
	// Subgroups.
	{spirv.OpGroupNonUniformElect, spirv.OpGroupNonUniformQuadSwap},
	{spirv.OpSubgroupBallotKHR, spirv.OpSubgroupFirstInvocationKHR},
	{spirv.OpSubgroupAllKHR, spirv.OpSubgroupReadInvocationKHR},
	{spirv.OpGroupNonUniformQuadAllKHR, spirv.OpGroupNonUniformQuadAnyKHR},
}

// NoAddresses is why a pointer that is a number is refused.
const NoAddresses = "WebGPU has no buffer addresses; bind the buffer, and pass an index into it"

// instructions has the other rows.
var instructions = []group[spirv.Op]{
	of(harmless("it only describes the source"),
		spirv.OpSourceContinued, spirv.OpSource, spirv.OpSourceExtension, spirv.OpString, spirv.OpModuleProcessed),
	of(harmless("it has no effect, or only lets a compiler assume something"),
		spirv.OpNop, spirv.OpAssumeTrueKHR),
	of(harmless("its decorations have been given to their targets"),
		spirv.OpDecorationGroup),
	of(lossy("WGSL cannot ask for the level of detail", "computes it for a trilinear sampler without anisotropy or limits"),
		spirv.OpImageQueryLod),
	of(refused("WGSL's fma may round twice; use Fma of GLSL.std.450"),
		spirv.OpFmaKHR),
	of(refused("WGSL cannot copy a number of bytes; copy whole objects"),
		spirv.OpCopyMemorySized),
	of(refused(NoAddresses),
		spirv.OpConvertUToPtr, spirv.OpConvertPtrToU),
	of(refused("WGSL cannot compare or subtract pointers; use indexes"),
		spirv.OpPtrEqual, spirv.OpPtrNotEqual, spirv.OpPtrDiff),
	of(refused("WebGPU has no sparse textures; use the form that gives no residency code"),
		spirv.OpImageSparseSampleImplicitLod, spirv.OpImageSparseSampleExplicitLod, spirv.OpImageSparseSampleDrefImplicitLod,
		spirv.OpImageSparseSampleDrefExplicitLod, spirv.OpImageSparseFetch, spirv.OpImageSparseGather, spirv.OpImageSparseDrefGather,
		spirv.OpImageSparseRead),
}

// Extended returns the row of an instruction that the IR keeps as an OpExtInst, given the name of its set.
func Extended(setName string, number uint32) Row {
	switch set := spirv.ImportedSet(setName); {
	case spirv.IsNonSemantic(setName), set == spirv.SetDebugInfo, set == spirv.SetOpenCLDebugInfo:
		return harmless("it is debug information, or of a set that by its name has no meaning")
	case set == spirv.SetAMDTrinaryMinMax && set.Op(number) != spirv.OpNone:
		return translated
	}
	return Row{}
}
