package instruction

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

var memoryRows = []row{
	{"Load", wants{is.Data}, load},
	{"Store", wants{is.Any, is.Pointer}, store},
	{"CopyMemory", wants{is.Any, is.Pointer, is.Pointer}, copyMemory},
	{"CopyMemorySized", wants{is.Any, is.Pointer, is.Pointer, is.Int}, copySized},
	{"AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain", wants{is.TypedPointer, is.TypedPointer}, accessChain},
	{"UntypedAccessChainKHR UntypedInBoundsAccessChainKHR UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR",
		wants{is.UntypedPointer, is.Any, is.Pointer}, untypedChain},
	{"PtrAccessChain UntypedPtrAccessChainKHR", nil, pointerChain},
	{"RawAccessChainNV", wants{is.TypedPointer, is.Any, is.Int, is.Int32, is.Int32}, rawChain},
	{"ArrayLength", wants{is.Int | is.Unsigned | is.Bits32Or64, is.TypedPointer}, func(c *checker) { c.arrayLength(c.typ(0).Elem, 0) }},
	{"UntypedArrayLengthKHR", wants{is.Int | is.Unsigned | is.Bits32Or64, is.Any, is.UntypedPointer}, func(c *checker) { c.arrayLength(c.arg(0), 1) }},
	{"PtrEqual PtrNotEqual", wants{is.Bool, is.Pointer, is.Pointer}, comparePointers},
	{"PtrDiff", wants{is.Int, is.Pointer, is.Same | is.OfFirst}, comparePointers},
	{"LifetimeStart LifetimeStop", wants{is.Any, is.TypedPointer}, func(c *checker) { c.pointsInto(0, spirv.StorageClassFunction) }},
	{"BufferPointerEXT", wants{is.Pointer, is.UntypedPointer}, func(c *checker) {
		c.Need(c.result.PointsInto(spirv.StorageClassUniform, spirv.StorageClassStorageBuffer), "the result must point into Uniform or StorageBuffer")
		c.Need(isHeap(c.arg(0).Root, spirv.BuiltInResourceHeapEXT), "its buffer must be in the built-in ResourceHeapEXT")
	}},
}

func isHeap(variable *inst, heap spirv.BuiltIn) bool {
	b, found := variable.Find(listing.Whole, spirv.DecorationBuiltIn)
	return found && spirv.BuiltIn(b) == heap
}

func load(c *checker) {
	t, class, root := c.result, c.typ(0).Class, c.arg(0).Root
	c.pointsTo(0, is.Same, t)
	c.Need(!t.Holds(listing.RuntimeArray) || c.BeforeHLSLLegalization, "%s has no size, and cannot be loaded", t)
	c.access(1, t, c.typ(0), nil)
	if t.Is(is.Struct | is.Arrays) {
		c.notNarrow(t)
	}
	c.Vulkan("MeshEXT-07107", class != spirv.StorageClassOutput || c.In.Stages()&listing.Mesh == 0, "a mesh shader cannot read its outputs")
	if vuid, heap := "Result-11337", spirv.BuiltInResourceHeapEXT; c.Has(spirv.CapabilityDescriptorHeapEXT) && root.IsGlobalVariable() &&
		class != spirv.StorageClassPrivate && t.Is(is.Image|is.Sampler|is.AccelerationStructure) {
		if t.Is(is.Sampler) {
			vuid, heap = "Result-11336", spirv.BuiltInSamplerHeapEXT
		} else if t.Is(is.AccelerationStructure) {
			vuid = "Result-11339"
		}
		c.Vulkan(vuid, root.Decorated(spirv.DecorationBinding) || isHeap(root, heap), "%s must have a binding, or be the built-in %v", root, heap)
	}
}

func store(c *checker) {
	pointer, t := c.typ(0), c.typ(1)
	c.writable(0)
	c.Need(t.Is(is.Data), "it must store a value")
	if !c.RelaxStructStore || !t.Is(is.Struct) || !c.logicallyMatch(pointer.Elem, t, true) {
		c.pointsTo(0, is.Same, t)
	}
	c.access(2, t, nil, pointer)
	if t.Is(is.Struct | is.Arrays) {
		c.notNarrow(t)
	}
	c.Vulkan("OpTypeImage-06924", !t.Innermost.Is(is.Image|is.Sampler|is.SampledImage|is.AccelerationStructure) || c.BeforeHLSLLegalization ||
		c.Has(spirv.CapabilityBindlessTextureNV), "an image, a sampler or an acceleration structure cannot be stored")
}

// writable checks that the operand at index i points into memory that a shader may change.
func (c *checker) writable(i int) {
	switch class := c.typ(i).Class; class {
	case spirv.StorageClassUniformConstant, spirv.StorageClassInput, spirv.StorageClassPushConstant, spirv.StorageClassShaderRecordBufferKHR:
		c.Need(false, "memory in %v cannot be written", class)
	case spirv.StorageClassHitAttributeKHR:
		c.Cite("HitAttributeKHR-04703", c.In.Stages()&listing.Hits == 0, "a hit shader cannot write the attributes of the hit")
	case spirv.StorageClassUniform:
		root := c.arg(i).Root
		c.Vulkan("Uniform-06925", !root.IsVariable() || !c.DataType(root).Innermost.Decorated(spirv.DecorationBlock), "the uniform buffer %s cannot be written", root)
	}
}

// access checks the memory operands at index i, for a value of type t. The types of the pointers that are
// read and written may be nil.
func (c *checker) access(i int, t, read, written *inst) {
	mask, alignment := spirv.MemoryAccess(c.word(i)), uint32(0)
	if i++; mask&spirv.MemoryAccessAligned != 0 {
		alignment, i = c.word(i), i+1
		c.Need(bits.OnesCount32(alignment) == 1, "the alignment %d is no power of two", alignment)
	}
	for _, bit := range [...]spirv.MemoryAccess{spirv.MemoryAccessMakePointerAvailable, spirv.MemoryAccessMakePointerVisible} {
		if mask&bit != 0 {
			c.Need(bit == spirv.MemoryAccessMakePointerAvailable && written != nil || bit == spirv.MemoryAccessMakePointerVisible && read != nil,
				"MakePointerAvailable is for what is written, and MakePointerVisible for what is read")
			c.Need(mask&spirv.MemoryAccessNonPrivatePointer != 0, "%v needs NonPrivatePointer", bit)
			c.MemoryScope(c.arg(i))
			i++
		}
	}
	for _, pointer := range [...]*inst{read, written} {
		if pointer == nil {
			continue
		}
		if mask&spirv.MemoryAccessNonPrivatePointer != 0 {
			c.Need(rule.Named(pointer.Class, "Uniform Workgroup CrossWorkgroup Generic Image StorageBuffer PhysicalStorageBuffer"),
				"NonPrivatePointer is for memory that invocations share, which %v is not", pointer.Class)
		}
		if pointer.Class == spirv.StorageClassPhysicalStorageBuffer {
			c.Cite("PhysicalStorageBuffer64-04708", alignment != 0, "an access through a physical pointer needs the operand Aligned")
			c.Cite("PhysicalStorageBuffer64-06314", alignment >= largestScalar(t), "the alignment %d is less than the largest scalar of %s", alignment, t)
		}
	}
}

func largestScalar(t *inst) uint32 {
	for i, part := range [...]listing.Parts{listing.Bits64, listing.Bits32, listing.Bits16} {
		if t.Holds(part) {
			return 8 >> i
		}
	}
	return 1
}

// copyAccess checks the memory operands of a copy: one set for both pointers, or one for each.
func (c *checker) copyAccess(i int) {
	target, source := c.typ(0), c.typ(1)
	first := spirv.MemoryAccess(c.word(i))
	const withParameter = spirv.MemoryAccessAligned | spirv.MemoryAccessMakePointerAvailable | spirv.MemoryAccessMakePointerVisible |
		spirv.MemoryAccessAliasScopeINTELMask | spirv.MemoryAccessNoAliasINTELMask
	if second := i + 1 + bits.OnesCount32(uint32(first&withParameter)); c.has(second) {
		c.Need(c.Version >= spirv.Version1_4, "two sets of memory operands need SPIR-V 1.4")
		c.access(i, listing.None, nil, target)
		c.access(second, listing.None, source, nil)
	} else {
		c.access(i, listing.None, source, target)
	}
}

func copyMemory(c *checker) {
	t := c.typ(0).Elem
	if t == listing.None {
		t = c.typ(1).Elem
	}
	c.Need(t.Is(is.Data), "one of its pointers must say what is copied")
	c.pointsTo(1, is.Same, t)
	c.copyAccess(2)
	c.notNarrow(t)
}

func copySized(c *checker) {
	size, known := c.arg(2).Value()
	c.Need(!known || size != 0 && (int64(size) > 0 || c.typ(2).Is(is.Unsigned)), "its size must be above zero")
	if known && size%4 != 0 && c.Has(spirv.CapabilityShader) {
		for i := range 2 {
			class := c.typ(i).Class
			c.Cite("VUID-RuntimeSpirv-Size-11165", c.stores(class, 1) || size%2 == 0 && c.stores(class, 2),
				"a size of %d bytes needs the capability to store 8- or 16-bit numbers in %v", size, class)
		}
	}
	c.copyAccess(3)
}

func accessChain(c *checker) {
	base := c.In.BaseIndex()
	t, first := c.ChainStart(c.In)
	c.Need(c.result.Class == c.typ(base).Class, "the result must point into %v as its base does, but is %s", c.typ(base).Class, c.result)
	if c.In.HasElement() {
		c.operand(base+1, is.Int)
		step, known := c.arg(base + 1).Value()
		c.Need(!known || step == 0 || !t.IsBlock(), "a block is in no array, so the element must be 0")
	}
	c.atMost(len(c.args)-first, c.Limits.AccessChainIndexes, "indexes")
	for i := first; c.has(i) && !c.Failed(); i++ {
		c.operand(i, is.Int)
		index, known := c.arg(i).Value()
		c.Need(!known || int64(index) >= 0 || !c.HasLogicalPointers() || c.typ(i).Is(is.Unsigned) || c.result.Class == spirv.StorageClassPhysicalStorageBuffer,
			"the index %s is negative", c.arg(i))
		c.Need(known || !t.Is(is.Struct), "the index %s into %s must be a constant that cannot be specialized", c.arg(i), t)
		t = c.step(t, index, false)
	}
	if c.result.Is(is.TypedPointer) {
		c.Expect("what the result points to", c.result.Elem, is.Same, t)
	}
}

// step returns the type of the part of t at an index. Only a struct's index must be in range, unless bounded is set.
func (c *checker) step(t *inst, index uint64, bounded bool) *inst {
	c.Need(t.Is(is.Vector|is.Matrix|is.Arrays|is.Struct|is.Cooperative), "it has more indexes than there are levels: %s has no parts", t)
	count, known := c.Length(t)
	if t.Is(is.Struct) {
		count, known, bounded = uint64(len(t.Members)), true, true
	} else if t.Lanes > 0 {
		count, known = uint64(t.Lanes), true
	}
	if bounded && known && index >= count {
		c.Need(false, "the index %d is beyond the %d parts of %s", index, count, t)
	}
	if t.Is(is.Struct) {
		return t.Member(int(uint32(index)))
	}
	return t.Elem
}

func untypedChain(c *checker) {
	t := c.arg(0)
	c.isType(0, is.Type&^is.Pointer)
	blocks := func(t *inst) bool { return t.Is(is.Arrays) && t.Elem.IsBlock() }
	base, held := c.arg(1), listing.None
	for ; base.Op == spirv.OpCopyObject && c.Ref(base, 0).At < base.At; base = c.Ref(base, 0) {
		c.Spend(1)
	}
	if base.IsVariable() {
		held = c.DataType(base)
	}
	c.Need(t == held || !blocks(t) && !blocks(held), "an array of blocks can only be indexed as the type that its variable has")
	accessChain(c)
}

func pointerChain(c *checker) {
	base := c.typ(c.In.BaseIndex())
	isLaidOut := rule.Named(base.Class, "Uniform StorageBuffer PhysicalStorageBuffer PushConstant") ||
		base.Class == spirv.StorageClassWorkgroup && c.Has(spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR)
	c.Need(!isLaidOut || !c.Has(spirv.CapabilityShader) || base.Decorated(spirv.DecorationArrayStride, spirv.DecorationArrayStrideIdEXT),
		"the type of its base, %s, needs an ArrayStride", base)
	c.Vulkan("Base-07650", rule.Named(base.Class, "Workgroup StorageBuffer PhysicalStorageBuffer") || base.Is(is.UntypedPointer),
		"its base must point into Workgroup, StorageBuffer or PhysicalStorageBuffer")
}

func rawChain(c *checker) {
	c.Need(c.result.PointsInto(spirv.StorageClassStorageBuffer, spirv.StorageClassPhysicalStorageBuffer, spirv.StorageClassUniform), "the result must point into a buffer")
	c.Need(!c.result.Elem.Is(is.Array|is.Matrix|is.Struct), "the result cannot point to an array, a matrix or a struct")
	stride, known := c.arg(1).Value()
	c.Need(known, "its stride must be a constant that cannot be specialized")
	const perElement, perComponent = spirv.RawAccessChainOperandsRobustnessPerElementNV, spirv.RawAccessChainOperandsRobustnessPerComponentNV
	robust := spirv.RawAccessChainOperands(c.word(4))
	c.Need(robust&perElement == 0 || stride != 0 && robust&perComponent == 0, "robustness per element needs a stride above zero, and excludes that per component")
	c.Need(robust == 0 || c.result.Class != spirv.StorageClassPhysicalStorageBuffer, "a physical pointer has no bounds to be robust in")
}

// arrayLength checks a query of the struct t, whose pointer is the operand at index i.
func (c *checker) arrayLength(t *inst, i int) {
	last := len(t.Members) - 1
	c.Need(t.Is(is.Struct) && t.Member(last).Is(is.RuntimeArray) && uint32(last) == c.word(i+1), "member %d of %s must be its last, and a runtime array", c.word(i+1), t)
	c.Vulkan("OpArrayLength-11805", c.typ(i).Class != spirv.StorageClassUniform || !t.Decorated(spirv.DecorationBlock), "the length of an array in a uniform buffer cannot be asked for")
}

func comparePointers(c *checker) {
	a, b := c.typ(0), c.typ(1)
	c.Need(a.Class == b.Class && (a == b || a.Is(is.UntypedPointer) || b.Is(is.UntypedPointer)), "it cannot compare %s with %s", a, b)
	c.Need(a.Class != spirv.StorageClassPhysicalStorageBuffer, "physical pointers are compared as integers; convert them first")
}

// logicallyMatch reports whether two types differ at most in their decorations. With sameOffsets, those must agree where both have one.
func (c *checker) logicallyMatch(a, b *inst, sameOffsets bool) bool {
	if a == b || a.Op != b.Op || !a.Is(is.Array|is.Struct) || len(a.Members) != len(b.Members) {
		return a == b
	}
	if c.Spend(len(a.Members) + 1); c.matches[matchKey{a, b, sameOffsets}] {
		return true
	}
	match := a.Is(is.Struct) || a.Arg(1) == b.Arg(1) && c.logicallyMatch(a.Elem, b.Elem, sameOffsets)
	for i := 0; match && i < len(a.Members); i++ {
		x, hasX := a.Find(i, spirv.DecorationOffset)
		y, hasY := b.Find(i, spirv.DecorationOffset)
		match = c.logicallyMatch(a.Members[i], b.Members[i], sameOffsets) && (!sameOffsets || x == y || !hasX || !hasY)
	}
	c.matches[matchKey{a, b, sameOffsets}] = match
	return match
}

type matchKey struct {
	a, b        *inst
	sameOffsets bool
}
