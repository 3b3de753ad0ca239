package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of constants.
var (
	scalarConstant     = rule{result: scalars, more: (*Verifier).scalarConstant}
	compositeConstant  = rule{result: composites, more: (*Verifier).compositeConstant}
	replicatedConstant = rule{result: composites, more: (*Verifier).replicatedConstant}
	nullConstant       = rule{result: data, more: (*Verifier).nullConstant}
	undefined          = rule{result: data}
)

func (v *Verifier) scalarConstant() {
	f := &v.types[v.result]
	if words, found := max(1, int((f.width+31)/32)), len(v.m.Lits(v.op)); found != words {
		v.fail("a constant of %s takes %d word(s), but found %d", v.show(v.result), words, found)
	}
}

func (v *Verifier) compositeConstant() {
	v.constantOperands()
	v.constituents()
}

func (v *Verifier) replicatedConstant() {
	v.constantOperands()
	v.replicate()
}

func (v *Verifier) isConstant(value ir.Value) bool {
	return v.m.Traits(value).Has(ir.Constant|ir.SpecConstant) || v.m.Code(value).Info().Class == spirv.ClassConstantCreation
}

func (v *Verifier) constantOperands() {
	fixed := v.m.Traits(v.op).Has(ir.Constant)
	for i, arg := range v.args() {
		switch code := v.m.Code(arg); {
		case fixed && ir.TraitsOf(code).Has(ir.SpecConstant):
			v.fail("operand %d (%s) is a specialization constant, which only another may hold", i+1, v.m.Label(arg))
		case code == spirv.OpGlobalVariable && v.addressing.IsPhysical(v.m.Storage(arg)):
		case !v.isConstant(arg) && code != spirv.OpUndef && code != spirv.OpPoisonKHR:
			v.fail("operand %d (%s) must be a constant, but is %s", i+1, v.m.Label(arg), code)
		}
	}
}

func (v *Verifier) nullConstant() {
	v.sized(v.result)
	switch f := &v.types[v.result]; {
	case f.holds&holdsOpaque != 0 && (v.shader && v.strict() || v.m.IsHandle(v.result)):
		v.fail("%s has no null value", v.show(v.result))
	case f.is&pointer != 0:
		v.variablePointer(v.result)
	}
}

// enterSpecOperation puts the operation of an OpSpecConstantOp in focus, so that its own rule applies.
func (v *Verifier) enterSpecOperation() {
	v.code = spirv.CoreOp(v.m.Lit(v.op, 0))
	if v.code == spirv.OpCooperativeMatrixLengthKHR || v.code == spirv.OpCooperativeMatrixLengthNV {
		return // the operand is a type
	}
	v.constantOperands()
	switch takes, onlyInKernel := SpecOperation(v.code); {
	case !takes:
		v.fail("%s is no operation on specialization constants", v.code)
	case onlyInKernel:
		v.need("this operation on constants", spirv.CapabilityKernel)
	case v.code == spirv.OpQuantizeToF16:
		v.need("OpQuantizeToF16 of constants", spirv.CapabilityShader)
	case v.code == spirv.OpUConvert && !v.since(spirv.Version1_4) && !v.hasExtension("SPV_AMD_gpu_shader_int16"):
		v.need("before SPIR-V 1.4, OpUConvert of constants", spirv.CapabilityKernel)
	}
}

// SpecOperation reports whether OpSpecConstantOp takes an instruction, and whether it does so only in a kernel.
func SpecOperation(code spirv.Op) (takes, onlyInKernel bool) {
	switch code {
	case spirv.OpSConvert, spirv.OpUConvert, spirv.OpFConvert, spirv.OpQuantizeToF16, spirv.OpSNegate, spirv.OpNot,
		spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem, spirv.OpSMod,
		spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic, spirv.OpShiftLeftLogical,
		spirv.OpBitwiseOr, spirv.OpBitwiseXor, spirv.OpBitwiseAnd,
		spirv.OpVectorShuffle, spirv.OpCompositeExtract, spirv.OpCompositeInsert,
		spirv.OpLogicalOr, spirv.OpLogicalAnd, spirv.OpLogicalNot, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual, spirv.OpSelect,
		spirv.OpIEqual, spirv.OpINotEqual, spirv.OpULessThan, spirv.OpSLessThan, spirv.OpUGreaterThan, spirv.OpSGreaterThan,
		spirv.OpULessThanEqual, spirv.OpSLessThanEqual, spirv.OpUGreaterThanEqual, spirv.OpSGreaterThanEqual,
		spirv.OpCooperativeMatrixLengthKHR:
		return true, false
	case spirv.OpConvertFToS, spirv.OpConvertSToF, spirv.OpConvertFToU, spirv.OpConvertUToF, spirv.OpConvertPtrToU, spirv.OpConvertUToPtr,
		spirv.OpGenericCastToPtr, spirv.OpPtrCastToGeneric, spirv.OpBitcast,
		spirv.OpFNegate, spirv.OpFAdd, spirv.OpFSub, spirv.OpFMul, spirv.OpFDiv, spirv.OpFRem, spirv.OpFMod,
		spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain:
		return true, true
	}
	return false, false
}
