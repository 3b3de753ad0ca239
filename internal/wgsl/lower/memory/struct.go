package memory

import (
	"cmp"
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
)

// A field says where a member of a logical struct is in the physical one.
type field struct {
	shape  shapeID
	member uint32 // in the logical struct
	index  uint32 // in the physical struct
	offset uint32 // in the logical struct
	// start and end bound the bytes of the physical member. Fields that share words have the same.
	start, end uint64
}

// maxImmediateSize bounds the words that are declared one by one. No device offers as much.
const maxImmediateSize = 1024

func (s *shaper) structShape(t ir.Type, mark markID, align uint64) shapeID {
	// An empty struct is declared with one word.
	if s.space == uniformSpace && align < maxAlign || align < 4 && len(s.m.Members(t)) == 0 {
		return 0
	}
	key := shapeKey{t: t, space: s.space, pieces: s.pieces, mark: mark, align: uint32(align)}
	id, known := s.known[key]
	if known {
		return id
	}
	base := len(s.pending)
	s.fitMembers(t, mark, align)
	if fields := s.pending[base:]; s.coverWithWords(t, mark, align, fields) {
		id = s.declare(t, fields)
	}
	s.pending = s.pending[:base]
	s.known[key] = id
	return id
}

// fitMembers pushes a field for each member of t, in the order of their offsets.
func (s *shaper) fitMembers(t ir.Type, mark markID, align uint64) {
	members, base := s.m.Members(t), len(s.pending)
	for i := range members {
		s.pending = append(s.pending, field{member: uint32(i), offset: members[i].Offset, start: uint64(members[i].Offset)})
	}
	sorting.Stable(s.pending[base:], func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	for i, end := base, len(s.pending); i < end; i++ {
		f := s.pending[i]
		l, room := analysis.MemberLayout(s.m, &members[f.member]), uint64(unlimited)
		kind := s.m.Kind(l.Type)
		if i+1 < end {
			room = s.pending[i+1].start - f.start
			if kind == ir.KindStruct && s.space == uniformSpace {
				room &^= maxAlign - 1
			}
		}
		if kind != ir.KindRuntimeArray || room == unlimited {
			f.shape = s.fit(l, s.marks.member(mark, f.member), alignAt(align, f.offset), room)
		}
		if f.shape == 0 && kind == ir.KindVector && (s.space == uniformSpace || s.space == immediateSpace) {
			f.shape = s.lanesShape(l.Type, room)
		}
		if f.end = f.start + s.shapes[f.shape].Size; kind == ir.KindStruct && s.space == uniformSpace {
			f.end = analysis.RoundUp(maxAlign, f.end)
		}
		s.pending[i] = f
	}
}

func (s *shaper) lanesShape(vector ir.Type, room uint64) shapeID {
	scalar, size := s.m.Elem(vector), analysis.WGSLRule.Plain(s.m, vector).Size
	if !s.isHostScalar(scalar) || size > room {
		return 0
	}
	return s.add(shape{kind: asMembers, physical: scalar, Footprint: analysis.Footprint{Size: size, Align: analysis.WGSLRule.Plain(s.m, scalar).Align}})
}

// coverWithWords gives each field that has no shape a run of words, which
// takes in the fields that it overlaps. It reports whether that could be done.
func (s *shaper) coverWithWords(t ir.Type, mark markID, align uint64, fields []field) bool {
	unit := s.wordsUnit()
	for i := 0; i < len(fields); i++ {
		if fields[i].shape != 0 {
			continue
		}
		first, start := i, fields[i].start&^(unit-1)
		for first > 0 && fields[first-1].end > start {
			first--
			start = min(start, fields[first].start&^(unit-1))
		}
		var run wordRun
		next := first
		for ; next < len(fields) && (next <= i || run.unsized || fields[next].start < run.end); next++ {
			f := fields[next]
			run.include(s, analysis.MemberLayout(s.m, &s.m.Members(t)[f.member]), f.offset, s.marks.member(mark, f.member))
		}
		id := s.wordsShape(start, run)
		if id == 0 || align < unit {
			return false
		}
		for j := first; j < next; j++ {
			fields[j].shape, fields[j].start, fields[j].end = id, start, run.end
		}
		i = next - 1
	}
	return true
}

func (s *shaper) wordsUnit() uint64 {
	if s.space == uniformSpace {
		return maxAlign
	}
	return 4
}

// A wordRun is what some words must cover.
type wordRun struct {
	end             uint64
	unsized, atomic bool
}

func (r *wordRun) include(s *shaper, l analysis.Layout, offset uint32, mark markID) {
	x := s.extents.Of(l)
	r.end = max(r.end, analysis.RoundUp(s.wordsUnit(), uint64(offset)+max(x.Size, 1)))
	r.unsized = r.unsized || x.Unsized
	// Only atomics can write part of a word while another invocation writes the rest.
	r.atomic = r.atomic || s.marks.isAtomic(mark) || x.Narrow && s.pieces
}

func (s *shaper) wordsShape(start uint64, run wordRun) shapeID {
	m, unit, size := s.m, s.wordsUnit(), run.end-start
	word := m.Vector(ir.U32, int(unit/4))
	if run.atomic {
		word = s.m.Atomic(ir.U32)
	}
	sh := shape{kind: asWords, Footprint: analysis.Footprint{Size: size, Align: unit}}
	switch {
	case run.unsized:
		sh.physical = m.RuntimeArray(word, uint32(unit))
	case s.space != immediateSpace:
		sh.physical = m.Array(word, uint32(size/unit), uint32(unit))
	case size > maxImmediateSize:
		return 0
	default:
		members := make([]ir.Member, size/unit)
		for i := range members {
			members[i] = ir.Member{Name: "w" + strconv.Itoa(i), Type: word}
		}
		sh.physical = m.NewStruct()
		m.SetStruct(sh.physical, ir.Struct{Name: "Words", Members: members})
	}
	return s.add(sh)
}

// declare returns the shape of a struct whose fields all have theirs.
func (s *shaper) declare(t ir.Type, fields []field) shapeID {
	sh := shape{physical: t, Footprint: analysis.Footprint{Align: 1}, fields: len(s.fields)}
	if len(fields) == 0 || fields[0].start != 0 {
		sh.kind = asStruct
	}
	for i := range fields {
		f, part := &fields[i], &s.shapes[fields[i].shape]
		f.index = uint32(i)
		sh.Footprint = analysis.Footprint{Size: f.start + part.Size, Align: max(sh.Align, part.Align)}
		if part.kind != asIs || f.member != f.index {
			sh.kind = asStruct
		}
	}
	if sh.kind == asIs {
		s.kept.Set(t, true)
	} else {
		members := s.physicalMembers(t, fields, sh.Align)
		sh.physical = s.m.NewStruct()
		s.m.SetStruct(sh.physical, ir.Struct{Name: s.m.Struct(t).Name, Members: members})
		if len(fields) == 0 {
			sh.Footprint = analysis.WGSLRule.Plain(s.m, members[0].Type)
		}
	}
	sh.Size = sh.Stride()
	s.fields = append(s.fields, fields...)
	for _, f := range fields {
		s.fields[sh.fields+int(f.member)] = f
	}
	return s.add(sh)
}

// physicalMembers returns the members that hold some fields, and gives each field its index.
// They hold until the next call.
func (s *shaper) physicalMembers(t ir.Type, fields []field, align uint64) []ir.Member {
	members := s.members[:0]
	if len(fields) == 0 {
		members = append(members, paddingMember(4))
	} else if fields[0].start != 0 {
		members = append(members, paddingMember(alignAt(align, uint32(fields[0].start))))
	}
	for i := range fields {
		f, part := &fields[i], &s.shapes[fields[i].shape]
		logical := &s.m.Members(t)[f.member]
		member := ir.Member{Name: logical.Name, Type: part.physical, Offset: uint32(f.start), HasOffset: true}
		f.index = uint32(len(members))
		switch {
		case part.kind == asMembers:
			for _, lane := range "xyzw"[:s.m.Lanes(logical.Type)] {
				if logical.Name != "" {
					member.Name = logical.Name + "_" + string(lane)
				}
				members = append(members, member)
				member.Offset += uint32(part.Align)
			}
		case part.kind == asWords && i > 0 && fields[i-1].shape == f.shape:
			f.index--
		case part.kind == asWords && i+1 < len(fields) && fields[i+1].shape == f.shape:
			member.Name = "words"
			fallthrough
		default:
			members = append(members, member)
		}
	}
	s.members = members
	return members
}
