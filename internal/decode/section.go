package decode

import "github.com/spvkit/spvkit/internal/spirv"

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
	annotationsOrDeclarations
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
	case spirv.OpVariable, spirv.OpUntypedVariableKHR, spirv.OpUndef, spirv.OpConstantPipeStorage:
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
	case spirv.OpGraphConstantARM, spirv.OpAsmTargetINTEL, spirv.OpAsmINTEL, spirv.OpConstantFunctionPointerINTEL:
		return declarations
	case spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL:
		return annotationsOrDeclarations
	}
	switch info := code.Info(); {
	case info.Class == spirv.ClassAnnotation:
		return annotations
	case isTypeDeclaration(info), info.Class == spirv.ClassConstantCreation, hasPrefix(info, "OpConstant"), hasPrefix(info, "OpSpecConstant"):
		return declarations
	}
	return onlyInFunctions
}
