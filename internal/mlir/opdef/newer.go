package opdef

// newerRows lists the ops that MLIR got after LLVM 22, with the rest of their families. It leaves out those whose
// syntax is that of any instruction, such as spirv.OuterProduct.
func newerRows() []row {
	rows := []row{
		{ops: "CopyObject DPdx DPdxCoarse DPdxFine DPdy DPdyCoarse DPdyFine Fwidth FwidthCoarse FwidthFine", slots: "%", format: sameType, rules: "a=r"},
		{ops: `CL.cbrt CL.clz CL.ctz CL.erfc CL.exp10 CL.exp2 CL.expm1 CL.log10 CL.log1p CL.log2 CL.popcount CL.trunc
			GL.Degrees GL.Radians GL.Trunc`,
			slots: "%", format: unary, rules: "r=a"},
		{ops: "KHR.Expect CL.copysign CL.fdim CL.fmod CL.hypot GL.Atan2 GL.NMax GL.NMin GL.Step", slots: "% %", format: sameType, rules: "a=r b=r"},
		{ops: "GL.FaceForward GL.NClamp GL.SmoothStep", slots: "% % %", format: sameType, rules: "a=r b=r c=r"},
		{ops: "IsNormal SignBitSet", slots: "%", format: unary, rules: "a:float:operand r=bool(a)"},
		{ops: "All Any", slots: "%", format: unary, rules: "r=i1"},
		{ops: "CL.pown", slots: "% %", format: "{} %a : #a, %b : #b -> #r"},

		{ops: "InBoundsAccessChain", slots: "% %*", format: " %a[%b]{} : #a, #b -> #r"},
		{ops: "INTEL.MaskedGather", slots: "% % % %", format: " %*{} : #* -> #r"},
		{ops: "INTEL.MaskedScatter", slots: "% % % %", format: " %*{} : #*"},
		{ops: "AtomicLoad", slots: "% memory_scope semantics", format: atomicOp, rules: "a:pointer:pointer r=elem(a)"},
		{ops: "AtomicStore", slots: "% memory_scope semantics %", format: atomicOp, rules: "a:pointer:pointer b=elem(a)"},
		{ops: "EXT.AtomicFMax EXT.AtomicFMin", slots: "% memory_scope semantics %", format: atomicOp, rules: "a:pointer:pointer r=elem(a) b=r"},
		{ops: "GroupNonUniformBroadcastFirst", slots: "execution_scope %", format: " $execution_scope %a{} : #a", rules: "r=a"},

		{ops: "KHR.Abort", slots: "message_type %"},
		{ops: "ExecutionModeId", slots: "fn execution_mode values=ids"},
	}
	for i := range rows {
		rows[i].newer = true
	}
	return rows
}
