package module

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// layoutRules are those of "Offset and Stride Assignment" in Vulkan's specification.
type layoutRules uint8

const (
	scalarRules   layoutRules = iota
	baseRules                 // std430
	extendedRules             // std140, in which arrays, structs and matrices align to 16 bytes
)

// layouts checks the offsets and strides of the types that memory with an explicit layout holds.
type layouts struct {
	checker
	rules    layoutRules
	complete map[*inst]bool
	checked  map[placed]bool
	extents  map[placed]extent
	explicit map[*inst]bool
}

// placed is a type under some rules, at an offset modulo the greatest alignment.
type placed struct {
	t      *inst
	rules  layoutRules
	offset uint64
}

type extent struct{ size, alignment uint64 }

// member is a member of a struct with its decorations, which also hold for the matrices in an array.
type member struct {
	index        int
	offset       uint64
	matrixStride uint64
	rowMajor     bool
}

func (c checker) layouts() {
	l := layouts{c, 0, map[*inst]bool{}, map[placed]bool{}, map[placed]extent{}, map[*inst]bool{}}
	untyped := c.Has(spirv.CapabilityUntypedPointersKHR)
	for _, in := range c.Variables {
		if in.Unsound {
			continue
		}
		l.declared(c.DataType(in), in.Type.Class)
		if !in.Decorated(spirv.DecorationBuiltIn) {
			l.lacksLayout(in, c.DataType(in), in.Type.Class)
		}
	}
	if !untyped && !c.Has(spirv.CapabilityPhysicalStorageBufferAddresses) {
		return
	}
	for in := range c.All() {
		switch {
		case in.Unsound, in.IsVariable():
		case in.Type.Op == spirv.OpTypePointer && in.Type.Class == spirv.StorageClassPhysicalStorageBuffer:
			l.check(in.Type.Elem, in.Type.Class, false)
		case !untyped:
		case in.BaseIndex() == 1 || in.Op == spirv.OpUntypedArrayLengthKHR:
			l.accessed(in, c.Ref(in, 0), c.Ref(in, 1))
		case in.Op == spirv.OpLoad:
			l.accessed(in, in.Type, c.Ref(in, 0))
		case in.Op == spirv.OpStore:
			l.accessed(in, c.Ref(in, 1).Type, c.Ref(in, 0))
		}
	}
}

// isLaidOut reports whether a storage class can have an explicit layout.
func (c checker) isLaidOut(class spirv.StorageClass) bool {
	switch class {
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPushConstant, spirv.StorageClassPhysicalStorageBuffer:
		return true
	}
	return class == spirv.StorageClassWorkgroup && c.Has(spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR)
}

// declared checks the type of a variable.
func (l *layouts) declared(t *inst, class spirv.StorageClass) {
	if t.Is(is.Arrays) && class != spirv.StorageClassWorkgroup {
		t = t.Elem // an array of descriptors
	}
	block := t.Decorated(spirv.DecorationBlock)
	isBlock := l.isLaidOut(class) && (block || class == spirv.StorageClassUniform && t.IsBlock())
	if isBlock && l.isComplete(t) {
		l.check(t, class, block)
	}
}

// accessed checks the type as which memory is accessed through an untyped pointer.
func (l *layouts) accessed(in, t, pointer *inst) {
	if !pointer.Type.Is(is.UntypedPointer) {
		return
	}
	if !pointer.Root.Decorated(spirv.DecorationBuiltIn) { // a heap of descriptors is laid out
		l.lacksLayout(in, t, pointer.Type.Class)
	}
	if t.Is(is.Arrays) && t.Elem.IsBlock() {
		t = t.Elem
	}
	if l.isLaidOut(pointer.Type.Class) {
		l.check(t, pointer.Type.Class, !t.Decorated(spirv.DecorationBufferBlock))
	}
}

// lacksLayout checks that memory whose layout is up to the driver has no offsets or strides.
func (l *layouts) lacksLayout(in, t *inst, class spirv.StorageClass) {
	if l.IsVulkan() && l.refusesLayout(class) {
		l.Check(in)
		l.Vulkan("None-10684", !l.hasLayout(t) && (!in.IsVariable() || !in.Type.Decorated(spirv.DecorationArrayStride)),
			"%s has offsets, strides or a block, which memory in %v cannot have", t, class)
	}
}

func (c checker) refusesLayout(class spirv.StorageClass) bool {
	switch class {
	case spirv.StorageClassUniformConstant:
		return true
	case spirv.StorageClassFunction, spirv.StorageClassPrivate:
		return c.Version > spirv.Version1_4
	}
	return class == spirv.StorageClassWorkgroup && !c.isLaidOut(class)
}

func (l *layouts) hasLayout(t *inst) bool {
	if !t.Is(is.Struct|is.Arrays|is.Pointer) || t.Is(is.Pointer) && !l.refusesLayout(t.Class) {
		return false
	}
	has, known := l.explicit[t]
	if !known {
		inPart := func(part *inst) bool { return part.At < t.At && l.hasLayout(part) } // a later pointer may lead back here
		has = inPart(t.Elem) || slices.ContainsFunc(t.Members, inPart) || slices.ContainsFunc(t.Decorations(), func(d listing.Decoration) bool {
			return rule.Named(d.Kind, "Block BufferBlock Offset ArrayStride MatrixStride")
		})
		l.explicit[t] = has
	}
	return has
}

// isComplete checks that a block, or a struct in one, has all of its offsets and strides.
func (l *layouts) isComplete(t *inst) bool {
	complete, known := l.complete[t]
	if known || !t.Is(is.Struct) {
		return complete || !known
	}
	complete = true
	for i, held := range t.Members {
		complete = l.isComplete(held.Innermost) && complete
		l.Check(t)
		l.Need(t.MemberDecorated(i, spirv.DecorationOffset, spirv.DecorationOffsetIdEXT), "member %s of a block needs an Offset", t.Field(i))
		for ; held.Is(is.Arrays); held = held.Elem {
			l.Spend(1)
			l.Need(held.Decorated(spirv.DecorationArrayStride, spirv.DecorationArrayStrideIdEXT), "%s in a block needs an ArrayStride", held)
		}
		l.Need(!held.Is(is.Matrix) || t.MemberDecorated(i, spirv.DecorationMatrixStride) && t.MemberDecorated(i, spirv.DecorationRowMajor, spirv.DecorationColMajor),
			"member %s holds a matrix, and needs a MatrixStride, and RowMajor or ColMajor", t.Field(i))
		complete = complete && !l.Failed()
	}
	l.complete[t] = complete
	return complete
}

// check applies Vulkan's rules of alignment to a type at the start of some memory.
func (l *layouts) check(t *inst, class spirv.StorageClass, block bool) {
	if l.SkipBlockLayout || !l.IsVulkan() && class != spirv.StorageClassPhysicalStorageBuffer {
		return
	}
	switch workgroup := class == spirv.StorageClassWorkgroup; {
	case workgroup && l.WorkgroupScalarBlockLayout || !workgroup && l.ScalarBlockLayout:
		l.rules = scalarRules
	case class == spirv.StorageClassUniform && block && !l.UniformBufferStandardLayout:
		l.rules = extendedRules
	default:
		l.rules = baseRules
	}
	if t.Is(is.Struct) {
		l.structure(t, 0)
	} else if t.Is(is.Arrays) && l.isNew(t, 0) {
		l.Check(t)
		l.strides(t, t, member{index: listing.Whole})
	}
}

func (l *layouts) isNew(t *inst, offset uint64) bool {
	key := placed{t, l.rules, offset % 32}
	seen := l.checked[key]
	l.checked[key] = true
	return !seen
}

func memberOf(t *inst, i int) (m member, hasOffset bool) {
	offset, hasOffset := t.Find(i, spirv.DecorationOffset)
	stride, _ := t.Find(i, spirv.DecorationMatrixStride)
	return member{i, uint64(offset), uint64(stride), t.MemberDecorated(i, spirv.DecorationRowMajor)}, hasOffset
}

// hint names the rules, and the flag that gives laxer ones.
func (l *layouts) hint() string {
	return [...]string{
		scalarRules:   "under the scalar layout",
		baseRules:     "under the std430 layout; for a device with scalarBlockLayout, give --scalar-block-layout",
		extendedRules: "under the std140 layout; for a device with laxer ones, give --uniform-buffer-standard-layout or --scalar-block-layout",
	}[l.rules]
}

func (l *layouts) structure(t *inst, start uint64) {
	if !l.isNew(t, start) {
		return
	}
	members := make([]member, 0, len(t.Members))
	for i := range t.Members {
		m, hasOffset := memberOf(t, i)
		l.Check(t)
		if hasOffset {
			m.offset += start
			members = append(members, m)
		} else if !t.MemberDecorated(i, spirv.DecorationOffsetIdEXT) {
			l.Need(false, "member %s is in memory with an explicit layout, and needs an Offset", t.Field(i))
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.offset, b.offset) })
	relaxed, free := l.RelaxBlockLayout || l.Env.Release > 10, uint64(0)
	for i, m := range members {
		held, name := t.Members[m.index], t.Field(m.index)
		e := l.extent(held, m)
		l.Check(t)
		l.Vulkan("OpTypeRuntimeArray-04680", !held.Is(is.RuntimeArray) || i == len(members)-1, "member %s is a runtime array, and must have the greatest offset", name)
		if alignment := e.alignment; relaxed && l.rules != scalarRules && held.Is(is.Vector) {
			e.alignment = l.extent(held.Elem, m).alignment
			l.Need(m.offset%e.alignment != 0 || m.offset%16 == 0 || m.offset%16+e.size <= 16,
				"member %s at offset %d straddles a 16-byte boundary, which a vector cannot %s", name, m.offset-start, l.hint())
		} else if held.Is(is.Struct|is.Array) && l.rules != scalarRules {
			e.size = roundUp(m.offset+e.size, alignment) - m.offset
		}
		l.Need(m.offset%e.alignment == 0, "member %s at offset %d must be aligned to %d bytes %s", name, m.offset-start, e.alignment, l.hint())
		l.Need(m.offset >= free, "member %s at offset %d overlaps the one before, which takes up to offset %d %s", name, m.offset-start, free-start, l.hint())
		free = m.offset + e.size
		l.strides(t, held, m)
	}
}

// strides checks what is inside a member of the type owner.
func (l *layouts) strides(owner, t *inst, m member) {
	alignment, offsets := l.extent(t, m).alignment, []uint64{m.offset}
	for ; t.Is(is.Arrays); t = t.Elem {
		given, _ := t.Find(listing.Whole, spirv.DecorationArrayStride)
		stride, element := uint64(given), l.extent(t.Elem, m)
		if t.Decorated(spirv.DecorationArrayStrideIdEXT) {
			return
		}
		l.Need(stride%alignment == 0, "the stride of %s is %d, but must be a multiple of %d %s", t, stride, alignment, l.hint())
		l.Need(stride >= max(element.size, 1), "the stride of %s is %d, less than its elements take", t, stride)
		// The elements that matter are those that start at different places within 16 bytes.
		length, _ := l.Length(t)
		for i := uint64(1); i < length && i*stride%16 != 0 && t.Elem.Is(is.Struct); i++ {
			offsets = append(offsets, m.offset+i*stride)
		}
	}
	if t.Is(is.Matrix) && owner.Is(is.Struct) {
		l.Need(m.matrixStride%alignment == 0, "the matrix stride of member %s is %d, but must be a multiple of %d %s",
			owner.Field(m.index), m.matrixStride, alignment, l.hint())
	}
	for i := 0; i < len(offsets) && t.Is(is.Struct); i++ {
		l.structure(t, offsets[i])
	}
}

func roundUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// extent returns the size of a type without the padding at its end, and its alignment.
func (l *layouts) extent(t *inst, m member) extent {
	l.Spend(1)
	scalar := max(uint64(t.Width)/8, 1)
	vector := func(lanes uint32) extent {
		if l.rules == scalarRules || lanes < 2 {
			return extent{scalar * uint64(lanes), scalar}
		}
		return extent{scalar * uint64(lanes), scalar * min(roundUp(uint64(lanes), 2), 4)}
	}
	var e extent
	switch {
	case t.Is(is.Plain):
		return vector(t.Lanes)
	case t.Is(is.Pointer):
		return extent{8, 8}
	case t.Is(is.Matrix) && m.rowMajor:
		e = vector(t.Lanes)
		e.size += uint64(max(t.Elem.Lanes, 1)-1) * m.matrixStride
	case t.Is(is.Matrix):
		e = extent{uint64(t.Lanes) * m.matrixStride, vector(t.Elem.Lanes).alignment}
	case t.Is(is.Arrays):
		stride, _ := t.Find(listing.Whole, spirv.DecorationArrayStride)
		e = l.extent(t.Elem, m)
		if length, _ := l.Length(t); length > 0 {
			e.size += (length - 1) * uint64(stride)
		} else {
			e.size = 0
		}
	case t.Is(is.Struct):
		e = l.structExtent(t)
	default:
		return extent{0, 1}
	}
	if l.rules == extendedRules {
		e.alignment = roundUp(e.alignment, 16)
	}
	return e
}

func (l *layouts) structExtent(t *inst) extent {
	e, known := l.extents[placed{t, l.rules, 0}]
	if !known {
		e.alignment = 1
		for i, held := range t.Members {
			m, _ := memberOf(t, i)
			inner := l.extent(held, m)
			e = extent{m.offset + inner.size, max(e.alignment, inner.alignment)}
		}
		l.extents[placed{t, l.rules, 0}] = e
	}
	return e
}
