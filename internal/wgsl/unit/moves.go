package unit

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// OnlyMoves reports whether an instruction takes numbers from one place to another, or points to them, and changes none of their bits.
func OnlyMoves(code spirv.Op) bool {
	return moves[code] || ir.IsAccessChain(code) || ir.IsTerminator(code) || ir.IsConstruct(code)
}

var moves = ir.CodeSet{
	spirv.OpVariable: true, spirv.OpLoad: true, spirv.OpStore: true, spirv.OpFunctionCall: true, spirv.OpUndef: true,
	spirv.OpCopyObject: true, spirv.OpCopyLogical: true, spirv.OpSelect: true,
	spirv.OpCompositeConstruct: true, spirv.OpCompositeConstructReplicateEXT: true, spirv.OpCompositeExtract: true, spirv.OpCompositeInsert: true,
	spirv.OpVectorShuffle: true, spirv.OpVectorExtractDynamic: true, spirv.OpVectorInsertDynamic: true, spirv.OpTranspose: true,
	spirv.OpGroupNonUniformBroadcast: true, spirv.OpGroupNonUniformBroadcastFirst: true, spirv.OpGroupNonUniformRotateKHR: true,
	spirv.OpGroupNonUniformShuffle: true, spirv.OpGroupNonUniformShuffleXor: true, spirv.OpGroupNonUniformShuffleUp: true,
	spirv.OpGroupNonUniformShuffleDown: true, spirv.OpGroupNonUniformQuadBroadcast: true, spirv.OpGroupNonUniformQuadSwap: true,
	spirv.OpSubgroupFirstInvocationKHR: true, spirv.OpSubgroupReadInvocationKHR: true,
}
