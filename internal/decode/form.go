package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// form is what the decoder needs to know of an instruction, worked out from the grammar when it is first met.
type form struct {
	known              bool
	section            section
	declaresType       bool
	hasType, hasResult bool
	ids                uint8 // how many required ids come first
	tail               tail
	_                  byte // 8 bytes are indexed by a shift
}

// hasOnlyIDs reports whether so many operand words are a whole instruction, and all ids.
func (f *form) hasOnlyIDs(words int) bool {
	return words == int(f.ids) && f.tail != requiredTail || words > int(f.ids) && f.tail == idsTail
}

// tail says what may follow the leading ids.
type tail uint8

const (
	optionalTail tail = iota // nothing, or what only the grammar can tell
	requiredTail
	idsTail
	literalsTail
)

func (d *Decoder) formOf(code spirv.Op) *form {
	f := &d.forms[code]
	if !f.known {
		d.learn(code)
	}
	return f
}

func (d *Decoder) learn(code spirv.Op) {
	if code == spirv.OpNone {
		d.failf("unknown opcode %d", d.words[d.at]&0xffff)
	}
	f, info := &d.forms[code], code.Info()
	*f = form{known: true, section: sectionOf(code), declaresType: isTypeDeclaration(info), hasType: info.HasType, hasResult: info.HasResult, ids: info.LeadingIDs}
	switch rest := info.Operands[f.ids:]; {
	case len(rest) == 0 || rest[0].Quantifier == spirv.Optional:
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindIdRef:
		f.tail = idsTail
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindLiteralInteger:
		f.tail = literalsTail
	default:
		f.tail = requiredTail
	}
}

// isNamed reports whether an instruction's name has a prefix. The grammar
// files many types and constants of extensions under no useful class.
func isNamed(info *spirv.OpInfo, prefix string) bool { return strings.HasPrefix(info.Name, prefix) }

func isTypeDeclaration(info *spirv.OpInfo) bool {
	return info.Class == spirv.ClassTypeDeclaration || isNamed(info, "OpType")
}

// section is a part of a module's logical layout (section 2.4).
type section uint8

const (
	capabilities section = iota
	extensions
	imports
	memoryModel
	entryPoints
	executionModes
	sources
	names
	processes
	annotations
	declarations
	functions
	onlyInFunctions
	// These may be in a function too.
	declarationsOrBlock
	declarationsOrLater
)

var sectionNames = [...]string{
	"capabilities", "extensions", "imports", "memory model", "entry points", "execution modes", "source strings",
	"names", "OpModuleProcessed", "decorations", "types, constants and variables", "functions",
}

func sectionOf(code spirv.Op) section {
	switch code {
	case spirv.OpLine, spirv.OpNoLine, spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
		return declarationsOrLater
	case spirv.OpVariable, spirv.OpUntypedVariableKHR, spirv.OpUndef:
		return declarationsOrBlock
	case spirv.OpCapability, spirv.OpConditionalCapabilityINTEL:
		return capabilities
	case spirv.OpExtension, spirv.OpConditionalExtensionINTEL:
		return extensions
	case spirv.OpExtInstImport:
		return imports
	case spirv.OpMemoryModel, spirv.OpSamplerImageAddressingModeNV:
		return memoryModel
	case spirv.OpEntryPoint, spirv.OpConditionalEntryPointINTEL:
		return entryPoints
	case spirv.OpExecutionMode, spirv.OpExecutionModeId:
		return executionModes
	case spirv.OpString, spirv.OpSource, spirv.OpSourceContinued, spirv.OpSourceExtension:
		return sources
	case spirv.OpName, spirv.OpMemberName:
		return names
	case spirv.OpModuleProcessed:
		return processes
	case spirv.OpFunction, spirv.OpGraphARM, spirv.OpGraphEntryPointARM:
		return functions
	case spirv.OpGraphConstantARM, spirv.OpAsmTargetINTEL, spirv.OpAsmINTEL, spirv.OpConstantFunctionPointerINTEL,
		spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL:
		return declarations
	}
	switch info := code.Info(); {
	case info.Class == spirv.ClassAnnotation:
		return annotations
	case isTypeDeclaration(info), info.Class == spirv.ClassConstantCreation, isNamed(info, "OpConstant"), isNamed(info, "OpSpecConstant"):
		return declarations
	}
	return onlyInFunctions
}
