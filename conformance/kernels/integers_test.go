//go:build gpu

package kernels

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func one[T int | int64 | uint64](x T) []uint64 { return []uint64{uint64(x)} }

// provided returns results if they are defined.
func provided(defined bool, results func() []uint64) []uint64 {
	if !defined {
		return nil
	}
	return results()
}

func scalars(numbers ...number) (shapes []shape) {
	for _, n := range numbers {
		shapes = append(shapes, scalar(n))
	}
	return shapes
}

// A table collects operations that work lane by lane.
type table []operation

func (t *table) add(name string, result number, operands []number, want func(x []uint64) []uint64) {
	*t = append(*t, lanewise(operation{name: name, operands: scalars(operands...), results: scalars(result), want: want})...)
}

func TestIntegers(t *testing.T) {
	for _, n := range []number{u8, s8, u16, s16, u64, s64} {
		t.Run(n.name, func(t *testing.T) { hold(t, slices.Concat(arithmetic(n), comparisons(n), bitOperations(n))) })
	}
}

func arithmetic(n number) (t table) {
	s, x1, x2, x3 := n.int, []number{n}, []number{n, n}, []number{n, n, n}
	divides := func(x []uint64) bool { return x[1] != 0 && (x[0] != n.top() || s(x[1]) != -1) }
	t.add("OpIAdd", n, x2, func(x []uint64) []uint64 { return one(x[0] + x[1]) })
	t.add("OpISub", n, x2, func(x []uint64) []uint64 { return one(x[0] - x[1]) })
	t.add("OpIMul", n, x2, func(x []uint64) []uint64 { return one(x[0] * x[1]) })
	t.add("OpSNegate", n, x1, func(x []uint64) []uint64 { return one(-x[0]) })
	t.add("OpSDiv", n, x2, func(x []uint64) []uint64 {
		return provided(divides(x), func() []uint64 { return one(s(x[0]) / s(x[1])) })
	})
	t.add("OpSRem", n, x2, func(x []uint64) []uint64 {
		return provided(divides(x), func() []uint64 { return one(s(x[0]) % s(x[1])) })
	})
	t.add("OpSMod", n, x2, func(x []uint64) []uint64 {
		return provided(divides(x), func() []uint64 {
			rest := s(x[0]) % s(x[1])
			return one(rest + s(x[1])*int64(bit(rest != 0 && rest < 0 != (s(x[1]) < 0))))
		})
	})
	t.add("SAbs", n, x1, func(x []uint64) []uint64 { return one(max(s(x[0]), -s(x[0]))) })
	t.add("SSign", n, x1, func(x []uint64) []uint64 { return one(min(max(s(x[0]), -1), 1)) })
	t.add("SMin", n, x2, func(x []uint64) []uint64 { return one(min(s(x[0]), s(x[1]))) })
	t.add("SMax", n, x2, func(x []uint64) []uint64 { return one(max(s(x[0]), s(x[1]))) })
	t.add("UMin", n, x2, func(x []uint64) []uint64 { return one(min(x[0], x[1])) })
	t.add("UMax", n, x2, func(x []uint64) []uint64 { return one(max(x[0], x[1])) })
	t.add("UClamp", n, x3, func(x []uint64) []uint64 {
		return provided(x[1] <= x[2], func() []uint64 { return one(min(max(x[0], x[1]), x[2])) })
	})
	t.add("SClamp", n, x3, func(x []uint64) []uint64 {
		return provided(s(x[1]) <= s(x[2]), func() []uint64 { return one(min(max(s(x[0]), s(x[1])), s(x[2]))) })
	})

	// twice adds an operation whose result has twice the bits, as a low and a high part.
	twice := func(name string, signed bool, op func(z, x, y *big.Int) *big.Int) {
		t = append(t, lanewise(operation{name: name, operands: scalars(n, n), results: scalars(n, n), want: func(x []uint64) []uint64 {
			whole := op(new(big.Int), n.big(x[0], signed), n.big(x[1], signed))
			high := lowBits(new(big.Int).Rsh(whole, uint(n.width)))
			if name == "OpISubBorrow" {
				high = -high
			}
			return []uint64{lowBits(whole), high}
		}})...)
	}
	twice("OpSMulExtended", true, (*big.Int).Mul)
	if !n.signed {
		twice("OpUMulExtended", false, (*big.Int).Mul)
		twice("OpIAddCarry", false, (*big.Int).Add)
		twice("OpISubBorrow", false, (*big.Int).Sub)
		t.add("OpUDiv", n, x2, func(x []uint64) []uint64 { return provided(x[1] != 0, func() []uint64 { return one(x[0] / x[1]) }) })
		t.add("OpUMod", n, x2, func(x []uint64) []uint64 { return provided(x[1] != 0, func() []uint64 { return one(x[0] % x[1]) }) })
	}
	return t
}

func lowBits(x *big.Int) uint64 { return new(big.Int).And(x, u64.big(u64.mask(), false)).Uint64() }

// relations has for which results of cmp.Compare each holds.
var relations = []struct {
	name   string
	orders []int
}{{"Equal", []int{0}}, {"NotEqual", []int{-1, 1}}, {"LessThan", []int{-1}}, {"LessThanEqual", []int{-1, 0}}, {"GreaterThan", []int{1}}, {"GreaterThanEqual", []int{0, 1}}}

// comparisons has a second operand of the other signedness, which SPIR-V allows.
func comparisons(n number) (t table) {
	other := integers[slices.Index(integers, n)^1]
	for _, relation := range relations {
		prefixes := []string{"OpU", "OpS"}
		if relation.name == "Equal" || relation.name == "NotEqual" {
			prefixes = []string{"OpI"}
		}
		for _, prefix := range prefixes {
			t.add(prefix+relation.name, boolean, []number{n, other}, func(x []uint64) []uint64 {
				return one(bit(slices.Contains(relation.orders, n.big(x[0], prefix == "OpS").Cmp(n.big(x[1], prefix == "OpS")))))
			})
		}
	}
	return t
}

func bitOperations(n number) (t table) {
	s, width, x1, x2 := n.int, uint64(n.width), []number{n}, []number{n, n}
	t.add("OpNot", n, x1, func(x []uint64) []uint64 { return one(^x[0]) })
	t.add("OpBitwiseAnd", n, x2, func(x []uint64) []uint64 { return one(x[0] & x[1]) })
	t.add("OpBitwiseOr", n, x2, func(x []uint64) []uint64 { return one(x[0] | x[1]) })
	t.add("OpBitwiseXor", n, x2, func(x []uint64) []uint64 { return one(x[0] ^ x[1]) })
	t.add("OpBitReverse", n, x1, func(x []uint64) []uint64 { return one(bits.Reverse64(x[0]) >> (64 - width)) })
	t.add("OpBitCount", s32, x1, func(x []uint64) []uint64 { return one(bits.OnesCount64(x[0])) })
	t.add("FindILsb", n, x1, func(x []uint64) []uint64 { return one(bits.Len64(x[0]&-x[0]) - 1) })

	for i, name := range []string{"OpShiftLeftLogical", "OpShiftRightLogical", "OpShiftRightArithmetic"} {
		for _, count := range []number{n, s32} {
			t = append(t, lanewise(operation{
				name: name, operands: scalars(n, count), results: scalars(n), draw: withCounts(n, 1, width),
				want: func(x []uint64) []uint64 {
					return one([]uint64{x[0] << x[1], x[0] >> x[1], uint64(s(x[0]) >> x[1])}[i])
				},
			})...)
		}
	}
	field := func(name string, values int, want func(x []uint64, offset, count uint64) uint64) {
		t = append(t, operation{
			name: name, operands: append(scalars(x2[:values]...), scalar(u32), scalar(n)), results: scalars(n), draw: withCounts(n, values, width+1),
			want: func(x []uint64) []uint64 {
				return provided(x[values]+x[values+1] <= width, func() []uint64 { return one(want(x, x[values], x[values+1])) })
			},
		})
	}
	field("OpBitFieldUExtract", 1, func(x []uint64, offset, count uint64) uint64 { return x[0] >> offset & (1<<count - 1) })
	field("OpBitFieldSExtract", 1, func(x []uint64, offset, count uint64) uint64 {
		return uint64(number{width: int(count)}.int(x[0] >> offset))
	})
	field("OpBitFieldInsert", 2, func(x []uint64, offset, count uint64) uint64 {
		return x[0] ^ (x[0]^x[1]<<offset)&((1<<count-1)<<offset)
	})
	return t
}

// withCounts draws some values, and then counts of bits below a limit.
func withCounts(n number, values int, limit uint64) func(*rand.Rand, int) uint64 {
	return func(r *rand.Rand, operand int) uint64 {
		if operand < values {
			return n.sample(r)
		}
		return r.Uint64N(limit)
	}
}

func TestIntegerDotProducts(t *testing.T) {
	var all []operation
	for _, lanes := range []shape{scalar(u32), vector(u8, 4), vector(u8, 3), vector(u16, 2), vector(u32, 2), vector(u64, 2)} {
		for _, result := range []number{u8, u16, u32, u64} {
			if lanes.rows > 1 && result.width < lanes.width {
				continue
			}
			for _, name := range []string{"OpUDot", "OpSDot", "OpSUDot"} {
				all = append(all, dotProduct(name, lanes, result, false), dotProduct(name, lanes, result, true))
			}
		}
	}
	hold(t, all)
}

// dotProduct takes vectors, or a scalar that packs four bytes.
func dotProduct(name string, lanes shape, result number, saturates bool) operation {
	o, signed := operation{name: name, operands: []shape{lanes, lanes}, results: scalars(result)}, name != "OpUDot"
	if lanes.rows == 1 {
		o.literal, lanes = "PackedVectorFormat4x8Bit", vector(u8, 4)
	}
	least, most := result.big(result.top()*bit(signed), signed), result.big(result.mask()>>bit(signed), false)
	if saturates {
		o.name, o.operands = name+"AccSat", append(o.operands, scalar(result))
	}
	o.want = func(x []uint64) []uint64 {
		if o.literal != "" {
			var unpacked []uint64
			for _, b := range words(uint32(x[0]), uint32(x[1])) {
				unpacked = append(unpacked, uint64(b))
			}
			x = append(unpacked, x[2:]...)
		}
		sum, bound := new(big.Int), new(big.Int)
		for i := range lanes.rows {
			product := new(big.Int).Mul(lanes.big(x[i], signed), lanes.big(x[lanes.rows+i], name == "OpSDot"))
			sum.Add(sum, product)
			bound.Add(bound, product.Abs(product))
		}
		if !saturates {
			return one(lowBits(sum))
		}
		// Only the last addition may overflow.
		sum.Add(sum, result.big(x[len(x)-1], signed))
		return provided(bound.Cmp(most) <= 0, func() []uint64 {
			return one(lowBits(slices.MinFunc([]*big.Int{most, slices.MaxFunc([]*big.Int{least, sum}, (*big.Int).Cmp)}, (*big.Int).Cmp)))
		})
	}
	if saturates {
		o.draw = func(r *rand.Rand, operand int) uint64 {
			if operand < 2 && r.IntN(2) == 0 {
				return r.Uint64N(6) * 0x01000001 & o.operands[0].mask() & (result.mask()>>1 | 0x07000000*bit(o.literal != ""))
			}
			return o.operands[operand].sample(r)
		}
	}
	return o
}
