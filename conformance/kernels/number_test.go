//go:build gpu

package kernels

import (
	"math"
	"math/big"
	"math/rand/v2"
	"sort"
)

// A number is a scalar type. Its values are passed as their bits, with zeros above.
type number struct {
	name   string
	width  int
	signed bool
	// Of a float: the bits of its fraction, and what its declaration adds.
	fraction int
	encoding string
}

var (
	boolean = number{name: "bool", width: 1}

	u8, s8   = number{name: "u8", width: 8}, number{name: "s8", width: 8, signed: true}
	u16, s16 = number{name: "u16", width: 16}, number{name: "s16", width: 16, signed: true}
	u32, s32 = number{name: "u32", width: 32}, number{name: "s32", width: 32, signed: true}
	u64, s64 = number{name: "u64", width: 64}, number{name: "s64", width: 64, signed: true}

	f16  = number{name: "f16", width: 16, fraction: 10}
	f32  = number{name: "f32", width: 32, fraction: 23}
	f64  = number{name: "f64", width: 64, fraction: 52}
	bf16 = number{name: "bf16", width: 16, fraction: 7, encoding: "BFloat16KHR"}
	e4m3 = number{name: "e4m3", width: 8, fraction: 3, encoding: "Float8E4M3EXT"}
	e5m2 = number{name: "e5m2", width: 8, fraction: 2, encoding: "Float8E5M2EXT"}

	integers = []number{u8, s8, u16, s16, u32, s32, u64, s64}
	floats   = []number{e4m3, e5m2, bf16, f16, f32, f64}
	unsigned = map[int]number{8: u8, 16: u16, 32: u32, 64: u64}
)

func (n number) isFloat() bool { return n.fraction != 0 }
func (n number) mask() uint64  { return math.MaxUint64 >> (64 - n.width) }
func (n number) top() uint64   { return 1 << (n.width - 1) }

// int reads bits as a signed integer.
func (n number) int(bits uint64) int64 { return int64(bits<<(64-n.width)) >> (64 - n.width) }

// big reads bits as an integer of either signedness.
func (n number) big(bits uint64, signed bool) *big.Int {
	if signed {
		return big.NewInt(n.int(bits))
	}
	return new(big.Int).SetUint64(bits)
}

// largest returns the bits of the highest finite float. What follows it is infinity, or for E4M3 NaN.
func (n number) largest() uint64 {
	if n == e4m3 {
		return 0x7e
	}
	return n.top() - 1 - 1<<n.fraction
}

// float returns the value of a float.
func (n number) float(bits uint64) float64 {
	size := bits &^ n.top()
	value := n.finite(size)
	if size > n.largest()+1 || size > n.largest() && n == e4m3 {
		value = math.NaN()
	} else if size > n.largest() {
		value = math.Inf(1)
	}
	return math.Copysign(value, float64(n.int(bits)))
}

// finite returns the value of a positive float as if the format had no special ones.
func (n number) finite(size uint64) float64 {
	bias, digits := 1<<(n.width-n.fraction-2)-1, size&(1<<n.fraction-1)
	if size>>n.fraction != 0 {
		digits |= 1 << n.fraction
	}
	return math.Ldexp(float64(digits), max(int(size>>n.fraction), 1)-bias-n.fraction)
}

// round returns the float for x in a mode as SPIR-V spells it. A small one is found among all its values.
func (n number) round(x float64, mode string) uint64 {
	switch {
	case n == f64:
		return math.Float64bits(x)
	case n == f32:
		return uint64(math.Float32bits(float32(x)))
	case math.IsNaN(x):
		return n.mask()
	}
	size := math.Abs(x)
	bits := uint64(sort.Search(int(n.largest()), func(i int) bool { return n.finite(uint64(i)+1) > size }))
	below, above := size-n.finite(bits), n.finite(bits+1)-size
	up := map[string]bool{"RTE": below > above || below == above && bits%2 == 1, "RTP": below > 0 && x > 0, "RTN": below > 0 && x < 0}
	if up[mode] || math.IsInf(x, 0) {
		bits++
	}
	if math.Signbit(x) {
		bits |= n.top()
	}
	return bits
}

// sample returns a value that is often at an edge: of the type, of a word, of a narrower type, or between two narrower floats.
func (n number) sample(r *rand.Rand) uint64 {
	bits, nudge := r.Uint64(), uint64(r.IntN(3)-1)
	switch kind := r.IntN(8); {
	case kind == 0:
	case !n.isFloat() && kind <= 2:
		bits = uint64(r.IntN(70) - 4)
	case !n.isFloat() && kind <= 4:
		bits >>= r.IntN(64)
	case !n.isFloat():
		bits = 1<<[]int{0, 7, 8, 15, 16, 31, 32, 63, n.width - 1, r.IntN(64)}[r.IntN(10)] + nudge
	case kind == 1:
		bits = []uint64{1, 1 << n.fraction, n.largest() + 1, n.round(1, "RTE"), n.round(0.5, "RTE"), n.round(1<<52, "RTE")}[r.IntN(6)] + nudge
	case kind == 2:
		bits = (bits & n.mask()) >> r.IntN(n.width) // tiny
	case kind <= 4:
		other := floats[r.IntN(len(floats)-1)]
		at := []uint64{0, other.largest(), r.Uint64N(other.largest()), r.Uint64N(other.largest())}[r.IntN(4)]
		bits = n.round((other.finite(at)+other.finite(at+1))/2, "RTE") + nudge
	case kind == 5:
		bits = n.round(float64(r.IntN(520))/4, "RTE")
	default:
		bits = n.round(math.Ldexp(r.Float64(), r.IntN(76)-8), "RTE")
	}
	if r.IntN(3) == 0 && n.isFloat() {
		bits ^= n.top()
	} else if r.IntN(4) == 0 && !n.isFloat() {
		bits = -bits
	}
	return bits & n.mask()
}
