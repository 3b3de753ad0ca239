package mlir

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// An op of another dialect is an OpForeign. It holds its own text, with a hole for each thing that a
// pass or the printer may change:
//
//	%r = scf.for %i = %a to %b step %c { ... }
//	     name    _    _     _       _  _
//
// Its Args are the values that the text names, in order, those that it binds for a region included. It has
// Results and Successors, but passes nothing to the latter. If it has regions, it has one block with an
// OpForeignRegion for each. A value that a custom form defines has no type until a use states one.

// The attributes of an OpForeign, and of the values that it defines.
const (
	ForeignName  = OwnPrefix + "foreign.name"  // the op's name, or the name that a value had in the text
	ForeignParts = OwnPrefix + "foreign.parts" // an array of strings, and of a WordAttr for each Hole
)

// A Hole is a part of a foreign op that is not kept as text.
type Hole uint64

// The holes. Each of the first three stands for the op's next one of its kind.
const (
	ValueHole Hole = iota + 1
	SuccessorHole
	RegionHole
	LocationHole // of the value before it
)

// OpName returns the name of any op of the text form. A region of a foreign op has the name of that op.
func OpName(m *ir.Module, op ir.Op) string {
	switch m.Code(op) {
	case spirv.OpForeignRegion:
		return OpName(m, m.Parent(op))
	case spirv.OpForeign:
		return m.AttrInfo(m.Attr(op, ForeignName)).Text
	}
	return opname.Of(m.Code(op))
}

// IsForeign reports whether op is of another dialect, or is a region of one that is.
func IsForeign(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpForeign || m.Code(op) == spirv.OpForeignRegion
}

// NamesModule reports whether a foreign op is taken for a symbol table. Text does not show an op's traits,
// so this goes by the convention that gpu.module follows.
func NamesModule(name string) bool { return strings.HasSuffix(name, ".module") }

// NamesFunction is NamesModule for functions, such as gpu.func and llvm.func.
func NamesFunction(name string) bool { return strings.HasSuffix(name, ".func") }

// IsSymbolTable reports whether op is a module, or the region of a foreign one.
func IsSymbolTable(m *ir.Module, op ir.Op) bool {
	return ir.IsModule(m.Code(op)) || m.Code(op) == spirv.OpForeignRegion && NamesModule(OpName(m, op))
}

// IsForeignBody reports whether op is the region of a foreign function.
func IsForeignBody(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpForeignRegion && NamesFunction(OpName(m, op))
}

// HasForeignFlow reports whether a foreign op in a function has regions or successors. Which values then
// reach which block arguments is unknown.
func HasForeignFlow(m *ir.Module, function ir.Op) bool {
	if !m.MayHave(spirv.OpForeign) {
		return false
	}
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpForeign && (m.FirstBlock(op) != 0 || len(m.Successors(op)) > 0) {
			return true
		}
	}
	return false
}

// IsSmallFloat reports whether t is one of the 4-, 6- and 8-bit microscaling floats, which the dialect has
// and the IR keeps as foreign types.
func IsSmallFloat(m *ir.Module, t ir.Type) bool {
	switch foreignText(m, t) {
	case "f4E2M1FN", "f6E2M3FN", "f6E3M2FN", "f8E8M0FNU":
		return true
	}
	return false
}
