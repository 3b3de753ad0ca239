package opdef

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// rows lists MLIR's ops, except for those that imageRow and tosaRow describe.
func rows() []row {
	return slices.Concat(arithmeticRows(), compositeRows(), memoryRows(), groupRows(), flowRows(), moduleRows(), newerRows())
}

// The shared formats.
const (
	unary       = " %a : #a{}"
	comparison  = " %a, %b : #a{}"
	sameType    = " %*{} : #r"
	cast        = " %a{} : #a to #r"
	mapping     = " %a{} : #a -> #r"
	atomicOp    = " $memory_scope $semantics %*{} : #a"
	memorySlots = " memory_access? alignment?"
	matrixSlots = " memory_operand? alignment?"
	matrixTail  = "$matrix_layout<, $memory_operand><, $alignment>{} : #*"
)

func arithmeticRows() []row {
	return []row{
		{ops: `BitCount BitReverse Not
			CL.acos CL.acosh CL.asin CL.asinh CL.atan CL.atanh CL.ceil CL.cos CL.cosh CL.erf CL.exp CL.fabs CL.floor
			CL.log CL.rint CL.round CL.rsqrt CL.s_abs CL.sin CL.sinh CL.sqrt CL.tan CL.tanh
			GL.Acos GL.Acosh GL.Asin GL.Asinh GL.Atan GL.Atanh GL.Ceil GL.Cos GL.Cosh GL.Exp GL.Exp2 GL.FAbs GL.FSign
			GL.FindILsb GL.FindSMsb GL.FindUMsb GL.Floor GL.Fract GL.InverseSqrt GL.Log GL.Log2 GL.Normalize GL.Round
			GL.RoundEven GL.SAbs GL.SSign GL.Sin GL.Sinh GL.Sqrt GL.Tan GL.Tanh`,
			slots: "%", format: unary, rules: "r=a"},
		{ops: "FNegate SNegate", slots: "%", format: sameType, rules: "a=r *=r"},
		{ops: `FAdd FDiv FMod FMul FRem FSub IAdd IMul ISub SDiv SMod SRem UDiv UMod BitwiseAnd BitwiseOr BitwiseXor
			CL.atan2 CL.fmax CL.fmin CL.pow CL.s_max CL.s_min CL.u_max CL.u_min
			GL.Cross GL.FMax GL.FMin GL.Pow GL.Reflect GL.SMax GL.SMin GL.UMax GL.UMin`,
			slots: "% %", format: sameType, rules: "a=r b=r"},
		{ops: "CL.fma CL.mix", slots: "% % %", format: sameType, rules: "a=r b=r c=r"},
		{ops: "GL.SClamp GL.UClamp", slots: "% % %", format: sameType, rules: "a=r b=r c=r *=r"},
		{ops: "GL.FClamp GL.Fma", slots: "% % %", format: sameType, rules: "a=r b=r c=r *=r", exact: true},
		{ops: "IAddCarry ISubBorrow SMulExtended UMulExtended", slots: "% %", format: "{} %* : #r", rules: "r:pair a=first(r) b=a"},

		{ops: `FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual Ordered Unordered
			FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual`,
			slots: "% %", format: comparison, rules: "a:float:operand1 b=a r=bool(a)"},
		{ops: `IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual
			ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual`,
			slots: "% %", format: comparison, rules: "a:integer:operand1 b=a r=bool(a)"},
		{ops: "LogicalAnd LogicalOr LogicalEqual LogicalNotEqual", slots: "% %", format: comparison, rules: "a:bool:operand1 b=a r=a"},
		{ops: "LogicalNot", slots: "%", format: unary, rules: "a:bool:operand r=a"},
		{ops: "IsFinite IsInf IsNan", slots: "%", format: unary, rules: "a:float:operand r=bool(a)"},
		{ops: "Select", slots: "% % %", format: " %*{} : #a, #r", rules: "b=r c=r"},

		{ops: "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical MatrixTimesScalar", slots: "% %", format: " %*{} : #a, #b", rules: "r=a"},
		{ops: "BitFieldInsert", slots: "% % % %", format: " %*{} : #a, #c/i, #d/i", rules: "b=a r=a"},
		{ops: "BitFieldSExtract BitFieldUExtract", slots: "% % %", format: " %*{} : #a, #b/i, #c/i", rules: "r=a"},

		{ops: `Bitcast ConvertFToS ConvertFToU ConvertSToF ConvertUToF FConvert SConvert UConvert
			INTEL.ConvertBF16ToF INTEL.ConvertFToBF16 INTEL.RoundFToTF32 GenericCastToPtr GenericCastToPtrExplicit PtrCastToGeneric`,
			slots: "%", format: cast},
		{ops: "ConvertUToPtr", slots: "%", format: " %a{} : #a/i to #r"},
		{ops: "ConvertPtrToU", slots: "%", format: cast + "/i"},

		{ops: "Dot", slots: "% %", format: " %*{} : #a/v -> #r", rules: "b=a"},
		{ops: "SDot SUDot UDot", slots: "% % format?", format: " %a, %b<, $format>{} : #a -> #r/i", rules: "b=a"},
		{ops: "SDotAccSat SUDotAccSat UDotAccSat", slots: "% % % format?", format: " %a, %b, %c<, $format>{} : #a -> #r/i", rules: "b=a c=r"},
		{ops: "VectorTimesScalar", slots: "% %", format: " %*{} : (#*) -> #r/v"},
		{ops: "MatrixTimesMatrix", slots: "% %", format: " %*{} : #a, #b -> #r"},
		{ops: "MatrixTimesVector", slots: "% %", format: " %*{} : #a, #b/v -> #r/v"},
		{ops: "VectorTimesMatrix", slots: "% %", format: " %*{} : #a/v, #b -> #r/v"},
		{ops: "Transpose", slots: "%", format: " %*{} : #a -> #r"},

		{ops: "GL.Distance", slots: "% %", format: " %*{} : #a, #b -> #r"},
		{ops: "GL.Length ImageQuerySize INTEL.SubgroupBlockRead", slots: "%", format: mapping},
		{ops: "GL.FMix", slots: "% % %", format: "{} %a : #a, %b : #b, %c : #c -> #r"},
		{ops: "GL.Ldexp", slots: "% %", format: "{} %a : #a, %b : #b -> #r"},
		{ops: "GL.FrexpStruct", slots: "%", format: "{} %a : #a -> #r"},
		{ops: "GL.PackHalf2x16 GL.PackSnorm4x8", slots: "%", format: "{} %a : #a/v -> #r/i"},
		{ops: "GL.UnpackHalf2x16 GL.UnpackSnorm4x8", slots: "%", format: "{} %a : #a/i -> #r/v"},
		{ops: "CL.printf", slots: "% %*", format: " %a< %b>{} : #a<, #b> -> #r/i"},
	}
}

func compositeRows() []row {
	return []row{
		{ops: "Undef", format: "{} : #r"},
		{ops: "Constant", slots: "value"},
		{ops: "EXT.ConstantCompositeReplicate", slots: "value", format: " [$value] : #r{}"},
		{ops: "CompositeConstruct", slots: "%*", format: " %a{} : (#*) -> #r"},
		{ops: "CompositeExtract", slots: "% indices"},
		{ops: "CompositeInsert", slots: "% % indices"},
		{ops: "VectorExtractDynamic", slots: "% %", format: " %a[%b]{} : #a/v, #b/i", rules: "a:vector:vector r=elem(a)"},
		{ops: "VectorInsertDynamic", slots: "% % %", format: " %b, %a[%c]{} : #a/v, #c/i", rules: "a:vector:vector b=elem(a) r=a"},
		{ops: "VectorShuffle", slots: "% % components", format: "{} $components %a, %b : #a/v, #b/v -> #r/v"},
		{ops: "Image", slots: "%", format: " %a{} : #a", rules: "a:sampled:sampled_image r=elem(a)"},
		{ops: "SampledImage", slots: "% %", format: " %a, %b{} : #a, #b -> #r"},
	}
}

func memoryRows() []row {
	return []row{
		{ops: "Variable", slots: "storage_class %?"},
		{ops: "Load", slots: "%" + memorySlots},
		{ops: "Store", slots: "% %" + memorySlots},
		{ops: "INTEL.SubgroupBlockWrite", slots: "% %"},
		{ops: "CopyMemory", slots: "% %" + memorySlots + " source_memory_access? source_alignment?"},
		{ops: "AccessChain", slots: "% %*", format: " %a[%b]{} : #a, #b -> #r"},
		{ops: "PtrAccessChain InBoundsPtrAccessChain", slots: "% % %*", format: " %a[%b< %c>]{} : #a, #b/i<, #c> -> #r"},

		{ops: "AtomicIIncrement AtomicIDecrement", slots: "% memory_scope semantics", format: atomicOp, rules: "a:pointer:pointer r=elem(a)"},
		{ops: "AtomicAnd AtomicOr AtomicXor AtomicExchange AtomicIAdd AtomicISub AtomicSMax AtomicSMin AtomicUMax AtomicUMin EXT.AtomicFAdd",
			slots: "% memory_scope semantics %", format: atomicOp, rules: "a:pointer:pointer r=elem(a) b=r"},
		{ops: "AtomicCompareExchange AtomicCompareExchangeWeak", slots: "% memory_scope equal_semantics unequal_semantics % %",
			format: " $memory_scope $equal_semantics $unequal_semantics %*{} : #a", rules: "a:pointer:pointer r=elem(a) b=r c=r"},
		{ops: "ControlBarrier", slots: "execution_scope memory_scope memory_semantics", format: " $execution_scope, $memory_scope, $memory_semantics{}"},
		{ops: "INTEL.ControlBarrierArrive INTEL.ControlBarrierWait", slots: "execution_scope memory_scope memory_semantics",
			format: " $execution_scope $memory_scope $memory_semantics{}"},
		{ops: "MemoryBarrier", slots: "memory_scope memory_semantics", format: " $memory_scope, $memory_semantics{}"},

		{ops: "KHR.CooperativeMatrixLength", slots: "cooperative_matrix_type", format: "{} : $cooperative_matrix_type", rules: "r=i32"},
		{ops: "KHR.CooperativeMatrixLoad", slots: "% matrix_layout %" + matrixSlots, format: " %a, %b, " + matrixTail + " -> #r"},
		{ops: "KHR.CooperativeMatrixStore", slots: "% % matrix_layout %" + matrixSlots, format: " %a, %b, %c, " + matrixTail},
		{ops: "KHR.CooperativeMatrixMulAdd", slots: "% % % matrix_operands?", format: " %a, %b, %c<, $matrix_operands>{} : #a, #b -> #c", rules: "r=c"},
	}
}

func groupRows() []row {
	const scope, operation = " $execution_scope", " $execution_scope $group_operation"
	return []row{
		{ops: "GroupBroadcast", slots: "execution_scope % %", format: scope + " %*{} : #a, #b", rules: "r=a"},
		{ops: "GroupFAdd GroupFMax GroupFMin GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupFMul KHR.GroupIMul",
			slots: "execution_scope group_operation %", format: operation + " %*{} : #a", rules: "r=a"},
		{ops: "KHR.SubgroupBallot", slots: "%", format: " %a{} : #r/v", rules: "a=i1"},
		{ops: "GroupNonUniformElect", slots: "execution_scope", format: scope + "{} : #r/i"},
		{ops: "GroupNonUniformAll GroupNonUniformAny", slots: "execution_scope %", format: scope + " %a{} : #r/i", rules: "a=i1"},
		{ops: "GroupNonUniformAllEqual", slots: "execution_scope %", format: scope + " %a{} : #a, #r/i"},
		{ops: "GroupNonUniformBallot", slots: "execution_scope %", format: scope + " %a{} : #r/v", rules: "a=i1"},
		{ops: "GroupNonUniformBallotBitCount", slots: "execution_scope group_operation %", format: operation + " %a{} : #a/v -> #r"},
		{ops: "GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", slots: "execution_scope %", format: scope + " %a{} : #a/v, #r"},
		{ops: `GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor
			GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
			GroupNonUniformFAdd GroupNonUniformFMax GroupNonUniformFMin GroupNonUniformFMul GroupNonUniformIAdd GroupNonUniformIMul
			GroupNonUniformSMax GroupNonUniformSMin GroupNonUniformUMax GroupNonUniformUMin`,
			slots: "execution_scope group_operation % %?", format: operation + " %a< cluster_size(%b)>{} : #a<, #b> -> #r"},
		{ops: "GroupNonUniformBroadcast GroupNonUniformShuffle GroupNonUniformShuffleDown GroupNonUniformShuffleUp GroupNonUniformShuffleXor",
			slots: "execution_scope % %", format: scope + " %*{} : #a, #b/i", rules: "r=a"},
		{ops: "GroupNonUniformQuadSwap", slots: "execution_scope % direction=quad_swap_direction? %?", // an operand in LLVM 22, a property since
			format: scope + "< $direction> %a< %b>{} : #a<, #b>", rules: "r=a", instead: "direction"},
		{ops: "GroupNonUniformRotateKHR", slots: "execution_scope % % %?", format: scope + " %a, %b<, cluster_size(%c)>{} : #a, #b<, #c> -> #r"},
	}
}

func flowRows() []row {
	const call, callSlots = " $callee(%a){} : #f", "callee %* arg_attrs? res_attrs?"
	return []row{
		{ops: "Return Kill Unreachable EmitVertex EndPrimitive", format: "{}"},
		{ops: "ReturnValue", slots: "%", format: " %a{} : #a"},
		{ops: "ARM.GraphOutputs", slots: "%*", format: " %a{} : #a"},
		{ops: "mlir.merge func.return", slots: "%*", format: "{}< %a : #a>"},
		{ops: "mlir.yield", slots: "%", format: "{} %a : #a"},
		{ops: "KHR.AssumeTrue", slots: "%", format: " %a{}", rules: "a=i1"},
		{ops: "EXT.EmitMeshTasks", slots: "% % % %?", format: " %*{} : #*"},
		{ops: "EXT.SetMeshOutputs", slots: "% %", format: " %*{} : #*"},
		{ops: "ExperimentalML.Call", slots: "opcode %*", format: " opcode = $opcode, %a{} : #f"},
		{ops: "FunctionCall", slots: callSlots, format: call},
		{ops: "func.call", slots: callSlots + " no_inline?", format: call},
		{ops: "Branch"},
		{ops: "BranchConditional", slots: "% branch_weights? operandSegmentSizes?"},
		{ops: "Switch", slots: "% literals? case_operand_segments? operandSegmentSizes?"},
		{ops: "mlir.selection", slots: "selection_control"},
		{ops: "mlir.loop", slots: "loop_control parameters?"},
	}
}

func moduleRows() []row {
	const functionSlots = "sym_name function_type arg_attrs? res_attrs?"
	return []row{
		{ops: "builtin.module", slots: "sym_name? sym_visibility?"},
		{ops: "module", slots: "addressing_model memory_model vce_triple? sym_name?"},
		{ops: "func", slots: functionSlots + " function_control linkage_attributes?"},
		{ops: "func.func", slots: functionSlots + " sym_visibility? no_inline?"},
		{ops: "ARM.Graph", slots: functionSlots + " entry_point?"},
		{ops: "ARM.GraphConstant", slots: "graph_constant_id", format: "{} : #r"},
		{ops: "EntryPoint", slots: "execution_model fn name? interface"},
		{ops: "ARM.GraphEntryPoint", slots: "fn name? interface"},
		{ops: "ExecutionMode", slots: "fn execution_mode values"},
		{ops: "GlobalVariable", slots: "sym_name type initializer? location? binding? descriptor_set? built_in? linkage_attributes?"},
		{ops: "mlir.type", slots: "type", format: "{} : $type"},
		{ops: "mlir.addressof", slots: "variable", format: " $variable{} : #r"},
		{ops: "mlir.referenceof", slots: "spec_const", format: " $spec_const{} : #r"},
		{ops: "SpecConstant", slots: "sym_name default_value"},
		{ops: "SpecConstantComposite", slots: "sym_name type constituents"},
		{ops: "EXT.SpecConstantCompositeReplicate", slots: "sym_name type constituent"},
		{ops: "SpecConstantOperation"},
	}
}

// imageRow returns the row for an op that takes image operands, which follows from its traits.
func imageRow(traits ir.Traits) row {
	r := row{slots: "% % image_operands? %*", format: " %a, %b $image_operands<, %c>{} : #a, #b<, #c>"}
	if traits.Has(ir.Dref | ir.Gather | ir.StorageWrite) {
		r = row{slots: "% % % image_operands? %*", format: " %a, %b, %c $image_operands<, %d>{} : #a, #b, #c<, #d>"}
	}
	if traits.Has(ir.Dref) {
		r.format = strings.Replace(r.format, "#c", "#c/f", 1)
	}
	if traits.Has(ir.ExplicitLod) {
		r.slots = strings.Replace(r.slots, "?", "", 1)
	}
	if !traits.Has(ir.StorageWrite) {
		r.format += " -> #r"
	}
	return r
}
