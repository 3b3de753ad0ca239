package opdef

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Property is an attribute that belongs to an op's definition.
type Property struct {
	Name     string
	Optional bool
	Home     Home
	Kind     ir.AttrKind  // AttrNone if it may be of several
	Enum     spirv.Kind   // of an AttrEnum; KindNone if the grammar lacks it
	Names    *opname.Enum // of an AttrEnum
	record   string       // of an AttrRecord
	// Constraint describes a valid value in MLIR's words, and holds checks what Kind alone does not.
	Constraint string
	holds      func(*ir.Module, ir.Attr) bool
}

// Home says where the IR keeps a property.
type Home uint8

// The homes of properties.
const (
	InAttrs   Home = iota // a named attribute of the op
	InArgs                // one Arg, written in place
	InArgList             // the remaining Args
	InLits                // Lits
	InType                // the op's Type
	InName                // the op's Name
	InHeader              // the module's Header
	InBits                // the Bits of a specialization constant
	InEdges               // implied by the successors and the operands that they are passed
)

// These properties give the Args and Lits of any op directly, where its own properties cannot.
// The first has an entry for each Arg: unit for an SSA operand, or else what is written in place.
const (
	IDsName   = "spvkit.ids"
	WordsName = "spvkit.words"
)

// newProperty returns the property with a name, which ends in "?" if it is optional. The slot "name=other" is
// a property that is defined like the other.
func newProperty(slot string) *Property {
	name, optional := strings.CutSuffix(slot, "?")
	name, like, _ := strings.Cut(name, "=")
	like = cmp.Or(like, name)
	prop, ok := enumProperty(like)
	if !ok {
		prop = otherProperty(like)
	}
	prop.Name, prop.Optional = name, optional
	return &prop
}

func enumProperty(name string) (Property, bool) {
	prop := Property{Kind: ir.AttrEnum, Home: InLits}
	switch name {
	case "execution_scope", "memory_scope":
		prop.Enum, prop.Home = spirv.KindScope, InArgs
	case "semantics", "memory_semantics", "equal_semantics", "unequal_semantics":
		prop.Enum, prop.Home = spirv.KindMemorySemantics, InArgs
	case "matrix_layout":
		prop.Enum, prop.Home, prop.Constraint = spirv.KindCooperativeMatrixLayout, InArgs, "valid SPIR-V Cooperative Matrix Layout (KHR)"
	case "matrix_operands":
		prop.Enum, prop.Constraint = spirv.KindCooperativeMatrixOperands, "valid SPIR-V Cooperative Matrix Operands (KHR)"
	case "memory_access", "source_memory_access", "memory_operand":
		prop.Enum, prop.Home = spirv.KindMemoryAccess, InAttrs
	case "format":
		prop.Enum = spirv.KindPackedVectorFormat
	default:
		enum := opname.EnumNamed("spirv." + name)
		if enum == nil || name == "built_in" {
			return prop, false
		}
		if prop.Enum = enum.Kind; enum.Kind == spirv.KindNone { // the specification takes the id of a constant
			prop.Names, prop.Home, prop.Constraint = enum, InArgs, "valid SPIR-V "+enum.Class
			return prop, true
		}
	}
	if prop.Names = opname.EnumOf(prop.Enum); prop.Constraint == "" {
		prop.Constraint = "valid SPIR-V " + prop.Enum.String()
	}
	return prop, true
}

func otherProperty(name string) Property {
	word := Property{Kind: ir.AttrInt, Constraint: "32-bit signless integer attribute", holds: mlir.IsI32Attr}
	text := Property{Kind: ir.AttrString, Constraint: "string attribute"}
	symbol := Property{Home: InArgs, Kind: ir.AttrSymbol, Constraint: "flat symbol reference attribute", holds: mlir.IsFlatSymbol}
	typeOf := func(home Home, wanted string, holds func(*ir.TypeInfo) bool) Property {
		return Property{Home: home, Kind: ir.AttrType, Constraint: wanted, holds: func(m *ir.Module, a ir.Attr) bool { return holds(m.Info(m.AttrInfo(a).Type)) }}
	}
	switch name {
	case "alignment", "source_alignment", "location", "binding", "descriptor_set":
		return word
	case "graph_constant_id", "opcode":
		return word.at(InLits)
	case "indices", "components", "values", "branch_weights", "parameters":
		return Property{Home: InLits, Kind: ir.AttrArray, Constraint: "32-bit integer array attribute", holds: eachIs(mlir.IsI32Attr)}
	case "built_in", "sym_visibility":
		return text
	case "name":
		return Property{Home: InLits, Kind: ir.AttrString, Constraint: "string attribute without a zero byte", holds: mlir.IsLiteralString}
	case "sym_name":
		text.holds = func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Text != "" }
		return text.at(InName)
	case "callee", "fn", "variable", "spec_const":
		return symbol
	case "initializer", "constituent":
		return Property{Home: InArgs, Constraint: symbol.Constraint, holds: mlir.IsSymbolOrConstant}
	case "interface":
		return Property{Home: InArgList, Kind: ir.AttrArray, Constraint: "symbol ref array attribute", holds: eachIs(mlir.IsFlatSymbol)}
	case "constituents":
		return Property{Home: InArgList, Kind: ir.AttrArray, Constraint: "symbol ref array attribute", holds: eachIs(mlir.IsSymbolOrConstant)}
	case "ids":
		isID := func(m *ir.Module, a ir.Attr) bool {
			return m.AttrInfo(a).Kind == ir.AttrType || mlir.IsSymbolOrConstant(m, a)
		}
		return Property{Home: InArgList, Kind: ir.AttrArray, Constraint: "symbol ref array attribute", holds: eachIs(isID)}
	case "message_type":
		return Property{Home: InArgs, Kind: ir.AttrType, Constraint: "any type attribute"}
	case "type":
		return Property{Home: InType, Kind: ir.AttrType, Constraint: "any type attribute"}
	case "function_type":
		return typeOf(InType, "type attribute of function type", func(t *ir.TypeInfo) bool { return t.Kind == ir.KindFunction })
	case "cooperative_matrix_type":
		return typeOf(InArgs, "type attribute of any SPIR-V cooperative matrix type", func(t *ir.TypeInfo) bool { return t.Op == spirv.OpTypeCooperativeMatrixKHR })
	case "arg_attrs", "res_attrs":
		isDict := func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Kind == ir.AttrDict }
		return Property{Kind: ir.AttrArray, Constraint: "Array of dictionary attributes", holds: eachIs(isDict)}
	case "linkage_attributes":
		return Property{Kind: ir.AttrRecord, record: "spirv.linkage_attributes"}
	case "vce_triple":
		return Property{Home: InHeader, Kind: ir.AttrRecord, record: "spirv.vce", Constraint: "SPIR-V version-capability-extension attribute"}
	case "entry_point":
		return Property{Kind: ir.AttrInt, Constraint: "bool attribute", holds: func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Type == ir.Bool }}
	case "no_inline":
		return Property{Kind: ir.AttrUnit, Constraint: "unit attribute"}
	case "default_value":
		return Property{Home: InBits}
	case "literals":
		return Property{Home: InEdges, Kind: ir.AttrDense, Constraint: "integer elements attribute"}
	case "operandSegmentSizes", "case_operand_segments":
		return Property{Home: InEdges, Kind: ir.AttrDenseArray, Constraint: "i32 dense array attribute"}
	case "value":
		return Property{}
	}
	return tosaProperty(name)
}

func (prop Property) at(home Home) Property {
	prop.Home = home
	return prop
}

func eachIs(holds func(*ir.Module, ir.Attr) bool) func(*ir.Module, ir.Attr) bool {
	return func(m *ir.Module, list ir.Attr) bool {
		return !slices.ContainsFunc(m.Elems(list), func(a ir.Attr) bool { return !holds(m, a) })
	}
}

// HasKind reports whether a is the kind of attribute that prop takes.
func (prop *Property) HasKind(m *ir.Module, a ir.Attr) bool {
	switch info := m.AttrInfo(a); prop.Kind {
	case ir.AttrEnum:
		return info.Kind == prop.Kind && info.Text == prop.Names.Attr
	case ir.AttrRecord:
		return mlir.IsRecord(m, a, prop.record)
	default:
		return prop.Kind == ir.AttrNone || prop.Kind == info.Kind
	}
}

// Accepts reports whether a is a valid value of prop.
func (prop *Property) Accepts(m *ir.Module, a ir.Attr) bool {
	return prop.HasKind(m, a) && (prop.holds == nil || prop.holds(m, a))
}

// SymbolSlots are the properties of an instruction that stands in a module.
var SymbolSlots = []*Property{
	{Name: "sym_name", Optional: true, Home: InName, Kind: ir.AttrString, Constraint: "string attribute"},
	{Name: "type", Optional: true, Home: InType, Kind: ir.AttrType, Constraint: "any type attribute"},
}

// IsArgOrLit reports whether prop is stored among the operands of the SPIR-V instruction.
func (prop *Property) IsArgOrLit() bool {
	return prop.Home == InArgs || prop.Home == InArgList || prop.Home == InLits
}

// FromArg returns the value of prop that an Arg holds in place, or zero if it holds none.
func (prop *Property) FromArg(m *ir.Module, v ir.Value) (a ir.Attr) {
	switch {
	case prop.Kind != ir.AttrEnum:
		a = mlir.InPlaceAttr(m, v)
	case m.Code(v) != spirv.OpConstant || m.Type(v) != ir.U32:
	case prop.Names.Name(uint32(m.Bits(v))) != "" || prop.Names.IsMask() && mlir.IsEnumerant(prop.Enum, m.Bits(v)):
		a = m.InternAttr(ir.AttrInfo{Kind: ir.AttrEnum, Text: prop.Names.Attr, Bits: m.Bits(v)})
	}
	if !prop.Accepts(m, a) {
		return 0
	}
	return a
}
