package analysis

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Layout is an explicitly laid out type, with what a matrix in it inherits from
// the struct member that holds it. A column of a row-major matrix inherits it too.
type Layout struct {
	Type         ir.Type
	MatrixStride uint32
	RowMajor     bool
}

// MemberLayout returns the layout of a struct member.
func MemberLayout(m *ir.Module, member *ir.Member) Layout {
	l := Layout{Type: member.Type}
	if m.Kind(m.Innermost(member.Type)) == ir.KindMatrix {
		l.MatrixStride, _ = member.Decorations.Word(spirv.DecorationMatrixStride)
		l.RowMajor = member.Decorations.Has(spirv.DecorationRowMajor)
	}
	return l
}

// Element returns the layout of the parts of an array, a matrix or a vector, and the distance between them.
func (l Layout) Element(m *ir.Module) (element Layout, stride uint32) {
	info := m.Info(l.Type)
	switch {
	case info.Kind == ir.KindArray, info.Kind == ir.KindRuntimeArray:
		return Layout{info.Elem, l.MatrixStride, l.RowMajor}, info.Stride
	case info.Kind == ir.KindMatrix && l.RowMajor:
		return Layout{info.Elem, l.MatrixStride, true}, scalarSize(m.Info(m.Scalar(l.Type)))
	case info.Kind == ir.KindMatrix, l.RowMajor:
		return Layout{Type: info.Elem}, l.MatrixStride
	}
	return Layout{Type: info.Elem}, scalarSize(m.Info(info.Elem))
}

func scalarSize(info *ir.TypeInfo) uint32 {
	if info.Kind == ir.KindPointer {
		return 8
	}
	return info.Width / 8
}

// Extent is the memory that a Layout covers.
type Extent struct {
	// Size ends at the last byte that is used, and is at most maxExtent.
	// A runtime array counts as one element.
	Size uint64
	// Align is the size of the largest scalar: Vulkan's scalar alignment.
	Align uint8
	// Narrow says that some scalar has fewer than 32 bits.
	Narrow bool
	// Unsized says that it holds a runtime array.
	Unsized bool
	// Faulty says that an offset, a stride or a length is missing, that a scalar
	// is misaligned, or that it holds a type that has no size.
	Faulty bool
}

// maxExtent is the Size of anything that is larger still.
const maxExtent = 1 << 40

// Extents measures layouts. The zero Extents is ready for Reset, and keeps its memory between modules.
type Extents struct {
	m       *ir.Module
	structs ir.Table[ir.Type, Extent]
}

// Reset starts on another module.
func (e *Extents) Reset(m *ir.Module) {
	e.m = m
	e.structs.Reset(0)
}

// Of returns the extent of l.
func (e *Extents) Of(l Layout) Extent {
	switch info := e.m.Info(l.Type); info.Kind {
	case ir.KindInt, ir.KindFloat, ir.KindPointer:
		size := scalarSize(info)
		return Extent{Size: uint64(size), Align: uint8(min(max(size, 1), 8)), Narrow: size < 4, Faulty: size == 0}
	case ir.KindVector, ir.KindMatrix, ir.KindArray, ir.KindRuntimeArray:
		element, stride := l.Element(e.m)
		x := e.Of(element)
		x.Size = min(x.Size+min(uint64(stride)*uint64(max(info.Len, 1)-1), maxExtent), maxExtent)
		x.Faulty = x.Faulty || x.Unsized || stride == 0 || stride%uint32(x.Align) != 0 || info.LenValue != 0
		x.Unsized = info.Kind == ir.KindRuntimeArray
		return x
	case ir.KindStruct:
		if e.structs.Get(l.Type).Align == 0 {
			e.structs.Set(l.Type, e.ofMembers(e.m.Members(l.Type)))
		}
		return e.structs.Get(l.Type)
	}
	return Extent{Align: 1, Faulty: true}
}

func (e *Extents) ofMembers(members []ir.Member) Extent {
	all := Extent{Align: 1}
	for i := range members {
		member := &members[i]
		x := e.Of(MemberLayout(e.m, member))
		all = Extent{
			Size:    max(all.Size, min(uint64(member.Offset)+x.Size, maxExtent)),
			Align:   max(all.Align, x.Align),
			Narrow:  all.Narrow || x.Narrow,
			Unsized: all.Unsized || x.Unsized,
			Faulty:  all.Faulty || x.Faulty || !member.HasOffset || member.Offset%uint32(x.Align) != 0,
		}
	}
	return all
}
