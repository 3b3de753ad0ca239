package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// layoutFacts is the room that a type takes under the scalar block layout, the
// most lenient that Vulkan has. An alignment of zero is not worked out yet.
type layoutFacts struct{ size, alignment uint32 }

// unbounded is the size of what ends in a runtime array, or is too large for any offset to follow it.
const unbounded = math.MaxUint32

// extent is the bytes that a member takes.
type extent struct {
	start, end uint64
	member     int
}

func (v *Verifier) structName(t ir.Type) string {
	if name := v.m.Struct(t).Name; name != "" {
		return "struct " + strconv.Quote(name)
	}
	return "a struct without a name"
}

func (v *Verifier) memberName(t ir.Type, i int) string {
	if name := v.m.Members(t)[i].Name; name != "" {
		return fmt.Sprintf("member %q of %s", name, v.structName(t))
	}
	return fmt.Sprintf("member %d of %s", i, v.structName(t))
}

// structLayout checks the explicit layout of a struct in a buffer.
func (v *Verifier) structLayout(t ir.Type) layoutFacts {
	if known := v.types[t].layout; known.alignment != 0 {
		return known
	}
	whole, members, inOrder := layoutFacts{alignment: 1}, v.m.Members(t), true
	for i := range members {
		member := &members[i]
		if !member.HasOffset {
			v.fail("%s is in a buffer, and needs an Offset", v.memberName(t, i))
		}
		l := v.layoutOf(member.Type, t, i)
		if member.Offset%l.alignment != 0 {
			v.fail("%s is at offset %d, which must be a multiple of %d", v.memberName(t, i), member.Offset, l.alignment)
		}
		end := uint64(member.Offset) + uint64(l.size)
		inOrder = inOrder && member.Offset >= whole.size && whole.size != unbounded
		whole = layoutFacts{max(whole.size, uint32(min(end, unbounded))), max(whole.alignment, l.alignment)}
	}
	if !inOrder {
		v.overlaps(t)
	}
	v.types[t].layout = whole
	return whole
}

// overlaps checks that no two members of a struct share a byte.
func (v *Verifier) overlaps(t ir.Type) {
	extents := v.extents[:0]
	for i, member := range v.m.Members(t) {
		start := uint64(member.Offset)
		extents = append(extents, extent{start, start + uint64(v.layoutOf(member.Type, t, i).size), i})
	}
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(extents); i++ {
		if before, e := extents[i-1], extents[i]; e.start < before.end {
			v.fail("%s is at offset %d, inside %s", v.memberName(t, e.member), e.start, v.memberName(t, before.member))
		}
	}
	v.extents = extents
}

// layoutOf checks the layout of a type that is, or is an element of, member i of a struct.
func (v *Verifier) layoutOf(t, owner ir.Type, i int) layoutFacts {
	info, f := v.m.Info(t), &v.types[t]
	switch scalar := max(1, f.width/8); info.Kind {
	case ir.KindStruct:
		return v.structLayout(t)
	case ir.KindInt, ir.KindFloat, ir.KindVector:
		return layoutFacts{scalar * f.lanes, scalar}
	case ir.KindPointer:
		return layoutFacts{8, 8}
	case ir.KindMatrix:
		decorations := v.m.Members(owner)[i].Decorations
		stride, hasStride := decorations.Word(spirv.DecorationMatrixStride)
		rowMajor := decorations.Has(spirv.DecorationRowMajor)
		if !hasStride || !rowMajor && !decorations.Has(spirv.DecorationColMajor) {
			v.fail("%s is a matrix in a buffer, and needs a MatrixStride and either RowMajor or ColMajor", v.memberName(owner, i))
		}
		lanes, count := v.size(t, false)
		if rowMajor {
			lanes, count = count, lanes
		}
		return v.repeat(layoutFacts{scalar * lanes, scalar}, count, stride, owner, i)
	case ir.KindArray, ir.KindRuntimeArray:
		if info.Stride == 0 {
			v.fail("%s is an array in a buffer, and needs an ArrayStride above 0", v.memberName(owner, i))
		}
		l := v.repeat(v.layoutOf(info.Elem, owner, i), max(1, info.Len), info.Stride, owner, i)
		if info.Kind == ir.KindRuntimeArray {
			l.size = unbounded
		}
		return l
	}
	if !v.may(spirv.CapabilityBindlessTextureNV, spirv.CapabilityDescriptorHeapEXT, spirv.CapabilityLongVectorEXT) {
		v.fail("%s is %s, which cannot be in a buffer", v.memberName(owner, i), v.show(t))
	}
	return layoutFacts{0, 1}
}

// repeat checks the stride of the elements, columns or rows of a member.
func (v *Verifier) repeat(element layoutFacts, count, stride uint32, owner ir.Type, i int) layoutFacts {
	if stride%element.alignment != 0 || stride < element.size {
		v.fail("%s has a stride of %d, which must be a multiple of %d and at least %d", v.memberName(owner, i), stride, element.alignment, element.size)
	}
	return layoutFacts{uint32(min(uint64(count-1)*uint64(stride)+uint64(element.size), unbounded)), element.alignment}
}
