package debuginfo

import (
	"cmp"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// A role is what an operand must be: a list of instructions, and of these classes of them.
const (
	word      = "word"     // an OpConstant of u32
	debugType = "type"     // any of the DebugType instructions
	integer   = "integer"  // any value that is an integer
	constant  = "constant" // any constant instruction
	anything  = "anything"
	scope     = "DebugCompilationUnit DebugFunction DebugLexicalBlock DebugTypeComposite"
)

// roles has the operands of both sets of debug information by their names in the grammar. A key that starts with
// an instruction goes before the name alone. An operand that has no row is a number, which the shader set gives as a word.
var roles = map[string]string{
	"Name": "OpString", "Linkage Name": "OpString", "File": "OpString", "Text": "OpString",
	"Source": "DebugSource", "Parent": scope, "Scope": scope,
	"Inlined At": "DebugInlinedAt", "Inlined": "DebugInlinedAt",
	"Type": debugType, "Base Type": debugType, "Parameter Types": debugType,
	"Return Type": debugType + " OpTypeVoid", "Underlying Type": debugType + " DebugInfoNone",
	"Size": "OpConstant", "Offset": "OpConstant",
	"Local Variable": "DebugLocalVariable", "Expression": "DebugExpression", "Indexes": integer + " DebugLocalVariable DebugGlobalVariable",
	"Value": anything, "Static Member Declaration": "DebugTypeMember",

	"DebugTypeVector Base Type":                    "DebugTypeBasic",
	"DebugTypedef Base Type":                       "DebugTypeBasic",
	"DebugTypeMatrix Vector Type":                  "DebugTypeVector",
	"DebugTypeMatrix Column Major":                 anything,
	"DebugTypeComposite Tag":                       anything,
	"DebugTypeComposite Size":                      "OpConstant DebugInfoNone",
	"DebugTypeComposite Members":                   "DebugTypeMember DebugFunction DebugTypeInheritance",
	"DebugTypeMember Parent":                       "DebugTypeComposite",
	"DebugTypeInheritance Child":                   "DebugTypeComposite",
	"DebugTypeInheritance Parent":                  "DebugTypeComposite",
	"DebugTypeTemplate Target":                     "DebugTypeComposite DebugFunction",
	"DebugTypeTemplate Parameters":                 "DebugTypeTemplateParameter DebugTypeTemplateTemplateParameter",
	"DebugTypeArray Component Counts":              anything,
	"DebugTypeTemplateParameter Actual Type":       debugType + " DebugInfoNone",
	"DebugTypeTemplateParameter Value":             "OpConstant DebugInfoNone",
	"DebugGlobalVariable Variable":                 constant + " OpVariable DebugInfoNone",
	"DebugFunction Type":                           "DebugTypeFunction",
	"DebugFunction Function":                       "OpFunction DebugInfoNone",
	"DebugFunction Declaration":                    "DebugFunctionDeclaration",
	"DebugFunctionDeclaration Type":                "DebugTypeFunction",
	"DebugFunctionDefinition Function":             "DebugFunction",
	"DebugFunctionDefinition Definition":           "OpFunction",
	"DebugDeclare Variable":                        "OpVariable OpFunctionParameter",
	"DebugExpression Operands ...":                 "DebugOperation",
	"DebugTypeVectorIdEXT Component Type":          "DebugTypeBasic",
	"DebugTypeVectorIdEXT Component Count":         constant,
	"DebugTypeCooperativeMatrixKHR Component Type": "DebugTypeBasic",
	"DebugTypeCooperativeMatrixKHR Scope":          constant,
	"DebugTypeCooperativeMatrixKHR Rows":           constant,
	"DebugTypeCooperativeMatrixKHR Columns":        constant,
	"DebugTypeCooperativeMatrixKHR Use":            constant,
}

// unchecked has the instructions whose operands no consumer agrees on.
const unchecked = `DebugTypePtrToMember DebugTypeTemplateTemplateParameter DebugTypeTemplateParameterPack DebugLexicalBlockDiscriminator
	DebugInlinedVariable DebugMacroDef DebugMacroUndef DebugImportedEntity DebugModuleINTEL DebugBuildIdentifier DebugStoragePath DebugEntryPoint`

func (c checker) debugInfo(in *inst) {
	if rule.Named(in.Sub, unchecked) {
		return
	}
	name, pairs := in.Sub.String(), 0
	for operand, def := range c.operands(in) {
		role := cmp.Or(roles[name+" "+operand], roles[operand], word)
		if name == "DebugTypeEnum" && in.Sub.Info().Operands[len(in.Sub.Info().Operands)-1].Name == operand {
			role, pairs = [...]string{"OpConstant", "OpString"}[pairs%2], pairs+1
		}
		if !c.plays(in, def, role) {
			c.Need(false, "its operand %s (%s) must be one of: %s", operand, def, role)
		}
	}
	c.further(in)
	c.place(in)
}

func (c checker) plays(in, def *inst, role string) bool {
	name, ofSet := def.Code().String(), def.IsExtended() && def.Sub.Info().Set == in.Sub.Info().Set
	for class := range strings.FieldsSeq(role) {
		switch {
		case class == anything, class == word && isWord(def), class == integer && def.Type.Is(is.Int), class == constant && def.IsConstant():
			return true
		case class == debugType && ofSet && strings.HasPrefix(name, "DebugType"), class == name && ofSet == def.IsExtended():
			return true
		}
	}
	return false
}

// further checks what the roles cannot say.
func (c checker) further(in *inst) {
	switch in.Sub.String() {
	case "DebugTypeVector", "DebugTypeMatrix":
		count := numberOf(c.Module, in, 3)
		c.Need(count >= 1 && count <= 4, "its count must be from 1 to 4")
	case "DebugTypeArray":
		for name, count := range c.operands(in) {
			c.Need(name == "Base Type" || c.isCount(in, count), "%s must be an integer constant above zero, or a variable whose type is an unsigned integer", count)
		}
	case "DebugTypeEnum":
		size, _ := operand(c.Module, in, "Size").Value()
		c.Need(size > 0, "its size must be an integer above zero")
	case "DebugTypeInheritance":
		for name, def := range c.operands(in) {
			const union = 2
			c.Need(name != "Child" && name != "Parent" || numberOf(c.Module, def, 3) != union, "%s is a union, which cannot inherit or be inherited from", def)
		}
	case "DebugTypeVectorIdEXT", "DebugTypeCooperativeMatrixKHR":
		c.Need(version(c.Ref(in, 0)) >= 101, "it needs version 101 of its set")
		for name, def := range c.operands(in) {
			if name != "Component Type" {
				c.Expect(name, def.Type, is.Uint32, nil)
			}
		}
	case "DebugFunctionDefinition":
		c.Need(in.Block.Index == 0 && c.Ref(in, 3) == in.Function().Inst, "it must be in the first block of the function that it names")
	}
}

// numberOf returns the number at index i of an instruction, which one set gives as a literal and the other as a constant.
func numberOf(m *listing.Module, in *inst, i int) uint64 {
	if in.Sub.Info().Set != spirv.SetShaderDebugInfo {
		return uint64(in.Arg(i))
	}
	value, _ := m.Ref(in, i).Value()
	return value
}

func (c checker) isCount(in, count *inst) bool {
	if !c.plays(in, count, "DebugLocalVariable DebugGlobalVariable") {
		value, known := count.Value()
		// In the shader set, zero stands for a runtime array.
		return count.IsConstant() && count.Type.Is(is.Int|is.Bits32Or64) && (known && value > 0 || in.Sub.Info().Set == spirv.SetShaderDebugInfo)
	}
	const unsigned = 6
	t := operand(c.Module, count, "Type")
	size, _ := operand(c.Module, t, "Size").Value()
	return t.Sub.String() == "DebugTypeBasic" && numberOf(c.Module, t, 4) == unsigned && (size == 32 || size == 64)
}

// place checks that a line and a column are in the text of their source.
func (c checker) place(in *inst) {
	value := func(name string) uint64 {
		if i := operandIndex(in, name); i >= 0 {
			return numberOf(c.Module, in, i)
		}
		return 0
	}
	first, last, start, end := value("Line"), value("Line"), value("Column"), value("Column")
	if in.Sub.String() == "DebugLine" {
		first, last, start, end = value("Line Start"), value("Line End"), value("Column Start"), value("Column End")
		c.Need(first > 0, "lines count from 1")
		c.Need(first < last || first == last && start <= end, "it ends before it starts")
	}
	lines := c.sources.lines(operand(c.Module, in, "Source"))
	if first == 0 || lines == nil || c.Failed() {
		return
	}
	if c.Need(last <= uint64(len(lines)), "it is at line %d, but its source has %d", last, len(lines)) {
		c.Need(start <= uint64(len(lines[first-1]))+1 && end <= uint64(len(lines[last-1]))+1, "its column is beyond the end of the line")
	}
}
