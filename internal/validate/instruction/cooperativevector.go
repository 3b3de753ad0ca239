package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

const (
	numberVector   = is.IntVector | is.FloatVector
	byteOffset     = is.Int | is.Bits32Or64
	interpretation = is.Int32 | is.Constant
)

var cooperativeVectorRows = []row{
	{"CooperativeVectorLoadNV", wants{numberVector, is.Any, byteOffset}, func(c *checker) { c.vectorMemory(2) }},
	{"CooperativeVectorStoreNV", wants{is.Any, is.Any, byteOffset, numberVector}, func(c *checker) { c.vectorMemory(3) }},
	{"CooperativeVectorReduceSumAccumulateNV", wants{is.Any, is.Any, byteOffset, numberVector}, func(c *checker) {
		c.vectorMemory(3)
		c.cooperativeVector(c.typ(2))
	}},
	{"CooperativeVectorOuterProductAccumulateNV", wants{is.Any, is.Any, byteOffset, numberVector, numberVector, interpretation, interpretation, is.Int32}, func(c *checker) {
		c.vectorMemory(len(c.args))
		c.cooperativeVector(c.typ(2))
		c.cooperativeVector(c.typ(3))
		c.operandLike(3, numberVector|is.SameComponent, c.typ(2))
	}},
	{"CooperativeVectorMatrixMulNV", wants{numberVector, numberVector, interpretation, is.Any, byteOffset, interpretation,
		interpretation, interpretation, interpretation, is.Bool | is.Constant, is.Int32}, func(c *checker) { c.multiplyVector(5) }},
	{"CooperativeVectorMatrixMulAddNV", wants{numberVector, numberVector, interpretation, is.Any, byteOffset, interpretation, is.Any, byteOffset, interpretation,
		interpretation, interpretation, interpretation, is.Bool | is.Constant, is.Int32}, func(c *checker) {
		c.numberArray(5)
		c.multiplyVector(8)
	}},
}

func (c *checker) cooperativeVector(t *inst) {
	c.Need(t.Holds(listing.VectorByID), "%s must be a cooperative vector", t)
}

// numberArray checks a pointer to the memory that holds a vector or a matrix.
func (c *checker) numberArray(i int) {
	c.sharedPointer(i)
	if c.pointsTo(i, is.Arrays, nil); c.typ(i).Is(is.TypedPointer) {
		c.Expect("an element of the memory", c.typ(i).Elem.Elem, is.Numbers, nil)
	}
}

func (c *checker) vectorMemory(operandsAt int) {
	c.numberArray(0)
	c.sharedAccess(operandsAt)
}

// multiplyVector checks the product of a matrix and a vector. The size of the matrix is at index i and the next.
func (c *checker) multiplyVector(i int) {
	c.numberArray(2)
	c.cooperativeVector(c.result)
	if rows, known := c.arg(i).Value(); known {
		c.lanes("the result", c.result, uint32(rows))
	}
	input, knownInput := c.arg(1).Value()
	packed := spirv.ComponentType(input) == spirv.ComponentTypeSignedInt8PackedNV || spirv.ComponentType(input) == spirv.ComponentTypeUnsignedInt8PackedNV
	if columns, known := c.arg(i + 1).Value(); known && knownInput && !packed {
		c.lanes("the input", c.typ(0), uint32(columns))
	}
}
