package instruction

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// The operands of the type of a cooperative matrix.
const (
	matrixScope = 1 + iota
	matrixRows
	matrixColumns
	matrixUse
)

var cooperativeRows = []row{
	{"TypeCooperativeMatrixKHR TypeCooperativeMatrixNV", wants{is.Any, is.Any, intConstant, intConstant, intConstant, intConstant}, matrixType},
	{"CooperativeMatrixLengthKHR CooperativeMatrixLengthNV", wants{is.Uint32}, func(c *checker) { c.kindOfMatrix(c.arg(0)) }},
	{"CooperativeMatrixLoadKHR", wants{is.Any, is.Pointer, is.Int32 | is.Constant, is.Int}, func(c *checker) { c.matrixMemory(c.result, 1) }},
	{"CooperativeMatrixStoreKHR", wants{is.Any, is.Pointer, is.Any, is.Int32 | is.Constant, is.Int}, func(c *checker) { c.matrixMemory(c.typ(1), 2) }},
	{"CooperativeMatrixLoadNV", wants{is.Any, is.Pointer, is.Int, is.Bool | is.Constant}, func(c *checker) { c.matrixMemory(c.result, 1) }},
	{"CooperativeMatrixStoreNV", wants{is.Any, is.Pointer, is.Any, is.Int, is.Bool | is.Constant}, func(c *checker) { c.matrixMemory(c.typ(1), 2) }},
	{"CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV", nil, multiplyMatrices},
	{"CooperativeMatrixConvertNV CooperativeMatrixTransposeNV", wants{is.Cooperative, is.Cooperative}, func(c *checker) {
		transposed := c.op == spirv.OpCooperativeMatrixTransposeNV
		c.sameSize(c.result, c.typ(0), transposed)
		c.use(c.typ(0), spirv.CooperativeMatrixUseMatrixAccumulatorKHR)
		if transposed {
			c.use(c.result, spirv.CooperativeMatrixUseMatrixBKHR)
		} else {
			c.operand(0, is.Cooperative|is.SameComponent)
		}
	}},
	{"CooperativeMatrixReduceNV", wants{is.Cooperative, is.Cooperative | is.SameComponent}, reduceMatrix},
	{"CooperativeMatrixPerElementOpNV", wants{is.Cooperative, is.Same}, func(c *checker) {
		signature := c.callback(1, c.result.Elem, max(len(c.args)+1, len(c.Ref(c.arg(1), 1).Members)))
		c.Expect("the row that the function takes", signature.Member(0), is.Int32, nil)
		c.Expect("the column that the function takes", signature.Member(1), is.Int32, nil)
		c.Expect("the element that the function takes", signature.Member(2), is.Same, c.result.Elem)
	}},
	{"CooperativeMatrixLoadTensorNV", wants{is.Cooperative, is.Pointer, is.Same, is.TensorLayout}, tensorAccess},
	{"CooperativeMatrixStoreTensorNV", wants{is.Any, is.Pointer, is.Cooperative, is.TensorLayout}, tensorAccess},

	{"BitCastArrayQCOM", wants{is.Array, is.Array}, func(c *checker) {
		c.Need(c.arrayBits(c.result) == c.arrayBits(c.typ(0)), "%s and %s must have as many bits", c.result, c.typ(0))
	}},
	{"ExtractSubArrayQCOM", wants{is.Array, is.Array, is.Int32}, func(c *checker) {
		c.arrayBits(c.result)
		c.Expect("an element of the result", c.result.Elem, is.Same, c.typ(0).Elem)
	}},
	{"CompositeConstructCoopMatQCOM", wants{is.Cooperative, is.Array}, func(c *checker) { c.matrixRow(c.result, c.typ(0)) }},
	{"CompositeExtractCoopMatQCOM", wants{is.Array, is.Cooperative}, func(c *checker) { c.matrixRow(c.typ(0), c.result) }},
}

func matrixType(c *checker) {
	c.isType(0, is.Number)
	if c.In.Holds(listing.BFloat16) {
		c.NeedCapability("a matrix of bfloat16", spirv.CapabilityBFloat16CooperativeMatrixKHR)
	} else if c.In.Holds(listing.Float8) {
		c.NeedCapability("a matrix of 8-bit floats", spirv.CapabilityFloat8CooperativeMatrixEXT)
	}
	scope, known := c.arg(matrixScope).Value()
	if !known || c.op == spirv.OpTypeCooperativeMatrixNV || spirv.Scope(scope) == spirv.ScopeSubgroup {
		return
	}
	c.Cite("Scope-12243", spirv.Scope(scope) == spirv.ScopeWorkgroup, "its scope must be Subgroup or Workgroup")
	for i := 0; i < len(c.Entries) && spirv.Scope(scope) == spirv.ScopeWorkgroup; i++ {
		e := c.Entries[i]
		c.Spend(1)
		c.Need(e.Count(spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId) > 0, "a matrix of the workgroup needs LocalSize or LocalSizeId")
		for j, size := range c.Refs(e.Mode(spirv.ExecutionModeLocalSizeId)) {
			c.Need(j == 0 || size.At < c.In.At, "a matrix of the workgroup must come after %s, which gives the workgroup's size", size)
		}
	}
}

// kindOfMatrix checks that t is a cooperative matrix of the same extension as the instruction.
func (c *checker) kindOfMatrix(t *inst) {
	want := spirv.OpTypeCooperativeMatrixKHR
	if strings.HasSuffix(c.op.String(), "NV") {
		want = spirv.OpTypeCooperativeMatrixNV
	}
	c.Need(t.Op == want, "%s must be an %v", t, want)
}

// agree checks that an operand of the type a can equal one of the type b.
func (c *checker) agree(a *inst, i int, b *inst, j int) {
	names := [...]string{matrixScope: "scope", matrixRows: "rows", matrixColumns: "columns"}
	c.Need(c.CanEqual(c.Ref(a, i), c.Ref(b, j)), "the %s of %s must equal the %s of %s", names[i], a, names[j], b)
}

func (c *checker) sameSize(a, b *inst, transposed bool) {
	rows, columns := matrixRows, matrixColumns
	if transposed {
		rows, columns = columns, rows
	}
	c.agree(a, matrixScope, b, matrixScope)
	c.agree(a, matrixRows, b, rows)
	c.agree(a, matrixColumns, b, columns)
}

func (c *checker) use(t *inst, want spirv.CooperativeMatrixUse) {
	use, known := c.Ref(t, matrixUse).Value()
	c.Need(!known || spirv.CooperativeMatrixUse(use) == want, "the use of %s must be %v", t, want)
}

// sharedPointer checks the pointer through which cooperating invocations access memory.
func (c *checker) sharedPointer(i int) {
	isFree := !c.IsVulkan() && strings.HasSuffix(c.op.String(), "KHR")
	c.Cite("Pointer-08973", isFree || c.typ(i).PointsInto(spirv.StorageClassWorkgroup, spirv.StorageClassStorageBuffer, spirv.StorageClassPhysicalStorageBuffer),
		"%s must point into Workgroup, StorageBuffer or PhysicalStorageBuffer", c.arg(i))
}

// sharedAccess checks the memory operands at index i of a cooperative load or store, if it has any.
func (c *checker) sharedAccess(i int) {
	if c.sharedPointer(0); !c.has(i) {
		return
	}
	if c.result == listing.None {
		c.access(i, listing.None, nil, c.typ(0))
	} else {
		c.access(i, listing.None, c.typ(0), nil)
	}
}

// matrixMemory checks a load or store of the matrix t. The two operands that say how it is laid out start at index i.
func (c *checker) matrixMemory(t *inst, i int) {
	c.kindOfMatrix(t)
	c.pointsTo(0, is.Numbers, nil)
	c.sharedAccess(i + 2)
	value, known := c.arg(i).Value()
	if !known || t.Op != spirv.OpTypeCooperativeMatrixKHR {
		return
	}
	layout := spirv.CooperativeMatrixLayout(value)
	c.Need(c.has(i+1) || spirv.KindCooperativeMatrixLayout.Enumerant(uint32(value)) == nil, "the layout %v needs a stride", layout)
	if layout == spirv.CooperativeMatrixLayoutRowBlockedInterleavedARM || layout == spirv.CooperativeMatrixLayoutColumnBlockedInterleavedARM {
		c.NeedCapability("an interleaved layout", spirv.CapabilityCooperativeMatrixLayoutsARM)
		c.operand(i+1, is.Constant)
		stride, known := c.arg(i + 1).Value()
		c.Need(!known || stride == 1 || stride == 2 || stride == 4, "the stride of an interleaved layout must be 1, 2 or 4")
		along, across := matrixColumns, matrixRows
		if layout == spirv.CooperativeMatrixLayoutColumnBlockedInterleavedARM {
			along, across = across, along
		}
		length, _ := c.Ref(t, along).Value()
		count, _ := c.Ref(t, across).Value()
		c.Need(c.Failed() || !known || length*uint64(t.Width)%(128*stride) == 0 && count%4 == 0, "%s is no whole number of interleaved blocks", t)
	}
}

func multiplyMatrices(c *checker) {
	a, b, sum := c.typ(0), c.typ(1), c.typ(2)
	for i, t := range [...]*inst{a, b, sum, c.result} {
		c.kindOfMatrix(t)
		c.use(t, spirv.CooperativeMatrixUse(min(i, 2)))
		c.agree(t, matrixScope, a, matrixScope)
	}
	c.agree(a, matrixColumns, b, matrixRows)
	for _, t := range [...]*inst{sum, c.result} {
		c.agree(t, matrixRows, a, matrixRows)
		c.agree(t, matrixColumns, b, matrixColumns)
	}
}

// callback checks that the operand at index i is a function with a result and a number of parameters, and returns its type.
func (c *checker) callback(i int, result *inst, parameters int) *inst {
	signature := c.Ref(c.arg(i), 1)
	c.Need(c.arg(i).Op == spirv.OpFunction && signature.Elem == result && len(signature.Members) == parameters,
		"%s must be a function that takes %d parameters and returns %s", c.arg(i), parameters, result)
	return signature
}

func reduceMatrix(c *checker) {
	from, reduce := c.typ(0), spirv.CooperativeMatrixReduce(c.word(1))
	c.agree(c.result, matrixScope, from, matrixScope)
	c.use(from, spirv.CooperativeMatrixUseMatrixAccumulatorKHR)
	c.use(c.result, spirv.CooperativeMatrixUseMatrixAccumulatorKHR)
	switch {
	case reduce == spirv.CooperativeMatrixReduceRow:
		c.agree(c.result, matrixRows, from, matrixRows)
	case reduce == spirv.CooperativeMatrixReduceColumn:
		c.agree(c.result, matrixColumns, from, matrixColumns)
	case reduce&spirv.CooperativeMatrixReduce2x2 != 0:
		c.Need(reduce == spirv.CooperativeMatrixReduce2x2, "2x2 cannot go with Row or Column")
		for _, i := range [...]int{matrixRows, matrixColumns} {
			half, knownHalf := c.Ref(c.result, i).Value()
			whole, knownWhole := c.Ref(from, i).Value()
			c.Need(!knownHalf || !knownWhole || half == whole/2, "the result must have half the rows and half the columns")
		}
	}
	for _, t := range c.callback(2, from.Elem, 2).Members {
		c.Expect("what the function combines", t, is.Same, from.Elem)
	}
}

func tensorAccess(c *checker) {
	c.sharedAccess(3)
	at := slices.Index(c.Kinds(c.In), spirv.KindTensorAddressingOperands)
	mask := spirv.TensorAddressingOperands(c.word(at))
	if mask&spirv.TensorAddressingOperandsTensorView != 0 {
		at++
		c.operand(at, is.TensorView)
	}
	if mask&spirv.TensorAddressingOperandsDecodeFunc == 0 {
		return
	}
	signature := c.callback(at+1, c.result.Elem, 3)
	c.Need(signature.Member(0).PointsInto(spirv.StorageClassPhysicalStorageBuffer), "the function that decodes must first take a physical pointer")
	for i := 1; i < 3; i++ {
		t := signature.Member(i)
		c.Need(t.Is(is.Array) && t.Elem.Is(is.Int32) && c.CanEqual(c.Ref(t, 1), c.Ref(c.typ(2), 0)), "the function that decodes must take coordinates with a 32-bit integer for each dimension")
	}
}

// arrayBits checks an array that stands for a row of a matrix, and returns its size.
func (c *checker) arrayBits(t *inst) uint64 {
	c.Need(t.Elem.Is(is.Number|is.Bits32) || t.Elem.Is(is.Float|is.Bits16), "%s must hold 32-bit numbers or halves", t)
	length, _ := c.Length(t)
	return length * uint64(t.Elem.Width)
}

// matrixRow checks the array in which an invocation has its row of a matrix, or for a right factor its column.
func (c *checker) matrixRow(matrix, array *inst) {
	use, _ := c.Ref(matrix, matrixUse).Value()
	along := matrixColumns
	if spirv.CooperativeMatrixUse(use) == spirv.CooperativeMatrixUseMatrixBKHR {
		along = matrixRows
	}
	count, known := c.Ref(matrix, along).Value()
	size, integers := count*uint64(matrix.Width), is.Int32
	if spirv.CooperativeMatrixUse(use) != spirv.CooperativeMatrixUseMatrixAccumulatorKHR {
		integers = is.Int | is.Bits8
		c.Need(!known || size == 256, "the rows of a left factor and the columns of a right one must have 256 bits")
	}
	c.Need(matrix.Elem.Is(integers) || matrix.Elem.Is(is.Float|is.Bits16Or32), "the matrix must hold floats of 16 or 32 bits, or else each element must be %v", integers)
	length, fixed := c.Length(array)
	c.Need((array.Elem == matrix.Elem || array.Elem.Is(is.Uint32)) && (!known || !fixed || length*uint64(array.Elem.Width) == size),
		"%s must hold the %d bits of the matrix, as its elements or as u32", array, size)
}
