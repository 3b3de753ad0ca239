package writer

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file writes parts of things: swizzles, members and elements, of values and of memory.

const laneNames = "xyzw"

// A run is some lanes of one vector, as a shuffle picks them.
type run struct {
	picks []uint32
	// split is the number of lanes of the shuffle's first vector. It is zero if the picks count from the start.
	split uint32
}

// lane returns which lane of its vector a pick is. Any will do for one that is undefined.
func (r run) lane(pick uint32) uint32 {
	switch {
	case pick == undefinedLane:
		return 0
	case pick >= r.split:
		return (pick - r.split) % 4
	}
	return pick % 4
}

const undefinedLane = ^uint32(0)

// firstRun returns the longest start of the picks of an OpVectorShuffle that is from one of its vectors.
func (w *Writer) firstRun(vectors []ir.Value, picks []uint32) (ir.Value, run) {
	split := uint32(w.m.Type(vectors[0])&3) + 1 // each scalar is followed by its three vectors
	if vectors[0] == vectors[1] {
		return vectors[0], run{picks, split}
	}
	isSecond, count := picks[0] >= split, 1
	for count < len(picks) && (picks[count] >= split == isSecond || picks[count] == undefinedLane) {
		count++
	}
	if isSecond {
		return vectors[1], run{picks[:count], split}
	}
	return vectors[0], run{picks[:count], split}
}

// shuffle writes the result of an OpVectorShuffle in as few pieces as can be.
func (w *Writer) shuffle(op ir.Op, context precedence) {
	vectors, picks := w.m.Args(op), w.m.Lits(op)
	vector, r := w.firstRun(vectors, picks)
	if len(r.picks) == len(picks) {
		w.swizzle(vector, r, context)
		return
	}
	t, piece := w.m.Type(op), anything
	if t < ir.U32 {
		piece = unary // see Writer.argument
	}
	w.typeName(t)
	w.char('(')
	for {
		if w.swizzle(vector, r, piece); len(r.picks) == len(picks) {
			break
		}
		w.text(", ")
		picks = picks[len(r.picks):]
		vector, r = w.firstRun(vectors, picks)
	}
	w.char(')')
}

func (w *Writer) swizzle(vector ir.Value, r run, context precedence) {
	var lanes uint32 // from the low byte up
	for i := len(r.picks) - 1; i >= 0; i-- {
		lanes = lanes<<8 | r.lane(r.picks[i])
	}
	n := w.m.Node(vector)
	for n.Code() == spirv.OpVectorShuffle && w.values[vector].form == inline && w.m.Arg(vector, 1) == n.First() { // v.zyx.xy is v.zy
		var inner run
		outer := lanes
		vector, inner = w.firstRun(w.m.ArgsOf(n), w.m.Lits(vector))
		lanes, n = 0, w.m.Node(vector)
		for i := range r.picks {
			lanes |= inner.lane(inner.picks[outer>>(8*i)&3]) << (8 * i)
		}
	}
	const inOrder = 0x03020100
	unused := len(laneNames) - len(r.picks)
	if len(r.picks) == int(n.Type()&3)+1 && lanes == inOrder&(^uint32(0)>>(8*unused&31)) {
		w.value(vector, context)
		return
	}
	w.value(vector, primary)
	w.out = append(w.out, '.', laneNames[lanes&3], laneNames[lanes>>8&3], laneNames[lanes>>16&3], laneNames[lanes>>24&3])
	w.out = w.out[:len(w.out)-unused]
}

// place writes the memory that a pointer points to.
func (w *Writer) place(pointer ir.Value, context precedence) {
	if info := &w.values[pointer]; info.is&(localVariable|globalVariable) != 0 {
		w.name(info.name)
		return
	}
	n := w.m.Node(pointer)
	if !ir.IsAccessChain(n.Code()) {
		opened := w.openIf(context > unary)
		w.char('*')
		w.value(pointer, primary)
		w.closeIf(opened)
		return
	}
	w.place(n.First(), primary)
	t := w.m.Pointee(n.First())
	for _, index := range w.m.ArgsOf(n)[1:] {
		t = w.index(t, index)
	}
}

// isSamePlace reports whether two pointers are one, or the same access chain.
func (w *Writer) isSamePlace(a, b ir.Value) bool {
	m := w.m
	return a == b || m.Arg(a, 0) == m.Arg(b, 0) && ir.IsAccessChain(m.Code(a)) && ir.IsAccessChain(m.Code(b)) && slices.Equal(m.Args(a), m.Args(b))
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
	if w.values[index].is&literal != 0 || m.Code(index) == spirv.OpConstantNull {
		i, info := m.Lit(index, 0), m.Info(t)
		if i < info.Len || i == 0 || info.Kind == ir.KindStruct || info.Kind == ir.KindRuntimeArray && i < maxRuntimeIndex {
			return w.step(t, i)
		}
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
