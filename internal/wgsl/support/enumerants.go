package support

import "github.com/spvkit/spvkit/internal/spirv"

var decorations = []group[spirv.Decoration]{
	of(translated,
		spirv.DecorationSpecId, spirv.DecorationBlock, spirv.DecorationBufferBlock, spirv.DecorationRowMajor,
		spirv.DecorationColMajor, spirv.DecorationArrayStride, spirv.DecorationMatrixStride, spirv.DecorationOffset,
		spirv.DecorationBinding, spirv.DecorationDescriptorSet, spirv.DecorationBuiltIn, spirv.DecorationLocation,
		spirv.DecorationComponent, spirv.DecorationIndex, spirv.DecorationNoPerspective, spirv.DecorationFlat,
		spirv.DecorationCentroid, spirv.DecorationSample, spirv.DecorationInvariant, spirv.DecorationVolatile,
		spirv.DecorationFPRoundingMode, spirv.DecorationFPFastMathMode, spirv.DecorationNoContraction, spirv.DecorationNonUniform,
		spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT),
	of(harmless("it only lets a compiler assume something, or be less precise"),
		spirv.DecorationRelaxedPrecision, spirv.DecorationRestrict, spirv.DecorationRestrictPointer, spirv.DecorationNonWritable,
		spirv.DecorationNonReadable, spirv.DecorationConstant, spirv.DecorationUniform, spirv.DecorationUniformId,
		spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap, spirv.DecorationAlignment, spirv.DecorationAlignmentId,
		spirv.DecorationMaxByteOffset, spirv.DecorationMaxByteOffsetId),
	of(harmless("variables on one binding, and pointer arguments into one variable, are held as one anyway; WebGPU rejects writable bindings that overlap"),
		spirv.DecorationAliased, spirv.DecorationAliasedPointer),
	of(harmless("within a workgroup all memory of WGSL is coherent; where another workgroup could rely on it, the order of memory is refused"),
		spirv.DecorationCoherent),
	of(harmless("the offsets say the layout"),
		spirv.DecorationGLSLShared, spirv.DecorationGLSLPacked, spirv.DecorationCPacked),
	of(harmless("the input attachment is bound as a texture, at its binding"),
		spirv.DecorationInputAttachmentIndex),
	of(harmless("it is for reflection or for linking"),
		spirv.DecorationUserSemantic, spirv.DecorationUserTypeGOOGLE, spirv.DecorationCounterBuffer,
		spirv.DecorationLinkageAttributes, spirv.DecorationUTFEncodedKHR),
	of(harmless("it has a meaning only with the execution mode Xfb, which is refused"),
		spirv.DecorationXfbBuffer, spirv.DecorationXfbStride),
	of(refused("WebGPU has no such input or output; pass the value as an ordinary one"),
		spirv.DecorationPerVertexKHR, spirv.DecorationPerPrimitiveEXT, spirv.DecorationExplicitInterpAMD, spirv.DecorationPerViewNV),
}

var executionModes = []group[spirv.ExecutionMode]{
	of(translated,
		spirv.ExecutionModeOriginUpperLeft, spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId,
		spirv.ExecutionModeDepthReplacing, spirv.ExecutionModeFPFastMathDefault,
		spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR),
	of(harmless("it only lets the driver test depth earlier"),
		spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged),
	of(lossy("WebGPU cannot force the depth and stencil tests before a shader that writes memory, depth or coverage, or discards", "tests after the shader"),
		spirv.ExecutionModeEarlyFragmentTests),
	of(lossy("WGSL has no such control of floating point", "leaves it to the device"),
		spirv.ExecutionModeDenormPreserve, spirv.ExecutionModeDenormFlushToZero, spirv.ExecutionModeSignedZeroInfNanPreserve,
		spirv.ExecutionModeRoundingModeRTE, spirv.ExecutionModeRoundingModeRTZ),
	of(lossy("WGSL has no such guarantee about which invocations run together", "leaves it to the device"),
		spirv.ExecutionModeMaximallyReconvergesKHR, spirv.ExecutionModeSubgroupUniformControlFlowKHR,
		spirv.ExecutionModeQuadDerivativesKHR, spirv.ExecutionModeRequireFullQuadsKHR),
}

var builtIns = []group[spirv.BuiltIn]{
	of(translated,
		spirv.BuiltInPosition, spirv.BuiltInClipDistance, spirv.BuiltInVertexIndex, spirv.BuiltInInstanceIndex,
		spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance, spirv.BuiltInDrawIndex, spirv.BuiltInViewIndex, spirv.BuiltInDeviceIndex,
		spirv.BuiltInFragCoord, spirv.BuiltInFrontFacing, spirv.BuiltInSampleId, spirv.BuiltInSampleMask, spirv.BuiltInPrimitiveId,
		spirv.BuiltInFragDepth, spirv.BuiltInLayer, spirv.BuiltInViewportIndex, spirv.BuiltInGlobalInvocationId,
		spirv.BuiltInLocalInvocationId, spirv.BuiltInLocalInvocationIndex, spirv.BuiltInWorkgroupId, spirv.BuiltInNumWorkgroups,
		spirv.BuiltInWorkgroupSize, spirv.BuiltInSubgroupSize, spirv.BuiltInSubgroupLocalInvocationId, spirv.BuiltInSubgroupEqMask,
		spirv.BuiltInSubgroupLtMask, spirv.BuiltInSubgroupLeMask, spirv.BuiltInSubgroupGtMask, spirv.BuiltInSubgroupGeMask,
		spirv.BuiltInSubgroupId, spirv.BuiltInNumSubgroups, spirv.BuiltInSamplePosition),
	of(lossy("WebGPU has no point size", "draws points of one pixel"),
		spirv.BuiltInPointSize),
	of(lossy("WebGPU has no point coordinate", "uses the centre of the point"),
		spirv.BuiltInPointCoord),
}

const hint = "it is a hint to the compiler"

var withinWorkgroup = harmless("WGSL makes every access available and visible to its workgroup; where another could rely on it, the order of memory is refused")

var imageOperands = []group[spirv.ImageOperands]{
	of(translated,
		spirv.ImageOperandsBias, spirv.ImageOperandsLod, spirv.ImageOperandsGrad, spirv.ImageOperandsConstOffset,
		spirv.ImageOperandsOffset, spirv.ImageOperandsConstOffsets, spirv.ImageOperandsOffsets, spirv.ImageOperandsSample,
		spirv.ImageOperandsMinLod, spirv.ImageOperandsSignExtend, spirv.ImageOperandsZeroExtend, spirv.ImageOperandsVolatileTexel),
	of(withinWorkgroup,
		spirv.ImageOperandsMakeTexelAvailable, spirv.ImageOperandsMakeTexelVisible, spirv.ImageOperandsNonPrivateTexel),
	of(harmless(hint),
		spirv.ImageOperandsNontemporal),
}

var memoryAccess = []group[spirv.MemoryAccess]{
	of(translated,
		spirv.MemoryAccessVolatile),
	of(withinWorkgroup,
		spirv.MemoryAccessMakePointerAvailable, spirv.MemoryAccessMakePointerVisible, spirv.MemoryAccessNonPrivatePointer),
	of(harmless(hint),
		spirv.MemoryAccessAligned, spirv.MemoryAccessNontemporal),
}

var memorySemantics = []group[spirv.MemorySemantics]{
	of(translated,
		spirv.MemorySemanticsAcquire, spirv.MemorySemanticsRelease, spirv.MemorySemanticsAcquireRelease,
		spirv.MemorySemanticsSequentiallyConsistent, spirv.MemorySemanticsUniformMemory, spirv.MemorySemanticsWorkgroupMemory,
		spirv.MemorySemanticsImageMemory),
	of(withinWorkgroup,
		spirv.MemorySemanticsMakeAvailable, spirv.MemorySemanticsMakeVisible),
	of(harmless("Vulkan ignores it, or it is about the outputs of a tessellation shader"),
		spirv.MemorySemanticsSubgroupMemory, spirv.MemorySemanticsCrossWorkgroupMemory, spirv.MemorySemanticsAtomicCounterMemory,
		spirv.MemorySemanticsOutputMemory),
	of(harmless("WGSL's atomics are not combined or left out"),
		spirv.MemorySemanticsVolatile),
}

// Arithmetic that lacks any of the translated bits is computed as if it were precise.
var fastMath = []group[spirv.FPFastMathMode]{
	of(translated,
		spirv.FPFastMathModeFast, spirv.FPFastMathModeAllowContract, spirv.FPFastMathModeAllowReassoc,
		spirv.FPFastMathModeAllowTransform),
	of(harmless("WGSL always allows that"),
		spirv.FPFastMathModeNotNaN, spirv.FPFastMathModeNotInf, spirv.FPFastMathModeNSZ, spirv.FPFastMathModeAllowRecip),
}

var functionControl = []group[spirv.FunctionControl]{
	of(harmless(hint),
		spirv.FunctionControlInline, spirv.FunctionControlDontInline, spirv.FunctionControlPure, spirv.FunctionControlConst,
		spirv.FunctionControlOptNoneEXT),
}

var loopControl = []group[spirv.LoopControl]{
	of(harmless(hint),
		spirv.LoopControlUnroll, spirv.LoopControlDontUnroll, spirv.LoopControlDependencyInfinite, spirv.LoopControlDependencyLength,
		spirv.LoopControlMinIterations, spirv.LoopControlMaxIterations, spirv.LoopControlIterationMultiple,
		spirv.LoopControlPeelCount, spirv.LoopControlPartialCount),
}

var selectionControl = []group[spirv.SelectionControl]{
	of(harmless(hint),
		spirv.SelectionControlFlatten, spirv.SelectionControlDontFlatten),
}
