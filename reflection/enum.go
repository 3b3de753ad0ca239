package reflection

import (
	"slices"
	"strconv"
	"strings"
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

// Vulkan returns the VkShaderStageFlagBits of s, or 0 for a kernel.
func (s Stage) Vulkan() uint32 {
	bit := slices.Index([]Stage{
		StageVertex, StageTessellationControl, StageTessellationEvaluation, StageGeometry, StageFragment, StageCompute,
		StageTask, StageMesh, StageRayGeneration, StageAnyHit, StageClosestHit, StageMiss, StageIntersection, StageCallable,
	}, s)
	if bit < 0 {
		return 0
	}
	return 1 << bit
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

// Vulkan returns the VkFormat of f, or 0.
func (f Format) Vulkan() uint32 {
	channels, numeric, _ := strings.Cut(string(f), "_")
	offset := slices.Index([]string{"UINT", "SINT", "SFLOAT"}, numeric)
	// The formats of one width follow each other at even steps, from R16_UINT and so on.
	for _, family := range [...]struct{ width, first, step int }{{16, 74, 7}, {32, 98, 3}, {64, 110, 3}} {
		name := ""
		for lane, channel := range "RGBA" {
			if name += string(channel) + strconv.Itoa(family.width); name == channels && offset >= 0 {
				return uint32(family.first + lane*family.step + offset)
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
