package pass

import (
	"fmt"
	"iter"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// isPure reports whether MLIR takes an op in a function to have no effects, so
// that it may be dropped when unused or stand in for an equal one. Loads and
// most image reads are not among those.
func isPure(m *ir.Module, op ir.Op) bool {
	switch code := m.Code(op); code {
	case spirv.OpConvertPtrToU, spirv.OpConvertUToPtr,
		spirv.OpConvertBF16ToFINTEL, spirv.OpConvertFToBF16INTEL, spirv.OpRoundFToTF32INTEL:
		return false
	case spirv.OpImageDrefGather, spirv.OpGraphConstantARM:
		return true
	default:
		return ir.TraitsOf(code).Has(ir.Pure) || isCollective(code)
	}
}

// isCollective reports whether an op is pure to MLIR although its result
// depends on which invocations run it together.
func isCollective(code spirv.Op) bool {
	switch code {
	case spirv.OpGroupBroadcast, spirv.OpGroupFAdd, spirv.OpGroupFMax, spirv.OpGroupFMin, spirv.OpGroupFMulKHR,
		spirv.OpGroupIAdd, spirv.OpGroupIMulKHR, spirv.OpGroupSMax, spirv.OpGroupSMin, spirv.OpGroupUMax, spirv.OpGroupUMin,
		spirv.OpGroupNonUniformBroadcast, spirv.OpGroupNonUniformRotateKHR, spirv.OpGroupNonUniformShuffle,
		spirv.OpGroupNonUniformShuffleDown, spirv.OpGroupNonUniformShuffleUp, spirv.OpGroupNonUniformShuffleXor:
		return true
	}
	return false
}

func isCommutative(code spirv.Op) bool {
	switch code {
	case spirv.OpIAdd, spirv.OpIMul, spirv.OpFAdd, spirv.OpFMul, spirv.OpSDot, spirv.OpUDot,
		spirv.OpIAddCarry, spirv.OpSMulExtended, spirv.OpUMulExtended,
		spirv.OpBitwiseAnd, spirv.OpBitwiseOr, spirv.OpBitwiseXor,
		spirv.OpLogicalAnd, spirv.OpLogicalOr, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual,
		spirv.OpIEqual, spirv.OpINotEqual, spirv.OpOrdered, spirv.OpUnordered,
		spirv.OpFOrdEqual, spirv.OpFOrdNotEqual, spirv.OpFUnordEqual, spirv.OpFUnordNotEqual:
		return true
	}
	return false
}

// isIsolated reports whether the region of op uses no value from outside, so that a pipeline can name it.
func isIsolated(code spirv.Op) bool {
	return code == spirv.OpBuiltinModule || code == spirv.OpModule || code == spirv.OpFuncFunc || code == spirv.OpFunction || code == spirv.OpGraphARM
}

func isDead(m *ir.Module, op ir.Op) bool { return isPure(m, op) && !m.IsUsed(op) }

// symbols yields the ops of root and of the modules in it that are no modules, or root itself if it is none.
// It looks through foreign ops, but yields the region of a foreign function.
func symbols(m *ir.Module, root ir.Op) iter.Seq[ir.Op] {
	return func(yield func(ir.Op) bool) { yieldSymbols(m, root, yield) }
}

func yieldSymbols(m *ir.Module, root ir.Op, yield func(ir.Op) bool) bool {
	if !ir.IsModule(m.Code(root)) && !mlir.IsForeign(m, root) || mlir.IsForeignBody(m, root) {
		return yield(root)
	}
	for b := range m.Blocks(root) {
		for op := range m.Ops(b) {
			if !yieldSymbols(m, op, yield) {
				return false
			}
		}
	}
	return true
}

// bodies yields the functions at or in root that have a body.
func bodies(m *ir.Module, root ir.Op) iter.Seq[ir.Op] {
	return func(yield func(ir.Op) bool) {
		for op := range symbols(m, root) {
			if (isIsolated(m.Code(op)) || mlir.IsForeignBody(m, op)) && m.FirstBlock(op) != 0 && !yield(op) {
				return
			}
		}
	}
}

// visibility returns "private", "nested", "public" or, which is public too, "".
func visibility(m *ir.Module, symbol ir.Op) string {
	return m.AttrInfo(m.Attr(symbol, "sym_visibility")).Text
}

// isNote reports whether an attribute only holds a name or the like.
func isNote(a ir.NamedAttr) bool { return strings.HasPrefix(a.Name, "spvkit.") }

// declaredVersion returns the version that the spirv.module around op requires, or zero.
func declaredVersion(m *ir.Module, op ir.Op) spirv.Version {
	for ; op != 0; op = m.Parent(op) {
		if m.Code(op) == spirv.OpModule {
			return m.Header(op).Version
		}
	}
	return 0
}

func isScalarOrVector(m *ir.Module, t ir.Type) bool {
	kind := m.Kind(t)
	return kind == ir.KindBool || kind == ir.KindInt || kind == ir.KindFloat || kind == ir.KindVector
}

// cannotLegalize is MLIR's error for an op that a pass should rewrite and cannot.
func cannotLegalize(m *ir.Module, op ir.Op, format string, args ...any) error {
	list := diag.Errorf(diag.Unsupported, m.Pos(op), "failed to legalize operation '%s' that was explicitly marked illegal", mlir.OpName(m, op))
	list[0].Notes = diag.List{{Severity: diag.Note, Pos: m.Pos(op), Message: fmt.Sprintf(format, args...)}}
	return list
}
