package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// builtInRule is the type of a built-in in a shader, and the stages that read and write it.
type builtInRule struct {
	is              want
	inArray         bool // it is an array of such values
	inputs, outputs stages
}

const (
	int32x3 = intVector | bits32 | lanes3

	laterVertices = tessellation | geometry
	allVertices   = vertex | laterVertices | mesh
	shaders       = everyStage &^ kernel
)

// builtInRuleOf returns the rule that Vulkan and OpenGL share. That of a rare built-in admits everything.
func builtInRuleOf(b spirv.BuiltIn) builtInRule {
	switch b {
	case spirv.BuiltInPosition:
		return builtInRule{is: float32x4, inputs: laterVertices, outputs: allVertices}
	case spirv.BuiltInPointSize:
		return builtInRule{is: float32Scalar, inputs: laterVertices, outputs: allVertices}
	case spirv.BuiltInClipDistance, spirv.BuiltInCullDistance:
		return builtInRule{is: float32Scalar, inArray: true, inputs: laterVertices | fragment, outputs: allVertices}
	case spirv.BuiltInVertexId, spirv.BuiltInVertexIndex, spirv.BuiltInInstanceIndex, spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance:
		return builtInRule{is: int32Scalar, inputs: vertex}
	case spirv.BuiltInInstanceId:
		return builtInRule{is: int32Scalar, inputs: vertex | hits}
	case spirv.BuiltInDrawIndex:
		return builtInRule{is: int32Scalar, inputs: vertex | task | mesh}
	case spirv.BuiltInPrimitiveId:
		return builtInRule{is: int32Scalar, inputs: laterVertices | fragment | hits, outputs: geometry | mesh}
	case spirv.BuiltInInvocationId:
		return builtInRule{is: int32Scalar, inputs: tessellationControl | geometry}
	case spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		return builtInRule{is: int32Scalar, inputs: fragment, outputs: allVertices}
	case spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelInner:
		return builtInRule{is: float32Scalar, inArray: true, inputs: tessellationEvaluation, outputs: tessellationControl}
	case spirv.BuiltInTessCoord:
		return builtInRule{is: float32x3, inputs: tessellationEvaluation}
	case spirv.BuiltInPatchVertices:
		return builtInRule{is: int32Scalar, inputs: tessellation}
	case spirv.BuiltInFragCoord:
		return builtInRule{is: float32x4, inputs: fragment}
	case spirv.BuiltInPointCoord, spirv.BuiltInSamplePosition:
		return builtInRule{is: float32x2, inputs: fragment}
	case spirv.BuiltInFrontFacing, spirv.BuiltInHelperInvocation, spirv.BuiltInFullyCoveredEXT:
		return builtInRule{is: boolScalar, inputs: fragment}
	case spirv.BuiltInSampleId:
		return builtInRule{is: int32Scalar, inputs: fragment}
	case spirv.BuiltInSampleMask:
		return builtInRule{is: int32Scalar, inArray: true, inputs: fragment, outputs: fragment}
	case spirv.BuiltInFragDepth:
		return builtInRule{is: float32Scalar, outputs: fragment}
	case spirv.BuiltInBaryCoordKHR, spirv.BuiltInBaryCoordNoPerspKHR:
		return builtInRule{is: float32x3, inputs: fragment}
	case spirv.BuiltInNumWorkgroups, spirv.BuiltInWorkgroupSize, spirv.BuiltInWorkgroupId, spirv.BuiltInLocalInvocationId, spirv.BuiltInGlobalInvocationId:
		return builtInRule{is: int32x3, inputs: workgroups}
	case spirv.BuiltInLocalInvocationIndex, spirv.BuiltInNumSubgroups, spirv.BuiltInSubgroupId:
		return builtInRule{is: int32Scalar, inputs: workgroups}
	case spirv.BuiltInSubgroupSize, spirv.BuiltInSubgroupLocalInvocationId, spirv.BuiltInDeviceIndex:
		return builtInRule{is: int32Scalar, inputs: shaders}
	case spirv.BuiltInViewIndex:
		return builtInRule{is: int32Scalar, inputs: shaders &^ compute}
	case spirv.BuiltInSubgroupEqMask, spirv.BuiltInSubgroupGeMask, spirv.BuiltInSubgroupGtMask, spirv.BuiltInSubgroupLeMask, spirv.BuiltInSubgroupLtMask:
		return builtInRule{is: intVector | bits32 | lanes4, inputs: shaders}
	case spirv.BuiltInLaunchIdKHR, spirv.BuiltInLaunchSizeKHR:
		return builtInRule{is: int32x3, inputs: rays}
	}
	return builtInRule{inputs: shaders, outputs: shaders}
}

// builtInTarget checks what a BuiltIn decoration is on.
func (v *Verifier) builtInTarget(b spirv.BuiltIn, on target) {
	switch constant := on.kind&onCompositeConstant != 0; {
	case constant && b != spirv.BuiltInWorkgroupSize:
		v.fail("a constant can be the built-in WorkgroupSize, but not %s", b)
	case constant:
		v.expectResult(intVector | lanes3)
		v.hasSizeConstant = true
		for i := range 3 {
			v.workgroupDimension(v.m.ConstantPart(v.op, i))
		}
	case b == spirv.BuiltInWorkgroupSize && v.shader:
		v.fail("%s is the built-in WorkgroupSize, which in a shader only a constant may be", v.targetName(on))
	case on.kind == onVariable && v.shader && !isStageIO(v.m.Storage(v.op)) && builtInRuleOf(b).is != anything:
		v.fail("the built-in %s must be in Input or Output, but is in %s", b, v.m.Storage(v.op))
	}
}

// builtIn checks a built-in of type t in the variable in focus.
func (v *Verifier) builtIn(e *entry, b spirv.BuiltIn, t ir.Type) {
	r, storage := builtInRuleOf(b), v.m.Storage(v.op)
	allowed := r.inputs
	if storage == spirv.StorageClassOutput {
		allowed = r.outputs
	}
	// Some compilers list the variables of all of a module's entry points in each.
	if allowed&e.stage == 0 && v.globalOf(v.op).usedBy == e.op {
		v.fail("the built-in %s is no %s of the %s stage", b, storage, e.model)
	}
	value, expected := t, ""
	if r.inArray {
		value, expected = v.m.Elem(t), "an array, each element "
	}
	if !r.is.admits(v.types[value].is) || r.inArray && v.m.Kind(t) != ir.KindArray {
		v.fail("the built-in %s must be %s%s, but is %s", b, expected, v.describe(r.is, 0), v.show(t))
	}
	if r.is != anything {
		v.slots = append(v.slots, slot{space: builtInSpace(storage), start: uint64(b), end: uint64(b) + 1, components: 1, variable: v.op})
	}
}
