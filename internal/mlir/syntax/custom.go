package syntax

import "github.com/spvkit/spvkit/internal/spirv"

// parseCustom parses what follows the name of an op in its custom form.
func (p *parser) parseCustom(d *opState) {
	switch f := d.def.Format; {
	case d.def.IsNewer && p.atInstruction(d.code):
		parseInstruction(p, d)
	case f != nil:
		p.parseFormat(f, d)
	default:
		handwritten(d.code).parse(p, d)
	}
}

// printCustom is the reverse of parseCustom. It reports false if the custom form cannot express the op.
func (w *printer) printCustom(v *opView) bool {
	if f := v.def.Format; f != nil {
		return w.printFormat(f, v)
	}
	return handwritten(v.code).print(w, v)
}

type customForm struct {
	parse func(*parser, *opState)
	print func(*printer, *opView) bool
}

// handwritten returns the custom form of an op whose definition has no format.
func handwritten(code spirv.Op) customForm {
	switch code {
	case spirv.OpInlineConstant:
		return customForm{parseConstant, printConstant}
	case spirv.OpCompositeExtract:
		return customForm{parseExtract, printExtract}
	case spirv.OpCompositeInsert:
		return customForm{parseInsert, printInsert}
	case spirv.OpVariable:
		return customForm{parseVariable, printVariable}
	case spirv.OpLoad:
		return customForm{parseLoad, printLoad}
	case spirv.OpStore, spirv.OpSubgroupBlockWriteINTEL:
		return customForm{parseStore, printStore}
	case spirv.OpCopyMemory:
		return customForm{parseCopy, printCopy}
	case spirv.OpBranch:
		return customForm{parseBranch, printBranch}
	case spirv.OpBranchConditional:
		return customForm{parseConditional, printConditional}
	case spirv.OpSwitch:
		return customForm{parseSwitch, printSwitch}
	case spirv.OpSelection, spirv.OpLoop:
		return customForm{parseConstruct, printConstruct}
	case spirv.OpBuiltinModule, spirv.OpModule:
		return customForm{parseModule, printModule}
	case spirv.OpFunction, spirv.OpFuncFunc, spirv.OpGraphARM:
		return customForm{parseFunction, printFunction}
	case spirv.OpEntryPoint, spirv.OpGraphEntryPointARM:
		return customForm{parseEntryPoint, printEntryPoint}
	case spirv.OpExecutionMode:
		return customForm{parseExecutionMode, printExecutionMode}
	case spirv.OpExecutionModeId:
		return customForm{parseExecutionModeID, printExecutionModeID}
	case spirv.OpAbortKHR:
		return customForm{parseAbort, printAbort}
	case spirv.OpGlobalVariable:
		return customForm{parseGlobal, printGlobal}
	case spirv.OpSpecConstant:
		return customForm{parseSpecConstant, printSpecConstant}
	case spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT:
		return customForm{parseSpecComposite, printSpecComposite}
	case spirv.OpSpecConstantOperation:
		return customForm{parseSpecOperation, printSpecOperation}
	}
	return customForm{parseInstruction, printInstruction}
}
