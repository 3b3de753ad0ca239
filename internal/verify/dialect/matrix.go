package dialect

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (c *checker) columns(matrix ir.Type) int64 { return int64(c.m.Info(matrix).Len) }

func (c *checker) rows(matrix ir.Type) int64 { return c.lanes(c.m.Elem(matrix)) }

func vectorTimesScalar(c *checker) {
	switch {
	case c.in(0) != c.out:
		c.opErrorf("vector operand and result type mismatch")
	case c.in(1) != c.m.Elem(c.out):
		c.opErrorf("scalar operand and result element type match")
	}
}

func matrixTimesScalar(c *checker) {
	if c.element(c.in(0)) != c.in(1) {
		c.errorf("input matrix components' type and scaling value must have the same type")
	}
}

// scalesCooperative widens MatrixTimesScalar, which takes a cooperative matrix of any numbers.
func scalesCooperative(c *checker) *rule {
	if c.is(c.in(0), isCooperativeMatrix) && c.element(c.in(0)) == c.in(1) {
		return &cooperativeTimesScalar
	}
	return nil
}

func transpose(c *checker) {
	switch from, to := c.in(0), c.out; {
	case c.rows(from) != c.columns(to):
		c.errorf("input matrix rows count must be equal to output matrix columns count")
	case c.columns(from) != c.rows(to):
		c.errorf("input matrix columns count must be equal to output matrix rows count")
	case c.element(from) != c.element(to):
		c.errorf("input and output matrices must have the same component type")
	}
}

func matrixTimesVector(c *checker) {
	switch matrix, vector := c.in(0), c.in(1); {
	case c.columns(matrix) != c.lanes(vector):
		c.opErrorf("matrix columns (%d) must match vector operand size (%d)", c.columns(matrix), c.lanes(vector))
	case c.lanes(c.out) != c.rows(matrix):
		c.opErrorf("result size (%d) must match the matrix rows (%d)", c.lanes(c.out), c.rows(matrix))
	case c.element(matrix) != c.element(c.out):
		c.opErrorf("matrix and result element types must match")
	}
}

func vectorTimesMatrix(c *checker) {
	switch vector, matrix := c.in(0), c.in(1); {
	case c.rows(matrix) != c.lanes(vector):
		c.opErrorf("number of components in vector must equal the number of components in each column in matrix")
	case c.lanes(c.out) != c.columns(matrix):
		c.opErrorf("number of columns in matrix must equal the number of components in result")
	case c.element(matrix) != c.element(c.out):
		c.opErrorf("matrix must be a matrix with the same component type as the component type in result")
	}
}

func matrixTimesMatrix(c *checker) {
	switch left, right := c.in(0), c.in(1); {
	case c.columns(left) != c.rows(right):
		c.errorf("left matrix columns' count must be equal to the right matrix rows' count")
	case c.columns(right) != c.columns(c.out):
		c.errorf("right and result matrices must have equal columns' count")
	case c.element(right) != c.element(c.out):
		c.errorf("right and result matrices' component type must be the same")
	case c.element(left) != c.element(c.out):
		c.errorf("left and result matrices' component type must be the same")
	case c.rows(left) != c.rows(c.out):
		c.errorf("left and result matrices must have equal rows' count")
	}
}

// cooperativeShape is the parameters of a cooperative matrix type. Each is a number or a specialization constant.
type cooperativeShape struct{ scope, rows, columns, use parameter }

type parameter struct {
	kind ir.AttrKind
	bits uint64
}

func (c *checker) cooperative(t ir.Type) cooperativeShape {
	var list [5]parameter
	for i, a := range c.m.Elems(c.m.Info(t).Params) {
		if info := c.m.AttrInfo(a); i < len(list) {
			list[i] = parameter{info.Kind, info.Bits}
		}
	}
	return cooperativeShape{list[1], list[2], list[3], list[4]}
}

// differs reports whether p and q are unequal whatever specialization does.
func (p parameter) differs(q parameter) bool {
	return p.kind == ir.AttrInt && q.kind == ir.AttrInt && p != q
}

func equalButElement(c *checker, a, b ir.Type) bool { return c.cooperative(a) == c.cooperative(b) }

func cooperativeMulAdd(c *checker) {
	a, b, sum := c.cooperative(c.in(0)), c.cooperative(c.in(1)), c.cooperative(c.in(2))
	for i, use := range [...]parameter{a.use, b.use, sum.use} {
		if use.differs(parameter{ir.AttrInt, uint64(i)}) {
			c.opErrorf("operand #%d must be of use '%v'", i, [...]string{"MatrixA", "MatrixB", "MatrixAcc"}[i])
		}
	}
	switch {
	case a.scope.differs(b.scope) || a.scope.differs(sum.scope):
		c.opErrorf("matrix scope mismatch")
	case a.rows.differs(sum.rows):
		c.opErrorf("matrix size mismatch on dimension 'M'")
	case b.columns.differs(sum.columns):
		c.opErrorf("matrix size mismatch on dimension 'N'")
	case a.columns.differs(b.rows):
		c.opErrorf("matrix size mismatch on dimension 'K'")
	case c.m.Lit(c.op, 0) != 0 && (!c.is(c.in(0), isInt) || !c.is(c.in(1), isInt) || !c.is(c.in(2), isInt)):
		c.opErrorf("Matrix Operands require all matrix element types to be Integer Types")
	}
}

// lacksStride widens the load and the store of a cooperative matrix, whose stride only MLIR demands.
func lacksStride(c *checker) *rule {
	r := &storeWithoutStride
	if c.m.Code(c.op) == spirv.OpCooperativeMatrixLoadKHR {
		r = &loadWithoutStride
	}
	if len(c.operands) != len(r.in) {
		return nil
	}
	return r
}

func cooperativeAccess(c *checker) {
	m := c.m
	if t := m.Elem(c.in(0)); t != 0 && !c.is(t, isLanes) {
		c.opErrorf("Pointer must point to a scalar or vector type but provided %v", t)
	}
	access := spirv.MemoryAccess(m.AttrInfo(m.Attr(c.op, "memory_operand")).Bits)
	aligned, hasAlignment := access&spirv.MemoryAccessAligned != 0, m.Attr(c.op, "alignment") != 0
	switch loads := m.Code(c.op) == spirv.OpCooperativeMatrixLoadKHR; {
	case loads && access&spirv.MemoryAccessMakePointerAvailable != 0:
		c.opErrorf("not compatible with memory operand 'MakePointerAvailable'")
	case !loads && access&spirv.MemoryAccessMakePointerVisible != 0:
		c.opErrorf("not compatible with memory operand 'MakePointerVisible'")
	case aligned && !hasAlignment:
		c.opErrorf("missing value for the 'Aligned' memory operand")
	case hasAlignment && !aligned:
		c.opErrorf("found alignment attribute for non-'Aligned' memory operand")
	}
}

func cooperativeLength(c *checker) {
	if !c.is(c.m.Type(c.m.Arg(c.op, 0)), isCooperativeMatrix) {
		c.opErrorf("attribute 'cooperative_matrix_type' failed to satisfy constraint: type attribute of any SPIR-V cooperative matrix type")
	}
}
