//go:build gpu

package kernels

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestIntegerConversions(t *testing.T) {
	var all table
	for _, from := range integers {
		for _, to := range integers {
			if from.width == to.width {
				continue
			}
			all.add("OpSConvert", to, []number{from}, func(x []uint64) []uint64 { return one(from.int(x[0])) })
			if !to.signed {
				all.add("OpUConvert", to, []number{from}, func(x []uint64) []uint64 { return x })
			}
		}
	}
	hold(t, all)
}

func TestFloatConversions(t *testing.T) {
	var all []operation
	for _, from := range floats {
		for _, to := range floats {
			if from == to {
				continue
			}
			convert := func(decoration string, round func(x float64) uint64) {
				all = append(all, lanewise(operation{name: "OpFConvert", operands: scalars(from), results: scalars(to), decoration: decoration,
					want: func(x []uint64) []uint64 { return one(round(from.float(x[0]))) }})...)
			}
			convert("", func(x float64) uint64 { return to.round(x, "RTE") })
			for _, mode := range []string{"RTZ", "RTP", "RTN"} {
				if to.width < 32 && from.width >= 32 {
					convert("FPRoundingMode "+mode, func(x float64) uint64 { return to.round(x, mode) })
				}
			}
			if to.width == 8 {
				bound := to.float(to.largest())
				convert("SaturatedToLargestFloat8NormalConversionEXT", func(x float64) uint64 { return to.round(min(max(x, -bound), bound), "RTE") })
			}
		}
	}
	hold(t, all)
}

func TestConversionsBetweenIntegersAndFloats(t *testing.T) {
	var all []operation
	for _, n := range integers {
		letter := map[bool]string{false: "U", true: "S"}[n.signed]
		for _, f := range floats {
			toFloat := operation{name: "OpConvert" + letter + "ToF", operands: scalars(n), results: scalars(f), want: func(x []uint64) []uint64 {
				exact := new(big.Float).SetInt(n.big(x[0], n.signed))
				single, _ := exact.Float32()
				double, _ := exact.Float64()
				if f == f32 {
					double = float64(single)
				}
				return one(f.round(double, "RTE"))
			}}
			if f == bf16 && n.width >= 32 { // it is rounded twice, and Vulkan allows either neighbour
				toFloat.near = func(got, want uint64) bool { return got-want+1 <= 2 }
			}
			all = append(all, lanewise(toFloat)...)
			all = append(all, lanewise(operation{name: "OpConvertFTo" + letter, operands: scalars(f), results: scalars(n), want: func(x []uint64) []uint64 {
				value := math.Trunc(f.float(x[0]))
				limit := math.Ldexp(1, n.width-int(bit(n.signed)))
				return provided(value < limit && value >= -limit*float64(bit(n.signed)), func() []uint64 {
					whole, _ := big.NewFloat(value).Int(nil)
					return one(lowBits(whole))
				})
			}})...)
		}
	}
	hold(t, all)
}

// A bitcast keeps the bytes, the lowest first.
func TestBitcasts(t *testing.T) {
	var all []operation
	for _, from := range []shape{scalar(s16), vector(u8, 2), scalar(u32), vector(s8, 4), vector(u16, 2), vector(f16, 2), vector(bf16, 2), vector(e4m3, 4),
		scalar(s64), scalar(f64), vector(s16, 4), vector(s32, 2), vector(u64, 2), vector(u32, 4)} {
		for _, n := range []number{u8, s8, u16, s16, f16, u32, s64, f64} {
			to := vector(n, from.rows*from.width/n.width)
			if to.rows < 1 || to.rows > 4 {
				continue
			}
			all = append(all, operation{name: "OpBitcast", operands: []shape{from}, results: []shape{to}, want: func(x []uint64) (lanes []uint64) {
				whole := new(big.Int)
				for i, lane := range x {
					whole.Or(whole, new(big.Int).Lsh(from.big(lane, false), uint(i*from.width)))
				}
				for i := range to.rows {
					lanes = append(lanes, lowBits(new(big.Int).Rsh(whole, uint(i*to.width))))
				}
				return lanes
			}})
		}
	}
	hold(t, all)
}

// The extension leaves the order and the precision open, so the operands are whole numbers with which all agree.
func TestMixedDotProducts(t *testing.T) {
	var all []operation
	for _, c := range []struct {
		name        string
		x, y        shape
		accumulator number
	}{
		{"OpFDot2MixAcc32VALVE", vector(f16, 2), vector(f16, 2), f32}, {"OpFDot2MixAcc32VALVE", vector(bf16, 2), vector(bf16, 2), f32},
		{"OpFDot2MixAcc16VALVE", vector(f16, 2), vector(f16, 2), f16}, {"OpFDot2MixAcc16VALVE", vector(bf16, 2), vector(bf16, 2), bf16},
		{"OpFDot4MixAcc32VALVE", vector(e4m3, 4), vector(e5m2, 4), f32},
	} {
		operands := []shape{c.x, c.y, scalar(c.accumulator)}
		all = append(all, operation{
			name: c.name, operands: operands, results: scalars(c.accumulator),
			draw: func(r *rand.Rand, operand int) uint64 { return operands[operand].round(float64(r.IntN(15)-7), "RTE") },
			want: func(x []uint64) []uint64 {
				sum := c.accumulator.float(x[len(x)-1])
				for i := range c.x.rows {
					sum += c.x.float(x[i]) * c.y.float(x[c.x.rows+i])
				}
				return one(c.accumulator.round(sum, "RTE"))
			},
		})
	}
	hold(t, all)
}
