package opname

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/typename"
)

// Enum is an enum of the dialect.
type Enum struct {
	Attr  string     // its attribute: "spirv.scope"
	Class string     // its name in MLIR's messages: "Scope"
	Kind  spirv.Kind // KindNone if the grammar lacks it
	// own lists the enumerants that the dialect spells differently from the grammar, or that the grammar lacks.
	own []Enumerant
}

// Enumerant is one value of an Enum.
type Enumerant struct {
	Value uint32
	Name  string
}

func counted(names ...string) (list []Enumerant) {
	for i, name := range names {
		list = append(list, Enumerant{uint32(i), name})
	}
	return list
}

func countedFromOne(names ...string) []Enumerant {
	return counted(append([]string{""}, names...)...)[1:]
}

// Unknown is the value of a client API, vendor or device type that is not given.
const Unknown = 0xffffffff

var enums = sync.OnceValue(func() []Enum {
	unknown := Enumerant{Unknown, "Unknown"}
	list := []Enum{
		{"spirv.addressing_model", "", spirv.KindAddressingModel, nil},
		{"spirv.built_in", "", spirv.KindBuiltIn, nil},
		{"spirv.capability", "", spirv.KindCapability, []Enumerant{
			{4175, "StorageTensorArrayDynamicIndexingEXT"}, {4176, "StorageTensorArrayNonUniformIndexingEXT"},
			{4434, "StorageUniform16"}, {5288, "ComputeDerivativeGroupQuadsNV"}, {5297, "GroupNonUniformPartitionedNV"},
			{5350, "ComputeDerivativeGroupLinearNV"}, {5945, "BlockingPipesALTERA"}, {6089, "LongConstantCompositeINTEL"}, {6094, "OptNoneINTEL"},
			{6115, "Bfloat16ConversionINTEL"},
		}},
		{"spirv.client_api", "ClientAPI", 0, append(counted("Metal", "OpenCL", "Vulkan", "WebGPU"), unknown)},
		{"spirv.coop_matrix_layout_khr", "CooperativeMatrixLayoutKHR", spirv.KindCooperativeMatrixLayout, counted("RowMajor", "ColumnMajor")},
		{"spirv.coop_matrix_use_khr", "CooperativeMatrixUseKHR", spirv.KindCooperativeMatrixUse, counted(typename.MatrixUses...)},
		{"spirv.cooperative_matrix_operands_khr", "CooperativeMatrixOperandsKHR", spirv.KindCooperativeMatrixOperands, []Enumerant{
			{0, "None"}, {1, "ASigned"}, {2, "BSigned"}, {4, "CSigned"}, {8, "ResultSigned"}, {16, "AccSat"},
		}},
		{"spirv.decoration", "", spirv.KindDecoration, nil},
		{"spirv.device_type", "DeviceType", 0, append(counted("CPU", "DiscreteGPU", "IntegratedGPU", "Other"), unknown)},
		{"spirv.dim", "", spirv.KindDim, counted(typename.Dims...)},
		{"spirv.execution_mode", "", spirv.KindExecutionMode, []Enumerant{{5289, "DerivativeGroupQuadsNV"}, {5290, "DerivativeGroupLinearNV"}}},
		{"spirv.execution_model", "", spirv.KindExecutionModel, nil},
		{"spirv.f_p_encoding", "", spirv.KindFPEncoding, nil},
		{"spirv.fastmath_mode", "", spirv.KindFPFastMathMode, []Enumerant{{65536, "AllowContractFastINTEL"}, {131072, "AllowReassocINTEL"}}},
		{"spirv.fp_rounding_mode", "", spirv.KindFPRoundingMode, nil},
		{"spirv.function_control", "", spirv.KindFunctionControl, []Enumerant{{65536, "OptNoneINTEL"}}},
		{"spirv.function_parameter_attribute", "", spirv.KindFunctionParameterAttribute, nil},
		{"spirv.group_operation", "", spirv.KindGroupOperation, []Enumerant{
			{6, "PartitionedReduceNV"}, {7, "PartitionedInclusiveScanNV"}, {8, "PartitionedExclusiveScanNV"},
		}},
		{"spirv.image_arrayed_info", "ImageArrayedInfo", 0, counted(typename.Arrayed...)},
		{"spirv.image_depth_info", "ImageDepthInfo", 0, counted(typename.Depth...)},
		{"spirv.image_format", "", spirv.KindImageFormat, nil},
		{"spirv.image_operands", "", spirv.KindImageOperands, nil},
		{"spirv.image_sampler_use_info", "ImageSamplerUseInfo", 0, counted(typename.Sampled...)},
		{"spirv.image_sampling_info", "ImageSamplingInfo", 0, counted(typename.Multisampled...)},
		{"spirv.linkage_type", "", spirv.KindLinkageType, []Enumerant{{3, "Weak"}}},
		{"spirv.load_cache_control", "", spirv.KindLoadCacheControl, counted("Uncached", "Cached", "Streaming", "InvalidateAfterR", "ConstCached")},
		{"spirv.loop_control", "", spirv.KindLoopControl, nil},
		{"spirv.matrixLayout", "MatrixLayout", 0, counted("ColumnMajor", "RowMajor", "PackedA", "PackedB")},
		{"spirv.memory_access", "", spirv.KindMemoryAccess, nil},
		{"spirv.memory_model", "", spirv.KindMemoryModel, nil},
		{"spirv.memory_semantics", "", spirv.KindMemorySemantics, counted("None")},
		{"spirv.packed_vector_format", "", spirv.KindPackedVectorFormat, nil},
		{"spirv.quad_swap_direction", "QuadSwapDirection", 0, counted("Horizontal", "Vertical", "Diagonal")},
		{"spirv.scope", "", spirv.KindScope, nil},
		{"spirv.selection_control", "", spirv.KindSelectionControl, nil},
		{"spirv.storage_class", "", spirv.KindStorageClass, nil},
		{"spirv.store_cache_control", "", spirv.KindStoreCacheControl, counted("Uncached", "WriteThrough", "WriteBack", "Streaming")},
		{"spirv.tosa_ext_acc_type", "TosaExtAccType", 0, countedFromOne("INT32", "FP16", "FP32", "INT48")},
		{"spirv.tosa_ext_nan_propagation_mode_type", "TosaExtNaNPropagationModeType", 0, countedFromOne("Propagate", "Ignore")},
		{"spirv.tosa_ext_resize_mode_type", "TosaExtResizeModeType", 0, countedFromOne("NearestNeighbor", "Bilinear")},
		{"spirv.tosa_ext_rounding_mode_type", "TosaExtRoundingModeType", 0, countedFromOne("SingleRound", "InexactRound", "DoubleRound")},
		{"spirv.vendor", "Vendor", 0, append(counted("AMD", "Apple", "ARM", "Broadcom", "Imagination", "Intel", "NVIDIA", "Qualcomm", "SwiftShader"), unknown)},
	}
	for i := range list {
		if list[i].Class == "" {
			list[i].Class = list[i].Kind.String()
		}
	}
	return list
})

// EnumNamed returns the enum whose attribute has the given name, or nil.
func EnumNamed(attr string) *Enum {
	list := enums()
	if i, ok := slices.BinarySearchFunc(list, attr, func(e Enum, attr string) int { return strings.Compare(e.Attr, attr) }); ok {
		return &list[i]
	}
	return nil
}

// EnumOf returns the enum for a kind of operand. If MLIR lacks it, its Attr is empty.
func EnumOf(kind spirv.Kind) *Enum { return &enumsByKind()[kind] }

var enumsByKind = sync.OnceValue(func() *[256]Enum {
	var table [256]Enum
	for kind := range table {
		table[kind].Kind = spirv.Kind(kind)
	}
	for _, e := range enums() {
		if e.Kind != spirv.KindNone {
			table[e.Kind] = e
		}
	}
	return &table
})

// IsMask reports whether values of e may be joined with "|".
func (e *Enum) IsMask() bool { return e.Kind.Info().Category == spirv.CategoryBitEnum }

// Name spells one enumerant, or returns "" if e has none of that value.
func (e *Enum) Name(value uint32) string {
	for _, own := range e.own {
		if own.Value == value {
			return own.Name
		}
	}
	return typename.Enumerant(e.Kind, value)
}

// Append spells a value: "Uniform", "Lod|ConstOffset", or a number if it has no name.
func (e *Enum) Append(dst []byte, value uint32) []byte {
	if low := value & -value; e.IsMask() && low != value {
		return e.Append(append(e.Append(dst, low), '|'), value^low)
	}
	if name := e.Name(value); name != "" {
		return append(dst, name...)
	}
	return strconv.AppendUint(dst, uint64(value), 10)
}

// Value returns the enumerant with the given name.
func (e *Enum) Value(name string) (uint32, bool) {
	for _, own := range e.own {
		if own.Name == name {
			return own.Value, true
		}
	}
	if found := e.Kind.EnumerantNamed(name); found != nil {
		return found.Value, true
	}
	return 0, false
}

// Parse returns the value that Append spells as text.
func (e *Enum) Parse(text string) (value uint32, ok bool) {
	if !e.IsMask() {
		return e.Value(text)
	}
	if text == "0" {
		return 0, e.Name(0) == ""
	}
	for name := range strings.SplitSeq(text, "|") {
		bit, ok := e.Value(strings.TrimSpace(name))
		if !ok {
			return 0, false
		}
		value |= bit
	}
	return value, true
}

// Names lists the enumerants for a message.
func (e *Enum) Names() string {
	var names []string
	for _, enumerant := range e.Kind.Info().Enumerants {
		names = append(names, e.Name(enumerant.Value))
	}
	if e.Kind == spirv.KindNone {
		for _, own := range e.own {
			names = append(names, own.Name)
		}
	}
	return strings.Join(names, ", ")
}
