package writer

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file writes parts of things: swizzles, members and elements, of values and of memory.

const laneNames = "xyzw"

// swizzle is some lanes of one vector.
type swizzle struct {
	vector ir.Value
	lanes  uint32 // their names, from the low byte up
	count  int
}

// firstSwizzle returns the longest start of the picks of an OpVectorShuffle that is from one vector.
func (w *Writer) firstSwizzle(op ir.Op, picks []uint32) swizzle {
	first, second := w.m.Arg(op, 0), w.m.Arg(op, 1)
	s, split := swizzle{vector: first}, uint32(w.m.Lanes(w.m.Type(first)))
	for _, lane := range picks[:min(len(picks), len(laneNames))] {
		vector := first
		switch {
		case lane == ^uint32(0): // undefined, so any will do
			vector, lane = s.vector, 0
		case lane >= split:
			vector, lane = second, lane-split
		}
		if vector != s.vector && s.count > 0 {
			break
		}
		s = swizzle{vector, s.lanes | uint32(laneNames[lane%4])<<(8*s.count&31), s.count + 1}
	}
	return s
}

// shuffle writes the result of an OpVectorShuffle in as few pieces as can be.
func (w *Writer) shuffle(op ir.Op, context precedence) {
	picks := w.m.Lits(op)
	s := w.firstSwizzle(op, picks)
	if s.count == len(picks) {
		w.swizzle(s, context)
		return
	}
	piece := anything
	if w.m.Elem(w.m.Type(op)) == ir.Bool {
		piece = unary // see Writer.argument
	}
	w.typeName(w.m.Type(op))
	w.char('(')
	for {
		if w.swizzle(s, piece); s.count == len(picks) {
			break
		}
		w.text(", ")
		picks = picks[s.count:]
		s = w.firstSwizzle(op, picks)
	}
	w.char(')')
}

func (w *Writer) swizzle(s swizzle, context precedence) {
	const inOrder = 'x' | 'y'<<8 | 'z'<<16 | 'w'<<24
	for w.isSwizzle(s.vector) { // v.zyx.xy is v.zy
		inner, outer := w.firstSwizzle(s.vector, w.m.Lits(s.vector)), s.lanes
		s.vector, s.lanes = inner.vector, 0
		for i := range s.count {
			s.lanes |= inner.lanes >> (8 * strings.IndexByte(laneNames, byte(outer>>(8*i)))) & 0xff << (8 * i)
		}
	}
	unused := len(laneNames) - s.count
	if s.lanes == inOrder&(^uint32(0)>>(8*unused&31)) && s.count == w.m.Lanes(w.m.Type(s.vector)) {
		w.value(s.vector, context)
		return
	}
	w.value(s.vector, primary)
	w.out = append(w.out, '.', byte(s.lanes), byte(s.lanes>>8), byte(s.lanes>>16), byte(s.lanes>>24))
	w.out = w.out[:len(w.out)-unused]
}

// isSwizzle reports whether v is written as some lanes of one vector.
func (w *Writer) isSwizzle(v ir.Value) bool {
	return w.m.Code(v) == spirv.OpVectorShuffle && w.values[v].form == inline && w.m.Arg(v, 0) == w.m.Arg(v, 1)
}

// place writes the memory that a pointer points to.
func (w *Writer) place(pointer ir.Value, context precedence) {
	switch code := w.m.Code(pointer); {
	case code == spirv.OpAccessChain || code == spirv.OpInBoundsAccessChain:
		w.chain(pointer)
	case code == spirv.OpArgument:
		opened := w.openIf(context > unary)
		w.char('*')
		w.value(pointer, primary)
		w.closeIf(opened)
	case w.values[pointer].hasOwnName():
		w.name(w.values[pointer].name)
	default:
		w.value(pointer, primary)
	}
}

// isSamePlace reports whether two pointers are one, or the same access chain.
func (w *Writer) isSamePlace(a, b ir.Value) bool {
	m := w.m
	return a == b || m.Arg(a, 0) == m.Arg(b, 0) && ir.IsAccessChain(m.Code(a)) && ir.IsAccessChain(m.Code(b)) && slices.Equal(m.Args(a), m.Args(b))
}

func (w *Writer) chain(op ir.Op) {
	args := w.m.Args(op)
	w.place(args[0], primary)
	t := w.m.Pointee(args[0])
	for _, index := range args[1:] {
		t = w.index(t, index)
	}
}

func (w *Writer) pointer(v ir.Value) {
	if w.m.Code(v) == spirv.OpArgument {
		w.value(v, anything)
		return
	}
	w.char('&')
	w.place(v, primary)
}

// index selects a part of a composite of type t, and returns the type of the part.
func (w *Writer) index(t ir.Type, index ir.Value) ir.Type {
	m := w.m
	const maxRuntimeIndex = 1 << 24
	if bits, ok := m.ScalarBits(index); ok && (bits == 0 || bits < uint64(m.NumParts(t)) || m.Kind(t) == ir.KindRuntimeArray && bits < maxRuntimeIndex) {
		return w.step(t, uint32(bits))
	}
	if from := m.Arg(index, 0); m.Code(index) == spirv.OpBitcast && w.values[index].form == inline && w.isInteger(m.Type(from)) {
		index = from // it may be of either sign
	}
	w.char('[')
	w.operand(index, m.Type(index), w.folds(index), anything)
	w.char(']')
	return m.Elem(t)
}

func (w *Writer) path(t ir.Type, indexes []uint32) {
	for _, i := range indexes {
		t = w.step(t, i)
	}
}

func (w *Writer) step(t ir.Type, i uint32) ir.Type {
	info := w.m.Info(t)
	switch info.Kind {
	case ir.KindStruct:
		if !w.types[t].isUnwrapped {
			w.char('.')
			w.member(t, i)
		}
		return w.m.Members(t)[i].Type
	case ir.KindVector:
		w.out = append(w.out, '.', laneNames[i%4])
	default:
		w.char('[')
		w.number(i)
		w.char(']')
	}
	return info.Elem
}

// isLanesOfName reports whether op picks lanes from a vector that has a name. That is as short as a name of its own.
func (w *Writer) isLanesOfName(op ir.Op) bool {
	m, from := w.m, w.m.Arg(op, 0)
	isPick := m.Code(op) == spirv.OpCompositeExtract || m.Code(op) == spirv.OpVectorShuffle && m.Arg(op, 1) == from
	return isPick && m.Type(from) < ir.FirstDeclared && w.values[from].hasOwnName() && !w.keepsName(op)
}
