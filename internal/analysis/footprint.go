package analysis

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
)

// A Footprint is the size and the alignment that a language gives a type by its own rule,
// where an Extent is what a module's decorations say.
type Footprint struct{ Size, Align uint64 }

// Stride returns the distance between the elements of an array.
func (f Footprint) Stride() uint64 { return RoundUp(f.Align, f.Size) }

// RoundUp rounds n up to a multiple of a power of two.
func RoundUp(align, n uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// A LayoutRule is a way to lay out types. Offsets that a struct has already count under each.
type LayoutRule uint8

// The rules.
const (
	// WGSLRule is the section "Alignment and Size" of WGSL. It ignores the strides that types have.
	WGSLRule LayoutRule = iota
	// MLIRRule is that of MLIR's passes: Vulkan's base alignment, but with no padding
	// between elements or columns. It keeps the strides that types have.
	MLIRRule
)

// Plain returns the footprint of a type that is neither an array nor a struct.
func (r LayoutRule) Plain(m *ir.Module, t ir.Type) Footprint {
	switch info := m.Info(t); info.Kind {
	case ir.KindVector:
		scalar, aligned := r.Plain(m, info.Elem).Size, uint64(4)
		if info.Len == 2 {
			aligned = 2
		}
		return Footprint{scalar * uint64(info.Len), scalar * aligned}
	case ir.KindMatrix:
		column := r.Plain(m, info.Elem)
		if r == MLIRRule {
			return Footprint{column.Size * uint64(info.Len), r.Plain(m, m.Scalar(t)).Align}
		}
		return Footprint{column.Stride() * uint64(info.Len), column.Align}
	case ir.KindAtomic:
		return r.Plain(m, info.Elem)
	default:
		size := uint64(scalarSize(info))
		if size == 0 { // a boolean, or a type that has no bytes
			size = [...]uint64{WGSLRule: 4, MLIRRule: 1}[r]
		}
		return Footprint{size, size}
	}
}

// Footprints measures types by one rule. Reset it before use, and after a struct has changed.
type Footprints struct {
	m       *ir.Module
	rule    LayoutRule
	structs ir.Table[ir.Type, Footprint]
}

// Reset starts on another module.
func (f *Footprints) Reset(m *ir.Module, rule LayoutRule) {
	f.m, f.rule = m, rule
	f.structs.Reset(0)
}

// Of returns the footprint of t. No size is above maxExtent. A runtime
// array counts as one element in WGSL, and as all that 32 bits can count in MLIR.
func (f *Footprints) Of(t ir.Type) Footprint {
	switch info := f.m.Info(t); info.Kind {
	case ir.KindArray, ir.KindRuntimeArray:
		element := f.Of(info.Elem)
		stride := element.Stride()
		if f.rule == MLIRRule {
			if info.Kind == ir.KindRuntimeArray {
				return Footprint{math.MaxUint32, element.Align}
			}
			if stride = uint64(info.Stride); stride == 0 {
				stride = element.Size
			}
		}
		length := uint64(max(info.Len, 1))
		return Footprint{min(stride, maxExtent/length) * length, element.Align}
	case ir.KindStruct:
		if f.structs.Get(t).Align == 0 {
			whole := Footprint{Align: 1}
			for _, member := range f.m.Members(t) {
				whole, _ = f.AddMember(whole, member)
			}
			f.structs.Set(t, Footprint{whole.Stride(), whole.Align})
		}
		return f.structs.Get(t)
	}
	return f.rule.Plain(f.m, t)
}

// AddMember returns what the members of a struct take with one more, and the offset of that.
func (f *Footprints) AddMember(before Footprint, member ir.Member) (after Footprint, offset uint64) {
	part := f.Of(member.Type)
	if offset = uint64(member.Offset); !member.HasOffset {
		offset = RoundUp(part.Align, before.Size)
	}
	return Footprint{min(max(before.Size, offset+part.Size), maxExtent), max(before.Align, part.Align)}, offset
}
