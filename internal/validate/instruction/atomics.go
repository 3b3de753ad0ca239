package instruction

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

const (
	intAtomics   = "AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor "
	floatAtomics = "AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT "
	exchanges    = "AtomicCompareExchange AtomicCompareExchangeWeak "
)

var atomicRows = []row{
	{intAtomics, wants{is.Int, is.Any, is.Any, is.Any, is.Same}, nil},
	{"AtomicLoad", wants{is.Number}, nil},
	{"AtomicStore", wants{is.Any, is.Any, is.Any, is.Any, is.Number}, nil},
	{"AtomicExchange", wants{is.Number | is.FloatVector, is.Any, is.Any, is.Any, is.Same}, nil},
	{floatAtomics, wants{is.Floats, is.Any, is.Any, is.Any, is.Same}, floatAtomic},
	{exchanges, wants{is.Int, is.Any, is.Any, is.Any, is.Any, is.Same, is.Same}, nil},
	{"AtomicFlagTestAndSet", wants{is.Bool}, nil},
	{"AtomicFlagTestAndSet AtomicFlagClear", wants{is.Any, is.TypedPointer}, func(c *checker) {
		c.pointsTo(0, is.Int32, nil)
		c.atomicMemory()
	}},
	{intAtomics + floatAtomics + exchanges + "AtomicLoad AtomicStore AtomicExchange", nil, atomic},
	{exchanges, nil, unequalSemantics},

	{"ControlBarrier", nil, func(c *checker) {
		if c.Version < spirv.Version1_3 {
			c.onlyIn(listing.TessellationControl | listing.Compute | listing.Kernel | listing.TaskNV | listing.MeshNV)
		}
		c.ExecutionScope(c.arg(0))
		c.ordering(1, 2)
	}},
	{"MemoryBarrier", nil, func(c *checker) { c.ordering(0, 1) }},
	{"NamedBarrierInitialize", wants{is.NamedBarrier, is.Int32}, nil},
	{"MemoryNamedBarrier", wants{is.Any, is.NamedBarrier}, func(c *checker) { c.ordering(1, 2) }},
}

func floatAtomic(c *checker) {
	byWidth := [...]spirv.Capability{spirv.CapabilityAtomicFloat16MinMaxEXT, spirv.CapabilityAtomicFloat32MinMaxEXT, spirv.CapabilityAtomicFloat64MinMaxEXT}
	if c.op == spirv.OpAtomicFAddEXT {
		byWidth = [...]spirv.Capability{spirv.CapabilityAtomicFloat16AddEXT, spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat64AddEXT}
	}
	if c.result.Is(is.Float) {
		c.NeedCapability("an atomic on this float", byWidth[min(c.result.Width/32, 2)])
	}
}

func atomic(c *checker) {
	t := c.result
	if c.op == spirv.OpAtomicStore {
		t = c.typ(3)
	}
	if t.Is(is.Vector) {
		c.Need(t.Is(is.Bits16) && (t.Lanes == 2 || t.Lanes == 4), "only a vector of two or four halves can be atomic")
		c.NeedCapability("an atomic on a vector", spirv.CapabilityAtomicFloat16VectorNV)
	} else if t.Is(is.Int | is.Bits64) {
		c.NeedCapability("an atomic on a 64-bit integer", spirv.CapabilityInt64Atomics)
	}
	c.pointsTo(0, is.Same, t)
	c.atomicMemory()
}

func (c *checker) atomicMemory() {
	class := c.typ(0).Class
	shared := rule.Named(class, "Uniform Workgroup Image StorageBuffer PhysicalStorageBuffer TaskPayloadWorkgroupEXT")
	c.Vulkan("None-04686", shared, "Vulkan has no atomics in %v", class)
	c.Need(shared || rule.Named(class, "CrossWorkgroup Generic AtomicCounter") || class == spirv.StorageClassFunction && !c.Has(spirv.CapabilityShader),
		"there are no atomics in %v", class)
	c.OpenCL(rule.Named(class, "Function Workgroup CrossWorkgroup") || class == spirv.StorageClassGeneric && c.Env.Release > 12, "%s has no atomics in %v", c.Env.Name, class)
	c.ordering(1, 2)
}

const (
	acquires       = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsAcquireRelease
	releases       = spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease
	orders         = acquires | releases | spirv.MemorySemanticsSequentiallyConsistent
	vulkanMemories = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsWorkgroupMemory | spirv.MemorySemanticsImageMemory | spirv.MemorySemanticsOutputMemory
)

// ordering checks the operands that are a memory scope and memory semantics.
func (c *checker) ordering(scopeAt, semanticsAt int) {
	c.MemoryScope(c.arg(scopeAt))
	word, known := c.Word("the memory semantics", c.arg(semanticsAt))
	if !known {
		return
	}
	s := spirv.MemorySemantics(word)
	if s&spirv.MemorySemanticsUniformMemory != 0 {
		c.NeedCapability("UniformMemory", spirv.CapabilityShader)
	}
	if modern := s & (spirv.MemorySemanticsOutputMemory | spirv.MemorySemanticsMakeAvailable | spirv.MemorySemanticsMakeVisible | spirv.MemorySemanticsVolatile); modern != 0 {
		c.NeedCapability(modern.String(), spirv.CapabilityVulkanMemoryModel)
	}
	ordered := s&orders != 0
	c.Cite("MemorySemantics-10865", bits.OnesCount32(uint32(s&orders)) <= 1, "the memory semantics %v have more than one order", s)
	vulkanModel := c.IsVulkan() || c.MemoryModel == spirv.MemoryModelVulkan
	c.Cite("MemorySemantics-10866", !vulkanModel || s&spirv.MemorySemanticsSequentiallyConsistent == 0, "Vulkan has no order SequentiallyConsistent; use AcquireRelease")
	c.Cite("MemorySemantics-10867", s&acquires == 0 || c.op != spirv.OpAtomicStore && c.op != spirv.OpAtomicFlagClear, "a store cannot acquire")
	c.Cite("MemorySemantics-10868", s&releases == 0 || c.op != spirv.OpAtomicLoad, "a load cannot release")
	c.Cite("MemorySemantics-10869", !vulkanModel || ordered || c.op != spirv.OpMemoryBarrier, "a memory barrier must acquire or release")
	c.Vulkan("MemorySemantics-10870", !ordered || s&vulkanMemories != 0, "memory semantics with an order must name UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory")
	c.Vulkan("MemorySemantics-10871", ordered || s&vulkanMemories == 0, "memory semantics that name memory must acquire or release")
	c.Cite("MemorySemantics-10872", s&spirv.MemorySemanticsMakeAvailable == 0 || s&releases != 0, "MakeAvailable needs Release or AcquireRelease")
	c.Cite("MemorySemantics-10873", s&spirv.MemorySemanticsMakeVisible == 0 || s&acquires != 0, "MakeVisible needs Acquire or AcquireRelease")
	c.Cite("MemorySemantics-13551", s&spirv.MemorySemanticsVolatile == 0 || c.op.Info().Class != spirv.ClassBarrier, "a barrier cannot be Volatile")
	scope, known := c.arg(scopeAt).Value()
	c.Vulkan("None-04641", !ordered || !known || spirv.Scope(scope) != spirv.ScopeInvocation, "with the memory scope Invocation, the order must be relaxed")
}

// unequalSemantics checks the semantics of an exchange that fails against those of one that succeeds.
func unequalSemantics(c *checker) {
	c.ordering(1, 3)
	a, knownA := c.arg(2).Value()
	b, knownB := c.arg(3).Value()
	equal, unequal := spirv.MemorySemantics(a), spirv.MemorySemantics(b)
	c.Cite("UnequalMemorySemantics-10875", unequal&releases == 0, "an exchange that fails cannot release")
	if !knownA || !knownB {
		return
	}
	const sequential = spirv.MemorySemanticsSequentiallyConsistent
	more := unequal &^ equal
	c.Cite("UnequalMemorySemantics-10876", more&sequential == 0 && (unequal&acquires == 0 || equal&orders != 0), "an exchange that fails cannot have the stronger order")
	c.Vulkan("UnequalMemorySemantics-10877", more&vulkanMemories == 0, "an exchange that fails cannot order more memory")
	c.Vulkan("UnequalMemorySemantics-10878", more&spirv.MemorySemanticsMakeVisible == 0, "an exchange that fails cannot be the only one with MakeVisible")
	c.Cite("UnequalMemorySemantics-10879", (equal^unequal)&spirv.MemorySemanticsVolatile == 0, "either both of its semantics or neither must be Volatile")
}
