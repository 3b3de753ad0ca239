package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// RefuseInstructions refuses the execution modes and the families of
// instructions that WebGPU has nothing for. Only what is used counts, never a
// capability that is merely declared.
func RefuseInstructions(u *unit.Unit) {
	m := u.M
	for i := range u.Entries {
		if entry := &u.Entries[i]; entry.Stage != webgpu.OtherStage {
			for _, mode := range entry.Modes {
				checkMode(u, mode)
			}
		}
	}
	var missing []spirv.Op
	for _, code := range m.Codes() {
		if needs := code.Info().Capabilities; len(needs) > 0 && !slices.ContainsFunc(needs, hasCounterpart) {
			missing = append(missing, code)
		}
	}
	if len(missing) == 0 {
		return
	}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if i := slices.Index(missing, m.Code(op)); i >= 0 {
				u.Refuse(op, "WebGPU has nothing like the capability %s, which this instruction needs; write the shader without it", missing[i].Info().Capabilities[0])
				missing = slices.Delete(missing, i, i+1)
			}
		}
	}
}

// hasCounterpart reports whether later passes translate, or refuse in their own
// words, the instructions that a capability enables.
func hasCounterpart(c spirv.Capability) bool {
	switch c {
	case spirv.CapabilityShader, spirv.CapabilityMatrix, spirv.CapabilityDerivativeControl,
		spirv.CapabilityImageQuery, spirv.CapabilitySparseResidency, spirv.CapabilityInterpolationFunction,
		spirv.CapabilityVariablePointers, spirv.CapabilityVariablePointersStorageBuffer,
		spirv.CapabilityDemoteToHelperInvocation, spirv.CapabilityDotProduct, spirv.CapabilityBitInstructions,
		spirv.CapabilityExpectAssumeKHR, spirv.CapabilityFMAKHR, spirv.CapabilityReplicatedCompositesEXT,
		spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat32MinMaxEXT,
		spirv.CapabilityGroupNonUniform, spirv.CapabilityGroupNonUniformVote, spirv.CapabilityGroupNonUniformArithmetic,
		spirv.CapabilityGroupNonUniformBallot, spirv.CapabilityGroupNonUniformShuffle, spirv.CapabilityGroupNonUniformShuffleRelative,
		spirv.CapabilityGroupNonUniformQuad, spirv.CapabilityGroupNonUniformRotateKHR, spirv.CapabilityQuadControlKHR,
		spirv.CapabilitySubgroupBallotKHR, spirv.CapabilitySubgroupVoteKHR:
		return true
	}
	return false
}

func checkMode(u *unit.Unit, op ir.Op) {
	switch mode := spirv.ExecutionMode(u.M.Lit(op, 0)); mode {
	case spirv.ExecutionModeOriginUpperLeft, spirv.ExecutionModeLocalSize, spirv.ExecutionModeLocalSizeId, spirv.ExecutionModeDepthReplacing:
	case spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged, spirv.ExecutionModeFPFastMathDefault:
		// These only allow the driver something.
	case spirv.ExecutionModeEarlyFragmentTests:
		if showsLateTests(u) {
			u.Approximate(op, "WebGPU cannot force the depth and stencil tests before a shader that writes memory, depth or coverage, or discards",
				"tests after the shader")
		}
	case spirv.ExecutionModeDenormPreserve, spirv.ExecutionModeDenormFlushToZero, spirv.ExecutionModeSignedZeroInfNanPreserve,
		spirv.ExecutionModeRoundingModeRTE, spirv.ExecutionModeRoundingModeRTZ:
		u.Approximate(op, "WGSL has no control of floating point like "+mode.String(), "leaves it to the device")
	case spirv.ExecutionModeMaximallyReconvergesKHR, spirv.ExecutionModeSubgroupUniformControlFlowKHR,
		spirv.ExecutionModeQuadDerivativesKHR, spirv.ExecutionModeRequireFullQuadsKHR:
		u.Approximate(op, "WGSL has no guarantee like "+mode.String(), "leaves it to the device")
	default:
		u.Refuse(op, "WebGPU has no execution mode like %s; write the shader without it", mode)
	}
}

// showsLateTests reports whether a fragment shader does anything that depends on when the depth test is.
func showsLateTests(u *unit.Unit) bool {
	m := u.M
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if u.Stages(function)&webgpu.Fragment != 0 && hasVisibleEffect(m, op) {
				return true
			}
		}
	}
	return slices.ContainsFunc(u.Globals, func(v ir.Value) bool {
		builtIn, ok := m.Decorations(v).BuiltIn()
		return ok && m.Storage(v) == spirv.StorageClassOutput && (builtIn == spirv.BuiltInFragDepth || builtIn == spirv.BuiltInSampleMask)
	})
}

func hasVisibleEffect(m *ir.Module, op ir.Op) bool {
	switch code := m.Code(op); code {
	case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpDemoteToHelperInvocation, spirv.OpImageWrite:
		return true
	case spirv.OpStore, spirv.OpCopyMemory:
		storage := m.Storage(m.Arg(op, 0))
		return storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer
	default:
		return code.Info().Class == spirv.ClassAtomic && code != spirv.OpAtomicLoad
	}
}
