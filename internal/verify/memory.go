package verify

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of instructions that go through pointers.
var (
	load         = rule{result: data, more: (*Verifier).load}
	store        = rule{more: (*Verifier).store}
	copyMemory   = rule{operands: []want{pointer, pointer}, more: (*Verifier).copyMemory}
	copyBytes    = rule{operands: []want{pointer, pointer, intScalar}, more: (*Verifier).writeFirst}
	accessChain  = rule{result: pointer, more: (*Verifier).accessChain}
	pointerChain = rule{result: pointer, operands: []want{pointer, intScalar}, more: (*Verifier).pointerChain}
	arrayLength  = rule{result: intScalar | unsigned, operands: []want{pointer}, more: (*Verifier).arrayLength}
)

// pointee returns what the operand at index i points to, or zero if it is untyped.
func (v *Verifier) pointee(i int) ir.Type { return v.m.Elem(v.operand(i)) }

// base returns the type of the first operand. The most frequent instructions check here that it is a pointer, and not by a want.
func (v *Verifier) base() *ir.TypeInfo { return v.m.Info(v.leading[0]) }

func (v *Verifier) load() {
	if base := v.base(); base.Kind != ir.KindPointer || base.Elem != v.result {
		if v.expectOperand(0, pointer); v.pointee(0) != 0 {
			v.expectResultType(v.pointee(0))
		}
	}
	if v.types[v.result].holds&(holdsRuntimeArray|holdsLogicalPointer) != 0 {
		if v.sized(v.result); v.types[v.result].is&pointer != 0 {
			v.variablePointer(v.result)
		}
	}
	if v.concernsMemoryOperands() {
		v.memoryOperands(spirv.MemoryAccessMakePointerAvailable)
	}
}

func (v *Verifier) store() {
	if base := v.base(); base.Kind != ir.KindPointer || base.Elem != v.operand(1) {
		if v.expectOperand(0, pointer); v.pointee(0) != 0 {
			v.expectType(1, v.pointee(0))
		}
	}
	if !isOwn(v.base().Storage) {
		v.writeFirst()
	}
	if v.concernsMemoryOperands() {
		v.memoryOperands(spirv.MemoryAccessMakePointerVisible)
	}
}

func (v *Verifier) copyMemory() {
	to, from := v.pointee(0), v.pointee(1)
	if to != from && to != 0 && from != 0 || to == ir.Void {
		v.fail("both pointers must point to one type with values, but found %s and %s", v.show(to), v.show(from))
	}
	v.sized(to)
	v.writeFirst()
	v.memoryOperands(0)
}

func (v *Verifier) writeFirst() { v.write(v.arg(0)) }

// write checks that the op in focus may write through a pointer.
func (v *Verifier) write(to ir.Value) {
	switch storage := v.m.Storage(to); storage {
	case spirv.StorageClassUniformConstant, spirv.StorageClassInput, spirv.StorageClassPushConstant, spirv.StorageClassShaderRecordBufferKHR:
		v.fail("it writes to the storage class %s, which is read-only", storage)
	case spirv.StorageClassUniform:
		if v.values[to].readOnly {
			v.fail("it writes to a uniform block, which is read-only")
		}
	}
}

// concernsMemoryOperands reports whether the access in focus has memory operands, or may need them.
func (v *Verifier) concernsMemoryOperands() bool {
	return v.hasLits || v.addressing == spirv.AddressingModelPhysicalStorageBuffer64
}

// memoryOperands checks the first mask of memory operands, which must lack the given bit.
func (v *Verifier) memoryOperands(forbidden spirv.MemoryAccess) {
	if v.addressing == spirv.AddressingModelPhysicalStorageBuffer64 && v.m.Storage(v.arg(0)) == spirv.StorageClassPhysicalStorageBuffer &&
		spirv.MemoryAccess(v.m.Lit(v.op, 0))&spirv.MemoryAccessAligned == 0 {
		v.fail("an access to PhysicalStorageBuffer needs the memory operand Aligned")
	}
	if v.hasLits {
		v.memoryMask(forbidden)
	}
}

func (v *Verifier) memoryMask(forbidden spirv.MemoryAccess) {
	const coherence = spirv.MemoryAccessMakePointerAvailable | spirv.MemoryAccessMakePointerVisible
	mask := spirv.MemoryAccess(v.m.Lit(v.op, 0))
	switch aligned := mask&spirv.MemoryAccessAligned != 0; {
	case mask == 0:
	case aligned && bits.OnesCount32(v.lits()[1]) != 1:
		v.fail("the alignment must be a power of two, but is %d", v.lits()[1])
	case mask&forbidden != 0:
		v.fail("it cannot have the memory operand %s", forbidden)
	case mask&coherence != 0 && mask&spirv.MemoryAccessNonPrivatePointer == 0:
		v.fail("the memory operand %s needs NonPrivatePointer", mask&coherence)
	}
}

// derivePointer notes that the result points into the same memory as the first operand.
func (v *Verifier) derivePointer() {
	if v.base().Storage == spirv.StorageClassUniform {
		v.values[v.op].readOnly = v.values[v.arg(0)].readOnly
	}
}

func (v *Verifier) accessChain() { v.chain(1) }

func (v *Verifier) pointerChain() {
	v.variablePointer(v.result)
	v.chain(2)
}

// chain checks an access chain whose indexes start at the given operand.
func (v *Verifier) chain(first int) {
	m, base, result := v.m, v.base(), v.m.Info(v.result)
	if base.Kind != ir.KindPointer || base.Storage != result.Storage {
		v.expectOperand(0, pointer)
		v.fail("the result must point into %s as the base does, but points into %s", base.Storage, result.Storage)
	}
	if v.numArgs-first > maxIndexes {
		v.fail("it may have %d indexes, but has %d", maxIndexes, v.numArgs-first)
	}
	t := base.Elem
	for i := first; i < v.numArgs; i++ {
		switch {
		case v.types[v.operand(i)].is&intScalar == 0:
			v.failWant(i, intScalar)
		case v.types[t].is&structure != 0:
			t = v.member(t, v.arg(i))
		case v.types[t].is&composites != 0:
			t = m.Elem(t)
		default:
			v.fail("it indexes into %s, which is no composite", v.show(t))
		}
	}
	if t != result.Elem {
		v.fail("the indexes lead to %s, but the result points to %s", v.show(t), v.show(result.Elem))
	}
	v.derivePointer()
}

func (v *Verifier) member(t ir.Type, index ir.Value) ir.Type {
	members := v.m.Members(t)
	i, constant := v.m.ScalarBits(index)
	if !constant {
		v.fail("the index into %s must be a constant, but %s is none", v.structName(t), v.m.Label(index))
	}
	if i >= uint64(len(members)) {
		v.fail("index %d is out of range: %s has %d members", i, v.structName(t), len(members))
	}
	return members[i].Type
}

func (v *Verifier) arrayLength() {
	members := v.m.Members(v.pointee(0))
	if last := len(members) - 1; int64(v.lits()[0]) != int64(last) || v.m.Kind(members[last].Type) != ir.KindRuntimeArray {
		v.fail("member %d of %s must be its last, and a runtime array", v.lits()[0], v.show(v.pointee(0)))
	}
	if v.types[v.result].width != 64 {
		v.expectResult(int32Scalar)
	}
}

// variablePointer checks a pointer type whose target is chosen at run time (section 2.16.1).
func (v *Verifier) variablePointer(t ir.Type) {
	switch storage := v.m.Info(t).Storage; {
	case v.addressing.IsPhysical(storage):
	case storage == spirv.StorageClassStorageBuffer:
		v.need("a variable pointer", spirv.CapabilityVariablePointersStorageBuffer)
	case storage == spirv.StorageClassWorkgroup:
		v.need("a variable pointer into Workgroup", spirv.CapabilityVariablePointers)
	default:
		v.fail("a variable pointer must point into StorageBuffer or Workgroup, but found %s", v.show(t))
	}
}
