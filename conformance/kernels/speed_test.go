//go:build gpu

package kernels

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A workload is a kernel with its data. Its last buffer is the result.
type workload struct {
	path       string
	buffers    [][]byte
	push       []uint32
	workgroups [3]uint32
	result     number // f32 is compared with a tolerance, and any other exactly
}

// workloads returns them at a size that takes some tens of milliseconds on a software driver if n is 16.
func workloads(n int) []workload {
	r := rand.New(rand.NewPCG(*seed, 0))
	values := func(t number, count int) (b []byte) {
		for range count {
			b = append(b, words(uint32(t.round(float64(r.IntN(129)-64)/64, "RTE")))[:t.width/8]...)
		}
		return b
	}
	blocks := func(count, size int) (b []byte) { // each is a half and some bytes
		for range count {
			b = append(b, values(f16, 1)...)
			for range size {
				b = append(b, byte(r.Uint32()))
			}
		}
		return b
	}
	zeros := func(size int) []byte { return make([]byte, size) }
	const example, width = "../../examples/tensors/", 4096
	side, rows := 32*n, 64*n
	square, tall := []uint32{uint32(side), uint32(side)}, []uint32{uint32(rows), width}
	groups := func(x, y int) [3]uint32 { return [3]uint32{uint32(x), uint32(y), 1} }
	matrix := values(f32, rows*width)
	return []workload{
		{example + "multiply.comp", [][]byte{values(f16, side*side), values(f32, side*side), zeros(4 * side * side)}, square, groups(side/16, side/16), f32},
		{"testdata/matmul-half.comp", [][]byte{values(f16, side*side), values(f16, side*side), zeros(4 * side * side)}, square, groups(n, n), f32},
		{"testdata/matvec-q4.comp", [][]byte{blocks(4*rows*width/32, 16), values(f32, width), zeros(16 * rows)}, tall, groups(4*rows, 1), f32},
		{"testdata/matvec-q8.comp", [][]byte{blocks(4*rows*width/32, 32), blocks(width/32, 32), zeros(16 * rows)}, tall, groups(4*rows/32, 1), f32},
		{example + "softmax.comp", [][]byte{matrix, zeros(len(matrix))}, tall[1:], groups(rows, 1), f32},
		{example + "normalize.comp", [][]byte{matrix, zeros(len(matrix))}, tall[1:], groups(rows, 1), f32},
		{"testdata/copy-half.comp", [][]byte{matrix, zeros(len(matrix) / 2)}, nil, groups(rows*width/256, 1), f16},
		{example + "dequantize.comp", [][]byte{blocks(rows*width/32, 16), zeros(len(matrix) / 2)}, []uint32{uint32(rows * width / 32)}, groups(rows*width/128, 1), f16},
		{"testdata/quantize.comp", [][]byte{matrix, zeros(36 * rows * width / 32)}, nil, groups(rows*width/32/64, 1), s8},
	}
}

func (w workload) name() string { return strings.TrimSuffix(filepath.Base(w.path), ".comp") }

// run checks that the translation computes what the original does, and returns the times of each.
func (w workload) run(t testing.TB, timedRuns int) (vulkan, dawn []time.Duration) {
	source, err := os.ReadFile(w.path)
	if err != nil {
		t.Fatal(err)
	}
	j := job{Buffers: w.buffers, TimedRuns: timedRuns, Dispatches: []dispatch{
		{module: compile(t, source, "-O"), Bindings: []uint32{0, 1, 2}[:len(w.buffers)], Push: words(w.push...), Workgroups: w.workgroups},
	}}
	original, translated := j.onVulkan(t), j.onDawn(t)
	want, got := valuesOf[uint32](original.Buffers[len(w.buffers)-1]), valuesOf[uint32](translated.Buffers[len(w.buffers)-1])
	var size float64
	for _, word := range want {
		size = max(size, math.Abs(f32.float(uint64(word))))
	}
	if size == 0 {
		t.Fatal("the original stores nothing")
	}
	for i := range want {
		if got[i] != want[i] && (w.result != f32 || !(math.Abs(f32.float(uint64(got[i]))-f32.float(uint64(want[i]))) <= 1e-3*size)) {
			t.Fatalf("word %d is %#x, want %#x", i, got[i], want[i])
		}
	}
	return original.Times, translated.Times
}

func TestWorkloads(t *testing.T) {
	t.Parallel()
	for _, w := range workloads(1) {
		t.Run(w.name(), func(t *testing.T) { w.run(t, 0) })
	}
}

// BenchmarkKernels reports the best time of each original on Vulkan and of its WGSL on Dawn, and the geometric mean of the ratios.
// The two take turns, since the speed of a machine drifts.
func BenchmarkKernels(b *testing.B) {
	var logs []float64
	for _, w := range workloads(16) {
		b.Run(w.name(), func(b *testing.B) {
			var vulkan, dawn []time.Duration
			for b.Loop() {
				v, d := w.run(b, 5)
				vulkan, dawn = append(vulkan, v...), append(dawn, d...)
			}
			original, translated := slices.Min(vulkan).Seconds(), slices.Min(dawn).Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*original, "vulkan-ms")
			b.ReportMetric(1000*translated, "dawn-ms")
			b.ReportMetric(translated/original, "ratio")
			logs = append(logs, math.Log(translated/original))
		})
	}
	b.Run("geomean", func(b *testing.B) {
		var sum float64
		for _, x := range logs {
			sum += x
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(math.Exp(sum/float64(len(logs))), "ratio")
	})
}
