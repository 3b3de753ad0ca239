package wgsl

import (
	"iter"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file writes parts of things: swizzles, members and elements, of values and of memory.

const laneNames = "xyzw"

// swizzle is some lanes of one vector.
type swizzle struct {
	vector ir.Value
	lanes  [4]byte
	count  int
}

// swizzles yields the result of an OpVectorShuffle in as few pieces as can be.
func (w *writer) swizzles(op ir.Op) iter.Seq[swizzle] {
	return func(yield func(swizzle) bool) {
		m := w.m
		s := swizzle{vector: m.Arg(op, 0)}
		split := uint32(m.Lanes(m.Type(s.vector)))
		for _, lane := range m.Lits(op) {
			vector := m.Arg(op, 0)
			switch {
			case lane == ^uint32(0): // undefined, so any will do
				vector, lane = s.vector, 0
			case lane >= split:
				vector, lane = m.Arg(op, 1), lane-split
			}
			if vector != s.vector && s.count > 0 || s.count == len(s.lanes) {
				if !yield(s) {
					return
				}
				s.count = 0
			}
			s.vector, s.lanes[s.count] = vector, laneNames[lane%4]
			s.count++
		}
		yield(s)
	}
}

func (w *writer) shuffle(op ir.Op, context precedence) {
	m := w.m
	pieces, lanes := 0, len(m.Lits(op))
	for s := range w.swizzles(op) {
		if pieces == 0 && s.count < lanes {
			w.typeName(m.Type(op))
			w.char('(')
			context = primary
		}
		w.comma(pieces)
		pieces++
		if string(s.lanes[:s.count]) == laneNames[:min(m.Lanes(m.Type(s.vector)), 4)] {
			w.value(s.vector, context)
			continue
		}
		w.value(s.vector, primary)
		w.char('.')
		w.out = append(w.out, s.lanes[:s.count]...)
	}
	w.closeIf(pieces > 1)
}

// place writes the memory that a pointer points to.
func (w *writer) place(pointer ir.Value, context precedence) {
	m := w.m
	switch m.Code(pointer) {
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		args := m.Args(pointer)
		w.place(args[0], primary)
		t := m.Pointee(args[0])
		for _, index := range args[1:] {
			t = w.index(t, index)
		}
	case spirv.OpArgument:
		opened := w.openIf(context > unary)
		w.char('*')
		w.value(pointer, primary)
		w.closeIf(opened)
	default:
		w.value(pointer, primary)
	}
}

func (w *writer) pointer(v ir.Value) {
	if w.m.Code(v) == spirv.OpArgument {
		w.value(v, anything)
		return
	}
	w.char('&')
	w.place(v, primary)
}

// index selects a part of a composite of type t, and returns the type of the part.
func (w *writer) index(t ir.Type, index ir.Value) ir.Type {
	m := w.m
	const maxRuntimeIndex = 1 << 24
	count := uint64(max(m.NumParts(t), 1))
	if m.Kind(t) == ir.KindRuntimeArray {
		count = maxRuntimeIndex
	}
	if bits, ok := m.ScalarBits(index); ok && bits < count {
		return w.step(t, uint32(bits))
	}
	w.char('[')
	w.operand(index, m.Type(index), w.folds(index), anything)
	w.char(']')
	return m.Elem(t)
}

func (w *writer) path(t ir.Type, indexes []uint32) {
	for _, i := range indexes {
		t = w.step(t, i)
	}
}

func (w *writer) step(t ir.Type, i uint32) ir.Type {
	switch w.m.Kind(t) {
	case ir.KindStruct:
		w.char('.')
		w.member(t, i)
	case ir.KindVector:
		w.char('.')
		w.char(laneNames[i%4])
	default:
		w.char('[')
		w.number(i)
		w.char(']')
	}
	return w.m.Part(t, i)
}
