package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// grammarOnly is the rule of an instruction that has no row. Nothing that takes the IR looks into those: the translation
// to WGSL refuses them, and package validate has their rules.
var grammarOnly = rule{takes: anyIDs}

func ruleOf(code spirv.Op) *rule {
	switch {
	case rules[code] != nil:
		return rules[code]
	case ir.TraitsOf(code).Has(ir.ImageAccess | ir.Query):
		return &imageRule
	}
	return &grammarOnly
}

var rules = [spirv.NumOps]*rule{
	spirv.OpExtInst: &foreign, spirv.OpExtInstWithForwardRefsKHR: &foreign,

	// Constants and variables.
	spirv.OpConstant: &scalarConstant, spirv.OpSpecConstant: &scalarConstant,
	spirv.OpConstantComposite: &compositeConstant, spirv.OpSpecConstantComposite: &compositeConstant,
	spirv.OpConstantCompositeReplicateEXT: &replicatedConstant, spirv.OpSpecConstantCompositeReplicateEXT: &replicatedConstant,
	spirv.OpConstantNull: &nullConstant,
	spirv.OpUndef:        &undefined,
	spirv.OpVariable:     &variable, spirv.OpGlobalVariable: &variable,

	// Memory.
	spirv.OpLoad:            &load,
	spirv.OpStore:           &store,
	spirv.OpCopyMemory:      &copyMemory,
	spirv.OpCopyMemorySized: &copyBytes,
	spirv.OpAccessChain:     &accessChain, spirv.OpInBoundsAccessChain: &accessChain,
	spirv.OpPtrAccessChain: &pointerChain, spirv.OpInBoundsPtrAccessChain: &pointerChain,
	spirv.OpArrayLength: &arrayLength,

	// Functions.
	spirv.OpFunctionCall: &call,
	spirv.OpReturn:       &returnVoid,
	spirv.OpReturnValue:  &returnValue,
	spirv.OpUnreachable:  &plain, spirv.OpNop: &plain,

	// Composites.
	spirv.OpVectorExtractDynamic:           &extractLane,
	spirv.OpVectorInsertDynamic:            &insertLane,
	spirv.OpVectorShuffle:                  &shuffle,
	spirv.OpCompositeConstruct:             &compose,
	spirv.OpCompositeConstructReplicateEXT: &replicate,
	spirv.OpCompositeExtract:               &extract,
	spirv.OpCompositeInsert:                &insert,
	spirv.OpCopyObject:                     &copyObject,
	spirv.OpCopyLogical:                    &copyLogical,
	spirv.OpTranspose:                      &transpose,

	// Conversions.
	spirv.OpConvertFToU: &floatToUnsigned,
	spirv.OpConvertFToS: &floatToSigned,
	spirv.OpConvertSToF: &intToFloat, spirv.OpConvertUToF: &intToFloat,
	spirv.OpUConvert:      &resizeUnsigned,
	spirv.OpSConvert:      &resizeSigned,
	spirv.OpFConvert:      &resizeFloat,
	spirv.OpQuantizeToF16: &quantize,
	spirv.OpBitcast:       &bitcast,

	// Arithmetic.
	spirv.OpFNegate: &floatwise, spirv.OpFAdd: &floatwise, spirv.OpFSub: &floatwise, spirv.OpFMul: &floatwise,
	spirv.OpFDiv: &floatwise, spirv.OpFRem: &floatwise, spirv.OpFMod: &floatwise, spirv.OpFmaKHR: &floatwise,
	spirv.OpSNegate: &intwise, spirv.OpIAdd: &intwise, spirv.OpISub: &intwise, spirv.OpIMul: &intwise, spirv.OpSDiv: &intwise,
	spirv.OpSRem: &intwise, spirv.OpSMod: &intwise,
	spirv.OpUDiv: &unsignedwise, spirv.OpUMod: &unsignedwise,
	spirv.OpVectorTimesScalar: &scaleVector,
	spirv.OpMatrixTimesScalar: &scaleMatrix,
	spirv.OpVectorTimesMatrix: &vectorMatrix,
	spirv.OpMatrixTimesVector: &matrixVector,
	spirv.OpMatrixTimesMatrix: &matrixMatrix,
	spirv.OpOuterProduct:      &outerProduct,
	spirv.OpDot:               &dot,
	spirv.OpIAddCarry:         &withCarry, spirv.OpISubBorrow: &withCarry, spirv.OpUMulExtended: &withCarry,
	spirv.OpSMulExtended: &signedProduct,
	spirv.OpSDot:         &integerDot, spirv.OpUDot: &integerDot, spirv.OpSUDot: &integerDot, spirv.OpSDotAccSat: &integerDot,
	spirv.OpUDotAccSat: &integerDot, spirv.OpSUDotAccSat: &integerDot,
	spirv.OpDPdx: &derivative, spirv.OpDPdy: &derivative, spirv.OpFwidth: &derivative, spirv.OpDPdxFine: &derivative,
	spirv.OpDPdyFine: &derivative, spirv.OpFwidthFine: &derivative, spirv.OpDPdxCoarse: &derivative, spirv.OpDPdyCoarse: &derivative,
	spirv.OpFwidthCoarse: &derivative,

	// Bits.
	spirv.OpShiftRightLogical: &shift, spirv.OpShiftRightArithmetic: &shift, spirv.OpShiftLeftLogical: &shift,
	spirv.OpBitwiseOr: &intwise, spirv.OpBitwiseXor: &intwise, spirv.OpBitwiseAnd: &intwise, spirv.OpNot: &intwise,
	spirv.OpBitFieldInsert:   &insertField,
	spirv.OpBitFieldSExtract: &extractField, spirv.OpBitFieldUExtract: &extractField, spirv.OpBitReverse: &extractField,
	spirv.OpBitCount: &countBits,

	// Relations and logic.
	spirv.OpAny: &boolReduction, spirv.OpAll: &boolReduction,
	spirv.OpLogicalEqual: &boolwise, spirv.OpLogicalNotEqual: &boolwise, spirv.OpLogicalOr: &boolwise, spirv.OpLogicalAnd: &boolwise,
	spirv.OpLogicalNot: &boolwise,
	spirv.OpSelect:     &choice,
	spirv.OpIEqual:     &intComparison, spirv.OpINotEqual: &intComparison, spirv.OpUGreaterThan: &intComparison,
	spirv.OpSGreaterThan: &intComparison, spirv.OpUGreaterThanEqual: &intComparison, spirv.OpSGreaterThanEqual: &intComparison,
	spirv.OpULessThan: &intComparison, spirv.OpSLessThan: &intComparison, spirv.OpULessThanEqual: &intComparison,
	spirv.OpSLessThanEqual: &intComparison,
	spirv.OpIsNan:          &floatTest, spirv.OpIsInf: &floatTest, spirv.OpIsFinite: &floatTest, spirv.OpIsNormal: &floatTest,
	spirv.OpSignBitSet: &floatTest, spirv.OpLessOrGreater: &floatTest, spirv.OpOrdered: &floatTest, spirv.OpUnordered: &floatTest,
	spirv.OpFOrdEqual: &floatTest, spirv.OpFUnordEqual: &floatTest, spirv.OpFOrdNotEqual: &floatTest,
	spirv.OpFUnordNotEqual: &floatTest, spirv.OpFOrdLessThan: &floatTest, spirv.OpFUnordLessThan: &floatTest,
	spirv.OpFOrdGreaterThan: &floatTest, spirv.OpFUnordGreaterThan: &floatTest, spirv.OpFOrdLessThanEqual: &floatTest,
	spirv.OpFUnordLessThanEqual: &floatTest, spirv.OpFOrdGreaterThanEqual: &floatTest, spirv.OpFUnordGreaterThanEqual: &floatTest,
	spirv.OpAssumeTrueKHR: &assume,
	spirv.OpExpectKHR:     &expect,

	// Images. Those that read, write or ask are found by their traits.
	spirv.OpSampledImage: &imageRule, spirv.OpImage: &imageRule, spirv.OpImageTexelPointer: &imageRule,

	// Atomics and barriers.
	spirv.OpAtomicLoad: &atomicNumber, spirv.OpAtomicExchange: &atomicNumber,
	spirv.OpAtomicStore:           &atomicStore,
	spirv.OpAtomicCompareExchange: &atomicExchange, spirv.OpAtomicCompareExchangeWeak: &atomicExchange,
	spirv.OpAtomicIIncrement: &atomicInteger, spirv.OpAtomicIDecrement: &atomicInteger, spirv.OpAtomicIAdd: &atomicInteger,
	spirv.OpAtomicISub: &atomicInteger, spirv.OpAtomicSMin: &atomicInteger, spirv.OpAtomicUMin: &atomicInteger,
	spirv.OpAtomicSMax: &atomicInteger, spirv.OpAtomicUMax: &atomicInteger, spirv.OpAtomicAnd: &atomicInteger,
	spirv.OpAtomicOr: &atomicInteger, spirv.OpAtomicXor: &atomicInteger,
	spirv.OpAtomicFAddEXT: &atomicFloat, spirv.OpAtomicFMinEXT: &atomicFloat, spirv.OpAtomicFMaxEXT: &atomicFloat,
	spirv.OpControlBarrier: &controlBarrier,
	spirv.OpMemoryBarrier:  &memoryBarrier,

	// Groups.
	spirv.OpGroupNonUniformElect: &groupVote,
	spirv.OpGroupNonUniformAll:   &groupVote, spirv.OpGroupNonUniformAny: &groupVote,
	spirv.OpGroupNonUniformAllEqual:  &groupAllEqual,
	spirv.OpGroupNonUniformBroadcast: &groupMove, spirv.OpGroupNonUniformBroadcastFirst: &groupMove,
	spirv.OpGroupNonUniformShuffle: &groupMove, spirv.OpGroupNonUniformShuffleXor: &groupMove,
	spirv.OpGroupNonUniformShuffleUp: &groupMove, spirv.OpGroupNonUniformShuffleDown: &groupMove,
	spirv.OpGroupNonUniformQuadBroadcast: &groupMove, spirv.OpGroupNonUniformQuadSwap: &groupMove,
	spirv.OpGroupNonUniformRotateKHR:     &groupMove,
	spirv.OpGroupNonUniformBallot:        &groupBallot,
	spirv.OpGroupNonUniformInverseBallot: &ballotBit, spirv.OpGroupNonUniformBallotBitExtract: &ballotBit,
	spirv.OpGroupNonUniformBallotBitCount: &ballotCount, spirv.OpGroupNonUniformBallotFindLSB: &ballotCount,
	spirv.OpGroupNonUniformBallotFindMSB: &ballotCount,
	spirv.OpGroupNonUniformIAdd:          &groupInts,
	spirv.OpGroupNonUniformIMul:          &groupInts, spirv.OpGroupNonUniformSMin: &groupInts, spirv.OpGroupNonUniformUMin: &groupInts,
	spirv.OpGroupNonUniformSMax: &groupInts, spirv.OpGroupNonUniformUMax: &groupInts, spirv.OpGroupNonUniformBitwiseAnd: &groupInts,
	spirv.OpGroupNonUniformBitwiseOr: &groupInts, spirv.OpGroupNonUniformBitwiseXor: &groupInts,
	spirv.OpGroupNonUniformFAdd: &groupFloats, spirv.OpGroupNonUniformFMul: &groupFloats,
	spirv.OpGroupNonUniformFMin: &groupFloats, spirv.OpGroupNonUniformFMax: &groupFloats,
	spirv.OpGroupNonUniformLogicalAnd: &groupBools, spirv.OpGroupNonUniformLogicalOr: &groupBools,
	spirv.OpGroupNonUniformLogicalXor: &groupBools,
	spirv.OpSubgroupAllKHR:            &subgroupVote, spirv.OpSubgroupAnyKHR: &subgroupVote, spirv.OpGroupNonUniformQuadAllKHR: &subgroupVote,
	spirv.OpGroupNonUniformQuadAnyKHR:  &subgroupVote,
	spirv.OpSubgroupAllEqualKHR:        &subgroupAllEqual,
	spirv.OpSubgroupBallotKHR:          &subgroupBallot,
	spirv.OpSubgroupFirstInvocationKHR: &subgroupMove, spirv.OpSubgroupReadInvocationKHR: &subgroupMove,

	// Stages.
	spirv.OpKill: &inFragment, spirv.OpTerminateInvocation: &inFragment, spirv.OpDemoteToHelperInvocation: &inFragment,
	spirv.OpIsHelperInvocationEXT: &isHelper,

	// GLSL.std.450.
	spirv.OpGLRound: &floatwise, spirv.OpGLRoundEven: &floatwise, spirv.OpGLTrunc: &floatwise, spirv.OpGLFAbs: &floatwise,
	spirv.OpGLFSign: &floatwise, spirv.OpGLFloor: &floatwise, spirv.OpGLCeil: &floatwise, spirv.OpGLFract: &floatwise,
	spirv.OpGLSqrt: &floatwise, spirv.OpGLInverseSqrt: &floatwise, spirv.OpGLFMin: &floatwise, spirv.OpGLFMax: &floatwise,
	spirv.OpGLFClamp: &floatwise, spirv.OpGLFMix: &floatwise, spirv.OpGLStep: &floatwise, spirv.OpGLSmoothStep: &floatwise,
	spirv.OpGLFma: &floatwise, spirv.OpGLNormalize: &floatwise, spirv.OpGLFaceForward: &floatwise, spirv.OpGLReflect: &floatwise,
	spirv.OpGLNMin: &floatwise, spirv.OpGLNMax: &floatwise, spirv.OpGLNClamp: &floatwise,
	spirv.OpGLRadians: &transcendental, spirv.OpGLDegrees: &transcendental, spirv.OpGLSin: &transcendental,
	spirv.OpGLCos: &transcendental, spirv.OpGLTan: &transcendental, spirv.OpGLAsin: &transcendental, spirv.OpGLAcos: &transcendental,
	spirv.OpGLAtan: &transcendental, spirv.OpGLSinh: &transcendental, spirv.OpGLCosh: &transcendental,
	spirv.OpGLTanh: &transcendental, spirv.OpGLAsinh: &transcendental, spirv.OpGLAcosh: &transcendental,
	spirv.OpGLAtanh: &transcendental, spirv.OpGLAtan2: &transcendental, spirv.OpGLPow: &transcendental,
	spirv.OpGLExp: &transcendental, spirv.OpGLLog: &transcendental, spirv.OpGLExp2: &transcendental, spirv.OpGLLog2: &transcendental,
	spirv.OpGLSAbs: &intwise, spirv.OpGLSSign: &intwise, spirv.OpGLUMin: &intwise, spirv.OpGLSMin: &intwise,
	spirv.OpGLUMax: &intwise, spirv.OpGLSMax: &intwise, spirv.OpGLUClamp: &intwise, spirv.OpGLSClamp: &intwise,
	spirv.OpGLFindILsb: &intwise,
	spirv.OpGLFindSMsb: &findBit, spirv.OpGLFindUMsb: &findBit,
	spirv.OpGLDeterminant:   &determinant,
	spirv.OpGLMatrixInverse: &inverse,
	spirv.OpGLModf:          &floatOut,
	spirv.OpGLModfStruct:    &floatPair,
	spirv.OpGLFrexp:         &exponentOut,
	spirv.OpGLFrexpStruct:   &exponentPair,
	spirv.OpGLLdexp:         &floatAndInt,
	spirv.OpGLIMix:          &reserved,
	spirv.OpGLPackSnorm4x8:  &pack4, spirv.OpGLPackUnorm4x8: &pack4,
	spirv.OpGLPackSnorm2x16: &pack2, spirv.OpGLPackUnorm2x16: &pack2, spirv.OpGLPackHalf2x16: &pack2,
	spirv.OpGLPackDouble2x32: &packDouble,
	spirv.OpGLUnpackSnorm4x8: &unpack4, spirv.OpGLUnpackUnorm4x8: &unpack4,
	spirv.OpGLUnpackSnorm2x16: &unpack2, spirv.OpGLUnpackUnorm2x16: &unpack2, spirv.OpGLUnpackHalf2x16: &unpack2,
	spirv.OpGLUnpackDouble2x32: &unpackDouble,
	spirv.OpGLLength:           &length, spirv.OpGLDistance: &length,
	spirv.OpGLCross:                 &cross,
	spirv.OpGLRefract:               &refract,
	spirv.OpGLInterpolateAtCentroid: &atSample, spirv.OpGLInterpolateAtSample: &atSample,
	spirv.OpGLInterpolateAtOffset: &atOffset,
}
