package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

var variable = rule{result: pointer, more: (*Verifier).variable}

func (v *Verifier) variable() {
	info, lits := v.m.Info(v.result), v.m.Lits(v.op)
	switch storage := info.Storage; {
	case len(lits) != 1:
		v.fail("it must have one storage class")
	case spirv.StorageClass(lits[0]) != storage:
		v.fail("its storage class is %s, but its type points into %s", spirv.StorageClass(lits[0]), storage)
	case v.function != 0 && storage != spirv.StorageClassFunction:
		v.fail("a variable in a function must have the storage class Function, but has %s", storage)
	case v.function == 0 && storage == spirv.StorageClassFunction,
		storage == spirv.StorageClassGeneric, storage == spirv.StorageClassPhysicalStorageBuffer, storage == spirv.StorageClassImage && v.strict():
		v.fail("a global variable cannot have the storage class %s", storage)
	case v.types[info.Elem].is&data == 0 && (info.Elem != ir.Void || v.function == 0 && v.strict()): // some compilers keep one for a void result
		v.fail("it must point to a type that has values, but is %s", v.show(v.result))
	}
	if v.types[info.Elem].holds != 0 {
		v.variableContent(info.Elem, info.Storage)
	}
	if v.numArgs > 0 {
		v.initializer(info.Elem, info.Storage)
	}
	if v.shader && v.strict() && v.types[info.Elem].holds&holdsBlock != 0 {
		v.blockVariable(info.Elem, info.Storage)
	}
}

func (v *Verifier) initializer(t ir.Type, storage spirv.StorageClass) {
	switch value := v.arg(0); {
	case !v.isConstant(value) && v.m.Code(value) != spirv.OpGlobalVariable:
		v.fail("its initializer %s must be a constant or a global variable", v.m.Label(value))
	case storage == spirv.StorageClassInput || storage == spirv.StorageClassPushConstant || storage == spirv.StorageClassTaskPayloadWorkgroupEXT:
		v.fail("a variable in %s cannot have an initializer", storage)
	case v.isImported(v.op):
		v.fail("an imported variable cannot have an initializer")
	}
	v.expectType(0, t)
}

// variableContent checks that a storage class can hold all that is in a type.
func (v *Verifier) variableContent(t ir.Type, storage spirv.StorageClass) {
	holds := v.types[t].holds
	own := isOwn(storage)
	io := isStageIO(storage)
	external := storage == spirv.StorageClassUniformConstant && v.strict() || isBuffer(storage) ||
		io && holds&holdsBuiltIn == 0 && !v.m.Decorations(v.op).Has(spirv.DecorationBuiltIn)
	switch {
	case holds&holdsBool != 0 && external:
		v.fail("a boolean has no bit pattern, so it cannot be in %s, but found %s", storage, v.show(t))
	case holds&holdsRuntimeArray != 0 && (own || io) && v.strict():
		v.fail("a variable in %s must have a size, but %s holds a runtime array", storage, v.show(t))
	case holds&holdsLogicalPointer != 0 && !own:
		v.fail("only a variable in Function or Private may hold a logical pointer, but this is in %s", storage)
	case holds&holdsLogicalPointer != 0:
		v.need("a variable that holds a pointer", spirv.CapabilityVariablePointersStorageBuffer)
	}
	if v.shader && holds&holdsStored16 != 0 {
		v.narrowStorage(t, storage, &storage16)
	}
	if v.shader && holds&holdsStored8 != 0 {
		v.narrowStorage(t, storage, &storage8)
	}
}

// isOwn reports whether only one invocation sees a storage class.
func isOwn(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassFunction || storage == spirv.StorageClassPrivate
}

func isBuffer(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer || storage == spirv.StorageClassPushConstant
}

// narrowCapabilities let each storage class hold a width that the module cannot compute with.
type narrowCapabilities struct {
	what                                 string
	buffer, uniform, push, io, workgroup spirv.Capability
}

var storage16 = narrowCapabilities{
	"a 16-bit type in this storage class",
	spirv.CapabilityStorageBuffer16BitAccess, spirv.CapabilityUniformAndStorageBuffer16BitAccess, spirv.CapabilityStoragePushConstant16,
	spirv.CapabilityStorageInputOutput16, spirv.CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
}

var storage8 = narrowCapabilities{
	"an 8-bit type in this storage class",
	spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityUniformAndStorageBuffer8BitAccess, spirv.CapabilityStoragePushConstant8,
	spirv.CapabilityInt8, spirv.CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
}

func (v *Verifier) narrowStorage(t ir.Type, storage spirv.StorageClass, c *narrowCapabilities) {
	if storage == spirv.StorageClassUniform && v.m.Struct(v.m.Innermost(t)).Decorations.Has(spirv.DecorationBufferBlock) {
		storage = spirv.StorageClassStorageBuffer
	}
	switch storage {
	case spirv.StorageClassStorageBuffer:
		v.need(c.what, c.buffer)
	case spirv.StorageClassUniform:
		v.need(c.what, c.uniform)
	case spirv.StorageClassPushConstant:
		v.need(c.what, c.push)
	case spirv.StorageClassInput, spirv.StorageClassOutput:
		v.need(c.what, c.io)
	case spirv.StorageClassWorkgroup:
		v.need(c.what, c.workgroup)
	default:
		v.fail("%s needs Int8, Int16 or Float16 to be in %s, not only a capability for storage", v.show(t), storage)
	}
}

// blockVariable checks a variable that is a block or an array of them.
func (v *Verifier) blockVariable(t ir.Type, storage spirv.StorageClass) {
	block := v.m.Innermost(t)
	if s := v.m.Struct(block); isBuffer(storage) && isBlock(s) {
		v.values[v.op].readOnly = storage == spirv.StorageClassUniform && s.Decorations.Has(spirv.DecorationBlock)
		v.structLayout(block)
	}
}
