package verify

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// memberRange is the bytes that a member takes.
type memberRange struct {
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

// structLayout checks the explicit layout of a struct in a buffer by the scalar
// block layout, the most lenient that Vulkan has.
func (v *Verifier) structLayout(t ir.Type) {
	// With descriptor heaps, offsets and strides may be ids, whose values only the driver knows.
	if v.types[t].laidOut || v.declares(spirv.CapabilityDescriptorHeapEXT) {
		return
	}
	v.types[t].laidOut = true
	members, inOrder, end := v.m.Members(t), true, uint64(0)
	for i := range members {
		member := &members[i]
		if !member.HasOffset {
			v.fail("%s is in a buffer, and needs an Offset", v.memberName(t, i))
		}
		l := analysis.MemberLayout(v.m, member)
		v.partLayout(l, t, i)
		x := v.extents.Of(l)
		if member.Offset%uint32(x.Align) != 0 {
			v.fail("%s is at offset %d, which must be a multiple of %d", v.memberName(t, i), member.Offset, x.Align)
		}
		inOrder = inOrder && uint64(member.Offset) >= end
		end = uint64(member.Offset) + roomOf(x)
	}
	if !inOrder {
		v.overlaps(t)
	}
}

// roomOf returns the bytes that nothing else may take. After a runtime array that is all of them.
func roomOf(x analysis.Extent) uint64 {
	if x.Unsized {
		return math.MaxUint32
	}
	return min(x.Size, math.MaxUint32)
}

// overlaps checks that no two members of a struct share a byte.
func (v *Verifier) overlaps(t ir.Type) {
	ranges := v.ranges[:0]
	for i, member := range v.m.Members(t) {
		start := uint64(member.Offset)
		ranges = append(ranges, memberRange{start, start + roomOf(v.extents.Of(analysis.MemberLayout(v.m, &member))), i})
	}
	sorting.Stable(ranges, func(a, b memberRange) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(ranges); i++ {
		if before, r := ranges[i-1], ranges[i]; r.start < before.end {
			v.fail("%s is at offset %d, inside %s", v.memberName(t, r.member), r.start, v.memberName(t, before.member))
		}
	}
	v.ranges = ranges
}

// partLayout checks the layout of what is, or is an element of, member i of a struct.
func (v *Verifier) partLayout(l analysis.Layout, owner ir.Type, i int) {
	switch info := v.m.Info(l.Type); info.Kind {
	case ir.KindInt, ir.KindFloat, ir.KindVector, ir.KindPointer:
	case ir.KindStruct:
		v.structLayout(l.Type)
	case ir.KindMatrix:
		decorations := v.m.Members(owner)[i].Decorations
		if !decorations.Has(spirv.DecorationMatrixStride) || !l.RowMajor && !decorations.Has(spirv.DecorationColMajor) {
			v.fail("%s is a matrix in a buffer, and needs a MatrixStride and either RowMajor or ColMajor", v.memberName(owner, i))
		}
		lanes, columns := v.size(l.Type, false)
		if l.RowMajor {
			lanes = columns
		}
		line := v.extents.Of(analysis.Layout{Type: v.m.Scalar(l.Type)})
		line.Size *= uint64(lanes)
		v.checkStride(line, l.MatrixStride, owner, i)
	case ir.KindArray, ir.KindRuntimeArray:
		if info.Stride == 0 {
			v.fail("%s is an array in a buffer, and needs an ArrayStride above 0", v.memberName(owner, i))
		}
		element, stride := l.Element(v.m)
		v.partLayout(element, owner, i)
		v.checkStride(v.extents.Of(element), stride, owner, i)
	default:
		if !v.may(spirv.CapabilityBindlessTextureNV, spirv.CapabilityLongVectorEXT) {
			v.fail("%s is %s, which cannot be in a buffer", v.memberName(owner, i), v.show(l.Type))
		}
	}
}

// checkStride checks the stride of the elements, columns or rows of a member.
func (v *Verifier) checkStride(element analysis.Extent, stride uint32, owner ir.Type, i int) {
	if stride%uint32(element.Align) != 0 || uint64(stride) < roomOf(element) {
		v.fail("%s has a stride of %d, which must be a multiple of %d and at least %d", v.memberName(owner, i), stride, element.Align, roomOf(element))
	}
}
