package reflection

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Stage is the place of a shader in a pipeline.
type Stage string

// The stages.
const (
	StageVertex                 Stage = "vertex"
	StageTessellationControl    Stage = "tessellationControl"
	StageTessellationEvaluation Stage = "tessellationEvaluation"
	StageGeometry               Stage = "geometry"
	StageFragment               Stage = "fragment"
	StageCompute                Stage = "compute"
	StageTask                   Stage = "task"
	StageMesh                   Stage = "mesh"
	StageRayGeneration          Stage = "rayGeneration"
	StageAnyHit                 Stage = "anyHit"
	StageClosestHit             Stage = "closestHit"
	StageMiss                   Stage = "miss"
	StageIntersection           Stage = "intersection"
	StageCallable               Stage = "callable"
	StageKernel                 Stage = "kernel"
)

// stages is in the order of Vulkan's bits.
var stages = [...]struct {
	Stage
	model spirv.ExecutionModel
}{
	{StageVertex, spirv.ExecutionModelVertex},
	{StageTessellationControl, spirv.ExecutionModelTessellationControl},
	{StageTessellationEvaluation, spirv.ExecutionModelTessellationEvaluation},
	{StageGeometry, spirv.ExecutionModelGeometry},
	{StageFragment, spirv.ExecutionModelFragment},
	{StageCompute, spirv.ExecutionModelGLCompute},
	{StageTask, spirv.ExecutionModelTaskEXT},
	{StageMesh, spirv.ExecutionModelMeshEXT},
	{StageRayGeneration, spirv.ExecutionModelRayGenerationKHR},
	{StageAnyHit, spirv.ExecutionModelAnyHitKHR},
	{StageClosestHit, spirv.ExecutionModelClosestHitKHR},
	{StageMiss, spirv.ExecutionModelMissKHR},
	{StageIntersection, spirv.ExecutionModelIntersectionKHR},
	{StageCallable, spirv.ExecutionModelCallableKHR},
}

// Vulkan returns the VkShaderStageFlagBits of s, or 0 for a kernel.
func (s Stage) Vulkan() uint32 {
	for bit, row := range stages {
		if row.Stage == s {
			return 1 << bit
		}
	}
	return 0
}

func stageOf(model spirv.ExecutionModel) Stage {
	switch model {
	case spirv.ExecutionModelTaskNV:
		return StageTask
	case spirv.ExecutionModelMeshNV:
		return StageMesh
	}
	for _, row := range stages {
		if row.model == model {
			return row.Stage
		}
	}
	return StageKernel
}

// DescriptorType is the type of descriptor that a resource takes. Whether a
// buffer's offset is dynamic is for the application to choose.
type DescriptorType string

// The descriptor types.
const (
	DescriptorSampler               DescriptorType = "sampler"
	DescriptorCombinedImageSampler  DescriptorType = "combinedImageSampler"
	DescriptorSampledImage          DescriptorType = "sampledImage"
	DescriptorStorageImage          DescriptorType = "storageImage"
	DescriptorUniformTexelBuffer    DescriptorType = "uniformTexelBuffer"
	DescriptorStorageTexelBuffer    DescriptorType = "storageTexelBuffer"
	DescriptorUniformBuffer         DescriptorType = "uniformBuffer"
	DescriptorStorageBuffer         DescriptorType = "storageBuffer"
	DescriptorInputAttachment       DescriptorType = "inputAttachment"
	DescriptorAccelerationStructure DescriptorType = "accelerationStructure"
	DescriptorTensor                DescriptorType = "tensor"
)

// Vulkan returns the VkDescriptorType of t.
func (t DescriptorType) Vulkan() uint32 {
	switch t {
	case DescriptorAccelerationStructure:
		return 1000150000
	case DescriptorTensor:
		return 1000460000
	}
	return uint32(slices.Index([]DescriptorType{
		DescriptorSampler, DescriptorCombinedImageSampler, DescriptorSampledImage, DescriptorStorageImage,
		DescriptorUniformTexelBuffer, DescriptorStorageTexelBuffer, DescriptorUniformBuffer, DescriptorStorageBuffer,
		10: DescriptorInputAttachment,
	}, t))
}

// Access says what a shader may do with a resource.
type Access string

// The kinds of access.
const (
	AccessReadWrite Access = "readWrite"
	AccessRead      Access = "read"
	AccessWrite     Access = "write"
	AccessNone      Access = "none" // it may only ask for the size
)

// Kind is the kind of a type.
type Kind string

// The kinds.
const (
	KindBool                  Kind = "bool"
	KindInt                   Kind = "int"
	KindUint                  Kind = "uint"
	KindFloat                 Kind = "float"
	KindVector                Kind = "vector"
	KindMatrix                Kind = "matrix"
	KindArray                 Kind = "array"
	KindStruct                Kind = "struct"
	KindPointer               Kind = "pointer"
	KindImage                 Kind = "image"
	KindSampler               Kind = "sampler"
	KindSampledImage          Kind = "sampledImage"
	KindAccelerationStructure Kind = "accelerationStructure"
	KindOther                 Kind = "other"
)

// Format is a VkFormat without its prefix, such as "R32G32_SFLOAT".
type Format string

// formatOf returns the format of a scalar or a vector, or "".
func formatOf(scalar Kind, width, lanes uint32) Format {
	suffix := slices.Index([]Kind{KindUint, KindInt, KindFloat}, scalar)
	if suffix < 0 || lanes > 4 || width != 16 && width != 32 && width != 64 {
		return ""
	}
	name := ""
	for _, channel := range "RGBA"[:lanes] {
		name += fmt.Sprintf("%c%d", channel, width)
	}
	return Format(name + [...]string{"_UINT", "_SINT", "_SFLOAT"}[suffix])
}

// Vulkan returns the VkFormat of f, or 0.
func (f Format) Vulkan() uint32 {
	// The formats of one width follow each other at even steps, from R16_UINT and so on.
	for _, family := range [...]struct{ width, first, step uint32 }{{16, 74, 7}, {32, 98, 3}, {64, 110, 3}} {
		for i, scalar := range [...]Kind{KindUint, KindInt, KindFloat} {
			for lane := range uint32(4) {
				if formatOf(scalar, family.width, lane+1) == f {
					return family.first + lane*family.step + uint32(i)
				}
			}
		}
	}
	return 0
}

// Literal spells a scalar: "true", "-3" or "0.5". In JSON it is a boolean or a
// number, except for the strings "NaN", "+Inf" and "-Inf".
type Literal string

// MarshalJSON implements json.Marshaler.
func (l Literal) MarshalJSON() ([]byte, error) {
	if l == "" || strings.ContainsAny(string(l), "NI") {
		return strconv.AppendQuote(nil, string(l)), nil
	}
	return []byte(l), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (l *Literal) UnmarshalJSON(text []byte) error {
	*l = Literal(strings.Trim(string(text), `"`))
	return nil
}

func scalarKind(info *ir.TypeInfo) Kind {
	switch {
	case info.Kind == ir.KindBool:
		return KindBool
	case info.Kind == ir.KindFloat:
		return KindFloat
	case info.Kind != ir.KindInt:
		return ""
	case info.Sign == ir.Signed:
		return KindInt
	}
	return KindUint
}
