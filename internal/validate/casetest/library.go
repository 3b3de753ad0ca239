package casetest

import (
	"fmt"
	"regexp"
	"strings"
)

const shader = "OpCapability Shader ; OpMemoryModel Logical GLSL450 ; "

// stages has what the stages need beyond being a shader.
var stages = map[string]string{
	"GLCompute": shader + "OpExecutionMode %main LocalSize 1 1 1",
	"Fragment":  shader + "OpExecutionMode %main OriginUpperLeft",
	"Geometry":  shader + "OpExecutionMode %main InputPoints ; OpExecutionMode %main OutputPoints",
	"TaskEXT":   shader + "OpExecutionMode %main LocalSize 1 1 1",
	"MeshEXT": shader + "OpExecutionMode %main LocalSize 1 1 1 ; OpExecutionMode %main OutputPoints ; " +
		"OpExecutionMode %main OutputVertices 4 ; OpExecutionMode %main OutputPrimitivesEXT 4",
	"Kernel": "OpCapability Kernel ; OpCapability Addresses ; OpMemoryModel Physical64 OpenCL",
}

const vulkanModel = "OpCapability VulkanMemoryModel ; " // which also sets the memory model

// returns ends a function.
const returns = " ; last @_entry = OpLabel ; last OpUnreachable ; last OpFunctionEnd"

// library has the ids that define themselves by name. "@" is the id.
var library = map[string]string{
	"void": "@ = OpTypeVoid", "action": "@ = OpTypeFunction %void", "bool": "@ = OpTypeBool",
	"true": "@ = OpConstantTrue %bool", "empty": "@ = OpTypeStruct",
	"u8": "OpCapability Int8 ; @ = OpTypeInt 8 0", "u16": "OpCapability Int16 ; @ = OpTypeInt 16 0",
	"u32": "@ = OpTypeInt 32 0", "i32": "@ = OpTypeInt 32 1", "u64": "OpCapability Int64 ; @ = OpTypeInt 64 0",
	"f16": "OpCapability Float16 ; @ = OpTypeFloat 16", "f32": "@ = OpTypeFloat 32", "f64": "OpCapability Float64 ; @ = OpTypeFloat 64",
	"bf16": "@ = OpTypeFloat 16 BFloat16KHR", "f8": "@ = OpTypeFloat 8 Float8E4M3EXT",
	"stored16": "OpCapability StorageBuffer16BitAccess ; @ = OpTypeInt 16 0", // a type that may only be stored

	"glsl": `@ = OpExtInstImport "GLSL.std.450"`, "cl": `@ = OpExtInstImport "OpenCL.std"`, "note": `@ = OpExtInstImport "NonSemantic.Note"`,
	"debug": `@ = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"`, "clspv": `@ = OpExtInstImport "NonSemantic.ClspvReflection.5"`,
	"text": `@ = OpString "main"`, "source": "global @ = OpExtInst %void %debug DebugSource %text %text",
	"unit":  "global @ = OpExtInst %void %debug DebugCompilationUnit %u32_1 %u32_4 %source %u32_2",
	"basic": "global @ = OpExtInst %void %debug DebugTypeBasic %text %u32_32 %u32_3 %u32_0",

	"sampler": "@ = OpTypeSampler", "texture": "@ = OpTypeImage %f32 2D 0 0 0 1 Unknown", "sampled": "@ = OpTypeSampledImage %texture",
	"cube": "@ = OpTypeImage %f32 Cube 0 0 0 1 Unknown", "sampledCube": "@ = OpTypeSampledImage %cube",
	"volume": "@ = OpTypeImage %f32 3D 0 0 0 1 Unknown", "sampledVolume": "@ = OpTypeSampledImage %volume",
	"samples": "@ = OpTypeImage %f32 2D 0 0 1 1 Unknown", "storage": "@ = OpTypeImage %u32 2D 0 0 0 2 R32ui",
	"subpass": "@ = OpTypeImage %f32 SubpassData 0 0 0 2 Unknown", "tile": "@ = OpTypeImage %f32 TileImageDataEXT 0 0 0 2 Unknown",
	"kernelImage": "OpCapability ImageBasic ; @ = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly",

	"event": "@ = OpTypeEvent", "reader": "@ = OpTypePipe ReadOnly", "reservation": "@ = OpTypeReserveId", "barrier": "@ = OpTypeNamedBarrier",
	"scene": "OpCapability RayQueryKHR ; @ = OpTypeAccelerationStructureKHR", "query": "@ = OpTypeRayQueryKHR", "hit": "@ = OpTypeHitObjectEXT",
	"hitNV":     "@ = OpTypeHitObjectNV",
	"left":      vulkanModel + "@ = OpTypeCooperativeMatrixKHR %f16 %u32_3 %u32_16 %u32_16 %u32_0",
	"right":     vulkanModel + "@ = OpTypeCooperativeMatrixKHR %f16 %u32_3 %u32_16 %u32_16 %u32_1",
	"sum":       vulkanModel + "@ = OpTypeCooperativeMatrixKHR %f16 %u32_3 %u32_16 %u32_16 %u32_2",
	"wide":      vulkanModel + "@ = OpTypeCooperativeMatrixKHR %f16 %u32_3 %u32_8 %u32_32 %u32_2",
	"oldMatrix": "@ = OpTypeCooperativeMatrixNV %f16 %u32_3 %u32_16 %u32_16", "coop": "@ = OpTypeVectorIdEXT %f16 %u32_8",
	"layout": "@ = OpTypeTensorLayoutNV %u32_1 %u32_0", "view": "@ = OpTypeTensorViewNV %u32_1 %true %u32_0",
	"tensor": "@ = OpTypeTensorARM %u32 %u32_1", "graph": "@ = OpTypeGraphARM 1 %tensor %tensor",
	"flow": `last OpGraphEntryPointARM @ "flow" %g_UniformConstant_tensor %g_UniformConstant_tensor ; last @ = OpGraphARM %graph ; ` +
		"last %input = OpGraphInputARM %tensor %u32_0 ; last OpGraphSetOutputARM %input %u32_0 ; last OpGraphEndARM",
	"helper": "last @ = OpFunction %void None %action" + returns,
	"combines": "@_type = OpTypeFunction %f16 %f16 %f16 ; last @ = OpFunction %f16 None @_type ; last @_a = OpFunctionParameter %f16 ; " +
		"last @_b = OpFunctionParameter %f16" + returns,
	"heap": "OpCapability DescriptorHeapEXT ; OpDecorate @ BuiltIn ResourceHeapEXT ; @ = OpUntypedVariableKHR %p_UniformConstant UniformConstant",
}

// forms has the ids that define themselves by their form.
var forms = [...]struct {
	pattern    *regexp.Regexp
	definition string
}{
	{regexp.MustCompile(`^v(\d+)(\w+)$`), "@ = OpTypeVector %$2 $1"},
	{regexp.MustCompile(`^m(\d)(\w+)$`), "@ = OpTypeMatrix %$2 $1"},
	{regexp.MustCompile(`^a(\d+)_(\w+)$`), "@ = OpTypeArray %$2 %u32_$1"},
	{regexp.MustCompile(`^r_(\w+)$`), "OpDecorate @ ArrayStride 16 ; @ = OpTypeRuntimeArray %$1"},
	{regexp.MustCompile(`^s_(\w+)$`), "@ = OpTypeStruct %$1"},
	{regexp.MustCompile(`^b_(\w+)$`), "OpDecorate @ Block ; OpMemberDecorate @ 0 Offset 0 ; @ = OpTypeStruct %$1"},
	{regexp.MustCompile(`^p_([A-Za-z]+)$`), "@ = OpTypeUntypedPointerKHR $1"},
	{regexp.MustCompile(`^p_([A-Za-z]+)_(\w+)$`), "@ = OpTypePointer $1 %$2"},
	{regexp.MustCompile(`^([uif]\d+)_(\d+)$`), "@ = OpConstant %$1 $2"},
	{regexp.MustCompile(`^k_(\w+)$`), "@ = OpSpecConstant %$1 1"},
	{regexp.MustCompile(`^n_(\w+)$`), "@ = OpConstantNull %$1"},
	{regexp.MustCompile(`^x_(\w+)$`), "@ = OpUndef %$1"},
	{regexp.MustCompile(`^takes_(\w+)$`), "@_type = OpTypeFunction %void %$1 ; last @ = OpFunction %void None @_type ; last @_a = OpFunctionParameter %$1" + returns},
	{regexp.MustCompile(`^maps_([a-z0-9]+)_([a-z0-9]+)_([a-z0-9]+)$`), "@_type = OpTypeFunction %f16 %$1 %$2 %$3 ; last @ = OpFunction %f16 None @_type ; " +
		"last @_a = OpFunctionParameter %$1 ; last @_b = OpFunctionParameter %$2 ; last @_c = OpFunctionParameter %$3" + returns},
	{regexp.MustCompile(`^g_([A-Za-z]+)_(\w+)$`), "@ = OpVariable %p_${1}_$2 $1"},
}

// definition returns the instructions that define an id by its name, or "".
func (b *builder) definition(name string) string {
	for _, form := range forms {
		if !form.pattern.MatchString(name) {
			continue
		}
		text := form.pattern.ReplaceAllString(name, form.definition)
		if b.defined["%"+name] {
			return text
		}
		switch class, _, _ := strings.Cut(strings.TrimPrefix(name, "g_"), "_"); class {
		case "Input", "Output":
			text = fmt.Sprintf("OpDecorate @ Location %d ; %s", b.location, text)
			b.location += 8
		case "Uniform", "StorageBuffer", "UniformConstant":
			text = "OpDecorate @ DescriptorSet 0 ; OpDecorate @ Binding 0 ; " + text
		}
		return text
	}
	return library[name]
}
