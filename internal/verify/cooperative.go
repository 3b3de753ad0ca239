package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of SPV_KHR_cooperative_matrix.
var (
	cooperativeLoad   = rule{operands: []want{pointer, int32Scalar}, more: (*Verifier).cooperativeLoad}
	cooperativeStore  = rule{operands: []want{pointer, anything, int32Scalar}, more: (*Verifier).cooperativeStore}
	cooperativeMulAdd = rule{more: (*Verifier).cooperativeMulAdd}
)

// cooperativeMatrix is the operands of the type. Any of them may be a specialization constant.
type cooperativeMatrix struct{ scope, rows, columns, use ir.Attr }

func (v *Verifier) cooperativeMatrix(t ir.Type, what string) cooperativeMatrix {
	info := v.m.Info(t)
	params := v.m.Elems(info.Params)
	if info.Op != spirv.OpTypeCooperativeMatrixKHR || len(params) != 5 {
		v.fail("%s must be a cooperative matrix, but is %s", what, v.show(t))
	}
	return cooperativeMatrix{params[1], params[2], params[3], params[4]}
}

func (v *Verifier) cooperativeLoad() {
	v.cooperativeMatrix(v.result, "the result")
	v.cooperativeAccess(1)
	v.memoryMask(spirv.MemoryAccessMakePointerAvailable)
}

func (v *Verifier) cooperativeStore() {
	v.cooperativeMatrix(v.operand(1), "the object")
	v.cooperativeAccess(2)
	v.memoryMask(spirv.MemoryAccessMakePointerVisible)
}

// cooperativeAccess takes the index of the layout, which the stride may follow.
func (v *Verifier) cooperativeAccess(layout int) {
	if t := v.m.Pointee(v.args[0]); t != 0 && v.types[t].is&numbers == 0 {
		v.failOperand(0, "a pointer to a scalar or vector of numbers")
	}
	if !v.isConstant(v.args[layout]) {
		v.fail("the layout %s must be a constant", v.m.Label(v.args[layout]))
	}
	if len(v.args) > layout+1 {
		v.expectOperand(layout+1, intScalar)
	}
}

func (v *Verifier) cooperativeMulAdd() {
	a, b := v.cooperativeMatrix(v.operand(0), "A"), v.cooperativeMatrix(v.operand(1), "B")
	c, result := v.cooperativeMatrix(v.operand(2), "C"), v.cooperativeMatrix(v.result, "the result")
	for i, matrix := range [...]cooperativeMatrix{a, b, c, result} {
		want := spirv.CooperativeMatrixUse(min(i, 2))
		if use := v.m.AttrInfo(matrix.use); use.Kind == ir.AttrInt && use.Bits != uint64(want) {
			v.fail("%s must have the use %s", [...]string{"A", "B", "C", "the result"}[i], want)
		}
	}
	v.agree("scope", a.scope, b.scope, c.scope, result.scope)
	v.agree("size M", a.rows, c.rows, result.rows)
	v.agree("size N", b.columns, c.columns, result.columns)
	v.agree("size K", a.columns, b.rows)
}

// agree checks that those operands of types that no specialization can change are equal.
func (v *Verifier) agree(what string, operands ...ir.Attr) {
	var known *ir.AttrInfo
	for _, operand := range operands {
		switch info := v.m.AttrInfo(operand); {
		case info.Kind != ir.AttrInt:
		case known == nil:
			known = info
		case info.Bits != known.Bits:
			v.fail("the matrices must agree on the %s, but found %d and %d", what, known.Bits, info.Bits)
		}
	}
}
