package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (t *texter) function(function ir.Op) {
	m := t.m
	if m.Code(function) == spirv.OpGraphARM {
		t.graph(function)
	}
	t.annotateSymbol(function)
	var dicts []ir.Attr
	for _, v := range m.Params(function) {
		dicts = append(dicts, dictAttr(m, t.parameterNotes(v)))
	}
	m.SetAttr(function, "arg_attrs", dictsAttr(m, dicts))
	t.region(function)
	if !t.keepAll {
		t.arranger.function(function)
	}
}

func (t *texter) region(owner ir.Op) {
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

func (t *texter) isGlobal(v ir.Value) bool { return t.m.BlockOf(v) == 0 || t.m.BlockOf(v) == t.body }

func (t *texter) instruction(op ir.Op) {
	m, code := t.m, t.m.Code(op)
	if code == spirv.OpNop && !t.keepAll {
		m.Erase(op)
		return
	}
	if m.Name(op) != "" || len(m.Decorations(op)) > 0 {
		m.SetAttrs(op, t.takeNotes(op, code != spirv.OpCompositeExtract && code != spirv.OpCompositeInsert))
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
		if !isID(operand.Kind) {
			continue
		}
		if index--; index < 0 {
			isLayout := operand.Name == "MemoryLayout" && opname.InMLIR(code)
			return isLayout || enumBehind(operand.Kind) != spirv.KindNone
		}
	}
	return false
}

func (t *texter) enumOperand(v ir.Value, user ir.Op) ir.Value {
	if bits, ok := t.m.ScalarBits(v); ok && (t.m.Type(v) == ir.U32 || t.m.Type(v) == ir.S32) {
		return t.m.ConstU32(uint32(bits))
	}
	return t.inPlace(v, user)
}

// accessName returns the attribute that holds the memory operands of an op, or "" if it has none.
func accessName(code spirv.Op) string {
	switch code {
	case spirv.OpLoad, spirv.OpStore, spirv.OpCopyMemory:
		return "memory_access"
	case spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixStoreKHR:
		return "memory_operand"
	}
	return ""
}

// accessScopes are the bits of a memory access that take a scope, in the order of their operands.
var accessScopes = [...]struct {
	bit  spirv.MemoryAccess
	name string
}{{spirv.MemoryAccessMakePointerAvailable, "availability_scope"}, {spirv.MemoryAccessMakePointerVisible, "visibility_scope"}}

// memoryOperands turns the memory operands of op into attributes, if these can hold
// them. It returns how many Args come before those that are left to be written in place.
func (t *texter) memoryOperands(op ir.Op) int {
	m, name := t.m, accessName(t.m.Code(op))
	args, lits := m.Args(op), m.Lits(op)
	if name == "" || len(lits) == 0 {
		return len(args)
	}
	fixed := min(len(args), syntaxOf(m.Code(op)).fixed+int(bit(name == "memory_operand")))
	attrs, scopes := attrList(slices.Clone(m.Attrs(op))), args[fixed:]
	for _, prefix := range [...]string{"", "source_"} {
		if len(lits) == 0 {
			break
		}
		access := spirv.MemoryAccess(lits[0])
		attrs.add(prefix+name, EnumAttr(m, spirv.KindMemoryAccess, lits[0]))
		if lits = lits[1:]; access&spirv.MemoryAccessAligned != 0 && len(lits) > 0 {
			attrs.add(prefix+"alignment", m.IntAttr(ir.U32, uint64(lits[0])))
			lits = lits[1:]
		}
		for _, scope := range accessScopes {
			if access&scope.bit == 0 || len(scopes) == 0 {
				continue
			}
			bits, ok := m.ScalarBits(scopes[0])
			if !ok || m.Kind(m.Type(scopes[0])) != ir.KindInt || !isKnown(spirv.KindScope, bits) || attrs.get(scope.name) != 0 {
				return fixed
			}
			attrs.add(scope.name, EnumAttr(m, spirv.KindScope, uint32(bits)))
			scopes = scopes[1:]
		}
	}
	if len(scopes) == 0 {
		sortAttrs(attrs)
		m.SetAttrs(op, attrs)
		m.SetArgs(op, args[:fixed]...)
		m.SetLits(op)
	}
	return fixed
}

// materialize makes an op, before another, that gives the value of a global.
func (t *texter) materialize(v ir.Value, before ir.Op) (op ir.Op) {
	m, b := t.m, t.m.Before(before)
	switch code := m.Code(v); {
	case isValueOp(code):
		op = t.copyAt(v, b)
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

// isInlined reports whether each use of an OpSpecConstantOp gets a spirv.SpecConstantOperation.
// That loses its name, and repeats all that it is computed from.
func (t *texter) isInlined(op ir.Op) bool {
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
