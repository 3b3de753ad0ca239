package verify

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of atomics and barriers. The grammar says which operands are scopes and semantics.
var (
	atomicNumber   = rule{result: intScalar | floats, operands: []want{pointer, anything, anything, same}, more: (*Verifier).atomic}
	atomicInteger  = rule{result: intScalar, operands: []want{pointer, anything, anything, same}, more: (*Verifier).atomic}
	atomicFloat    = rule{result: floats, operands: []want{pointer, anything, anything, same}, more: (*Verifier).atomic}
	atomicStore    = rule{operands: []want{pointer, anything, anything, intScalar | floatScalar}, more: (*Verifier).atomic}
	atomicExchange = rule{result: intScalar, operands: []want{pointer, anything, anything, anything, same, same}, more: (*Verifier).atomic}
	controlBarrier = rule{more: (*Verifier).controlBarrier}
	memoryBarrier  = rule{more: func(v *Verifier) { v.memoryScope(v.arg(0)) }}
)

const (
	acquiring = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsAcquireRelease
	releasing = spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease
	orderings = acquiring | releasing | spirv.MemorySemanticsSequentiallyConsistent
)

// controlOperand checks an id operand that the grammar calls a scope or memory semantics.
func (v *Verifier) controlOperand(kind spirv.Kind, arg ir.Value) {
	if kind != spirv.KindIdScope && kind != spirv.KindIdMemorySemantics {
		return
	}
	m, name := v.m, kind.String()[len("Id"):]
	if t := m.Type(arg); t != ir.U32 && t != ir.S32 {
		v.fail("the %s operand %s must be a 32-bit integer, but is %s", name, m.Label(arg), v.show(t))
	}
	switch value, constant := m.ScalarBits(arg); {
	case constant && kind == spirv.KindIdScope:
		if v.enumerant(spirv.KindScope, uint32(value)); spirv.Scope(value) == spirv.ScopeQueueFamily {
			v.need("the Scope QueueFamily", spirv.CapabilityVulkanMemoryModel)
		} else if v.strict() {
			v.needEnumerant(spirv.KindScope, uint32(value))
		}
	case constant:
		v.semantics(spirv.MemorySemantics(value))
	case v.shader && (!v.isConstant(arg) || !v.may(spirv.CapabilityCooperativeMatrixKHR, spirv.CapabilityCooperativeMatrixNV)):
		v.fail("in a shader the %s operand %s must be an OpConstant", name, m.Label(arg))
	}
}

func (v *Verifier) semantics(s spirv.MemorySemantics) {
	// Compilers set the bit of atomic counters in every full barrier, and drivers ignore bits that they do not know.
	const checked = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsOutputMemory |
		spirv.MemorySemanticsMakeAvailable | spirv.MemorySemanticsMakeVisible | spirv.MemorySemanticsVolatile
	v.needBits(spirv.KindMemorySemantics, uint32(s&checked))
	switch {
	case bits.OnesCount32(uint32(s&orderings)) > 1:
		v.fail("memory semantics may have one ordering, but found %s", s&orderings)
	case s&spirv.MemorySemanticsSequentiallyConsistent != 0 && v.declares(spirv.CapabilityVulkanMemoryModel):
		v.fail("the Vulkan memory model has no SequentiallyConsistent ordering")
	case s&spirv.MemorySemanticsMakeAvailable != 0 && s&releasing == 0:
		v.fail("the memory semantics MakeAvailable need Release or AcquireRelease")
	case s&spirv.MemorySemanticsMakeVisible != 0 && s&acquiring == 0:
		v.fail("the memory semantics MakeVisible need Acquire or AcquireRelease")
	}
}

// hasScope reports whether an operand is a given constant scope.
func (v *Verifier) hasScope(arg ir.Value, scope spirv.Scope) bool {
	value, constant := v.m.ScalarBits(arg)
	return constant && spirv.Scope(value) == scope
}

func (v *Verifier) memoryScope(arg ir.Value) {
	if v.declares(spirv.CapabilityVulkanMemoryModel) && v.hasScope(arg, spirv.ScopeDevice) {
		v.need("the Device scope in the Vulkan memory model", spirv.CapabilityVulkanMemoryModelDeviceScope)
	}
}

func (v *Verifier) controlBarrier() {
	v.memoryScope(v.arg(1))
	if !v.since(spirv.Version1_3) || v.strict() && v.hasScope(v.arg(0), spirv.ScopeWorkgroup) {
		v.limitStages(workgroups | tessellationControl | kernel)
	}
}

func (v *Verifier) atomic() {
	t := v.result
	if v.code == spirv.OpAtomicStore {
		t = v.operand(3)
	}
	if pointee := v.pointee(0); pointee != t && pointee != 0 {
		v.fail("it works on %s, but its pointer points to %s", v.show(t), v.show(pointee))
	}
	if v.types[t].is&floatVector != 0 {
		v.need("an atomic on a vector", spirv.CapabilityAtomicFloat16VectorNV)
	}
	if (intScalar | bits64).admits(v.types[t].is) {
		v.need("an atomic on a 64-bit integer", spirv.CapabilityInt64Atomics)
	}
	v.atomicStorage(v.m.Storage(v.arg(0)))
	v.memoryScope(v.arg(1))
	if v.code != spirv.OpAtomicLoad {
		v.writeFirst()
	}
	if v.code == spirv.OpAtomicCompareExchange || v.code == spirv.OpAtomicCompareExchangeWeak {
		if unequal, _ := v.m.ScalarBits(v.arg(3)); spirv.MemorySemantics(unequal)&releasing != 0 {
			v.fail("a failed comparison only reads, so its memory semantics cannot release")
		}
	}
}

func (v *Verifier) atomicStorage(storage spirv.StorageClass) {
	switch storage {
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassWorkgroup, spirv.StorageClassCrossWorkgroup,
		spirv.StorageClassGeneric, spirv.StorageClassAtomicCounter, spirv.StorageClassImage,
		spirv.StorageClassPhysicalStorageBuffer, spirv.StorageClassTaskPayloadWorkgroupEXT, spirv.StorageClassNodePayloadAMDX:
	default:
		if storage != spirv.StorageClassFunction || v.shader {
			v.fail("an atomic cannot work on the storage class %s", storage)
		}
	}
}
