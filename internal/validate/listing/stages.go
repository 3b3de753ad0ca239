package listing

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Stages is a set of execution models, and of traits that execution modes give to entry points.
type Stages uint32

// The stages, in the order of models.
const (
	Vertex Stages = 1 << iota
	TessellationControl
	TessellationEvaluation
	Geometry
	Fragment
	Compute
	Kernel
	TaskNV
	MeshNV
	RayGeneration
	Intersection
	AnyHit
	ClosestHit
	Miss
	Callable
	Task
	Mesh

	// The traits.
	NoDerivativeGroups // a compute, task or mesh shader that does not say how its invocations form quads
	NoDepthReplacing   // a fragment shader that does not say that it writes its depth
	FastMathDefault
	Reconverges

	AllStages    = NoDerivativeGroups - 1
	Tessellation = TessellationControl | TessellationEvaluation
	Meshes       = Mesh | MeshNV
	Workgroups   = Compute | Meshes | Task | TaskNV
	Hits         = AnyHit | ClosestHit
	Rays         = RayGeneration | Intersection | Hits | Miss | Callable
)

var models = [...]spirv.ExecutionModel{
	spirv.ExecutionModelVertex, spirv.ExecutionModelTessellationControl, spirv.ExecutionModelTessellationEvaluation,
	spirv.ExecutionModelGeometry, spirv.ExecutionModelFragment, spirv.ExecutionModelGLCompute, spirv.ExecutionModelKernel,
	spirv.ExecutionModelTaskNV, spirv.ExecutionModelMeshNV, spirv.ExecutionModelRayGenerationKHR, spirv.ExecutionModelIntersectionKHR,
	spirv.ExecutionModelAnyHitKHR, spirv.ExecutionModelClosestHitKHR, spirv.ExecutionModelMissKHR, spirv.ExecutionModelCallableKHR,
	spirv.ExecutionModelTaskEXT, spirv.ExecutionModelMeshEXT,
}

// String lists the models of s: "Vertex, Geometry".
func (s Stages) String() string {
	var names []string
	for i, model := range models {
		if s>>i&1 != 0 {
			names = append(names, model.String())
		}
	}
	return strings.Join(names, ", ")
}

// In reports whether the entry point has one of the stages.
func (e *Entry) In(stages Stages) bool { return e.Stage()&stages != 0 }

// Stage returns its model as a set.
func (e *Entry) Stage() Stages {
	for i, model := range models {
		if model == e.Model {
			return 1 << i
		}
	}
	return 0
}

// Stages returns its stage and its traits.
func (e *Entry) Stages() Stages {
	stages := e.Stage()
	for i, has := range [...]bool{ // in the order of the traits
		e.In(Compute|Task|Mesh) && e.Count(spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR) == 0,
		e.In(Fragment) && e.Count(spirv.ExecutionModeDepthReplacing) == 0,
		e.Count(spirv.ExecutionModeFPFastMathDefault) > 0,
		e.Count(spirv.ExecutionModeMaximallyReconvergesKHR) > 0,
	} {
		if has {
			stages |= NoDerivativeGroups << i
		}
	}
	return stages
}

// Stages returns the stages and traits of the entry points that reach in.
func (in *Inst) Stages() Stages {
	if in.Block == nil {
		return 0
	}
	return in.Block.Function.Stages
}
