package memory

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// This file reads and writes places that are held asWords.

// advance moves p by index times stride bytes.
func (l *Lowering) advance(b ir.Builder, p place, index ir.Value, stride uint32) place {
	if n, constant := l.m.ScalarBits(index); constant {
		p.offset += uint32(n) * stride
		return p
	}
	bytes := b.Op(spirv.OpIMul, ir.U32, b.Bitcast(ir.U32, index), l.m.ConstU32(stride))
	if p.dynamic == 0 {
		p.dynamic, p.dynamicAlign = bytes, alignAt(maxAlign, stride)
	} else {
		p.dynamic, p.dynamicAlign = b.Op(spirv.OpIAdd, ir.U32, p.dynamic, bytes), alignAt(p.dynamicAlign, stride)
	}
	return p
}

// unitsTo returns how many whole units lie before p, modulo count unless that is zero.
func (l *Lowering) unitsTo(b ir.Builder, p place, unit, count uint32) ir.Value {
	m := l.m
	if p.dynamic == 0 || count != 0 && p.dynamicAlign >= uint64(unit*count) {
		return m.ConstU32(p.offset / unit & (count - 1))
	}
	bytes := p.dynamic
	if p.offset != 0 {
		bytes = b.Op(spirv.OpIAdd, ir.U32, bytes, m.ConstU32(p.offset))
	}
	units := b.Op(spirv.OpShiftRightLogical, ir.U32, bytes, m.ConstU32(uint32(bits.TrailingZeros32(unit))))
	if count != 0 {
		units = b.Op(spirv.OpBitwiseAnd, ir.U32, units, m.ConstU32(count-1))
	}
	return units
}

// wordPointer returns a pointer to the word that p starts in.
func (l *Lowering) wordPointer(b ir.Builder, p place) ir.Value {
	if l.m.Kind(l.m.Elem(l.shapes[p.shape].physical)) == ir.KindVector {
		return b.Access(p.root, append(p.path, l.unitsTo(b, p, 16, 0), l.unitsTo(b, p, 4, 4))...)
	}
	return b.Access(p.root, append(p.path, l.unitsTo(b, p, 4, 0))...)
}

func (l *Lowering) loadWord(b ir.Builder, p place) ir.Value {
	m := l.m
	if members := m.Members(l.shapes[p.shape].physical); members != nil {
		return l.chooseWord(b, p, uint32(len(members)))
	}
	pointer := l.wordPointer(b, p)
	if m.Kind(m.Pointee(pointer)) == ir.KindAtomic {
		return l.atomicLoad(b, pointer)
	}
	return b.Load(pointer)
}

// chooseWord reads from words that are the n members of a struct.
func (l *Lowering) chooseWord(b ir.Builder, p place, n uint32) ir.Value {
	m := l.m
	member := func(i uint32) ir.Value { return b.Load(b.Access(p.root, append(p.path, m.ConstU32(i))...)) }
	first := min(p.offset/4, n-1)
	word := member(first)
	if p.dynamic == 0 {
		return word
	}
	index, step := l.unitsTo(b, p, 4, 0), max(uint32(p.dynamicAlign/4), 1)
	for i := first + step; i < n; i += step {
		word = b.Op(spirv.OpSelect, ir.U32, b.Op(spirv.OpIEqual, ir.Bool, index, m.ConstU32(i)), member(i), word)
	}
	return word
}

func (l *Lowering) loadFromWord(b ir.Builder, p place) ir.Value {
	word := l.loadWord(b, p)
	if p.layout.Type != ir.F16 {
		return b.Bitcast(p.layout.Type, word)
	}
	return b.Op(spirv.OpVectorExtractDynamic, ir.F16, b.Bitcast(l.m.Vector(ir.F16, 2), word), l.unitsTo(b, p, 2, 2))
}

func (l *Lowering) storeToWord(b ir.Builder, p place, v ir.Value) {
	switch m, pointer := l.m, l.wordPointer(b, p); {
	case p.layout.Type == ir.F16:
		pair := b.Construct(m.Vector(ir.F16, 2), v, m.Null(ir.F16))
		shift := b.Op(spirv.OpIMul, ir.U32, l.unitsTo(b, p, 2, 2), m.ConstU32(16))
		keep := b.Op(spirv.OpShiftRightLogical, ir.U32, m.ConstU32(0xffff0000), shift)
		half := b.Op(spirv.OpShiftLeftLogical, ir.U32, b.Bitcast(ir.U32, pair), shift)
		l.atomicCall(b, builtin.AtomicAnd, pointer, keep)
		l.atomicCall(b, builtin.AtomicOr, pointer, half)
	case m.Kind(m.Pointee(pointer)) == ir.KindAtomic:
		l.atomicStore(b, pointer, v)
	default:
		b.Store(pointer, b.Bitcast(ir.U32, v))
	}
}

// arrayLength returns the length of the runtime array at p.
func (l *Lowering) arrayLength(b ir.Builder, p place) ir.Value {
	m, last := l.m, len(p.path)-1
	member, _ := m.ScalarBits(p.path[last])
	length := b.OpLits(spirv.OpArrayLength, ir.U32, []ir.Value{b.Access(p.root, p.path[:last]...)}, uint32(member))
	if l.kindOf(p) != asWords {
		return length
	}
	bytes := b.Op(spirv.OpIMul, ir.U32, length, m.ConstU32(4))
	if offset := m.ConstU32(p.offset); p.offset != 0 {
		bytes = b.Op(spirv.OpISub, ir.U32, b.Op(spirv.OpGLUMax, ir.U32, bytes, offset), offset)
	}
	return b.Op(spirv.OpUDiv, ir.U32, bytes, m.ConstU32(m.Info(p.layout.Type).Stride))
}
