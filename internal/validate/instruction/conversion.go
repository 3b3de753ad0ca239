package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var conversionRows = []row{
	{"ConvertFToU", wants{intsOrMatrices | is.Unsigned, floatsOrMatrices}, converted},
	{"ConvertFToS", wants{intsOrMatrices, floatsOrMatrices}, converted},
	{"ConvertSToF ConvertUToF", wants{floatsOrMatrices, intsOrMatrices}, converted},
	{"UConvert", wants{intsOrMatrices | is.Unsigned, intsOrMatrices}, resized},
	{"SConvert", wants{intsOrMatrices, intsOrMatrices}, resized},
	{"FConvert", wants{floatsOrMatrices, floatsOrMatrices}, resized},
	{"ConvertFToU ConvertFToS ConvertSToF ConvertUToF Bitcast", nil, resultNotNarrow},
	{"SatConvertSToU SatConvertUToS", wants{is.Ints, is.Ints | is.SameLanes}, nil},
	{"QuantizeToF16", wants{is.Floats | is.Bits32, is.Same}, nil},
	{"ConvertPtrToU", wants{is.Ints | is.Unsigned}, func(c *checker) { c.address(c.typ(0), c.result) }},
	{"ConvertUToPtr", wants{is.Any, is.Ints}, func(c *checker) { c.address(c.result, c.typ(0)) }},
	{"PtrCastToGeneric", wants{is.Pointer, is.Pointer}, func(c *checker) { c.genericCast(c.result, c.typ(0)) }},
	{"GenericCastToPtr GenericCastToPtrExplicit", wants{is.Pointer, is.Pointer}, func(c *checker) {
		c.genericCast(c.typ(0), c.result)
		c.Need(!c.has(1) || spirv.StorageClass(c.word(1)) == c.result.Class, "the result must be in the storage class that it names")
	}},
	{"Bitcast", wants{is.Numbers | is.Pointer | is.Cooperative, is.Numbers | is.Pointer | is.Cooperative}, bitcast},
}

func converted(c *checker) {
	from := c.typ(0)
	// With this capability, an accumulator can become either factor of the next product.
	if use, _ := c.Ref(from, 4).Value(); from.Op == spirv.OpTypeCooperativeMatrixKHR && c.result.Op == from.Op &&
		c.Has(spirv.CapabilityCooperativeMatrixConversionsNV) && use == uint64(spirv.CooperativeMatrixUseMatrixAccumulatorKHR) {
		c.sameSize(c.result, from, false)
	} else {
		c.operand(0, is.Type|is.SameLanes)
	}
}

func resized(c *checker) {
	converted(c)
	from, to := c.typ(0).Scalar, c.result.Scalar
	c.Need(from.Width != to.Width || from != to && from.Is(is.Float), "it must change the width or the encoding of %s", from)
}

// address checks a conversion between a pointer and an integer.
func (c *checker) address(pointer, integer *inst) {
	c.Need(c.Addressing != spirv.AddressingModelLogical, "under logical addressing, a pointer has no address")
	c.Expect("the pointer", pointer, is.Pointer|is.PointerVector, nil)
	c.Need(max(pointer.Lanes, 1) == integer.Lanes, "%s and %s must have as many components", pointer, integer)
	if c.Addressing == spirv.AddressingModelPhysicalStorageBuffer64 {
		c.Need(pointer.Holds(listing.PhysicalPointer), "only a pointer into PhysicalStorageBuffer has an address")
		c.Vulkan("PhysicalStorageBuffer64-04710", integer.Is(is.Bits64), "an address must have 64 bits")
	}
}

func (c *checker) genericCast(generic, specific *inst) {
	c.Need(generic.Class == spirv.StorageClassGeneric && rule.Named(specific.Class, "Workgroup CrossWorkgroup Function"),
		"it converts between Generic and one of Workgroup, CrossWorkgroup and Function, not between %v and %v", generic.Class, specific.Class)
	c.Need(generic.Elem == specific.Elem, "%s and %s must point to the same type", generic, specific)
}

func bitcast(c *checker) {
	from, to := c.typ(0), c.result
	if to.Is(is.Pointer) {
		from, to = to, from
	}
	switch {
	case from.Is(is.Cooperative) || to.Is(is.Cooperative):
		c.operand(0, is.Cooperative|is.SameLanes|is.SameWidth)
	case from.Is(is.Pointer):
		halves := c.Version >= spirv.Version1_5 || c.HasExtension("SPV_KHR_physical_storage_buffer")
		c.Need(to.Is(is.Pointer|is.Int) || halves && to.Is(is.IntVector|is.Bits32),
			"a pointer can only become a pointer or an integer, or from SPIR-V 1.5 a vector of 32-bit integers; not %s", to)
	case from.Lanes > 0 && to.Lanes > 0:
		c.Need(uint64(from.Lanes)*uint64(from.Width) == uint64(to.Lanes)*uint64(to.Width), "%s and %s must have as many bits", from, to)
	}
}
