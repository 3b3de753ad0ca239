package instruction

import (
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var variableRows = []row{
	{"Variable", wants{is.TypedPointer}, nil},
	{"UntypedVariableKHR", wants{is.UntypedPointer}, untypedVariable},
	{"Variable UntypedVariableKHR", nil, func(c *checker) {
		class, t := c.result.Class, c.DataType(c.In)
		c.variableClass(class)
		c.initializer(class, t)
		c.variableType(class, t)
		c.vulkanVariable(class, t)
		c.narrowVariable(class, t)
	}},
}

func untypedVariable(c *checker) {
	if c.has(1) {
		c.isType(1, is.Type)
		return
	}
	class := c.result.Class
	c.Need(!rule.Named(class, "Function Private Workgroup"), "in %v, it needs a data type", class)
	c.Vulkan("OpUntypedVariableKHR-11167", class == spirv.StorageClassUniformConstant, "outside UniformConstant, it needs a data type")
	c.Vulkan("OpUntypedVariableKHR-11347", c.In.Decorated(spirv.DecorationBuiltIn), "unless it is a heap of descriptors, it needs a data type")
}

func (c *checker) variableClass(class spirv.StorageClass) {
	c.Need(class == spirv.StorageClass(c.word(0)), "its storage class differs from that of its type, %s", c.result)
	c.Need(class != spirv.StorageClassGeneric && class != spirv.StorageClassPhysicalStorageBuffer, "no variable can be in %v", class)
	f := c.In.Function()
	c.Need((class == spirv.StorageClassFunction) == (f != nil), "the variables in functions, and no others, must have the storage class Function")
	// Only the first variable that is too many is reported.
	if f == nil {
		c.globalVariables++
		c.Need(c.globalVariables-1 != c.Limits.GlobalVariables, "the module has more than %d global variables, which is the limit", c.Limits.GlobalVariables)
	} else {
		c.localVariables++
		c.Need(c.localVariables-1 != c.Limits.LocalVariables, "the function has more than %d variables, which is the limit", c.Limits.LocalVariables)
	}
}

func (c *checker) initializer(class spirv.StorageClass, t *inst) {
	at := 1
	if c.op == spirv.OpUntypedVariableKHR {
		at = 2
	}
	if !c.has(at) {
		return
	}
	value := c.arg(at)
	c.Need(value.IsConstant() || value.IsGlobalVariable(), "its initializer %s must be a constant or a global variable", value)
	c.operandLike(at, is.Same, t)
	c.Vulkan("OpVariable-04651", rule.Named(class, "Output Private Function Workgroup"), "only a variable in Output, Private, Function or Workgroup can have an initializer")
	c.Need(!rule.Named(class, "Input PushConstant TaskPayloadWorkgroupEXT"), "a variable in %v can have no initializer", class)
	c.Vulkan("OpVariable-04734", class != spirv.StorageClassWorkgroup || value.Op == spirv.OpConstantNull, "in Workgroup, the initializer must be OpConstantNull")
}

func (c *checker) variableType(class spirv.StorageClass, t *inst) {
	isLocal := class == spirv.StorageClassFunction || class == spirv.StorageClassPrivate
	if t.Holds(listing.Boolean) && !isLocal {
		if class == spirv.StorageClassInput || class == spirv.StorageClassOutput {
			c.Cite("Input-07290", c.In.Decorated(spirv.DecorationBuiltIn) || t.Innermost.IsBuiltInBlock(), "an input or output that holds a boolean must be a built-in")
		} else {
			c.Need(rule.Named(class, `Workgroup CrossWorkgroup UniformConstant RayPayloadKHR IncomingRayPayloadKHR HitAttributeKHR CallableDataKHR
				IncomingCallableDataKHR TaskPayloadWorkgroupEXT HitObjectAttributeNV HitObjectAttributeEXT NodePayloadAMDX`), "a boolean has no size, so %v cannot hold one", class)
		}
	}
	if t.Holds(listing.LogicalPointer) && c.HasLogicalPointers() && !c.RelaxLogicalPointer {
		c.Need(!t.Holds(listing.FixedPointer) && c.Has(spirv.CapabilityVariablePointersStorageBuffer) &&
			(!t.Holds(listing.WorkgroupPointer) || c.Has(spirv.CapabilityVariablePointers)), "it cannot hold a pointer without the capability VariablePointers, or one outside StorageBuffer and Workgroup")
		c.Need(isLocal, "only a variable in Function or Private can hold a logical pointer")
	}
	c.Need(isLocal || !t.Holds(listing.CooperativeMatrix) && (!t.Holds(listing.VectorByID) || c.Has(spirv.CapabilityLongVectorEXT)),
		"only a variable in Function or Private can hold a cooperative matrix or vector")
	if class == spirv.StorageClassWorkgroup && c.op == spirv.OpUntypedVariableKHR && c.Has(spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR) {
		c.Need(t.Decorated(spirv.DecorationBlock), "with an explicit layout, an untyped variable in Workgroup must be a block")
	}
}

func (c *checker) vulkanVariable(class spirv.StorageClass, t *inst) {
	if !c.IsVulkan() || t == listing.None {
		return
	}
	element := t
	if t.Is(is.Arrays) {
		element = t.Elem
	}
	isIO := class == spirv.StorageClassInput || class == spirv.StorageClassOutput
	switch class {
	case spirv.StorageClassUniformConstant:
		c.Vulkan("UniformConstant-04655", element.Is(is.Image|is.Sampler|is.SampledImage|is.AccelerationStructure|is.Tensor),
			"in UniformConstant, it must be an image, a sampler or another handle, or an array of them, but is %s", t)
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer:
		c.Vulkan("Uniform-06807", element.Is(is.Struct), "a buffer must be a struct or an array of structs, but is %s", t)
	case spirv.StorageClassPushConstant:
		c.Vulkan("PushConstant-06808", t.Is(is.Struct), "push constants must be a struct, but are %s", t)
	case spirv.StorageClassTileAttachmentQCOM:
		c.Vulkan("OpTypeImage-10693", !t.Is(is.Image) || spirv.Dim(t.Arg(1)) == spirv.Dim2D, "a tile attachment must be a 2D image")
		c.Vulkan("TileAttachmentQCOM-10695", c.In.Decorated(spirv.DecorationBinding) && c.In.Decorated(spirv.DecorationDescriptorSet), "a tile attachment must have a DescriptorSet and a Binding")
	}
	c.Spend(len(t.Decorations()))
	c.Vulkan("Invariant-04677", isIO || !slices.ContainsFunc(t.Decorations(), func(d listing.Decoration) bool { return d.Kind == spirv.DecorationInvariant }),
		"its type has a member that is Invariant, so it must be an input or an output")
	if t.Is(is.RuntimeArray) {
		c.Vulkan("OpTypeRuntimeArray-04680", c.Has(spirv.CapabilityRuntimeDescriptorArray) && rule.Named(class, "StorageBuffer Uniform UniformConstant"),
			"only an array of descriptors can be a runtime array, with the capability RuntimeDescriptorArray")
	} else if t.Member(len(t.Members) - 1).Is(is.RuntimeArray) {
		c.Vulkan("OpTypeRuntimeArray-04680", rule.Named(class, "StorageBuffer Uniform ShaderRecordBufferKHR"), "only a buffer can end in a runtime array")
	}
	c.Vulkan("OpTypeFloat-10370", !isIO || !t.Holds(listing.BFloat16), "an input or output cannot hold a bfloat16")
	c.Vulkan("OpTypeFloat-10823", !isIO || !t.Holds(listing.Float8), "an input or output cannot hold an 8-bit float")
	c.Vulkan("Type-12297", !t.Holds(listing.LongVector) || rule.Named(class, "Function Private Uniform Workgroup StorageBuffer PushConstant ShaderRecordBufferKHR"),
		"%v cannot hold a vector of more than four components", class)
	c.Vulkan("Function-12294", !t.Holds(listing.SpecVector) || rule.Named(class, "Function Private") || class == spirv.StorageClassWorkgroup && !t.IsBlock(),
		"memory with an explicit layout cannot hold a vector whose size can be specialized")
}

// narrowStorage has the capabilities that let a storage class hold 8-bit and 16-bit numbers.
var narrowStorage = map[spirv.StorageClass][2]spirv.Capability{
	spirv.StorageClassStorageBuffer:         {spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityStorageBuffer16BitAccess},
	spirv.StorageClassPhysicalStorageBuffer: {spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityStorageBuffer16BitAccess},
	spirv.StorageClassUniform:               {spirv.CapabilityUniformAndStorageBuffer8BitAccess, spirv.CapabilityUniformAndStorageBuffer16BitAccess},
	spirv.StorageClassPushConstant:          {spirv.CapabilityStoragePushConstant8, spirv.CapabilityStoragePushConstant16},
	spirv.StorageClassInput:                 {1: spirv.CapabilityStorageInputOutput16},
	spirv.StorageClassOutput:                {1: spirv.CapabilityStorageInputOutput16},
	spirv.StorageClassWorkgroup:             {spirv.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, spirv.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
}

// stores reports whether a storage class can hold numbers of 1 or 2 bytes by a capability for storage alone.
func (c *checker) stores(class spirv.StorageClass, bytes int) bool {
	capability := narrowStorage[class][bytes-1]
	return capability != 0 && c.Has(capability)
}

func (c *checker) narrowVariable(class spirv.StorageClass, t *inst) {
	if t.Is(is.TypedPointer) {
		class, t = t.Class, t.Elem
	}
	if !c.Narrow(t) {
		return
	}
	if class == spirv.StorageClassUniform && t.Innermost.Decorated(spirv.DecorationBufferBlock) {
		class = spirv.StorageClassStorageBuffer
	}
	has8 := !t.Holds(listing.Int8) || c.Has(spirv.CapabilityInt8) || c.stores(class, 1)
	has16 := (!t.Holds(listing.Int16) || c.Has(spirv.CapabilityInt16)) && (!t.Holds(listing.Float16) || c.Has(spirv.CapabilityFloat16)) || c.stores(class, 2)
	c.Need(has8 && has16, "it holds 8- or 16-bit numbers, which needs Int8, Int16 or Float16, or the capability to store them in %v", class)
}
