package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// targets is a set of the kinds of thing that can be decorated.
type targets uint16

const (
	onVariable targets = 1 << iota
	onPointerParameter
	onMember
	onStruct
	onSpecScalar
	onCompositeConstant
	onFunction
	onStridedType // an array or a pointer
	onOtherType
	onWrapping // integer arithmetic that can overflow
	onOtherValue

	onMemory   = onVariable | onPointerParameter
	onAnything = onOtherValue<<1 - 1
	onValues   = onAnything &^ (onMember | onStruct | onStridedType | onOtherType)
)

// target is what a list of decorations is on: a struct, one of its members, or else the op in focus.
type target struct {
	kind      targets
	structure ir.Type
	member    int
}

// targetsOf returns what a decoration may be on (section 3.2.19).
func targetsOf(d spirv.Decoration) (allowed targets, inWords string) {
	switch d {
	case spirv.DecorationSpecId:
		return onSpecScalar, "a scalar specialization constant"
	case spirv.DecorationBlock, spirv.DecorationBufferBlock, spirv.DecorationGLSLShared, spirv.DecorationGLSLPacked, spirv.DecorationCPacked:
		return onStruct, "a struct"
	case spirv.DecorationRowMajor, spirv.DecorationColMajor, spirv.DecorationMatrixStride:
		return onMember, "a member of a struct"
	case spirv.DecorationArrayStride:
		return onStridedType, "an array or pointer type"
	case spirv.DecorationBuiltIn:
		return onVariable | onMember | onCompositeConstant, "a variable, a member or the constant workgroup size"
	case spirv.DecorationNoPerspective, spirv.DecorationFlat, spirv.DecorationPatch, spirv.DecorationCentroid, spirv.DecorationSample,
		spirv.DecorationRestrict, spirv.DecorationVolatile, spirv.DecorationCoherent, spirv.DecorationNonWritable, spirv.DecorationNonReadable,
		spirv.DecorationXfbBuffer, spirv.DecorationXfbStride, spirv.DecorationComponent, spirv.DecorationStream:
		return onMemory | onMember, "a variable, a pointer parameter or a member"
	case spirv.DecorationAliased, spirv.DecorationRestrictPointer, spirv.DecorationAliasedPointer:
		return onMemory, "a variable or a pointer parameter"
	case spirv.DecorationInvariant, spirv.DecorationLocation:
		return onVariable | onMember, "a variable or a member"
	case spirv.DecorationConstant, spirv.DecorationIndex, spirv.DecorationBinding, spirv.DecorationDescriptorSet, spirv.DecorationInputAttachmentIndex:
		return onVariable, "a variable"
	case spirv.DecorationLinkageAttributes:
		return onVariable | onFunction, "a variable or a function"
	case spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap:
		return onWrapping, "integer arithmetic that can overflow"
	case spirv.DecorationUniform, spirv.DecorationUniformId, spirv.DecorationSaturatedConversion, spirv.DecorationFPRoundingMode, spirv.DecorationFuncParamAttr:
		return onValues, "a value"
	case spirv.DecorationFPFastMathMode, spirv.DecorationNoContraction, spirv.DecorationNonUniform, spirv.DecorationCounterBuffer,
		spirv.DecorationAlignment, spirv.DecorationAlignmentId, spirv.DecorationMaxByteOffset, spirv.DecorationMaxByteOffsetId:
		return onAnything &^ onMember, "an id"
	case spirv.DecorationRelaxedPrecision:
		return onValues | onMember, "a value or a member"
	}
	return onAnything, ""
}

func (v *Verifier) kindOfTarget(op ir.Op) targets {
	is := v.types[v.m.Type(op)].is
	switch code := v.m.Code(op); code {
	case spirv.OpVariable, spirv.OpGlobalVariable, spirv.OpUntypedVariableKHR, spirv.OpRawAccessChainNV, spirv.OpBufferPointerEXT:
		return onVariable
	case spirv.OpArgument:
		if is&pointer != 0 {
			return onPointerParameter
		}
	case spirv.OpSpecConstant, spirv.OpSpecConstantDataKHR, spirv.OpSpecConstantStringAMDX:
		return onSpecScalar
	case spirv.OpConstantComposite, spirv.OpSpecConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantCompositeReplicateEXT:
		return onCompositeConstant
	case spirv.OpFunction:
		return onFunction
	case spirv.OpTypeDeclaration:
		if is&(array|pointer) != 0 {
			return onStridedType
		}
		return onOtherType
	case spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpShiftLeftLogical, spirv.OpSNegate, spirv.OpExtInst:
		return onWrapping
	case spirv.OpSpecConstantOp:
		return onWrapping | onCompositeConstant
	default:
		if code.Info().Set > spirv.SetCore {
			return onWrapping
		}
	}
	return onOtherValue
}

// decorations checks those of a value or a type declaration.
func (v *Verifier) decorations(op ir.Op) {
	if v.m.IsDecorated(op) {
		user, code := v.op, v.code
		if op != user {
			v.op, v.code = op, v.m.Code(op)
		}
		v.decorationList(v.m.Decorations(op), target{kind: v.kindOfTarget(op)})
		v.op, v.code = user, code
	}
}

func (v *Verifier) targetName(t target) string {
	switch t.kind {
	case onMember:
		return v.memberName(t.structure, t.member)
	case onStruct:
		return v.structName(t.structure)
	}
	return "it"
}

// exclusive are the pairs of decorations that contradict each other.
var exclusive = [...][2]spirv.Decoration{
	{spirv.DecorationBlock, spirv.DecorationBufferBlock},
	{spirv.DecorationRowMajor, spirv.DecorationColMajor},
	{spirv.DecorationRestrict, spirv.DecorationAliased},
}

// single are the decorations that may be repeated only with the same operand.
const single uint64 = 1<<spirv.DecorationSpecId | 1<<spirv.DecorationArrayStride | 1<<spirv.DecorationMatrixStride |
	1<<spirv.DecorationBuiltIn | 1<<spirv.DecorationLocation | 1<<spirv.DecorationComponent | 1<<spirv.DecorationIndex |
	1<<spirv.DecorationBinding | 1<<spirv.DecorationDescriptorSet | 1<<spirv.DecorationOffset | 1<<spirv.DecorationInputAttachmentIndex

func (v *Verifier) decorationList(list ir.Decorations, on target) {
	var seen uint64 // the core decorations, which are below 64
	for _, d := range list {
		v.needEnumerant(spirv.KindDecoration, uint32(d.Kind))
		if v.needOperand(d); !v.strict() {
			continue
		}
		if allowed, inWords := targetsOf(d.Kind); allowed&on.kind == 0 {
			v.fail("%s is decorated with %s, which only %s may be", v.targetName(on), d.Kind, inWords)
		}
		if single&(1<<d.Kind) != 0 {
			if seen&(1<<d.Kind) != 0 && v.decorationWords[d.Kind] != d.Word {
				v.fail("%s is decorated with two different values of %s", v.targetName(on), d.Kind)
			}
			v.decorationWords[d.Kind] = d.Word
		}
		seen |= 1 << d.Kind
		v.decorationOperand(d, on)
	}
	if len(list) < 2 {
		return
	}
	for _, pair := range &exclusive {
		if both := uint64(1)<<pair[0] | 1<<pair[1]; seen&both == both {
			v.fail("%s is decorated with both %s and %s", v.targetName(on), pair[0], pair[1])
		}
	}
}

// needOperand fails unless the module may use the enumerant that a decoration takes, if it takes one.
func (v *Verifier) needOperand(d ir.Decoration) {
	switch d.Kind {
	case spirv.DecorationBuiltIn:
		v.needEnumerant(spirv.KindBuiltIn, d.Word)
	case spirv.DecorationFPRoundingMode:
		v.enumerant(spirv.KindFPRoundingMode, d.Word)
	case spirv.DecorationFPFastMathMode:
		v.needBits(spirv.KindFPFastMathMode, d.Word)
	case spirv.DecorationFuncParamAttr:
		v.needEnumerant(spirv.KindFunctionParameterAttribute, d.Word)
	}
}

func (v *Verifier) decorationOperand(d ir.Decoration, on target) {
	switch d.Kind {
	case spirv.DecorationBuiltIn:
		v.builtInTarget(spirv.BuiltIn(d.Word), on)
		fallthrough
	case spirv.DecorationBinding, spirv.DecorationDescriptorSet:
		if v.code == spirv.OpVariable && on.kind == onVariable {
			v.fail("a variable in a function cannot be decorated with %s", d.Kind)
		}
	case spirv.DecorationFPRoundingMode:
		if v.shader && v.code.Info().Class != spirv.ClassConversion {
			v.fail("in a shader only a conversion may be decorated with FPRoundingMode")
		}
	case spirv.DecorationComponent:
		if d.Word > 3 {
			v.fail("%s has the Component %d, which must be at most 3", v.targetName(on), d.Word)
		}
		if on.kind == onVariable && !isStageIO(v.m.Storage(v.op)) {
			v.fail("only an input or an output may be decorated with Component, but it is in %s", v.m.Storage(v.op))
		}
	case spirv.DecorationCoherent, spirv.DecorationVolatile:
		if v.declares(spirv.CapabilityVulkanMemoryModel) {
			v.fail("%s is decorated with %s, which the Vulkan memory model forbids", v.targetName(on), d.Kind)
		}
	}
}

// isImported reports whether a function or a variable is defined by another module.
func (v *Verifier) isImported(op ir.Op) bool {
	for _, d := range v.m.Decorations(op) {
		if operands := v.m.Elems(d.Operands); d.Kind == spirv.DecorationLinkageAttributes && len(operands) == 2 {
			return spirv.LinkageType(v.m.AttrInfo(operands[1]).Bits) == spirv.LinkageTypeImport
		}
	}
	return false
}
