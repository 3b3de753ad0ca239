package mlir

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// property is an attribute that belongs to an op's definition.
type property struct {
	name     string
	optional bool
	home     home
	class    ir.AttrKind // AttrNone if it may be of several
	enum     spirv.Kind  // of an AttrEnum
	record   string      // of an AttrRecord
	// wanted describes it in a message, and holds says what that means beyond its class.
	wanted string
	holds  func(*ir.Module, ir.Attr) bool
}

// home says where the IR keeps a property.
type home uint8

const (
	inAttrs home = iota
	inArgs
	inArgList
	inLits
	inType
	inName
	inHeader
	inBits
	inEdges // see passOperands
)

// The properties that spell the Args and Lits of any op, if its own cannot.
// The first has an entry for each Arg: unit for an operand, or what stands in place.
const (
	idsName   = "spvkit.ids"
	wordsName = "spvkit.words"
)

// newProperty returns the property with a name, which ends in "?" if it is optional.
func newProperty(slot string) *property {
	name, optional := strings.CutSuffix(slot, "?")
	prop, ok := enumProperty(name)
	if !ok {
		prop = otherProperty(name)
	}
	prop.name, prop.optional = name, optional
	return &prop
}

func enumProperty(name string) (property, bool) {
	prop := property{class: ir.AttrEnum, home: inLits}
	switch name {
	case "execution_scope", "memory_scope":
		prop.enum, prop.home = spirv.KindScope, inArgs
	case "semantics", "memory_semantics", "equal_semantics", "unequal_semantics":
		prop.enum, prop.home = spirv.KindMemorySemantics, inArgs
	case "matrix_layout":
		prop.enum, prop.home, prop.wanted = spirv.KindCooperativeMatrixLayout, inArgs, "valid SPIR-V Cooperative Matrix Layout (KHR)"
	case "matrix_operands":
		prop.enum, prop.wanted = spirv.KindCooperativeMatrixOperands, "valid SPIR-V Cooperative Matrix Operands (KHR)"
	case "memory_access", "source_memory_access", "memory_operand":
		prop.enum, prop.home = spirv.KindMemoryAccess, inAttrs
	case "format":
		prop.enum = spirv.KindPackedVectorFormat
	default:
		enum := opname.EnumNamed("spirv." + name)
		if enum == nil || name == "built_in" {
			return prop, false
		}
		prop.enum = enum.Kind
	}
	if prop.wanted == "" {
		prop.wanted = "valid SPIR-V " + prop.enum.String()
	}
	return prop, true
}

func otherProperty(name string) property {
	word := property{class: ir.AttrInt, wanted: "32-bit signless integer attribute", holds: isWord}
	text := property{class: ir.AttrString, wanted: "string attribute"}
	symbol := property{home: inArgs, class: ir.AttrSymbol, wanted: "flat symbol reference attribute", holds: isFlatSymbol}
	typeOf := func(home home, wanted string, holds func(*ir.TypeInfo) bool) property {
		return property{home: home, class: ir.AttrType, wanted: wanted, holds: func(m *ir.Module, a ir.Attr) bool { return holds(m.Info(m.AttrInfo(a).Type)) }}
	}
	switch name {
	case "alignment", "source_alignment", "location", "binding", "descriptor_set":
		return word
	case "graph_constant_id":
		return word.at(inLits)
	case "indices", "components", "values", "branch_weights", "parameters":
		return property{home: inLits, class: ir.AttrArray, wanted: "32-bit integer array attribute", holds: eachIs(isWord)}
	case "built_in", "sym_visibility":
		return text
	case "name":
		return property{home: inLits, class: ir.AttrString, wanted: "string attribute without a zero byte", holds: isLiteralString}
	case "sym_name":
		text.holds = func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Text != "" }
		return text.at(inName)
	case "callee", "fn", "variable", "spec_const":
		return symbol
	case "initializer", "constituent":
		return property{home: inArgs, wanted: symbol.wanted, holds: isSymbolOrConstant}
	case "interface":
		return property{home: inArgList, class: ir.AttrArray, wanted: "symbol ref array attribute", holds: eachIs(isFlatSymbol)}
	case "constituents":
		return property{home: inArgList, class: ir.AttrArray, wanted: "symbol ref array attribute", holds: eachIs(isSymbolOrConstant)}
	case "type":
		return property{home: inType, class: ir.AttrType, wanted: "any type attribute"}
	case "function_type":
		return typeOf(inType, "type attribute of function type", func(t *ir.TypeInfo) bool { return t.Kind == ir.KindFunction })
	case "cooperative_matrix_type":
		return typeOf(inArgs, "type attribute of any SPIR-V cooperative matrix type", func(t *ir.TypeInfo) bool { return t.Op == spirv.OpTypeCooperativeMatrixKHR })
	case "arg_attrs", "res_attrs":
		isDict := func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Kind == ir.AttrDict }
		return property{class: ir.AttrArray, wanted: "Array of dictionary attributes", holds: eachIs(isDict)}
	case "linkage_attributes":
		return property{class: ir.AttrRecord, record: "spirv.linkage_attributes"}
	case "vce_triple":
		return property{home: inHeader, class: ir.AttrRecord, record: "spirv.vce", wanted: "SPIR-V version-capability-extension attribute"}
	case "entry_point":
		return property{class: ir.AttrInt, wanted: "bool attribute", holds: func(m *ir.Module, a ir.Attr) bool { return m.AttrInfo(a).Type == ir.Bool }}
	case "no_inline":
		return property{class: ir.AttrUnit, wanted: "unit attribute"}
	case "default_value":
		return property{home: inBits}
	case "literals":
		return property{home: inEdges, class: ir.AttrDense, wanted: "integer elements attribute"}
	case "operandSegmentSizes", "case_operand_segments":
		return property{home: inEdges, class: ir.AttrDenseArray, wanted: "i32 dense array attribute"}
	case "value":
		return property{}
	}
	panic("mlir: no property is named " + name)
}

func (prop property) at(home home) property {
	prop.home = home
	return prop
}

func isWord(m *ir.Module, a ir.Attr) bool {
	return m.AttrInfo(a).Kind == ir.AttrInt && m.AttrInfo(a).Type == ir.U32
}

// isLiteralString reports whether Lits can hold a string: a zero byte would end it.
func isLiteralString(m *ir.Module, a ir.Attr) bool {
	return strings.IndexByte(m.AttrInfo(a).Text, 0) < 0
}

func isFlatSymbol(m *ir.Module, a ir.Attr) bool {
	return m.AttrInfo(a).Kind == ir.AttrSymbol && len(m.Elems(a)) == 0
}

func isSymbolOrConstant(m *ir.Module, a ir.Attr) bool {
	_, t := typedConstant(m, a)
	return t != 0 || isFlatSymbol(m, a)
}

func eachIs(holds func(*ir.Module, ir.Attr) bool) func(*ir.Module, ir.Attr) bool {
	return func(m *ir.Module, list ir.Attr) bool {
		return !slices.ContainsFunc(m.Elems(list), func(a ir.Attr) bool { return !holds(m, a) })
	}
}

func (prop *property) isOfClass(m *ir.Module, a ir.Attr) bool {
	switch info := m.AttrInfo(a); prop.class {
	case ir.AttrEnum:
		return info.Kind == prop.class && info.Text == opname.EnumOf(prop.enum).Attr
	case ir.AttrRecord:
		return isRecord(m, a, prop.record)
	default:
		return prop.class == ir.AttrNone || prop.class == info.Kind
	}
}

func (prop *property) accepts(m *ir.Module, a ir.Attr) bool {
	return prop.isOfClass(m, a) && (prop.holds == nil || prop.holds(m, a))
}

// wordsAttr returns an array of i32.
func wordsAttr(m *ir.Module, words []uint32) ir.Attr {
	return m.ArrayAttr(wordAttrs(m, make([]ir.Attr, 0, 4), words)...)
}

// denseWords returns an array<i32: ...>.
func denseWords(m *ir.Module, words ...uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: ir.U32}, wordAttrs(m, nil, words)...)
}

func wordAttrs(m *ir.Module, list []ir.Attr, words []uint32) []ir.Attr {
	for _, word := range words {
		list = append(list, m.IntAttr(ir.U32, uint64(word)))
	}
	return list
}

// appendWords appends the literal words of a number, an enum, a string or a list of these.
func appendWords(m *ir.Module, words []uint32, a ir.Attr) []uint32 {
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrString:
		return spirv.AppendString(words, info.Text)
	case ir.AttrInt, ir.AttrEnum:
		return append(words, uint32(info.Bits))
	}
	for _, elem := range m.Elems(a) {
		words = appendWords(m, words, elem)
	}
	return words
}
