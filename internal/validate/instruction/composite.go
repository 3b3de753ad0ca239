package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

var compositeRows = []row{
	{"VectorExtractDynamic", wants{is.Scalar, is.Vector | is.SameComponent, is.Int}, resultNotNarrow},
	{"VectorInsertDynamic", wants{is.Vector, is.Same, component, is.Int}, resultNotNarrow},
	{"VectorShuffle", wants{is.Vector, is.Vector | is.SameComponent, is.Vector | is.SameComponent}, shuffle},
	{"CompositeConstruct", nil, construct},
	{"CompositeExtract", nil, func(c *checker) { c.resultLike(is.Same, c.part(0)) }},
	{"CompositeInsert", wants{is.Any, is.Any, is.Same}, func(c *checker) { c.operandLike(0, is.Same, c.part(1)) }},
	{"CopyObject FreezeKHR", wants{is.Data, is.Same}, nil},
	{"CopyLogical", nil, func(c *checker) {
		c.Need(c.result != c.typ(0), "the result has the operand's own type; use OpCopyObject")
		c.Need(c.logicallyMatch(c.result, c.typ(0), false), "%s and %s must differ only in their decorations", c.result, c.typ(0))
	}},
	{"Transpose", wants{is.Matrix, is.Matrix | is.SameComponent}, func(c *checker) {
		c.Need(c.result.Lanes == c.typ(0).Elem.Lanes && c.result.Elem.Lanes == c.typ(0).Lanes, "%s is not the transpose of %s", c.result, c.typ(0))
	}},
	{"VectorShuffle CompositeConstruct CompositeExtract CompositeInsert CopyLogical Transpose CompositeConstructReplicateEXT", nil, resultNotNarrow},
}

func shuffle(c *checker) {
	const undefined = 0xffffffff
	c.lanes("the result", c.result, uint32(len(c.args)-2))
	for _, lane := range c.args[2:] {
		if a, b := c.typ(0).Lanes, c.typ(1).Lanes; lane != undefined && lane >= a+b && a > 0 && b > 0 {
			c.Need(false, "it picks component %d, but its vectors have %d", lane, a+b)
		}
	}
}

func construct(c *checker) {
	if !c.result.Is(is.Vector) {
		aggregate(c)
		return
	}
	c.rest(0, is.Scalar|is.Vector|is.SameComponent, c.result)
	lanes := uint32(0)
	for i := range c.args {
		lanes += c.typ(i).Lanes
	}
	c.Need(len(c.args) >= 2 || c.result.Holds(listing.VectorByID) || c.Has(spirv.CapabilityLongVectorEXT), "a vector needs at least two constituents")
	c.lanes("the result", c.result, lanes)
}

// part returns the type that the literal indexes after the operand at index i lead to.
func (c *checker) part(i int) *inst {
	const maxIndexes = 255
	t, indexes := c.typ(i), c.args[i+1:]
	c.Need(len(indexes) > 0 && len(indexes) <= maxIndexes, "it must have from 1 to %d indexes", maxIndexes)
	for _, index := range indexes {
		t = c.step(t, uint64(index), true)
	}
	return t
}
