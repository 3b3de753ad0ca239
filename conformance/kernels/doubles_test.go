//go:build gpu

package kernels

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onDoubles makes a function of doubles one of their bits.
func onDoubles(want func(x []float64) []float64) func([]uint64) []uint64 {
	return func(bits []uint64) []uint64 {
		results := want(valuesOf[float64](bytesOf(bits)))
		return provided(results != nil, func() []uint64 { return valuesOf[uint64](bytesOf(results)) })
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x - x) }

// sameValue accepts a zero of either sign.
func sameValue(got, want uint64) bool { return f64.float(got) == f64.float(want) }

func TestDoubles(t *testing.T) {
	var all table
	add := func(name string, operands int, want func(x []float64) float64) {
		all.add(name, f64, slices.Repeat([]number{f64}, operands), onDoubles(func(x []float64) []float64 { return []float64{want(x)} }))
	}
	// ordinary adds what is defined only for finite operands that pass a test, and has no say on the sign of a zero.
	ordinary := func(name string, operands int, defined func(x []float64) bool, want func(x []float64) float64) {
		all = append(all, lanewise(operation{name: name, operands: scalars(slices.Repeat([]number{f64}, operands)...), results: scalars(f64), near: sameValue,
			want: onDoubles(func(x []float64) []float64 {
				if slices.ContainsFunc(x, func(x float64) bool { return !isFinite(x) }) || defined != nil && !defined(x) {
					return nil
				}
				return []float64{want(x)}
			})})...)
	}
	// A product is converted, so that Go does not fuse it with a sum.
	add("OpFAdd", 2, func(x []float64) float64 { return x[0] + x[1] })
	add("OpFSub", 2, func(x []float64) float64 { return x[0] - x[1] })
	add("OpFMul", 2, func(x []float64) float64 { return x[0] * x[1] })
	add("OpFDiv", 2, func(x []float64) float64 { return x[0] / x[1] })
	add("OpFNegate", 1, func(x []float64) float64 { return -x[0] })
	add("OpFRem", 2, func(x []float64) float64 { return x[0] - float64(x[1]*math.Trunc(x[0]/x[1])) })
	add("OpFMod", 2, func(x []float64) float64 { return x[0] - float64(x[1]*math.Floor(x[0]/x[1])) })
	add("Fma", 3, func(x []float64) float64 { return float64(x[0]*x[1]) + x[2] })
	add("FMix", 3, func(x []float64) float64 { return float64(x[0]*(1-x[2])) + float64(x[1]*x[2]) })
	add("Fract", 1, func(x []float64) float64 { return x[0] - math.Floor(x[0]) })
	add("InverseSqrt", 1, func(x []float64) float64 { return 1 / math.Sqrt(x[0]) })
	add("Step", 2, func(x []float64) float64 { return float64(bit(!(x[1] < x[0]))) })
	for _, name := range slices.Sorted(maps.Keys(roundings)) {
		add(name, 1, func(x []float64) float64 { return roundings[name](x[0]) })
	}
	ordinary("FSign", 1, nil, func(x []float64) float64 { return float64(cmp.Compare(x[0], 0)) })
	for _, prefix := range []string{"F", "N"} {
		ordinary(prefix+"Min", 2, nil, func(x []float64) float64 { return min(x[0], x[1]) })
		ordinary(prefix+"Max", 2, nil, func(x []float64) float64 { return max(x[0], x[1]) })
		ordinary(prefix+"Clamp", 3, func(x []float64) bool { return x[1] <= x[2] }, func(x []float64) float64 { return min(max(x[0], x[1]), x[2]) })
	}
	for _, name := range []string{"NMin", "NMax"} {
		all = append(all, operation{name: name, operands: scalars(f64, f64), results: scalars(f64), want: onDoubles(func(x []float64) []float64 {
			if numbers := slices.DeleteFunc(x, math.IsNaN); len(numbers) == 1 {
				return numbers
			}
			return nil
		}), draw: func(r *rand.Rand, _ int) uint64 { return f64.sample(r) | f64.mask()*r.Uint64N(2) }})
	}
	ordinary("SmoothStep", 3, func(x []float64) bool { return x[0] < x[1] && isFinite(x[1]-x[0]) && isFinite(x[2]-x[0]) }, func(x []float64) float64 {
		s := min(max((x[2]-x[0])/(x[1]-x[0]), 0), 1)
		return s * s * (3 - 2*s)
	})

	all = append(all, lanewise(operation{name: "Ldexp", operands: scalars(f64, s32), results: scalars(f64),
		draw: func(r *rand.Rand, operand int) uint64 {
			return []uint64{f64.sample(r), uint64(r.IntN(2200) - 1100)}[operand]
		},
		want: func(x []uint64) []uint64 {
			return one(math.Float64bits(math.Ldexp(f64.float(x[0]), int(s32.int(x[1])))))
		}})...)
	all = append(all, lanewise(operation{name: "FrexpStruct", operands: scalars(f64), results: scalars(f64, s32), want: func(x []uint64) []uint64 {
		fraction, exponent := math.Frexp(f64.float(x[0]))
		return provided(isFinite(fraction), func() []uint64 { return []uint64{math.Float64bits(fraction), uint64(exponent)} })
	}})...)
	all = append(all, lanewise(operation{name: "ModfStruct", operands: scalars(f64), results: scalars(f64, f64), want: onDoubles(func(x []float64) []float64 {
		whole, fraction := math.Modf(x[0])
		return []float64{fraction, whole}
	})})...)
	hold(t, append(all, doubleComparisons()...))
}

var roundings = map[string]func(float64) float64{
	"FAbs": math.Abs, "Sqrt": math.Sqrt, "Floor": math.Floor, "Ceil": math.Ceil, "Trunc": math.Trunc, "RoundEven": math.RoundToEven, "Round": math.RoundToEven,
}

func doubleComparisons() (t table) {
	t.add("OpIsNan", boolean, []number{f64}, func(x []uint64) []uint64 { return one(bit(math.IsNaN(f64.float(x[0])))) })
	t.add("OpIsInf", boolean, []number{f64}, func(x []uint64) []uint64 { return one(bit(math.IsInf(f64.float(x[0]), 0))) })
	for _, relation := range relations {
		for _, prefix := range []string{"OpFOrd", "OpFUnord"} {
			t.add(prefix+relation.name, boolean, []number{f64, f64}, func(bits []uint64) []uint64 {
				x, y := f64.float(bits[0]), f64.float(bits[1])
				if math.IsNaN(x) || math.IsNaN(y) {
					return one(bit(prefix == "OpFUnord"))
				}
				return one(bit(slices.Contains(relation.orders, cmp.Compare(x, y))))
			})
		}
	}
	return t
}

// The operands are small whole numbers, so that the order of a sum matters little.
func TestDoubleGeometry(t *testing.T) {
	var all []operation
	add := func(name string, result shape, operands []shape, want func(x []float64) []float64) {
		all = append(all, operation{
			name: name, operands: operands, results: []shape{result}, want: onDoubles(want),
			draw: func(r *rand.Rand, _ int) uint64 { return math.Float64bits(float64(r.IntN(19) - 9)) },
			near: func(got, want uint64) bool {
				return math.Abs(f64.float(got)-f64.float(want)) <= 1e-13*max(1, math.Abs(f64.float(want)))
			},
		})
	}
	s, v2, v3 := scalar(f64), vector(f64, 2), vector(f64, 3)
	dot := func(x, y []float64) float64 { return product(x[:3], y[:3], 3)[0] }
	combine := func(a float64, x []float64, b float64, y []float64) []float64 {
		return product(slices.Concat(x[:3], y[:3]), []float64{a, b}, 2)
	}
	add("OpDot", s, []shape{v3, v3}, func(x []float64) []float64 { return product(x[:3], x[3:], 3) })
	add("Length", s, []shape{v2}, func(x []float64) []float64 { return []float64{math.Hypot(x[0], x[1])} })
	add("Distance", s, []shape{v2, v2}, func(x []float64) []float64 { return []float64{math.Hypot(x[0]-x[2], x[1]-x[3])} })
	add("Normalize", v3, []shape{v3}, func(x []float64) []float64 { return combine(1/math.Sqrt(dot(x, x)), x, 0, x) })
	add("Cross", v3, []shape{v3, v3}, func(x []float64) []float64 {
		return []float64{x[1]*x[5] - x[2]*x[4], x[2]*x[3] - x[0]*x[5], x[0]*x[4] - x[1]*x[3]}
	})
	add("FaceForward", v3, []shape{v3, v3, v3}, func(x []float64) []float64 { return combine(2*float64(bit(dot(x[6:], x[3:]) < 0)), x, -1, x) })
	add("Reflect", v3, []shape{v3, v3}, func(x []float64) []float64 { return combine(1, x, -2*dot(x, x[3:]), x[3:]) })
	add("Refract", v3, []shape{v3, v3, s}, func(x []float64) []float64 {
		along, eta := dot(x, x[3:]), x[6]
		if k := 1 - eta*eta*(1-along*along); k >= 0 {
			return combine(eta, x, -(eta*along + math.Sqrt(k)), x[3:])
		}
		return make([]float64, 3)
	})

	m32 := shape{f64, 3, 2} // three rows
	for _, c := range []struct {
		name        string
		t, x, y     shape
		innerLength int
	}{
		{"OpVectorTimesScalar", v3, v3, s, 1}, {"OpMatrixTimesScalar", m32, m32, s, 1}, {"OpOuterProduct", m32, v3, v2, 1},
		{"OpMatrixTimesVector", v3, m32, v2, 2}, {"OpVectorTimesMatrix", v2, v3, m32, 3}, {"OpMatrixTimesMatrix", shape{f64, 3, 4}, m32, shape{f64, 2, 4}, 2},
	} {
		add(c.name, c.t, []shape{c.x, c.y}, func(x []float64) []float64 { return product(x[:c.x.count()], x[c.x.count():], c.innerLength) })
	}
	add("OpTranspose", shape{f64, 2, 3}, []shape{m32}, func(x []float64) []float64 { return []float64{x[0], x[3], x[1], x[4], x[2], x[5]} })
	for n := 2; n <= 4-2*int(bit(testing.Short())); n++ { // the driver is slow to compile the large ones
		square := shape{f64, n, n}
		add("Determinant", s, []shape{square}, func(x []float64) []float64 { return []float64{determinant(x, n)} })
		add("MatrixInverse", square, []shape{square}, func(x []float64) (inverse []float64) {
			for i := 0; i < n*n && determinant(x, n) != 0; i++ { // by Cramer's rule
				replaced := slices.Clone(x)
				clear(replaced[i%n*n:][:n])
				replaced[i%n*n+i/n] = 1
				inverse = append(inverse, determinant(replaced, n)/determinant(x, n))
			}
			return inverse
		})
	}
	hold(t, all)
}

// product multiplies two matrices, each given column by column. The first has inner columns, and the second as many rows.
func product(x, y []float64, inner int) []float64 {
	rows := len(x) / inner
	z := make([]float64, rows*len(y)/inner)
	for i := range z {
		for k := range inner {
			z[i] += x[k*rows+i%rows] * y[i/rows*inner+k]
		}
	}
	return z
}

func determinant(x []float64, n int) (sum float64) {
	if n == 0 {
		return 1
	}
	for row := range n {
		var minor []float64
		for i := n; i < n*n; i++ {
			if i%n != row {
				minor = append(minor, x[i])
			}
		}
		sum += float64(1-row%2*2) * x[row] * determinant(minor, n-1)
	}
	return sum
}
