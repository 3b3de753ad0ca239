package instruction

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

const (
	lane   = is.Int | is.Unsigned
	ballot = is.IntVector | is.Unsigned | is.Lanes4
)

var groupRows = []row{
	{"GroupNonUniformElect", wants{is.Bool}, scoped},
	{"GroupNonUniformAll GroupNonUniformAny", wants{is.Bool, is.Any, is.Bool}, scoped},
	{"GroupNonUniformAllEqual", wants{is.Bool, is.Any, is.Plain}, scoped},
	{`GroupNonUniformBroadcast GroupNonUniformBroadcastFirst GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp
		GroupNonUniformShuffleDown GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap`, wants{is.Plain, is.Any, is.Same, lane}, scoped},
	{"GroupNonUniformBroadcast GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap", nil, func(c *checker) {
		if c.Version < spirv.Version1_5 || c.op == spirv.OpGroupNonUniformQuadSwap {
			c.operand(2, is.Constant)
		}
	}},
	{"GroupNonUniformRotateKHR", wants{is.Plain, is.Any, is.Same, lane, lane | is.Constant}, func(c *checker) {
		scoped(c)
		size, known := c.arg(3).Value()
		c.Need(!known || bits.OnesCount64(size) == 1, "the size of a cluster must be a power of two")
	}},
	{"GroupNonUniformBallot", wants{ballot, is.Any, is.Bool}, scoped},
	{"GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract", wants{is.Bool, is.Any, ballot, lane}, scoped},
	{"GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", wants{lane, is.Any, ballot}, scoped},
	{"GroupNonUniformBallotBitCount", wants{lane, is.Any, is.Any, ballot}, func(c *checker) {
		scoped(c)
		c.Vulkan("OpGroupNonUniformBallotBitCount-04685", spirv.GroupOperation(c.word(1)) <= spirv.GroupOperationExclusiveScan, "it must be a reduction or a scan of the whole subgroup")
	}},
	{"GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin GroupNonUniformSMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor",
		wants{is.Ints, is.Any, is.Any, is.Same}, reduction},
	{"GroupNonUniformUMin GroupNonUniformUMax", wants{is.Ints | is.Unsigned, is.Any, is.Any, is.Same}, reduction},
	{"GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin GroupNonUniformFMax", wants{is.Floats, is.Any, is.Any, is.Same}, reduction},
	{"GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor", wants{is.Bools, is.Any, is.Any, is.Same}, reduction},
	{"GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR", wants{is.Bool, is.Bool}, nil},

	{"GroupAll GroupAny", wants{is.Bool, is.Any, is.Bool}, nil},
	{"GroupBroadcast", wants{is.Plain, is.Any, is.Same}, nil},
	{"GroupIAdd GroupUMin GroupSMin GroupUMax GroupSMax", wants{is.Ints, is.Any, is.Any, is.Same}, nil},
	{"GroupFAdd GroupFMin GroupFMax", wants{is.Floats, is.Any, is.Any, is.Same}, nil},
}

func scoped(c *checker) { c.ExecutionScope(c.arg(0)) }

func reduction(c *checker) {
	scoped(c)
	switch operation := spirv.GroupOperation(c.word(1)); {
	case !c.has(3):
		c.Need(operation <= spirv.GroupOperationExclusiveScan, "%v needs a further operand", operation)
	case operation > spirv.GroupOperationClusteredReduce:
		c.operand(3, is.IntVector|is.Lanes4)
	default:
		c.operand(3, lane|is.Constant)
	}
}
