package legalize

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
)

// SizeOf returns the size that WGSL gives the legal type of a buffer, with one
// element in any runtime array: the least size of a binding.
func SizeOf(m *ir.Module, t ir.Type) uint32 {
	size, _ := Footprint(m, t)
	return size
}

// Footprint returns the size and the alignment that WGSL gives a legal type.
func Footprint(m *ir.Module, t ir.Type) (size, align uint32) {
	sizes := wgslSizes{m: m}
	f := sizes.of(t, 0)
	return uint32(min(f.size, math.MaxUint32)), uint32(f.align)
}

// A footprint is the size and the alignment of a type in WGSL ("Alignment and Size").
type footprint struct{ size, align uint64 }

// stride is the distance between elements of an array.
func (f footprint) stride() uint64 { return roundUpTo(f.align, f.size) }

func roundUpTo(align, n uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// plainFootprint returns the footprint of a scalar, an atomic, a vector or a matrix.
func plainFootprint(m *ir.Module, t ir.Type) footprint {
	switch info := m.Info(t); info.Kind {
	case ir.KindVector:
		scalar := plainFootprint(m, info.Elem).size
		return footprint{scalar * uint64(info.Len), scalar * roundUpTo(2, uint64(info.Len))}
	case ir.KindMatrix:
		column := plainFootprint(m, info.Elem)
		return footprint{column.stride() * uint64(info.Len), column.align}
	}
	if t == ir.F16 {
		return footprint{2, 2}
	}
	return footprint{4, 4}
}

type wgslSizes struct {
	m    *ir.Module
	deep map[ir.Type]footprint // keeps types that share their parts from taking exponential time
}

func (s *wgslSizes) of(t ir.Type, depth int) footprint {
	switch info := s.m.Info(t); info.Kind {
	case ir.KindArray, ir.KindRuntimeArray:
		element := s.of(info.Elem, depth)
		return footprint{element.stride() * uint64(max(info.Len, 1)), element.align}
	case ir.KindStruct:
		f, known := s.deep[t]
		if known {
			return f
		}
		f.align = 1
		for _, member := range s.m.Members(t) {
			part := s.of(member.Type, depth+1)
			f = footprint{max(roundUpTo(part.align, f.size), uint64(member.Offset)) + part.size, max(f.align, part.align)}
		}
		f.size = f.stride()
		if depth > 1 {
			if s.deep == nil {
				s.deep = map[ir.Type]footprint{}
			}
			s.deep[t] = f
		}
		return f
	}
	return plainFootprint(s.m, t)
}
