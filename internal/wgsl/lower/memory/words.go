package memory

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
)

// This file reads and writes places that are held asWords.

// advance moves p by index times stride bytes.
func (l *Lowering) advance(b ir.Builder, p place, index ir.Value, stride uint32) place {
	if n, constant := l.m.ScalarBits(index); constant {
		p.offset += uint32(n) * stride
		return p
	}
	bytes := b.Bitcast(ir.U32, index)
	if stride != 1 {
		bytes = b.Op(spirv.OpIMul, ir.U32, bytes, l.m.ConstU32(stride))
	}
	if p.known.add(l.m, index, stride, 0); p.dynamic != 0 {
		bytes = b.Op(spirv.OpIAdd, ir.U32, p.dynamic, bytes)
	}
	p.dynamic = bytes
	return p
}

// address returns what is known of the bytes between the first word and p.
func (p *place) address() address {
	at := p.known
	at.constant += p.offset
	return at
}

// unitsTo returns how many whole units lie before p, modulo count unless that is zero.
func (l *Lowering) unitsTo(b ir.Builder, p place, unit, count uint32) ir.Value {
	m, at := l.m, p.address()
	if p.dynamic == 0 || count != 0 && at.step() >= unit*count {
		return m.ConstU32(at.constant / unit & (count - 1))
	}
	// Without what is known to lie inside the unit, a compiler can tell that its parts have one address.
	units := p.dynamic
	if offset := p.offset - at.constant%min(at.step(), unit); int32(offset) < 0 {
		units = b.Op(spirv.OpISub, ir.U32, units, m.ConstU32(-offset))
	} else if offset != 0 {
		units = b.Op(spirv.OpIAdd, ir.U32, units, m.ConstU32(offset))
	}
	if unit > 1 {
		units = b.Op(spirv.OpShiftRightLogical, ir.U32, units, m.ConstU32(uint32(bits.TrailingZeros32(unit))))
	}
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
	at := p.address()
	first := min(p.offset/4, n-1)
	if p.dynamic != 0 {
		first = min(at.constant%at.step()/4, n-1)
	}
	word := member(first)
	if p.dynamic == 0 {
		return word
	}
	index, step := l.unitsTo(b, p, 4, 0), max(at.step()/4, 1)
	for i := first + step; i < n; i += step {
		word = b.Op(spirv.OpSelect, ir.U32, b.Op(spirv.OpIEqual, ir.Bool, index, m.ConstU32(i)), member(i), word)
	}
	return word
}

// unitSize returns the bytes at p if they are a scalar or a vector that is held in words, and can be accessed as a whole.
func (l *Lowering) unitSize(p place) uint32 {
	if l.kindOf(p) != asWords {
		return 0
	}
	at := p.address()
	return unitSize(l.m, p.layout, &at)
}

// shifted moves bits up or down by as many as lie before p in its word.
func (l *Lowering) shifted(b ir.Builder, p place, code spirv.Op, v ir.Value) ir.Value {
	m, bytes := l.m, l.unitsTo(b, p, 1, 4)
	n, known := m.ScalarBits(bytes)
	switch constant, isConstant := m.ScalarBits(v); {
	case !known:
		return b.Op(code, ir.U32, v, b.Op(spirv.OpIMul, ir.U32, bytes, m.ConstU32(8)))
	case n == 0:
		return v
	case isConstant && code == spirv.OpShiftLeftLogical:
		return m.ConstU32(uint32(constant << (8 * n)))
	}
	return b.Op(code, ir.U32, v, m.ConstU32(uint32(8*n)))
}

// loadUnit reads the scalar or the vector at p.
func (l *Lowering) loadUnit(b ir.Builder, p place, size uint32) ir.Value {
	if size < 4 {
		bits := b.Op(spirv.OpUConvert, l.m.Int(8*size, ir.Signless), l.shifted(b, p, spirv.OpShiftRightLogical, l.loadWord(b, p)))
		return b.Bitcast(p.layout.Type, bits)
	}
	words := make([]ir.Value, size/4)
	for i := range words {
		words[i] = l.loadWord(b, p)
		p.offset += 4
	}
	return b.Bitcast(p.layout.Type, lanes.Builder{Builder: b}.Vector(words...))
}

// storeUnit writes the scalar or the vector at p.
func (l *Lowering) storeUnit(b ir.Builder, p place, v ir.Value, size uint32) {
	m := l.m
	if size < 4 {
		// Clearing only the bits that must be zero keeps them right even if two invocations store the same.
		pointer, bits := l.wordPointer(b, p), l.shifted(b, p, spirv.OpShiftLeftLogical, lowBits(b, v, size))
		others := b.Op(spirv.OpNot, ir.U32, l.shifted(b, p, spirv.OpShiftLeftLogical, m.ConstU32(1<<(8*size)-1)))
		l.atomicCall(b, builtin.AtomicAnd, pointer, b.Op(spirv.OpBitwiseOr, ir.U32, others, bits))
		l.atomicCall(b, builtin.AtomicOr, pointer, bits)
		return
	}
	words := b.Bitcast(m.Vector(ir.U32, int(size/4)), v)
	for i := range int(size / 4) {
		l.storeWord(b, p, lanes.Builder{Builder: b}.Lane(words, i))
		p.offset += 4
	}
}

// storePieces writes the word that p is in, which some pieces fill.
func (l *Lowering) storePieces(b ir.Builder, p place, pieces []piece) {
	var word ir.Value
	for _, piece := range pieces {
		bits := lowBits(b, piece.value, piece.size)
		if shift := piece.at.constant % 4 * 8; shift != 0 {
			bits = b.Op(spirv.OpShiftLeftLogical, ir.U32, bits, l.m.ConstU32(shift))
		}
		if word != 0 {
			bits = b.Op(spirv.OpBitwiseOr, ir.U32, word, bits)
		}
		word = bits
	}
	l.storeWord(b, p, word)
}

// lowBits returns a word that has the bytes of v, and zeros above them.
func lowBits(b ir.Builder, v ir.Value, size uint32) ir.Value {
	return b.Op(spirv.OpUConvert, ir.U32, b.Bitcast(b.M.Int(8*size, ir.Signless), v))
}

func (l *Lowering) storeWord(b ir.Builder, p place, word ir.Value) {
	if pointer := l.wordPointer(b, p); l.m.Kind(l.m.Pointee(pointer)) == ir.KindAtomic {
		l.atomicStore(b, pointer, word)
	} else {
		b.Store(pointer, word)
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
