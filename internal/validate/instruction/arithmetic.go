package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

const (
	floatsOrMatrices = is.Floats | is.FloatCooperative
	intsOrMatrices   = is.Ints | is.IntCooperative
	// intsAlike differ from the result at most in their signedness.
	intsAlike = intsOrMatrices | is.SameLanes | is.SameWidth
	component = is.Scalar | is.SameComponent
)

var arithmeticRows = []row{
	{"FNegate FAdd FSub FMul FDiv", wants{floatsOrMatrices, is.Same, is.Same}, nil},
	{"FRem FMod FmaKHR", wants{is.Floats, is.Same, is.Same, is.Same}, nil},
	{"SNegate IAdd ISub IMul SDiv", wants{intsOrMatrices, intsAlike, intsAlike}, nil},
	{"FMul IMul", nil, func(c *checker) {
		c.Need(c.result.Op != spirv.OpTypeCooperativeMatrixNV, "only the KHR kind of cooperative matrix can be multiplied by element")
	}},
	{"SRem SMod BitwiseOr BitwiseXor BitwiseAnd Not", wants{is.Ints, intsAlike, intsAlike}, nil},
	{"UDiv", wants{intsOrMatrices | is.Unsigned, is.Same, is.Same}, nil},
	{"UMod", wants{is.Ints | is.Unsigned, is.Same, is.Same}, nil},
	{"IAddCarry ISubBorrow UMulExtended", nil, func(c *checker) { c.pair(is.Ints|is.Unsigned, is.Same, 2) }},
	{"SMulExtended", nil, func(c *checker) { c.pair(is.Ints, is.Same, 2) }},

	{"VectorTimesScalar", wants{is.FloatVector, is.Same, component}, nil},
	{"MatrixTimesScalar", wants{is.Matrix | is.Cooperative, is.Same, component}, nil},
	{"VectorTimesMatrix", wants{is.FloatVector, is.FloatVector | is.SameComponent, is.Matrix | is.SameComponent | is.SameLanes}, func(c *checker) {
		c.operandLike(0, is.FloatVector|is.SameLanes, c.typ(1).Elem)
	}},
	{"MatrixTimesVector", wants{is.FloatVector, is.Matrix, is.FloatVector | is.SameComponent | is.SameLanes | is.OfFirst}, func(c *checker) {
		c.resultLike(is.Same, c.typ(0).Elem)
	}},
	{"MatrixTimesMatrix", wants{is.Matrix, is.Matrix, is.Matrix | is.SameComponent | is.SameLanes}, func(c *checker) {
		c.Expect("a column of the result", c.result.Elem, is.Same, c.typ(0).Elem)
		c.lanes("a column of the right matrix", c.typ(1).Elem, c.typ(0).Lanes)
	}},
	{"OuterProduct", wants{is.Matrix, is.Any, is.FloatVector | is.SameComponent | is.SameLanes}, func(c *checker) { c.operandLike(0, is.Same, c.result.Elem) }},
	{"Dot", wants{is.Float, is.FloatVector | is.SameComponent, is.FloatVector | is.SameComponent | is.SameLanes | is.OfFirst}, func(c *checker) {
		if c.result.Holds(listing.BFloat16) {
			c.NeedCapability("a product of bfloat16", spirv.CapabilityBFloat16DotProductKHR)
		}
	}},
	{"SDot SUDot SDotAccSat SUDotAccSat", wants{is.Int, is.Ints, is.Ints | is.SameLanes | is.SameWidth | is.OfFirst}, integerDot},
	{"UDot UDotAccSat", wants{is.Int | is.Unsigned, is.Ints, is.Ints | is.SameLanes | is.SameWidth | is.OfFirst}, integerDot},
	{"SDotAccSat UDotAccSat SUDotAccSat", wants{is.Any, is.Any, is.Any, is.Same}, nil},
	{"FDot2MixAcc32VALVE", wants{is.Float32, halves, is.Same | is.OfFirst, is.Same}, func(c *checker) { c.mixedDot(spirv.CapabilityDotProductFloat16AccFloat32VALVE) }},
	{"FDot2MixAcc16VALVE", wants{is.Float | is.Bits16, halves | is.SameComponent, is.Same | is.OfFirst, is.Same}, func(c *checker) {
		c.mixedDot(spirv.CapabilityDotProductFloat16AccFloat16VALVE)
	}},
	{"FDot4MixAcc32VALVE", wants{is.Float32, is.FloatVector | is.Bits8 | is.Lanes4, is.FloatVector | is.Bits8 | is.Lanes4, is.Same}, nil},

	{"ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical", wants{is.Ints, intsAlike, is.Ints | is.SameLanes}, nil},
	{"BitFieldInsert", wants{is.Ints, is.Same, is.Same, is.Int, is.Int}, wordBase},
	{"BitFieldSExtract BitFieldUExtract BitReverse", wants{is.Ints, is.Same, is.Int, is.Int}, wordBase},
	{"BitCount", wants{is.Ints, is.Ints | is.SameLanes}, wordBase},

	{"Any All", wants{is.Bool, is.BoolVector}, nil},
	{"LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot", wants{is.Bools, is.Same, is.Same}, nil},
	{"IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual SLessThanEqual",
		wants{is.Bools, is.Ints | is.SameLanes, intsAlike | is.OfFirst}, nil},
	{floatTests, wants{is.Bools, is.Floats | is.SameLanes, is.Same | is.OfFirst}, nil},
	{"Select", wants{is.Any, is.Bools, is.Same, is.Same}, choice},
	{"AssumeTrueKHR", wants{is.Any, is.Bool}, nil},
	{"ExpectKHR", wants{is.Ints | is.Bools, is.Same, is.Same}, nil},

	{floatTests + ` FNegate FAdd FSub FMul FDiv FRem FMod VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix OuterProduct
		ExtInst AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT AtomicLoad AtomicStore AtomicExchange GroupNonUniformRotateKHR GroupNonUniformBroadcast
		GroupNonUniformBroadcastFirst GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
		GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin GroupNonUniformFMax
		GroupNonUniformAllEqual ` + derivatives, nil, ordinaryFloats},
}

const (
	halves     = is.FloatVector | is.Bits16 | is.Lanes2
	floatTests = `IsNan IsInf IsFinite IsNormal SignBitSet LessOrGreater Ordered Unordered FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual
		FOrdLessThan FUnordLessThan FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual`
)

// pair checks a result that is a struct of two members, of which the first has the type of some operands.
func (c *checker) pair(first, second is.Want, operands int) {
	c.Need(len(c.result.Members) == 2 && c.result.Is(is.Struct), "the result must be a struct of two members, but is %s", c.result)
	c.Expect("the first member of the result", c.result.Member(0), first, nil)
	c.Expect("the second member of the result", c.result.Member(1), second, c.result.Member(0))
	for i := range operands {
		c.operandLike(i, is.Same, c.result.Member(0))
	}
}

func integerDot(c *checker) {
	t := c.typ(0)
	if t.Is(is.Int) {
		c.operand(0, is.Int32)
		c.Need(c.Kinds(c.In)[len(c.In.Args)-1] == spirv.KindPackedVectorFormat, "a product of packed integers needs their format")
		c.NeedCapability("a product of packed integers", spirv.CapabilityDotProductInput4x8BitPacked)
		return
	}
	if !t.Is(is.Bits8|is.Lanes4) || !c.Has(spirv.CapabilityDotProductInput4x8Bit) {
		c.NeedCapability("a product of these vectors", spirv.CapabilityDotProductInputAll)
	}
	c.Need(c.result.Width >= t.Width, "the result cannot be narrower than the components")
	switch c.op {
	case spirv.OpUDot, spirv.OpUDotAccSat:
		c.operand(0, is.IntVector|is.Unsigned)
		fallthrough
	case spirv.OpSUDot, spirv.OpSUDotAccSat:
		c.operand(1, is.IntVector|is.Unsigned)
	}
}

func (c *checker) mixedDot(ofHalves spirv.Capability) {
	if c.typ(0).Holds(listing.BFloat16) {
		ofHalves = spirv.CapabilityDotProductBFloat16AccVALVE
	}
	c.NeedCapability("a product of these vectors", ofHalves)
}

func wordBase(c *checker) {
	c.Vulkan("VUID-RuntimeSpirv-None-10824", c.typ(0).Is(is.Bits32) || c.AllowVulkan32BitBitwise,
		"its base must have 32 bits, but is %s; for a device with maintenance9, give --allow-vulkan-32-bit-bitwise", c.typ(0))
}

func choice(c *checker) {
	allowed := is.Plain | is.Pointer
	if c.Version >= spirv.Version1_4 {
		allowed |= is.Matrix | is.Array | is.Struct
	}
	if c.Has(spirv.CapabilityBindlessTextureNV) {
		allowed |= is.Image | is.Sampler | is.SampledImage
	}
	c.resultIs(allowed)
	switch {
	case !c.result.Is(is.Vector):
		c.operand(0, is.Bool)
	case c.Version < spirv.Version1_4 || c.typ(0).Is(is.Vector):
		c.operand(0, is.Bools|is.SameLanes)
	}
}

// ordinaryFloats is the rule that an instruction does not compute with the floats that are only for storage, conversion and products.
func ordinaryFloats(c *checker) {
	const special = listing.BFloat16 | listing.Float8
	if !c.HasAny(spirv.CapabilityBFloat16TypeKHR, spirv.CapabilityFloat8EXT) {
		return
	}
	found := c.result.Holds(special)
	for i := 0; c.has(i) && c.op != spirv.OpExtInst; i++ {
		found = found || c.Kinds(c.In)[len(c.In.Args)-len(c.args)+i] == spirv.KindIdRef && c.typ(i).Holds(special)
	}
	c.Need(!found, "it cannot compute with bfloat16 or 8-bit floats; convert them first")
}
