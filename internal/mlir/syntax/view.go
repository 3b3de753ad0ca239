package syntax

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// opView is an op as MLIR sees it: SSA operands, result types, and attributes including its properties. The
// parser turns a view into Args and Lits, and the printer does the reverse.
type opView struct {
	code     spirv.Op
	def      *opdef.Def
	operands []ir.Value
	results  []ir.Type
	attrs    mlir.AttrList

	// op is the op that is being printed.
	op ir.Op
	// args and lits are those of the op that is being parsed.
	args []ir.Value
	lits []uint32
	// raw says that the properties cannot express the Args and Lits, which are given directly instead.
	raw bool
}

func (v *opView) reset() {
	v.operands = v.operands[:0]
	v.results = v.results[:0]
	v.attrs = v.attrs[:0]
	v.args = v.args[:0]
	v.lits = v.lits[:0]
	v.raw = false
}

// setCode sets the opcode and its definition, and reports whether the text form has such an op.
func (v *opView) setCode(code spirv.Op) bool {
	v.code, v.def = code, opdef.Of(code)
	return v.def != nil
}

// hasAnnotations reports whether v has an attribute that must not be lost. MLIR drops attributes where a
// custom form has no dictionary; the printer uses the generic form instead.
func (v *opView) hasAnnotations() bool { return slices.ContainsFunc(v.attrs, mlir.IsAnnotation) }

// isProperty reports whether the generic form writes an attribute of v inside "<{...}>".
func (v *opView) isProperty(name string) bool {
	return v.def.Property(name) != nil || name == opdef.IDsName || name == opdef.WordsName
}
