package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var constantRows = []row{
	{"ConstantTrue ConstantFalse SpecConstantTrue SpecConstantFalse", wants{is.Bool}, nil},
	{"Constant SpecConstant", nil, func(c *checker) { c.literal(c.word(len(c.args)-1), c.result) }},
	{"ConstantComposite SpecConstantComposite ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT", nil, func(c *checker) {
		for _, part := range c.Refs(c.In) {
			c.Need(part.IsConstant() || part.Op == spirv.OpUndef || part.Op == spirv.OpPoisonKHR, "its constituent %s is no constant", part)
			c.Need(c.In.IsSpecConstant() || !part.IsSpecConstant(), "its constituent %s can be specialized, so it must be a specialization constant too", part)
		}
	}},
	{"ConstantComposite SpecConstantComposite", nil, constantComposite},
	{"ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT CompositeConstructReplicateEXT", nil, replicate},
	{"ConstantSampler", wants{is.Sampler}, nil},
	{"ConstantNull", nil, func(c *checker) {
		c.Need(!c.result.Holds(listing.Unnullable) && (!c.result.Is(is.Tensor) || len(c.result.Args) == 3), "%s has no null value", c.result)
	}},
	{"SpecConstantOp", nil, specOperation},
	{"ConstantSizeOfEXT", wants{is.Int | is.Bits32Or64}, func(c *checker) {
		c.Need(c.arg(0).Holds(listing.Descriptor) && !c.arg(0).Is(is.Struct|is.Arrays), "%s is no type of descriptor", c.arg(0))
	}},
	{"ConstantDataKHR SpecConstantDataKHR", wants{is.Array}, func(c *checker) {
		c.Expect("an element", c.result.Elem, is.Int, nil)
		length, known := c.Length(c.result)
		need := (length*uint64(c.result.Elem.Width) + 31) / 32
		c.Need(c.has(0) && (!known || need == uint64(len(c.args))), "it has %d words of data, but %s takes %d", len(c.args), c.result, need)
	}},
	{"Undef PoisonKHR", wants{is.Data}, nil},
	{`Undef Constant SpecConstant ConstantComposite SpecConstantComposite ConstantNull SpecConstantOp ConstantCompositeReplicateEXT
		SpecConstantCompositeReplicateEXT`, nil, resultNotNarrow},
}

// literal checks the bits of a literal's last word that its type does not use.
func (c *checker) literal(word uint32, t *inst) {
	unused := -t.Width % 32
	extended := word << unused >> unused
	if t.Is(is.Int) && !t.Is(is.Unsigned) {
		extended = uint32(int32(word<<unused) >> unused)
	}
	c.Need(word == extended, "the bits above those of %s must be zero, or the sign of a signed integer, but the word is %#x", t, word)
}

// count checks the number of constituents of a composite, unless that can be specialized.
func (c *checker) count(want uint64, known bool) {
	c.Need(!known || want == uint64(len(c.args)), "%s takes %d constituents, but it has %d", c.result, want, len(c.args))
}

func constantComposite(c *checker) {
	switch t := c.result; {
	case t.Is(is.Vector):
		c.count(uint64(t.Lanes), t.Lanes > 0)
		c.rest(0, is.Same, t.Elem)
	case t.Is(is.Tensor):
		tensorConstant(c)
	default:
		aggregate(c)
	}
}

// aggregate checks the constituents of a composite that has one for each of its parts.
func aggregate(c *checker) {
	t := c.result
	c.resultIs(is.Vector | is.Matrix | is.Array | is.Struct | is.Cooperative)
	switch {
	case t.Is(is.Struct):
		c.count(uint64(len(t.Members)), true)
		for i, member := range t.Members[:min(len(t.Members), len(c.args))] {
			c.operandLike(i, is.Same, member)
		}
		return
	case t.Is(is.Array):
		c.count(c.Length(t))
	default:
		c.count(max(uint64(t.Lanes), 1), true)
	}
	c.rest(0, is.Same, t.Elem)
}

func replicate(c *checker) {
	c.resultIs(is.Vector | is.Matrix | is.Array | is.Struct | is.Cooperative | is.Tensor)
	if !c.result.Is(is.Struct) {
		c.operandLike(0, is.Same, c.result.Elem)
	}
	c.Spend(len(c.result.Members))
	for _, member := range c.result.Members {
		c.operandLike(0, is.Same, member)
	}
}

var (
	specOperations = rule.LazyOpSet(`SConvert UConvert FConvert SNegate Not IAdd ISub IMul UDiv SDiv UMod SRem SMod ShiftRightLogical
		ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor BitwiseAnd VectorShuffle CompositeExtract CompositeInsert LogicalOr
		LogicalAnd LogicalNot LogicalEqual LogicalNotEqual Select IEqual INotEqual ULessThan SLessThan UGreaterThan SGreaterThan
		ULessThanEqual SLessThanEqual UGreaterThanEqual SGreaterThanEqual QuantizeToF16 CooperativeMatrixLengthNV CooperativeMatrixLengthKHR`)
	kernelSpecOperations = rule.LazyOpSet(`ConvertFToS ConvertSToF ConvertFToU ConvertUToF ConvertPtrToU ConvertUToPtr GenericCastToPtr
		PtrCastToGeneric Bitcast FNegate FAdd FSub FMul FDiv FRem FMod AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain`)
)

func specOperation(c *checker) {
	switch op := c.In.Sub; {
	case kernelSpecOperations()[op], op == spirv.OpUConvert && c.Version < spirv.Version1_4 && !c.HasExtension("SPV_AMD_gpu_shader_int16"):
		c.NeedCapability("the operation", spirv.CapabilityKernel)
	case op == spirv.OpQuantizeToF16:
		c.NeedCapability("the operation", spirv.CapabilityShader)
	default:
		c.Need(specOperations()[op], "a specialization constant cannot be computed with this operation")
	}
}
