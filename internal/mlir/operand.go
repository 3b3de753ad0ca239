package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// An instruction that MLIR lacks lists its operands in the grammar's order:
//
//	%old = spirv.AtomicFlagTestAndSet %p, <Device>, <None> : !spirv.ptr<i32, Workgroup> -> i1
//	spirv.SpecConstantOp @twice(<IMul>, @n, (2 : i32)) : i32

// IsID reports whether operands of a kind are ids.
func IsID(kind spirv.Kind) bool { return kind.Info().Category == spirv.CategoryId }

// IsEnum reports whether operands of a kind are enumerants or masks of them.
func IsEnum(kind spirv.Kind) bool {
	category := kind.Info().Category
	return category == spirv.CategoryValueEnum || category == spirv.CategoryBitEnum
}

// EnumOfID returns the enum whose values an id operand of a kind holds (a scope or memory semantics), or
// KindNone.
func EnumOfID(kind spirv.Kind) spirv.Kind {
	switch kind {
	case spirv.KindIdScope:
		return spirv.KindScope
	case spirv.KindIdMemorySemantics:
		return spirv.KindMemorySemantics
	}
	return spirv.KindNone
}

// ImportedSet returns the set of instructions that an OpExtInstImport names.
func ImportedSet(m *ir.Module, imported ir.Value) spirv.Set {
	if m.Code(imported) != spirv.OpExtInstImport {
		return spirv.SetUnknown
	}
	name, _ := spirv.DecodeString(m.Lits(imported))
	return spirv.ImportedSet(name)
}

var anyIDs = []spirv.Operand{{Kind: spirv.KindIdRef, Quantifier: spirv.Variadic}}

// FeedLiteral gives a cursor the value of a literal operand, which may decide the operands that follow. It
// reports whether the value is valid for its kind. The set matters only for the number of an extended
// instruction.
func FeedLiteral(c *spirv.Cursor, set spirv.Set, kind spirv.Kind, value uint32) bool {
	if kind != spirv.KindLiteralExtInstInteger {
		return c.Literal(kind, value)
	}
	if set == spirv.SetUnknown || spirv.IsNonSemantic(set.ImportName()) {
		c.Start(anyIDs)
		return true
	}
	c.Start(set.Op(value).Info().Operands)
	return set.Op(value) != spirv.OpNone
}

// WalkOperands calls visit, unless it is nil, with each operand of an instruction in the grammar's order:
// either one Arg or the Lits of one literal. It reports whether the operands fit the grammar.
func WalkOperands(m *ir.Module, c *spirv.Cursor, code spirv.Op, args []ir.Value, lits []uint32, visit func(spirv.Kind, ir.Value, []uint32)) bool {
	set := spirv.SetUnknown
	if len(args) > 0 {
		set = ImportedSet(m, args[0])
	}
	c.Start(code.Info().Operands)
	for len(args)+len(lits) > 0 {
		kind, size := c.Next(), 1
		var arg ir.Value
		switch {
		case IsID(kind) && len(args) > 0:
			arg, args, size = args[0], args[1:], 0
		case kind == spirv.KindNone || IsID(kind) || len(lits) == 0:
			return false
		case kind == spirv.KindLiteralString:
			if size = spirv.StringWords(lits); size == 0 {
				return false
			}
		case !FeedLiteral(c, set, kind, lits[0]):
			return false
		}
		if visit != nil {
			visit(kind, arg, lits[:size])
		}
		lits = lits[size:]
	}
	return c.Complete()
}
