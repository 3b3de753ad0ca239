package simplify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has simplify-values rebuild a vector from where each of its numbers comes from.

const (
	maxLanes      = 4
	undefinedLane = ^uint32(0) // as a shuffle picks it
)

// A source is a scalar, a vector, or a vector that is a direct part of another value.
type source struct {
	value ir.Value
	part  uint32 // its index plus one, or zero for the value itself
}

// A lane is one number of a source. That of a scalar has the index zero.
type lane struct {
	source
	index uint32
	// scalar is a value that gives just this number, if there is one.
	scalar ir.Value
}

// laneOf returns where a number of a scalar or a vector comes from.
func (s *Values) laneOf(v ir.Value, i uint32) lane {
	m := s.m
	switch code := m.Code(v); {
	case m.Kind(m.Type(v)) != ir.KindVector:
		return s.scalarLane(v)
	case code == spirv.OpConstantNull, code == spirv.OpConstantComposite:
		return s.scalarLane(m.ConstantPart(v, int(i)))
	case code == spirv.OpUndef:
		return s.scalarLane(m.Null(m.Elem(m.Type(v))))
	case s.isMixture(v) && m.Lit(v, int(i)) != undefinedLane:
		from, pick := m.Arg(v, 0), m.Lit(v, int(i))
		if split := uint32(m.Lanes(m.Type(from))); pick >= split {
			from, pick = m.Arg(v, 1), pick-split
		}
		return lane{source: source{value: from}, index: pick}
	case s.is(v, spirv.OpCompositeConstruct):
		for _, piece := range m.Args(v) {
			switch lanes := uint32(m.Lanes(m.Type(piece))); {
			case i >= lanes:
				i -= lanes
			case lanes == 1:
				return s.scalarLane(piece)
			default:
				return lane{source: source{value: piece}, index: i}
			}
		}
	}
	return lane{source: source{value: v}, index: i}
}

func (s *Values) scalarLane(v ir.Value) lane {
	m := s.m
	if s.is(v, spirv.OpCompositeExtract) {
		switch from, path := m.Arg(v, 0), m.Lits(v); {
		case len(path) == 1 && m.Kind(m.Type(from)) == ir.KindVector:
			return lane{source{from, 0}, path[0], v}
		case len(path) == 2 && m.Kind(m.Part(m.Type(from), path[0])) == ir.KindVector:
			return lane{source{from, path[0] + 1}, path[1], v}
		}
	}
	return lane{source: source{value: v}, scalar: v}
}

func (s *Values) typeOf(from source) ir.Type {
	if from.part == 0 {
		return s.m.Type(from.value)
	}
	return s.m.Part(s.m.Type(from.value), from.part-1)
}

// regroup joins the operands of a constructor that are next to each other and from one vector.
func (s *Values) regroup(op ir.Op) {
	m := s.m
	var buffer [maxLanes]lane
	lanes, joins := buffer[:0], false
	for _, piece := range m.Args(op) {
		start, count := len(lanes), uint32(m.Lanes(m.Type(piece)))
		for i := range count {
			lanes = append(lanes, s.laneOfPiece(piece, i, count))
		}
		joins = joins || start > 0 && lanes[start].value != piece && lanes[start].source == lanes[start-1].source
	}
	if joins || m.NumArgs(op) == 1 {
		s.rebuild(op, lanes)
	}
}

// laneOfPiece is laneOf for an operand of a constructor, which has count lanes. It looks through a swizzle, but not into a constructor.
func (s *Values) laneOfPiece(piece ir.Value, i, count uint32) lane {
	m := s.m
	if count == 1 {
		return s.scalarLane(piece)
	}
	if from := m.Arg(piece, 0); s.is(piece, spirv.OpVectorShuffle) && m.Lit(piece, int(i)) < uint32(m.Lanes(m.Type(from))) && !s.isMixture(piece) {
		return lane{source: source{value: from}, index: m.Lit(piece, int(i))}
	}
	return lane{source: source{value: piece}, index: i}
}

// isMixture reports whether v is a shuffle of two vectors, which is written as a constructor.
func (s *Values) isMixture(v ir.Value) bool {
	return s.is(v, spirv.OpVectorShuffle) && s.m.Arg(v, 0) != s.m.Arg(v, 1)
}

// isBuilt reports whether a vector is written as a constructor.
func (s *Values) isBuilt(v ir.Value) bool {
	return mayBeBuilt[s.m.Code(v)] && !s.isOpaque(v)
}

var mayBeBuilt = ir.CodeSet{spirv.OpConstantNull: true, spirv.OpUndef: true, spirv.OpCompositeConstruct: true, spirv.OpVectorShuffle: true}

// isOpaque reports whether a vector that may be built is named, or is a swizzle.
func (s *Values) isOpaque(v ir.Value) bool {
	code := s.m.Code(v)
	return !s.is(v, code) || code == spirv.OpVectorShuffle && !s.isMixture(v)
}

// shuffle picks the lanes of a constructor from what that is made of.
func (s *Values) shuffle(op ir.Op) {
	m := s.m
	first, second, picks := m.Arg(op, 0), m.Arg(op, 1), m.Lits(op)
	var buffer [maxLanes]lane
	lanes, split := buffer[:0], uint32(m.Lanes(m.Type(first)))
	for _, pick := range picks {
		switch {
		case pick == undefinedLane: // any will do
			lanes = append(lanes, s.laneOf(first, 0))
		case pick < split:
			lanes = append(lanes, s.laneOf(first, pick))
		default:
			lanes = append(lanes, s.laneOf(second, pick-split))
		}
	}
	s.rebuild(op, lanes)
}

// joinLaneStores makes one store of those that glslang writes for "v.xy = a", if no other invocation sees v.
// It is given the first lane of a, which comes between its access chain and its store.
//
//	v.x = a.x;  v.y = a.y;        v = vec3f(a, v.z);
func (s *Values) joinLaneStores(first ir.Op) {
	m := s.m
	target, from := m.Arg(m.Prev(first), 0), m.Arg(first, 0)
	if code := m.Code(target); code != spirv.OpVariable && (code != spirv.OpGlobalVariable || m.Storage(target) != spirv.StorageClassPrivate) {
		return
	}
	t := m.Pointee(target)
	if m.Kind(t) != ir.KindVector || m.Kind(m.Type(from)) != ir.KindVector {
		return
	}
	picks, stores, count := [maxLanes]uint32{0, 1, 2, 3}, [maxLanes]ir.Op{}, 0
	for op := first; count < maxLanes && m.Code(op) == spirv.OpCompositeExtract && s.sourceOf(m.Arg(op, 0)) == from && !m.IsNamed(op); count++ {
		chain, store := m.Prev(op), m.Next(op)
		i, isConstant := m.ScalarBits(m.Arg(chain, 1))
		if m.Code(store) != spirv.OpStore || m.Arg(store, 0) != chain || m.Arg(store, 1) != op || m.Arg(chain, 0) != target || !isConstant || i >= uint64(m.Lanes(t)) {
			break
		}
		picks[i], stores[count] = uint32(m.Lanes(t))+m.Lit(op, 0), store
		op = m.Next(m.Next(store))
	}
	if count < 2 {
		return
	}
	b := m.Before(first)
	b.Store(target, b.OpLits(spirv.OpVectorShuffle, t, []ir.Value{b.Load(target), from}, picks[:m.Lanes(t)]...))
	for _, store := range stores[:count] {
		m.Erase(store)
	}
}

// insert turns the change of one lane into a constructor, which needs no variable.
func (s *Values) insert(op ir.Op) {
	m := s.m
	if m.Kind(m.Type(op)) != ir.KindVector || len(m.Lits(op)) != 1 {
		return
	}
	var buffer [maxLanes]lane
	lanes := buffer[:0]
	for i := range uint32(m.Lanes(m.Type(op))) {
		if i == m.Lit(op, 0) {
			lanes = append(lanes, s.scalarLane(m.Arg(op, 0)))
		} else {
			lanes = append(lanes, s.laneOf(m.Arg(op, 1), i))
		}
	}
	if s.rebuild(op, lanes); m.Code(op) == spirv.OpCompositeConstruct {
		s.regroup(op) // the lanes before this one may be in a swizzle
	}
}

// rebuild makes op give some lanes, in as few pieces as can be.
func (s *Values) rebuild(op ir.Op, lanes []lane) {
	m := s.m
	s.parts = s.parts[:0]
	for len(lanes) > 0 {
		count := 1
		for count < len(lanes) && lanes[count].source == lanes[0].source && lanes[0].scalar != lanes[0].value {
			count++
		}
		s.parts, lanes = append(s.parts, s.piece(op, lanes[:count])), lanes[count:]
	}
	if len(s.parts) == 1 {
		s.become(op, s.parts[0])
	} else {
		m.Rewrite(op, spirv.OpCompositeConstruct, m.Type(op), s.parts, nil)
	}
}

// piece returns some lanes of one source, as a value before op.
func (s *Values) piece(op ir.Op, lanes []lane) ir.Value {
	first := lanes[0]
	if len(lanes) == 1 && first.scalar != 0 {
		return first.scalar
	}
	b, v := s.m.Before(op), first.value
	if first.part != 0 {
		v = b.Extract(v, first.part-1)
	}
	var buffer [maxLanes]uint32
	picks, isWhole := buffer[:0], len(lanes) == s.m.Lanes(s.typeOf(first.source))
	for i, l := range lanes {
		picks, isWhole = append(picks, l.index), isWhole && l.index == uint32(i)
	}
	if isWhole {
		return v
	}
	return b.Swizzle(v, picks...)
}

// findTranspose builds a matrix from its rows, if each of those is the start of one vector.
//
//	mat2x2f(vec2f(a.x, b.x), vec2f(a.y, b.y))        transpose(mat2x2f(a, b))
func (s *Values) findTranspose(op ir.Op) {
	m, t := s.m, s.m.Type(op)
	columns, height := m.NumArgs(op), m.Lanes(m.Elem(t))
	if columns > maxLanes || height > maxLanes {
		return
	}
	var rows [maxLanes][maxLanes]lane
	for r := range height {
		for c, column := range m.Args(op) {
			rows[r][c] = s.elementOf(column, uint32(r))
			if l := rows[r][c]; l.source != rows[r][0].source || l.index != uint32(c) {
				return
			}
		}
	}
	s.parts = s.parts[:0]
	for r := range height {
		s.parts = append(s.parts, s.piece(op, rows[r][:columns]))
	}
	swapped := s.wholeOf(s.parts)
	if m.Type(swapped) != s.transposed(t) {
		swapped = m.Before(op).Construct(s.transposed(t), s.parts...)
	}
	m.Rewrite(op, spirv.OpTranspose, t, []ir.Value{swapped}, nil)
}

// elementOf is laneOf for a column of a matrix, which may be the start of a column of a transpose.
func (s *Values) elementOf(column ir.Value, row uint32) lane {
	m := s.m
	if s.is(column, spirv.OpVectorShuffle) && m.Lit(column, int(row)) == row && int(row) < m.Lanes(m.Type(m.Arg(column, 0))) {
		column = m.Arg(column, 0)
	}
	if matrix := m.Arg(column, 0); s.is(column, spirv.OpCompositeExtract) && s.is(matrix, spirv.OpTranspose) {
		return lane{source: source{m.Arg(matrix, 0), row + 1}, index: m.Lit(column, 0)}
	}
	return s.laneOf(column, row)
}
