package memory

import (
	"math"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A shape says how a type of the shader, the logical type, is held in a
// physical type whose WGSL layout puts every scalar at the same byte.
type shape struct {
	kind     shapeKind
	physical ir.Type
	analysis.Footprint
	inner  shapeID
	fields int // of a struct, where its members start in shaper.fields
}

// A shapeID is an index in shaper.shapes. Zero says that nothing fits.
type shapeID uint32

type shapeKind uint8

const (
	asIs         shapeKind = iota // the logical type itself
	asStruct                      // another struct
	asElements                    // an array of inner, for an array, a matrix or a vector
	asWider                       // the first lanes of a longer vector
	asWrapped                     // inner, as the first member of a padded struct
	asTransposed                  // inner, which is the transposed matrix
	asAtomic                      // an atomic integer
	asMembers                     // a member of the enclosing struct for each lane
	asBare                        // inner, which is the only member of a struct, without that struct
	asColumns                     // a matrix, for an array of its columns
	asWords                       // 32-bit words, which it may share with its neighbours
)

// An addressSpace is an address space of WGSL, as far as layout goes.
type addressSpace uint8

const (
	readOnlySpace addressSpace = iota
	writableSpace
	uniformSpace   // arrays, their elements and structs start at multiples of 16
	immediateSpace // no arrays
	workgroupSpace
)

const (
	maxAlign  = 16
	unlimited = math.MaxUint64
)

// A shaper chooses shapes.
type shaper struct {
	u          *unit.Unit
	m          *ir.Module
	extents    analysis.Extents
	footprints analysis.Footprints
	marks      markTrees
	space      addressSpace
	pieces     bool // the memory in hand has parts of words written

	shapes  []shape
	fields  []field
	pending []field     // a stack of the members of the structs being laid out
	members []ir.Member // scratch
	known   map[shapeKey]shapeID
	// kept is the logical structs whose offsets WGSL can give.
	kept ir.Table[ir.Type, bool]
	// numTypes is how many types there were before any physical one was made.
	numTypes int
}

type shapeKey struct {
	t      ir.Type
	space  addressSpace
	pieces bool
	mark   markID
	align  uint32
	stride uint32 // of a padded element
}

func (s *shaper) reset(u *unit.Unit) {
	s.u, s.m = u, u.M
	s.extents.Reset(u.M)
	s.footprints.Reset(u.M, analysis.WGSLRule)
	s.marks.reset()
	s.numTypes = u.M.NumTypes()
	s.forget()
}

// forget drops the shapes that have been chosen.
func (s *shaper) forget() {
	s.shapes, s.fields = append(s.shapes[:0], shape{}), s.fields[:0]
	s.known = ir.EmptyMap(s.known)
	s.kept.Reset(s.numTypes)
}

func (s *shaper) add(sh shape) shapeID {
	s.shapes = append(s.shapes, sh)
	return shapeID(len(s.shapes) - 1)
}

func (s *shaper) plain(kind shapeKind, physical ir.Type) shapeID {
	return s.add(shape{kind: kind, physical: physical, Footprint: analysis.WGSLRule.Plain(s.m, physical)})
}

// alignAt returns the alignment of what lies at an offset from something with a given alignment.
func alignAt(align uint64, offset uint32) uint64 {
	both := align | uint64(offset)
	return both & -both
}

// fit returns a shape for l that needs no more than the given alignment and
// room. A lower alignment spreads vectors out, which leaves less padding at the end.
func (s *shaper) fit(l analysis.Layout, mark markID, align, room uint64) shapeID {
	for {
		id := s.shapeOf(l, mark, align)
		if id == 0 || s.shapes[id].Size <= room {
			return id
		}
		if align = min(align, s.shapes[id].Align) / 2; align < 2 || s.m.Kind(s.m.Innermost(l.Type)) != ir.KindStruct {
			return 0
		}
	}
}

func (s *shaper) shapeOf(l analysis.Layout, mark markID, align uint64) shapeID {
	m := s.m
	switch info := m.Info(l.Type); {
	case info.Kind == ir.KindStruct:
		if id := s.bareShape(l.Type, mark, align); id != 0 {
			return id
		}
		return s.structShape(l.Type, mark, align)
	case info.Kind == ir.KindArray, info.Kind == ir.KindRuntimeArray:
		return s.elementsShape(l, mark, align)
	case !s.isHostScalar(m.Scalar(l.Type)):
		return 0
	case info.Kind == ir.KindMatrix && l.RowMajor:
		inner := s.shapeOf(transposedLayout(m, l), mark, align)
		if inner == 0 {
			return 0
		}
		return s.add(shape{kind: asTransposed, physical: s.shapes[inner].physical, Footprint: s.shapes[inner].Footprint, inner: inner})
	case (mark == 0 || !isComposite(m, l.Type) && !s.marks.isAtomic(mark)) && analysis.WGSLRule.Plain(m, l.Type).Align <= align && (info.Kind != ir.KindMatrix || uint64(l.MatrixStride) == analysis.WGSLRule.Plain(m, info.Elem).Stride()):
		return s.plain(asIs, l.Type)
	case info.Kind == ir.KindMatrix, info.Kind == ir.KindVector:
		return s.elementsShape(l, mark, align)
	case s.marks.isAtomic(mark) && align >= 4 && info.Width == 32:
		return s.plain(asAtomic, s.m.Atomic(s.marks.scalar(mark, l.Type)))
	}
	return 0
}

// isHostScalar reports whether a buffer of WGSL can hold a scalar as it is.
func (s *shaper) isHostScalar(t ir.Type) bool {
	return t == ir.F32 || t == ir.U32 || t == ir.S32 || t == ir.F16 && !s.u.HalvesAsBits
}

// transposedLayout returns the column-major matrix that has the bytes of a row-major one.
func transposedLayout(m *ir.Module, l analysis.Layout) analysis.Layout {
	row := m.Vector(m.Scalar(l.Type), m.NumParts(l.Type))
	return analysis.Layout{Type: m.Matrix(row, m.Lanes(m.Elem(l.Type))), MatrixStride: l.MatrixStride}
}

// elementsShape holds an array, a matrix or a vector in an array.
func (s *shaper) elementsShape(l analysis.Layout, mark markID, align uint64) shapeID {
	m := s.m
	element, stride := l.Element(m)
	align = alignAt(align, stride)
	if s.space == immediateSpace || s.space == uniformSpace && align < maxAlign {
		return 0
	}
	inner := s.fit(element, mark, align, uint64(stride))
	if inner != 0 && s.shapes[inner].Stride() != uint64(stride) {
		inner = s.padded(inner, stride, align)
	}
	if inner == 0 {
		return 0
	}
	info, part := *m.Info(l.Type), s.shapes[inner]
	sh := shape{physical: l.Type, Footprint: analysis.Footprint{Size: uint64(stride) * uint64(max(info.Len, 1)), Align: part.Align}, inner: inner}
	switch {
	case info.Kind == ir.KindRuntimeArray && part.kind != asIs:
		sh.kind, sh.physical = asElements, m.RuntimeArray(part.physical, stride)
	case info.Kind != ir.KindArray && info.Kind != ir.KindRuntimeArray, part.kind != asIs:
		sh.kind, sh.physical = asElements, m.Array(part.physical, info.Len, stride)
	}
	return s.add(sh)
}

// padded returns a shape for an element that makes WGSL's stride the given one.
func (s *shaper) padded(id shapeID, stride uint32, align uint64) shapeID {
	m, sh := s.m, s.shapes[id]
	if scalar := m.Scalar(sh.physical); sh.kind == asIs && s.isHostScalar(scalar) && m.Kind(sh.physical) != ir.KindMatrix && uint64(stride) <= align {
		if lanes := int(uint64(stride) / analysis.WGSLRule.Plain(m, scalar).Size); lanes <= 4 {
			return s.plain(asWider, m.Vector(scalar, lanes))
		}
	}
	align = min(align, 4) // all that matters of it for the padding
	key := shapeKey{t: sh.physical, space: s.space, align: uint32(align), stride: stride}
	declared, known := s.known[key]
	if !known {
		declared = s.paddedStruct(sh, stride, align)
		s.known[key] = declared
	}
	if declared == 0 {
		return 0
	}
	padded := s.shapes[declared]
	if m.Kind(sh.physical) == ir.KindStruct {
		padded.kind, padded.fields = asStruct, sh.fields
	} else {
		padded.kind, padded.inner = asWrapped, id
	}
	return s.add(padded)
}

// paddedStruct declares a struct of the given size with the members of sh, or with sh as its member.
// Its padding needs no more than the given alignment.
func (s *shaper) paddedStruct(sh shape, size uint32, align uint64) shapeID {
	m := s.m
	name, members := "Padded", []ir.Member{{Name: "value", Type: sh.physical, HasOffset: true}}
	if m.Kind(sh.physical) == ir.KindStruct {
		name, members = m.Struct(sh.physical).Name+"_padded", m.Members(sh.physical)
	}
	padding := paddingMember(alignAt(align, size|uint32(sh.Size)))
	filler := analysis.WGSLRule.Plain(m, padding.Type)
	padding.Offset = size - uint32(filler.Size)
	last := members[len(members)-1]
	if s.space == uniformSpace && m.Kind(last.Type) == ir.KindStruct && uint64(last.Offset)+analysis.RoundUp(maxAlign, s.footprints.Of(last.Type).Size) > uint64(padding.Offset) {
		return 0 // no member may start in the last 16 bytes of a struct
	}
	physical := m.NewStruct()
	m.SetStruct(physical, ir.Struct{Name: name, Members: append(members[:len(members):len(members)], padding)})
	return s.add(shape{physical: physical, Footprint: analysis.Footprint{Size: uint64(size), Align: max(sh.Align, filler.Align)}})
}

// paddingMember returns a member of 4 bytes, or of 2 where only that is aligned.
func paddingMember(align uint64) ir.Member {
	member := ir.Member{Name: "padding", Type: ir.U32, HasOffset: true}
	if align < 4 {
		member.Type = ir.F16
	}
	return member
}

// workgroupShape returns the shape of a type without explicit layout, in which only marks matter.
func (s *shaper) workgroupShape(t ir.Type, mark markID) shapeID {
	m := s.m
	switch info := *m.Info(t); {
	case mark == 0, !isComposite(m, t) && (!s.marks.isAtomic(mark) || info.Width != 32):
		return s.add(shape{physical: t})
	case info.Kind == ir.KindStruct:
		var members []ir.Member
		var fields []field
		for i, member := range m.Members(t) {
			id := s.workgroupShape(member.Type, s.marks.member(mark, uint32(i)))
			members = append(members, ir.Member{Name: member.Name, Type: s.shapes[id].physical})
			fields = append(fields, field{shape: id, index: uint32(i)})
		}
		physical := m.NewStruct()
		m.SetStruct(physical, ir.Struct{Name: m.Struct(t).Name, Members: members})
		s.fields = append(s.fields, fields...)
		return s.add(shape{kind: asStruct, physical: physical, fields: len(s.fields) - len(fields)})
	case info.Elem != 0:
		inner := s.workgroupShape(info.Elem, mark)
		array := ir.TypeInfo{Kind: ir.KindArray, Elem: s.shapes[inner].physical, Len: info.Len, LenValue: info.LenValue}
		return s.add(shape{kind: asElements, physical: m.Intern(array), inner: inner})
	}
	return s.plain(asAtomic, s.m.Atomic(s.marks.scalar(mark, t)))
}
