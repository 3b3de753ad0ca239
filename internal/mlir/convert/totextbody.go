package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (t *textConverter) function(function ir.Op) {
	m := t.m
	if m.Code(function) == spirv.OpGraphARM {
		t.graph(function)
	}
	t.resultAnnotations(function)
	t.annotateSymbol(function)
	var dicts []ir.Attr
	for _, v := range m.Params(function) {
		dicts = append(dicts, mlir.DictAttr(m, t.parameterAnnotations(v)))
	}
	m.SetAttr(function, "arg_attrs", mlir.DictsAttr(m, dicts))
	t.region(function)
	if !t.keepAll {
		t.blocks.function(function)
	}
}

func (t *textConverter) region(owner ir.Op) {
	m := t.m
	for b := range m.Blocks(owner) {
		for op := range m.Ops(b) {
			if m.FirstBlock(op) != 0 {
				t.region(op)
			} else {
				t.instruction(op)
			}
		}
		t.annotateBlock(b)
	}
}

func (t *textConverter) isGlobal(v ir.Value) bool {
	return t.m.BlockOf(v) == 0 || t.m.BlockOf(v) == t.body
}

func (t *textConverter) instruction(op ir.Op) {
	t.newerOp(op)
	m, code := t.m, t.m.Code(op)
	if code == spirv.OpNop && !t.keepAll {
		m.Erase(op)
		return
	}
	if m.Name(op) != "" || len(m.Decorations(op)) > 0 {
		m.SetAttrs(op, t.takeAnnotations(op, code != spirv.OpCompositeExtract && code != spirv.OpCompositeInsert))
	}
	if code == spirv.OpGenericCastToPtrExplicit && spirv.StorageClass(m.Lit(op, 0)) == m.Storage(op) {
		m.SetLits(op)
	}
	operands := t.memoryOperands(op)

	// MLIR wants nothing else in the first block of a loop or the last of a construct.
	at, b := op, m.BlockOf(op)
	if owner := m.Owner(b); ir.IsConstruct(m.Code(owner)) && (code == spirv.OpMerge || b == m.FirstBlock(owner) && op == m.FirstOp(b) && op == m.LastOp(b)) {
		at = owner
	}
	for use, v := range m.Operands(op) {
		if !t.isGlobal(v) {
			continue
		}
		switch i := m.ArgIndex(use); {
		case i >= 0 && isProperty(code, i):
		case i >= 0 && isEnumOperand(code, i):
			m.SetUse(use, t.enumOperand(v, op))
		case i >= operands, i >= 0 && (code == spirv.OpExtInst || code == spirv.OpExtInstWithForwardRefsKHR),
			m.Type(v) == 0, ir.IsFunction(m.Code(v)), m.Code(v) == spirv.OpTypeValue:
			m.SetUse(use, t.inPlace(v, op))
		default:
			m.SetUse(use, t.materialize(v, at))
		}
	}
}

// isEnumOperand reports whether the Arg at an index is a scope, memory semantics or a layout.
func isEnumOperand(code spirv.Op, index int) bool {
	for _, operand := range code.Info().Operands {
		if !mlir.IsID(operand.Kind) {
			continue
		}
		if index--; index < 0 {
			isLayout := operand.Name == "MemoryLayout" && opname.InMLIR(code)
			return isLayout || mlir.EnumOfID(operand.Kind) != spirv.KindNone
		}
	}
	return false
}

func (t *textConverter) enumOperand(v ir.Value, user ir.Op) ir.Value {
	if bits, ok := t.m.ScalarBits(v); ok && (t.m.Type(v) == ir.U32 || t.m.Type(v) == ir.S32) {
		return t.m.ConstU32(uint32(bits))
	}
	return t.inPlace(v, user)
}

// materialize inserts, before an op, one that yields a global as an SSA value.
func (t *textConverter) materialize(v ir.Value, before ir.Op) (op ir.Op) {
	m, b := t.m, t.m.Before(before)
	switch code := m.Code(v); {
	case isConstantLike(code):
		op = t.insertConstant(v, b)
		m.SetAttr(op, "value", t.valueFor(op, v))
	case code == spirv.OpGlobalVariable:
		op = b.Op(spirv.OpAddressOf, m.Type(v), v)
	case code == spirv.OpGraphConstantARM:
		op = b.OpLits(code, m.Type(v), nil, m.Lits(v)...)
	case code == spirv.OpSpecConstantOp && t.isInlined(v):
		args := slices.Clone(m.Args(v))
		for i, arg := range args {
			args[i] = t.materialize(arg, before)
		}
		op = b.Op(spirv.OpSpecConstantOperation, m.Type(v))
		inside := m.AtEnd(m.AddBlock(op), op)
		inside.Op(spirv.OpYield, 0, inside.OpLits(spirv.CoreOp(m.Lit(v, 0)), m.Type(v), args, m.Lits(v)[1:]...))
	default:
		op = b.Op(spirv.OpReferenceOf, m.Type(v), t.inPlace(v, before))
	}
	m.SetPlace(op, m.Pos(before), 0)
	return op
}

// isInlined reports whether each use of an OpSpecConstantOp gets its own spirv.SpecConstantOperation, as in
// MLIR. That loses its name and repeats its whole expression, so a large or decorated one stays a symbol.
func (t *textConverter) isInlined(op ir.Op) bool {
	const mostOps = 64
	if t.keepAll || len(t.m.Decorations(op).Without(spirv.DecorationRelaxedPrecision)) > 0 || !opname.InMLIR(spirv.CoreOp(t.m.Lit(op, 0))) {
		return false
	}
	if t.cost.Get(op) == 0 {
		cost := 1
		for _, arg := range t.m.Args(op) {
			if t.m.Code(arg) == spirv.OpSpecConstantOp && t.isInlined(arg) {
				cost += t.cost.Get(arg)
			}
		}
		t.cost.Set(op, cost)
	}
	return t.cost.Get(op) <= mostOps
}
