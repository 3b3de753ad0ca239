package target

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// MLIR states needs a little otherwise than the grammar, and its users' tests
// hold what it deduces. Chiefly, what came from an extension always needs that
// extension, and no version. This file has the rest of the differences.

type capabilities = []spirv.Capability

// mlirOp returns what MLIR says that an instruction needs.
func mlirOp(code spirv.Op) spirv.Availability {
	a := code.Info().Availability
	if !opname.InMLIR(code) && code != spirv.OpConstantCompositeReplicateEXT {
		return withoutVersion(a)
	}
	switch {
	case code.Info().Set == spirv.SetGLSL:
		a.Capabilities = capabilities{spirv.CapabilityShader}
	case code.Info().Set == spirv.SetOpenCL:
		a.Capabilities = capabilities{spirv.CapabilityKernel}
	case a.Version == spirv.VersionNone && a.Extensions == nil && len(a.Capabilities) > 0:
		a.Extensions = capabilityInfo(a.Capabilities[0]).Extensions
	}
	a = withoutVersion(a)
	switch code {
	case spirv.OpIsFinite:
		a.Capabilities = nil
	case spirv.OpGroupFMulKHR, spirv.OpGroupIMulKHR:
		a.Extensions = nil
	case spirv.OpGroupNonUniformRotateKHR:
		a.Version, a.Extensions = spirv.Version1_3, nil
	case spirv.OpEmitMeshTasksEXT, spirv.OpSetMeshOutputsEXT:
		a.Version = spirv.Version1_4
	case spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixStoreKHR, spirv.OpCooperativeMatrixMulAddKHR, spirv.OpCooperativeMatrixLengthKHR:
		a.Version = spirv.Version1_6
	case spirv.OpGraphARM, spirv.OpGraphConstantARM, spirv.OpGraphEntryPointARM, spirv.OpGraphEndARM:
		a.Extensions = []string{"SPV_ARM_graph", "SPV_ARM_tensors"}
	}
	return a
}

func withoutVersion(a spirv.Availability) spirv.Availability {
	if len(a.Extensions) > 0 {
		a.Version = 0
	}
	return a
}

// mlirCounts reports whether MLIR takes account of a literal operand. It leaves out the optional ones.
func mlirCounts(code spirv.Op, kind spirv.Kind) bool {
	if kind == spirv.KindImageOperands {
		return code == spirv.OpImageSampleExplicitLod || !opname.InMLIR(code)
	}
	return kind != spirv.KindPackedVectorFormat && kind != spirv.KindCooperativeMatrixOperands
}

// mlirDims is the capabilities that MLIR takes for each Dim, any one of which will do.
var mlirDims = [...]capabilities{
	spirv.Dim1D:     {spirv.CapabilityImage1D, spirv.CapabilitySampled1D},
	spirv.Dim2D:     {spirv.CapabilityImageMSArray, spirv.CapabilityKernel, spirv.CapabilityShader},
	spirv.DimCube:   {spirv.CapabilityImageCubeArray, spirv.CapabilityShader},
	spirv.DimRect:   {spirv.CapabilityImageRect, spirv.CapabilitySampledRect},
	spirv.DimBuffer: {spirv.CapabilityImageBuffer, spirv.CapabilitySampledBuffer},
}

// mlirEnumerant returns what MLIR says that an enumerant needs, given what the grammar says.
func mlirEnumerant(e enumerant, a spirv.Availability) spirv.Availability {
	switch isMask := e.kind == spirv.KindMemorySemantics || e.kind == spirv.KindImageOperands; {
	case e.kind == spirv.KindDim && int(e.value) < len(mlirDims):
		a.Capabilities = mlirDims[e.value]
	case isMask && a.Version == spirv.Version1_5 && e != enumerant{spirv.KindMemorySemantics, uint32(spirv.MemorySemanticsVolatile)}:
		a.Extensions = nil
	case a.Version == spirv.VersionNone && a.Extensions == nil && len(a.Capabilities) == 1 && isNamedByExtension(e):
		a.Extensions = slices.DeleteFunc(slices.Clone(capabilityInfo(a.Capabilities[0]).Extensions), isRenamedExtension)
	}
	return withoutVersion(a)
}

// isNamedByExtension reports whether MLIR asks for the extension of an enumerant's capability too.
func isNamedByExtension(e enumerant) bool {
	return e.kind == spirv.KindLoopControl || e.kind == spirv.KindGroupOperation || e.kind == spirv.KindStorageClass
}

// isRenamedExtension reports whether name is the later name of an extension that MLIR knows by its first.
func isRenamedExtension(name string) bool {
	return strings.HasPrefix(name, "SPV_ALTERA_") || name == "SPV_EXT_shader_subgroup_partitioned"
}

// unknownToMLIR is the choices of the grammar that MLIR's messages do not list.
var unknownToMLIR = [...]string{"MeshShadingNV", "AtomicFloat16VectorNV", "SPV_NV_mesh_shader", "SPV_KHR_compute_shader_derivatives"}

// mlirVersion returns the version that MLIR asks for a capability.
func mlirVersion(c spirv.Capability) spirv.Version {
	switch a := capabilityInfo(c); {
	case c == spirv.CapabilityCooperativeMatrixKHR:
		return spirv.Version1_6
	case a.Version == spirv.VersionNone, c == spirv.CapabilityPhysicalStorageBufferAddresses,
		c >= spirv.CapabilityDrawParameters && c <= spirv.CapabilityRoundingModeRTZ:
		return 0
	default:
		return a.Version
	}
}

func mlirImplied(c spirv.Capability) []spirv.Capability {
	switch c {
	case spirv.CapabilityTensorsARM:
		return capabilities{spirv.CapabilityInt8}
	case spirv.CapabilityGraphARM:
		return capabilities{spirv.CapabilityTensorsARM}
	case spirv.CapabilityShaderClockKHR, spirv.CapabilityIntegerFunctions2INTEL:
		return capabilities{spirv.CapabilityShader}
	case spirv.CapabilityComputeDerivativeGroupQuadsKHR, spirv.CapabilityComputeDerivativeGroupLinearKHR:
		return nil
	}
	return implied(c)
}

// incorporated is the extensions that became part of each version (section 1.10).
var incorporated = [...]string{
	3: "SPV_KHR_shader_draw_parameters SPV_KHR_16bit_storage SPV_KHR_device_group SPV_KHR_multiview SPV_KHR_storage_buffer_storage_class SPV_KHR_variable_pointers",
	4: "SPV_KHR_float_controls SPV_KHR_no_integer_wrap_decoration SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1",
	5: "SPV_KHR_8bit_storage SPV_KHR_physical_storage_buffer SPV_KHR_vulkan_memory_model SPV_EXT_descriptor_indexing SPV_EXT_physical_storage_buffer SPV_EXT_shader_viewport_index_layer",
	6: "SPV_KHR_integer_dot_product SPV_KHR_non_semantic_info SPV_KHR_terminate_invocation SPV_EXT_demote_to_helper_invocation",
}

// allowedBy returns what a spirv.target_env attribute allows, with all that this implies.
func allowedBy(m *ir.Module, env ir.Attr) (h ir.Header) {
	triple := mlir.Field(m, env, "triple")
	h.Version = spirv.Version(m.AttrInfo(mlir.Field(m, triple, "version")).Bits)
	for _, c := range m.Elems(mlir.Field(m, triple, "capabilities")) {
		h.Capabilities = append(h.Capabilities, spirv.Capability(m.AttrInfo(c).Bits))
	}
	h.Capabilities = withImplied(h.Capabilities, mlirImplied)
	for _, name := range m.Elems(mlir.Field(m, triple, "extensions")) {
		h.Extensions = append(h.Extensions, m.AttrInfo(name).Text)
	}
	for _, names := range incorporated[:min(h.Version.Minor()+1, len(incorporated))] {
		h.Extensions = append(h.Extensions, strings.Fields(names)...)
	}
	return h
}
