package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

var tensorRows = []row{
	{"TypeTensorLayoutNV", wants{is.Any, is.Int32, is.Int32}, func(c *checker) {
		c.dimensions()
		mode, known := c.arg(1).Value()
		c.Need(!known || spirv.KindTensorClampMode.Enumerant(uint32(mode)) != nil, "%d is no clamp mode", mode)
	}},
	{"TypeTensorViewNV", wants{is.Any, is.Int32, is.Bool}, tensorView},
	{"CreateTensorLayoutNV", wants{is.TensorLayout}, nil},
	{"CreateTensorViewNV", wants{is.TensorView}, nil},
	{"TensorLayoutSetDimensionNV TensorLayoutSetStrideNV TensorLayoutSetBlockSizeNV", wants{is.TensorLayout, is.Same}, func(c *checker) { c.perDimension(1) }},
	{"TensorLayoutSliceNV", wants{is.TensorLayout, is.Same}, func(c *checker) { c.perDimension(2) }},
	{"TensorLayoutSetClampValueNV", wants{is.TensorLayout, is.Same, is.Int32}, nil},
	{"TensorViewSetDimensionNV TensorViewSetStrideNV", wants{is.TensorView, is.Same}, func(c *checker) { c.perDimension(1) }},
	{"TensorViewSetClipNV", wants{is.TensorView, is.Same, is.Int32, is.Int32, is.Int32, is.Int32}, nil},

	{"TypeTensorARM", wants{is.Any, is.Any, intConstant, is.Array | is.Constant}, tensorType},
	{"TensorReadARM", wants{is.Any, is.Tensor}, func(c *checker) { c.tensorElements("the result", c.result, 2) }},
	{"TensorWriteARM", wants{is.Any, is.Tensor}, func(c *checker) { c.tensorElements("the object", c.typ(2), 3) }},
	{"TensorQuerySizeARM", wants{is.Int, is.Tensor, intConstant}, func(c *checker) {
		rank, knownRank := c.rank(c.typ(0)).Value()
		dimension, known := c.arg(1).Value()
		c.Need(!knownRank || !known || dimension < rank, "the tensor has no dimension %d", dimension)
	}},
}

// dimensions checks the number of dimensions of a layout or a view, and returns it if it is known.
func (c *checker) dimensions() (uint64, bool) {
	count, known := c.arg(0).Value()
	c.Need(!known || count >= 1 && count <= 5, "it must have from 1 to 5 dimensions")
	return count, known
}

func tensorView(c *checker) {
	c.rest(2, is.Int32, nil)
	count, known := c.dimensions()
	seen, all := uint64(0), true
	for i := 2; c.has(i); i++ {
		dimension, known := c.arg(i).Value()
		seen, all = seen|1<<dimension, all && known
	}
	c.Need(!known || uint64(len(c.args)-2) == count && (!all || seen == 1<<count-1), "it must list each of its %d dimensions once", count)
}

func (c *checker) perDimension(each uint64) {
	c.rest(1, is.Int32, nil)
	count, known := c.Ref(c.result, 0).Value()
	c.Need(!known || uint64(len(c.args)-1) == each*count, "it needs %d operand(s) for each of the %d dimensions", each, count)
}

func tensorType(c *checker) {
	c.isType(0, is.Scalar)
	rank, known := c.arg(1).Value()
	if c.Need(!known || rank > 0, "its rank must be above zero"); c.has(2) {
		c.perAxis("its shape", c.typ(2), c.arg(1))
		c.Spend(len(c.arg(2).Args))
		for _, size := range c.Refs(c.arg(2)) {
			n, known := size.Value()
			c.Need(!known || n > 0, "each size of its shape must be above zero")
		}
	}
}

// perAxis checks an array with an integer for each dimension of a tensor.
func (c *checker) perAxis(what string, t, rank *inst) {
	c.Need(t.Is(is.Array) && t.Elem.Is(is.Int) && c.CanEqual(c.Ref(t, 1), rank), "%s must be an array with an integer for each dimension, but is %s", what, t)
}

func (c *checker) rank(tensor *inst) *inst {
	c.Need(len(tensor.Args) > 1, "%s must have a rank", tensor)
	return c.Ref(tensor, 1)
}

// tensorElements checks an access to elements of the type t. The mask of its further operands is at index at.
func (c *checker) tensorElements(what string, t *inst, at int) {
	tensor, reads := c.typ(0), c.op == spirv.OpTensorReadARM
	c.perAxis("the coordinates", c.typ(1), c.rank(tensor))
	if t.Is(is.Array) {
		t = t.Elem
	}
	c.Expect(what+", or each of its elements,", t, is.Same, tensor.Elem)
	mask, forbidden := spirv.TensorOperands(c.word(at)), spirv.TensorOperandsMakeElementAvailableARM
	if !reads {
		forbidden = spirv.TensorOperandsMakeElementVisibleARM | spirv.TensorOperandsOutOfBoundsValueARM
	}
	c.Need(mask&forbidden == 0, "it cannot have the operand %v", mask&forbidden)
	if mask&spirv.TensorOperandsOutOfBoundsValueARM != 0 {
		c.operandLike(at+1, is.Same, tensor.Elem)
	}
	c.Need(mask&(spirv.TensorOperandsMakeElementAvailableARM|spirv.TensorOperandsMakeElementVisibleARM) == 0 || mask&spirv.TensorOperandsNonPrivateElementARM != 0,
		"making an element available or visible needs NonPrivateElementARM")
}

// tensorConstant checks a tensor that is made of its elements, or of tensors with one dimension less.
func tensorConstant(c *checker) {
	t := c.result
	shape := c.Ref(t, 2)
	c.Need(len(t.Args) == 3, "%s must have a shape", t)
	c.count(c.Ref(shape, 0).Value())
	rank, known := c.Ref(t, 1).Value()
	if rank == 1 {
		c.rest(0, is.Same, t.Elem)
	}
	for i := 0; known && rank > 1 && c.has(i); i++ {
		inner := c.typ(i)
		innerRank, known := c.Ref(inner, 1).Value()
		fits := inner.Is(is.Tensor) && inner.Elem == t.Elem && len(inner.Args) == 3 && (!known || innerRank == rank-1)
		for j, size := range c.Refs(c.Ref(inner, 2)) {
			c.Spend(1)
			fits = fits && c.CanEqual(size, c.Ref(shape, j+1))
		}
		c.Need(fits, "its constituent %s must be a tensor like it, without the first dimension", c.arg(i))
	}
}
