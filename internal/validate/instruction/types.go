package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

const intConstant = is.Int | is.Constant

var typeRows = []row{
	{`TypeVoid TypeBool TypeInt TypeFloat TypeVector TypeMatrix TypeImage TypeSampler TypeSampledImage TypeOpaque TypeFunction TypeEvent
		TypeDeviceEvent TypeReserveId TypeQueue TypePipe TypePipeStorage TypeNamedBarrier TypeTensorARM TypeGraphARM TypeCooperativeMatrixKHR
		TypeCooperativeMatrixNV TypeRayQueryKHR TypeBufferEXT TypeHitObjectNV TypeHitObjectEXT TypeVectorIdEXT TypeAccelerationStructureKHR
		TypeTensorLayoutNV TypeTensorViewNV TypeForwardPointer`, nil, unique},
	{"TypeInt", nil, intType},
	{"TypeFloat", nil, floatType},
	{"TypeVector", nil, vectorType},
	{"TypeVectorIdEXT", wants{is.Any, is.Any, is.Int32 | is.Constant}, vectorByID},
	{"TypeMatrix", nil, func(c *checker) {
		c.isType(0, is.FloatVector)
		c.Need(c.In.Lanes >= 2 && c.In.Lanes <= 4, "a matrix must have 2, 3 or 4 columns")
	}},
	{"TypeArray TypeRuntimeArray", nil, func(c *checker) {
		c.isType(0, is.Data)
		c.Vulkan("OpTypeRuntimeArray-04680", !c.In.Elem.Is(is.RuntimeArray), "an array cannot hold runtime arrays")
	}},
	{"TypeArray", wants{is.Any, is.Any, intConstant}, func(c *checker) {
		length, known := c.arg(1).Value()
		c.Need(!known || length > 0 && (int64(length) > 0 || c.typ(1).Is(is.Unsigned)), "its length must be at least 1")
	}},
	{"TypeStruct", nil, structType},
	{"TypePointer", nil, func(c *checker) { c.isType(1, is.Type) }},
	{"TypePointer TypeUntypedPointerKHR", nil, pointerType},
	{"TypeForwardPointer", nil, forwardPointer},
	{"TypeFunction", nil, func(c *checker) {
		c.isType(0, is.Type)
		for i := 1; c.has(i); i++ {
			c.isType(i, is.Data)
		}
		c.atMost(len(c.In.Members), c.Limits.FunctionArgs, "parameters")
	}},
	{"TypeBufferEXT", nil, func(c *checker) {
		class := spirv.StorageClass(c.word(0))
		c.Need(class == spirv.StorageClassUniform || class == spirv.StorageClassStorageBuffer, "a buffer must be in Uniform or StorageBuffer")
	}},
}

// atMost is the rule of a universal limit.
func (c *checker) atMost(count int, limit uint32, what string) {
	if int64(count) > int64(limit) {
		c.Need(false, "it has %d %s, above the limit of %d", count, what, limit)
	}
}

// declaration is an instruction that declares a type, with its operands as bytes.
type declaration struct {
	op       spirv.Op
	operands string
}

func unique(c *checker) {
	key := declaration{c.op, string(words.Bytes(c.args))}
	c.Need(!c.declared[key] || c.HasExtension("SPV_VALIDATOR_ignore_type_decl_unique"), "the same type is declared before it")
	c.declared[key] = true
}

var (
	storage8  = []spirv.Capability{spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityStoragePushConstant8, spirv.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR}
	storage16 = []spirv.Capability{spirv.CapabilityStorageBuffer16BitAccess, spirv.CapabilityStoragePushConstant16,
		spirv.CapabilityStorageInputOutput16, spirv.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR}
)

func intType(c *checker) {
	switch width := c.In.Width; {
	case width == 32 || width > 0 && c.Has(spirv.CapabilityArbitraryPrecisionIntegersINTEL):
	case width == 4:
		c.NeedCapability("a 4-bit integer", spirv.CapabilityInt4TypeINTEL)
	case width == 8 && !c.HasAny(storage8...):
		c.NeedCapability("an 8-bit integer", spirv.CapabilityInt8)
	case width == 16 && !c.HasAny(storage16...) && !c.HasExtension("SPV_AMD_gpu_shader_int16"):
		c.NeedCapability("a 16-bit integer", spirv.CapabilityInt16)
	case width == 64:
		c.NeedCapability("a 64-bit integer", spirv.CapabilityInt64)
	default:
		c.Need(width == 8 || width == 16, "no integer has %d bits", width)
	}
	c.Need(c.word(1) <= 1, "its signedness must be 0 or 1")
	c.Need(c.word(1) == 0 || !c.Has(spirv.CapabilityKernel), "in a kernel, an integer has no signedness")
}

func floatType(c *checker) {
	switch width := c.In.Width; {
	case c.has(1):
		encoding := spirv.FPEncoding(c.word(1))
		isWide := encoding == spirv.FPEncodingBFloat16KHR
		c.Need(isWide && width == 16 || !isWide && width == 8, "%v does not have %d bits", encoding, width)
	case width == 16 && !c.HasAny(storage16...) && !c.HasExtension("SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"):
		c.NeedCapability("a 16-bit float", spirv.CapabilityFloat16, spirv.CapabilityFloat16Buffer)
	case width == 64:
		c.NeedCapability("a 64-bit float", spirv.CapabilityFloat64)
	default:
		c.Need(width == 16 || width == 32, "no IEEE float has %d bits", width)
	}
}

func vectorType(c *checker) {
	if !c.In.Elem.Is(is.Pointer) || !c.Has(spirv.CapabilityMaskedGatherScatterINTEL) {
		c.isType(0, is.Scalar)
	}
	lanes := c.In.Lanes
	c.Cite("None-12295", lanes >= 2 && lanes <= 4 || lanes > 0 && c.Has(spirv.CapabilityLongVectorEXT) || (lanes == 8 || lanes == 16) && c.Has(spirv.CapabilityVector16),
		"a vector has 2, 3 or 4 components; 8 or 16 with the capability Vector16, and any number with LongVectorEXT")
}

func vectorByID(c *checker) {
	if c.Has(spirv.CapabilityLongVectorEXT) {
		c.isType(0, is.Scalar)
	} else {
		c.isType(0, is.Number)
	}
	c.Need(c.In.Lanes > 0 || c.arg(1).IsSpecConstant(), "a vector must have a component")
}

func structType(c *checker) {
	t := c.In
	for i, member := range t.Members {
		c.isType(i, is.Data)
		if member.Is(is.RuntimeArray) {
			c.Vulkan("OpTypeRuntimeArray-04680", i == len(t.Members)-1, "only the last member can be a runtime array")
			c.Vulkan("OpTypeRuntimeArray-04680", t.IsBlock(), "a struct with a runtime array must be decorated Block or BufferBlock")
		}
	}
	c.atMost(len(t.Members), c.Limits.StructMembers, "members")
	if t.Depth-1 <= c.Limits.StructDepth { // the structs around this one would only repeat the fault
		c.atMost(int(t.Depth), c.Limits.StructDepth, "levels of structs")
	}
	if vuid, opaque := "None-04667", listing.Descriptor|listing.OtherOpaque; !c.BeforeHLSLLegalization && !c.Has(spirv.CapabilityBindlessTextureNV) {
		if c.Has(spirv.CapabilityDescriptorHeapEXT) {
			vuid, opaque = "DescriptorHeapEXT-11482", listing.OtherOpaque
		}
		c.Vulkan(vuid, !t.Holds(opaque), "a struct cannot hold an image, a sampler or another opaque type")
	}
}

func pointerType(c *checker) {
	class := c.In.Class
	c.Vulkan("None-04643", !rule.Named(class, "CrossWorkgroup Generic AtomicCounter CodeSectionINTEL DeviceOnlyALTERA HostOnlyALTERA"), "Vulkan has no storage class %v", class)
	if c.op == spirv.OpTypeUntypedPointerKHR {
		c.Vulkan("", class != spirv.StorageClassWorkgroup || c.Has(spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR),
			"an untyped pointer into Workgroup needs the capability WorkgroupMemoryExplicitLayoutKHR")
		c.Vulkan("OpTypeUntypedPointerKHR-11417", rule.Named(class, "Workgroup StorageBuffer Uniform PushConstant PhysicalStorageBuffer") ||
			c.Has(spirv.CapabilityDescriptorHeapEXT) && rule.Named(class, "Image UniformConstant"), "an untyped pointer cannot point into %v, which has no explicit layout", class)
	}
}

func forwardPointer(c *checker) {
	pointer := c.arg(0)
	c.isType(0, is.Pointer)
	c.Need(pointer.Class == spirv.StorageClass(c.word(1)), "its storage class differs from that of %s", pointer)
	c.Need(pointer.Elem.Is(is.Struct) || pointer.Is(is.UntypedPointer), "%s must point to a struct", pointer)
	c.Vulkan("OpTypeForwardPointer-04711", pointer.Class == spirv.StorageClassPhysicalStorageBuffer, "its storage class must be PhysicalStorageBuffer")
}
