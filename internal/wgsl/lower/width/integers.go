package width

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// anyWidth expands the instructions on integers whose results depend on where the highest bit is.
func (e *expander) anyWidth(in instruction) ir.Value {
	m, args := e.M, in.args
	switch in.code {
	case spirv.OpIAddCarry:
		sum := e.do(spirv.OpIAdd, args...)
		return e.pair(in.t, sum, e.choose(e.is(spirv.OpULessThan, sum, args[0]), e.like(sum, 1), e.like(sum, 0)))
	case spirv.OpISubBorrow:
		return e.pair(in.t, e.do(spirv.OpISub, args...), e.choose(e.is(spirv.OpULessThan, args...), e.like(args[0], 1), e.like(args[0], 0)))
	case spirv.OpUMulExtended, spirv.OpSMulExtended:
		if isWide(m, m.Type(args[0])) {
			return 0
		}
		extend := extension(in.code == spirv.OpSMulExtended)
		product := e.do(spirv.OpIMul, e.resize(ir.U32, extend, args[0]), e.resize(ir.U32, extend, args[1]))
		high := e.do(spirv.OpShiftRightLogical, product, e.like(product, int64(bitsOf(m, m.Type(args[0])))))
		return e.pair(in.t, e.resize(m.Type(args[0]), extend, product), e.resize(m.Type(args[0]), extend, high))
	case spirv.OpSDot, spirv.OpUDot, spirv.OpSUDot, spirv.OpSDotAccSat, spirv.OpUDotAccSat, spirv.OpSUDotAccSat:
		return e.integerDot(in)
	case spirv.OpBitReverse:
		if isNarrow(m, in.t) {
			reversed := e.do(spirv.OpBitReverse, e.resize(ir.U32, spirv.OpUConvert, args[0]))
			return e.resize(in.t, spirv.OpUConvert, e.do(spirv.OpShiftRightLogical, reversed, e.like(reversed, int64(32-bitsOf(m, in.t)))))
		}
	}
	return 0
}

func extension(signed bool) spirv.Op {
	if signed {
		return spirv.OpSConvert
	}
	return spirv.OpUConvert
}

// integerDot multiplies and adds at the width of the result, or at 32 bits if that is less.
func (e *expander) integerDot(in instruction) ir.Value {
	m := e.M
	signs := [2]bool{in.code != spirv.OpUDot && in.code != spirv.OpUDotAccSat, in.code == spirv.OpSDot || in.code == spirv.OpSDotAccSat}
	if x, y := in.args[0], in.args[1]; bitsOf(m, in.t) == 32 && bitsOf(m, m.Type(x)) == 8 && m.Lanes(m.Type(x)) == 4 {
		in.args, in.lits = append([]ir.Value{e.Bitcast(ir.U32, x), e.Bitcast(ir.U32, y)}, in.args[2:]...), []uint32{uint32(spirv.PackedVectorFormatPackedVectorFormat4x8Bit)}
		return e.emit(in)
	}
	t := in.t
	if isNarrow(m, t) {
		t = ir.U32
	}
	var vectors [2]ir.Value
	for i, v := range in.args[:2] {
		if m.Kind(m.Type(v)) != ir.KindVector {
			v = e.Bitcast(m.Vector(m.Int(8, ir.Signless), 4), v)
		}
		vectors[i] = e.resize(t, extension(signs[i]), v)
	}
	sum := e.resize(in.t, spirv.OpUConvert, e.sumOfProducts(spirv.OpIMul, spirv.OpIAdd, vectors[0], vectors[1]))
	if len(in.args) == 2 {
		return sum
	}
	total := e.do(spirv.OpIAdd, sum, in.args[2])
	if !signs[0] {
		return e.choose(e.is(spirv.OpULessThan, total, sum), e.like(sum, -1), total)
	}
	// A signed sum has overflowed if its sign is that of neither term.
	overflows := e.is(spirv.OpSLessThan, e.do(spirv.OpBitwiseAnd, e.do(spirv.OpBitwiseXor, total, sum), e.do(spirv.OpBitwiseXor, total, in.args[2])), e.like(sum, 0))
	least := int64(-1) << (bitsOf(m, in.t) - 1)
	return e.choose(overflows, e.choose(e.isNegative(sum), e.like(sum, least), e.like(sum, ^least)), total)
}

func (e *expander) sumOfProducts(multiply, add spirv.Op, x, y ir.Value) ir.Value {
	products := e.do(multiply, x, y)
	sum := e.Lane(products, 0)
	for i := 1; i < e.M.Lanes(e.M.Type(products)); i++ {
		sum = e.do(add, sum, e.Lane(products, i))
	}
	return sum
}

func (e *expander) isNegative(v ir.Value) ir.Value {
	if isWide(e.M, e.M.Type(v)) {
		v = e.word(v, 1)
	}
	return e.is(spirv.OpSLessThan, v, e.like(v, 0))
}

// word returns the low or the high word of a 64-bit number.
func (e *expander) word(v ir.Value, i uint32) ir.Value { return e.Extract(e.words(v), i) }

func (e *expander) words(v ir.Value) ir.Value { return e.Bitcast(e.M.Vector(ir.U32, 2), v) }

func (e *expander) join(t ir.Type, low, high ir.Value) ir.Value {
	return e.Bitcast(t, e.Vector(low, high))
}

// count returns an integer of any width that counts bits or lanes as a u32.
func (e *expander) count(v ir.Value) ir.Value {
	if bits, known := e.M.ScalarBits(v); known {
		return e.M.ConstU32(uint32(bits))
	}
	return e.resize(ir.U32, spirv.OpUConvert, v)
}

var longHelpers = map[spirv.Op]builtin.Function{
	spirv.OpIAdd: builtin.Add64, spirv.OpISub: builtin.Sub64, spirv.OpIMul: builtin.Mul64, spirv.OpUDiv: builtin.Div64, spirv.OpULessThan: builtin.Less64,
	spirv.OpShiftLeftLogical: builtin.ShiftLeft64, spirv.OpShiftRightLogical: builtin.ShiftRight64, spirv.OpShiftRightArithmetic: builtin.ShiftArithmetic64,
}

// A comparison is another with its operands swapped, or its result negated.
type comparison struct {
	base            spirv.Op
	swapped, negate bool
}

var comparisons = map[spirv.Op]comparison{
	spirv.OpINotEqual: {spirv.OpIEqual, false, true},

	spirv.OpUGreaterThan: {spirv.OpULessThan, true, false}, spirv.OpUGreaterThanEqual: {spirv.OpULessThan, false, true}, spirv.OpULessThanEqual: {spirv.OpULessThan, true, true},
	spirv.OpSGreaterThan: {spirv.OpSLessThan, true, false}, spirv.OpSGreaterThanEqual: {spirv.OpSLessThan, false, true}, spirv.OpSLessThanEqual: {spirv.OpSLessThan, true, true},

	spirv.OpFOrdGreaterThan: {spirv.OpFOrdLessThan, true, false}, spirv.OpFOrdGreaterThanEqual: {spirv.OpFOrdLessThanEqual, true, false},
	spirv.OpFUnordGreaterThanEqual: {spirv.OpFOrdLessThan, false, true}, spirv.OpFUnordLessThanEqual: {spirv.OpFOrdLessThan, true, true},
	spirv.OpFUnordGreaterThan: {spirv.OpFOrdLessThanEqual, false, true}, spirv.OpFUnordLessThan: {spirv.OpFOrdLessThanEqual, true, true},
	spirv.OpFUnordNotEqual: {spirv.OpFOrdEqual, false, true}, spirv.OpFUnordEqual: {spirv.OpFOrdNotEqual, false, true},
	spirv.OpLessOrGreater: {spirv.OpFOrdNotEqual, false, false}, spirv.OpOrdered: {spirv.OpUnordered, false, true},
}

// An extreme is a minimum or a maximum: the second operand if this test of the two holds, and otherwise the first.
var extremes = map[spirv.Op]spirv.Op{
	spirv.OpGLUMin: spirv.OpUGreaterThan, spirv.OpGLSMin: spirv.OpSGreaterThan, spirv.OpGLFMin: spirv.OpFOrdGreaterThan,
	spirv.OpGLUMax: spirv.OpULessThan, spirv.OpGLSMax: spirv.OpSLessThan, spirv.OpGLFMax: spirv.OpFOrdLessThan,
}

// clamps has the maximum and the minimum that make each.
var clamps = map[spirv.Op][2]spirv.Op{
	spirv.OpGLUClamp: {spirv.OpGLUMax, spirv.OpGLUMin}, spirv.OpGLSClamp: {spirv.OpGLSMax, spirv.OpGLSMin},
	spirv.OpGLFClamp: {spirv.OpGLFMax, spirv.OpGLFMin}, spirv.OpGLNClamp: {spirv.OpGLNMax, spirv.OpGLNMin},
}

// ordered expands the comparisons, minimums and maximums of scalars that follow from others.
func (e *expander) ordered(in instruction) ir.Value {
	args := in.args
	if c, ok := comparisons[in.code]; ok {
		if c.swapped {
			args = []ir.Value{args[1], args[0]}
		}
		result := e.is(c.base, args...)
		if c.negate {
			result = e.Arithmetic(spirv.OpLogicalNot, result)
		}
		return result
	}
	if test, ok := extremes[in.code]; ok {
		return e.choose(e.is(test, args...), e.Bitcast(in.t, args[1]), args[0])
	}
	if bounds, ok := clamps[in.code]; ok {
		return e.to(in.t, bounds[1], e.do(bounds[0], args[0], args[1]), args[2])
	}
	return 0
}

// long expands an instruction on one 64-bit integer, or one that has such a count of bits.
func (e *expander) long(in instruction) ir.Value {
	if len(in.args) == 0 {
		return 0
	}
	m, t, x, y := e.M, in.t, in.args[0], in.args[len(in.args)-1]
	switch in.code {
	case spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic:
		if !isWide(m, t) {
			return e.to(t, in.code, x, e.count(y))
		}
		return e.call(longHelpers[in.code], t, x, e.count(y))
	case spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpUDiv, spirv.OpULessThan:
		return e.call(longHelpers[in.code], t, x, y)
	case spirv.OpIEqual:
		return e.Op(spirv.OpAll, t, e.is(spirv.OpIEqual, e.words(x), e.words(y)))
	case spirv.OpSLessThan:
		return e.is(spirv.OpULessThan, e.do(spirv.OpBitwiseXor, x, e.like(x, -1<<63)), e.do(spirv.OpBitwiseXor, y, e.like(y, -1<<63)))
	case spirv.OpSNegate:
		return e.to(t, spirv.OpISub, e.like(x, 0), x)
	case spirv.OpGLSAbs:
		return e.choose(e.isNegative(x), e.to(t, spirv.OpSNegate, x), x)
	case spirv.OpGLSSign:
		return e.to(t, spirv.OpGLSClamp, x, e.like(x, -1), e.like(x, 1))
	case spirv.OpSDiv:
		size := e.to(t, spirv.OpUDiv, e.do(spirv.OpGLSAbs, x), e.do(spirv.OpGLSAbs, y))
		return e.choose(e.isNegative(e.do(spirv.OpBitwiseXor, x, y)), e.do(spirv.OpSNegate, size), size)
	case spirv.OpUMod:
		return e.to(t, spirv.OpISub, x, e.do(spirv.OpIMul, e.do(spirv.OpUDiv, x, y), y))
	case spirv.OpSRem:
		return e.to(t, spirv.OpISub, x, e.do(spirv.OpIMul, e.do(spirv.OpSDiv, x, y), y))
	case spirv.OpSMod:
		rest := e.to(t, spirv.OpSRem, x, y)
		opposed := e.Arithmetic(spirv.OpLogicalAnd, e.is(spirv.OpINotEqual, rest, e.like(rest, 0)), e.isNegative(e.do(spirv.OpBitwiseXor, rest, y)))
		return e.choose(opposed, e.do(spirv.OpIAdd, rest, y), rest)
	case spirv.OpUMulExtended, spirv.OpSMulExtended:
		high := e.call(builtin.MulHigh64, m.Type(x), x, y)
		if in.code == spirv.OpSMulExtended {
			high = e.do(spirv.OpISub, e.do(spirv.OpISub, high, e.choose(e.isNegative(x), y, e.like(y, 0))), e.choose(e.isNegative(y), x, e.like(x, 0)))
		}
		return e.pair(t, e.do(spirv.OpIMul, x, y), high)
	}
	return e.longBits(in)
}

// longBits expands the instructions that count, find and move the bits of one integer.
func (e *expander) longBits(in instruction) ir.Value {
	m, t, x := e.M, in.t, in.args[0]
	switch in.code {
	case spirv.OpBitCount:
		if !isWide(m, m.Type(x)) {
			return e.resize(t, spirv.OpUConvert, e.to(ir.U32, in.code, x))
		}
		counts := e.Arithmetic(spirv.OpBitCount, e.words(x))
		return e.resize(t, spirv.OpUConvert, e.Arithmetic(spirv.OpIAdd, e.Lane(counts, 0), e.Lane(counts, 1)))
	case spirv.OpBitReverse:
		return e.Bitcast(t, e.Swizzle(e.Arithmetic(spirv.OpBitReverse, e.words(x)), 1, 0))
	case spirv.OpGLFindUMsb:
		return e.resize(t, spirv.OpSConvert, e.call(builtin.HighestBit64, ir.U32, x))
	case spirv.OpGLFindSMsb:
		return e.to(t, spirv.OpGLFindUMsb, e.choose(e.isNegative(x), e.do(spirv.OpNot, x), x))
	case spirv.OpGLFindILsb:
		return e.to(t, spirv.OpGLFindUMsb, e.do(spirv.OpBitwiseAnd, x, e.do(spirv.OpSNegate, x)))
	case spirv.OpBitFieldInsert, spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract:
	default:
		return e.ordered(in)
	}
	rest := in.args[:len(in.args)-2]
	offset, count := e.count(in.args[len(rest)]), e.count(in.args[len(rest)+1])
	if !isWide(m, t) {
		return e.to(t, in.code, append(rest[:len(rest):len(rest)], offset, count)...)
	}
	// The field is moved to the top and back. An empty one would be moved by 64.
	spare, isEmpty := e.Arithmetic(spirv.OpISub, m.ConstU32(64), count), e.is(spirv.OpIEqual, count, m.ConstU32(0))
	if in.code == spirv.OpBitFieldInsert {
		mask := e.do(spirv.OpShiftLeftLogical, e.do(spirv.OpShiftRightLogical, e.like(x, -1), spare), offset)
		changed := e.do(spirv.OpBitwiseAnd, e.do(spirv.OpBitwiseXor, x, e.do(spirv.OpShiftLeftLogical, rest[1], offset)), mask)
		return e.choose(isEmpty, x, e.do(spirv.OpBitwiseXor, x, changed))
	}
	back := spirv.OpShiftRightLogical
	if in.code == spirv.OpBitFieldSExtract {
		back = spirv.OpShiftRightArithmetic
	}
	return e.choose(isEmpty, e.like(x, 0), e.do(back, e.do(spirv.OpShiftLeftLogical, x, e.Arithmetic(spirv.OpISub, spare, offset)), spare))
}
