package module

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var (
	// namesAnyID has the instructions whose operands may be types, labels and other ids that have no type.
	namesAnyID = rule.LazyOpSet(`Function SizeOf CooperativeMatrixLengthNV CooperativeMatrixLengthKHR UntypedVariableKHR
		UntypedAccessChainKHR UntypedInBoundsAccessChainKHR UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR
		UntypedArrayLengthKHR UntypedImageTexelPointerEXT ConstantSizeOfEXT AbortKHR ExecutionModeId AsmINTEL
		IsNodePayloadValidAMDX AliasScopeDeclINTEL AliasScopeListDeclINTEL AliasDomainDeclINTEL`)
	namesLabels    = rule.LazyOpSet("Branch BranchConditional Switch Phi SelectionMerge LoopMerge ExtInst ExtInstWithForwardRefsKHR")
	namesFunctions = rule.LazyOpSet(`EntryPoint ConditionalEntryPointINTEL ExecutionMode ExecutionModeId FunctionCall EnqueueKernel
		GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple
		GetKernelLocalSizeForSubgroupCount GetKernelMaxNumSubgroups CooperativeMatrixPerElementOpNV CooperativeMatrixReduceNV
		CooperativeMatrixLoadTensorNV ConstantFunctionPointerINTEL TaskSequenceCreateALTERA`)
	namesAhead = rule.LazyOpSet(`Name MemberName Decorate DecorateId DecorateString MemberDecorate MemberDecorateString
		MemberDecorateIdEXT EntryPoint ConditionalEntryPointINTEL ExecutionMode ExecutionModeId TypeForwardPointer
		Phi Branch SelectionMerge LoopMerge ConditionalCapabilityINTEL ConditionalExtensionINTEL`)
	takesSampledImage = rule.LazyOpSet(`ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleDrefImplicitLod
		ImageSampleDrefExplicitLod ImageSampleProjImplicitLod ImageSampleProjExplicitLod ImageSampleProjDrefImplicitLod
		ImageSampleProjDrefExplicitLod ImageGather ImageDrefGather Image ImageQueryLod ImageSparseSampleImplicitLod
		ImageSparseSampleExplicitLod ImageSparseSampleDrefImplicitLod ImageSparseSampleDrefExplicitLod ImageSparseGather
		ImageSparseDrefGather CopyObject SampledImage ImageSampleWeightedQCOM ImageBoxFilterQCOM ImageBlockMatchSSDQCOM
		ImageBlockMatchSADQCOM ImageBlockMatchWindowSSDQCOM ImageBlockMatchWindowSADQCOM ImageBlockMatchGatherSSDQCOM
		ImageBlockMatchGatherSADQCOM ImageSampleFootprintNV ConvertSampledImageToUNV`)
	takesNarrow = rule.LazyOpSet("CopyObject Store FConvert UConvert SConvert")
)

// describes reports whether an instruction only says something about the ids that it names.
func (c checker) describes(in *inst) bool {
	class := in.Op.Info().Class
	return class == spirv.ClassDebug || class == spirv.ClassAnnotation || in.IsExtended() && (in.IsDebugInfo() || c.IsNonSemantic(in))
}

// ids checks that each id that an instruction names is defined, and is the kind of thing that it may name.
func (c checker) ids() {
	forward := map[*inst]bool{} // the pointer types that OpTypeForwardPointer has announced
	alwaysAhead := namesAhead()
	for in := range c.All() {
		c.Check(in)
		if !in.Type.Is(is.Type&^is.Signature) && in.Op.Info().HasType {
			c.Need(false, "its result type %%%d must be a type of values that is declared before it", c.Words[in.At+1])
		}
		ahead, plain := false, true
		for i, def := range c.Refs(in) {
			if def.Plain {
				continue
			}
			if def == listing.None {
				c.Need(false, "%%%d is not defined", in.Args[i])
			} else if def.At >= in.At {
				ahead = true
				c.Need(alwaysAhead[in.Op] || in.IsType() && forward[def] || c.mayNameAhead(in, i, def), "it uses %s ahead of its definition", def)
			}
			if !c.describes(in) {
				plain = plain && def.Type == listing.None
				c.kindOfOperand(in, def)
			}
		}
		if in.Unsound = c.Failed(); in.Op == spirv.OpTypeForwardPointer {
			forward[c.Ref(in, 0)] = true
		} else if in.Op == spirv.OpExtInstWithForwardRefsKHR {
			c.Need(c.IsNonSemantic(in), "only an instruction of a non-semantic set can refer ahead")
			c.Need(ahead, "it does not refer ahead, so it must be an OpExtInst")
		}
		if !plain {
			for _, def := range c.Refs(in) {
				c.use(in, def)
			}
		}
		in.Plain = in.Type != listing.None && in.Op != spirv.OpFunction && in.Op != spirv.OpSampledImage && in.Op != spirv.OpFConvert &&
			!c.IsNonSemantic(in) && !c.Narrow(in.Type)
	}
}

func (c checker) mayNameAhead(in *inst, i int, def *inst) bool {
	switch in.Op {
	case spirv.OpBranchConditional, spirv.OpSwitch, spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
		return i > 0
	case spirv.OpGraphEntryPointARM, spirv.OpFunctionCall:
		return i == 0
	case spirv.OpExtInstWithForwardRefsKHR:
		return true
	case spirv.OpExtInst:
		// The two older sets of debug information list members and functions ahead of them.
		return in.IsDebugInfo() && in.Sub.Info().Set != spirv.SetShaderDebugInfo &&
			(in.Sub.String() == "DebugTypeComposite" && i > 8 || in.Sub.String() == "DebugFunction" && operandName(in, i) == "Function")
	}
	return def.Op == spirv.OpFunction && namesFunctions()[in.Op]
}

// operandName returns the grammar's name for the operand at index i of an extended instruction.
func operandName(in *inst, i int) string {
	operands := in.Sub.Info().Operands
	return operands[min(i-2, len(operands)-1)].Name
}

func (c checker) kindOfOperand(in, def *inst) {
	switch {
	case def.IsType():
		c.Need(listing.DeclaresType(in.Op) || namesAnyID()[in.Code()], "it uses the type %s as a value", def)
		c.Need(def.Op != spirv.OpTypeFunction || in.Op == spirv.OpFunction || in.Op == spirv.OpAsmINTEL || c.Has(spirv.CapabilityFunctionPointersINTEL),
			"only OpFunction can name a function type")
	case !def.Op.Info().HasType:
		c.Need(listing.DeclaresType(in.Op) || namesAnyID()[in.Op] || namesLabels()[in.Op] || def.Op == spirv.OpAliasScopeListDeclINTEL,
			"it uses %s, which has no value", def)
	case def.Op == spirv.OpFunction:
		c.Need(namesFunctions()[in.Op], "it uses the function %s as a value", def)
	case def.IsExtended():
		c.Need(!c.IsNonSemantic(def), "it uses %s, which is non-semantic and may be removed", def)
	}
}

// use checks the values that only some instructions may take.
func (c checker) use(in, def *inst) {
	if def.Op == spirv.OpSampledImage {
		c.Need(def.Block == in.Block || in.Op == spirv.OpPhi, "the sampled image %s must be made in the block that uses it", def)
		c.Need(takesSampledImage()[in.Op] || in.Op == spirv.OpPhi && c.BeforeHLSLLegalization || in.Op == spirv.OpStore && c.Has(spirv.CapabilityBindlessTextureNV),
			"it cannot take the sampled image %s", def)
	}
	if c.Narrow(def.Type) && !takesNarrow()[in.Op] {
		c.Need(false, "%s is %s, which can only be stored, copied or converted without the capability Int8, Int16 or Float16", def, def.Type)
	}
	if def.Op == spirv.OpFConvert && def.Decorated(spirv.DecorationFPRoundingMode) && c.Has(spirv.CapabilityShader) && in.Op != spirv.OpFConvert {
		pointer := c.Ref(in, 0).Type
		c.Need(in.Op == spirv.OpStore && pointer.Elem.Is(is.Floats|is.Bits16) && pointer.PointsInto(spirv.StorageClassStorageBuffer,
			spirv.StorageClassPhysicalStorageBuffer, spirv.StorageClassUniform, spirv.StorageClassPushConstant, spirv.StorageClassInput, spirv.StorageClassOutput),
			"%s has a rounding mode, so it can only be stored, as 16-bit floats in a buffer or an output", def)
	}
}
