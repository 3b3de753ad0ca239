package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// stages is a set of execution models.
type stages uint32

const (
	vertex stages = 1 << iota
	tessellationControl
	tessellationEvaluation
	geometry
	fragment
	compute
	kernel
	rayGeneration
	intersection
	anyHit
	closestHit
	miss
	callable
	task
	mesh
	// derivativeGroups is no model: an entry point has it if an execution mode gives it neighbours.
	derivativeGroups

	tessellation = tessellationControl | tessellationEvaluation
	workgroups   = compute | task | mesh
	hits         = intersection | anyHit | closestHit
	tracing      = rayGeneration | closestHit | miss
	rays         = hits | tracing | callable
	everyStage   = derivativeGroups - 1
)

func stageOf(model spirv.ExecutionModel) stages {
	switch model {
	case spirv.ExecutionModelTaskNV, spirv.ExecutionModelTaskEXT:
		return task
	case spirv.ExecutionModelMeshNV, spirv.ExecutionModelMeshEXT:
		return mesh
	}
	if model >= spirv.ExecutionModelRayGenerationKHR {
		return rayGeneration << (model - spirv.ExecutionModelRayGenerationKHR)
	}
	return vertex << model
}

// stageLimit is an op that only some stages may run.
type stageLimit struct {
	op      ir.Op
	allowed stages
}

// limitStages notes that only some stages may run the op in focus.
func (v *Verifier) limitStages(allowed stages) {
	f := v.factsOf(v.function)
	for _, known := range v.limits[f.limits.start:] {
		if known.allowed == allowed {
			return
		}
	}
	v.limits = append(v.limits, stageLimit{v.op, allowed})
}

// stagesOf returns the stages that may use a storage class.
func stagesOf(storage spirv.StorageClass) stages {
	switch storage {
	case spirv.StorageClassWorkgroup:
		return workgroups | kernel
	case spirv.StorageClassOutput:
		return everyStage &^ (compute | rays)
	case spirv.StorageClassTaskPayloadWorkgroupEXT:
		return task | mesh
	case spirv.StorageClassCallableDataKHR:
		return tracing | callable
	case spirv.StorageClassIncomingCallableDataKHR:
		return callable
	case spirv.StorageClassRayPayloadKHR:
		return tracing
	case spirv.StorageClassIncomingRayPayloadKHR:
		return anyHit | closestHit | miss
	case spirv.StorageClassHitAttributeKHR:
		return hits
	case spirv.StorageClassShaderRecordBufferKHR:
		return rays
	}
	return everyStage
}

// The rules of instructions that belong to one stage or a few.
var (
	inFragment = rule{stages: fragment}
	isHelper   = rule{result: boolScalar, stages: fragment}
)
