package module

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// apiCapabilities lists what each release of an API adds to the capabilities that need no extension.
var apiCapabilities = [...]struct {
	api     rule.API
	release int
	names   string
}{
	{rule.Vulkan, 10, `Matrix Shader InputAttachment Sampled1D Image1D SampledBuffer ImageBuffer ImageQuery DerivativeControl
		Geometry Tessellation Float64 Int64 Int16 TessellationPointSize GeometryPointSize ImageGatherExtended StorageImageMultisample
		UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
		StorageImageArrayDynamicIndexing ClipDistance CullDistance ImageCubeArray SampleRateShading SparseResidency MinLod
		SampledCubeArray ImageMSArray StorageImageExtendedFormats InterpolationFunction StorageImageReadWithoutFormat
		StorageImageWriteWithoutFormat MultiViewport Int64Atomics TransformFeedback GeometryStreams Float16 Int8`},
	{rule.Vulkan, 11, `DeviceGroup MultiView GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot
		GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad DrawParameters
		StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
		VariablePointersStorageBuffer VariablePointers`},
	{rule.Vulkan, 12, `ShaderNonUniform DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ
		VulkanMemoryModel VulkanMemoryModelDeviceScope StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
		ShaderViewportIndex ShaderLayer PhysicalStorageBufferAddresses RuntimeDescriptorArray UniformTexelBufferArrayDynamicIndexing
		StorageTexelBufferArrayDynamicIndexing InputAttachmentArrayDynamicIndexing UniformBufferArrayNonUniformIndexing
		SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing StorageImageArrayNonUniformIndexing
		InputAttachmentArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing`},
	{rule.Vulkan, 13, "DotProduct DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked DemoteToHelperInvocation"},
	{rule.OpenCL, 12, "Addresses Float16Buffer Int16 Int8 Kernel Linkage Vector16 Int64 Float16 Float64 ImageBasic"},
	{rule.OpenCL, 20, "DeviceEnqueue GenericPointer Groups Pipes"},
	{rule.OpenCL, 22, "SubgroupDispatch PipeStorage"},
}

// extensionVersions has the extensions that are written against a later version than 1.0.
var extensionVersions = map[string]spirv.Version{
	"SPV_KHR_vulkan_memory_model": spirv.Version1_3, "SPV_QCOM_cooperative_matrix_conversion": spirv.Version1_3,
	"SPV_KHR_workgroup_memory_explicit_layout": spirv.Version1_4, "SPV_EXT_mesh_shader": spirv.Version1_4,
	"SPV_NV_shader_invocation_reorder": spirv.Version1_4, "SPV_EXT_shader_invocation_reorder": spirv.Version1_4,
	"SPV_NV_cluster_acceleration_structure": spirv.Version1_4, "SPV_NV_linear_swept_spheres": spirv.Version1_4,
	"SPV_QCOM_image_processing": spirv.Version1_4, "SPV_QCOM_image_processing2": spirv.Version1_4,
}

// declarations checks the capabilities, extensions, imports and models that a module declares.
func (c checker) declarations() {
	for _, in := range c.Preamble {
		switch c.Check(in); in.Op {
		case spirv.OpCapability:
			c.capability(spirv.Capability(in.Arg(0)))
		case spirv.OpExtension:
			name := in.Text(0)
			c.Need(c.Version >= extensionVersions[name], "%s needs SPIR-V %v", name, extensionVersions[name])
		case spirv.OpExtInstImport:
			c.Need(!spirv.IsNonSemantic(in.SetName()) || c.Version >= spirv.Version1_6 || c.HasExtension("SPV_KHR_non_semantic_info"),
				"a non-semantic set needs SPV_KHR_non_semantic_info or SPIR-V 1.6")
		case spirv.OpMemoryModel:
			c.Need(c.MemoryModel == spirv.MemoryModelVulkan || !c.Has(spirv.CapabilityVulkanMemoryModel),
				"with the capability VulkanMemoryModel, the memory model must be Vulkan")
			c.Vulkan("None-04635", c.HasLogicalPointers(), "the addressing model must be Logical or PhysicalStorageBuffer64")
			c.OpenCL(!c.HasLogicalPointers() && c.MemoryModel == spirv.MemoryModelOpenCL, "the models must be Physical32 or Physical64, and OpenCL")
		case spirv.OpSamplerImageAddressingModeNV:
			c.Need(in.Arg(0) == 32 || in.Arg(0) == 64, "a handle must have 32 or 64 bits")
		}
	}
}

func (c checker) capability(declared spirv.Capability) {
	c.Need(declared != spirv.CapabilityCooperativeMatrixKHR || !c.Has(spirv.CapabilityShader) || c.Has(spirv.CapabilityVulkanMemoryModel),
		"cooperative matrices in a shader need the capability VulkanMemoryModel")
	if c.Env.API != rule.Vulkan && c.Env.API != rule.OpenCL {
		return
	}
	allowed := c.HasExtension(spirv.KindCapability.Enumerant(uint32(declared)).Extensions...)
	for _, row := range apiCapabilities {
		allowed = allowed || row.api == c.Env.API && row.release <= c.Env.Release && rule.Named(declared, row.names)
	}
	if c.Env.API == rule.OpenCL && c.Has(spirv.CapabilityImageBasic) {
		allowed = allowed || rule.Named(declared, "LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer") ||
			declared == spirv.CapabilityImageReadWrite && c.Env.Release >= 20
	}
	c.Need(allowed && (declared != spirv.CapabilityInt64 || !c.Env.Embedded),
		"%s does not have the capability %v, and no extension of the module adds it", c.Env.Name, declared)
}
