//go:build gpu

package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A shape is a scalar, a vector or a matrix.
type shape struct {
	number
	rows, columns int
}

func scalar(n number) shape        { return shape{n, 1, 1} }
func vector(n number, k int) shape { return shape{n, k, 1} }
func (s shape) count() int         { return s.rows * s.columns }

// An operation is an instruction with its types, and what Go computes for it.
type operation struct {
	name       string // an opcode, or an instruction of GLSL.std.450
	operands   []shape
	results    []shape // two are a struct
	literal    string  // follows the operands
	decoration string
	// want takes the scalars of all operands and returns those of all results, or nil if SPIR-V leaves them undefined.
	want func(x []uint64) []uint64
	// draw replaces number.sample, and near replaces equality of the bits.
	draw func(r *rand.Rand, operand int) uint64
	near func(got, want uint64) bool
}

// lanewise returns an operation on scalars, and without -short the same on vectors.
func lanewise(o operation) []operation {
	if testing.Short() {
		return []operation{o}
	}
	const lanes = 3
	wide := o
	widen := func(shapes []shape) (vectors []shape) {
		for _, s := range shapes {
			vectors = append(vectors, vector(s.number, lanes))
		}
		return vectors
	}
	wide.operands, wide.results = widen(o.operands), widen(o.results)
	wide.want = func(x []uint64) []uint64 {
		all := make([]uint64, lanes*len(o.results))
		for lane := range lanes {
			var operands []uint64
			for i := lane; i < len(x); i += lanes {
				operands = append(operands, x[i])
			}
			results := o.want(operands)
			if results == nil {
				return nil
			}
			for i, result := range results {
				all[i*lanes+lane] = result
			}
		}
		return all
	}
	return []operation{o, wide}
}

func (o operation) String() string {
	name := func(shapes []shape) (names []string) {
		for _, s := range shapes {
			names = append(names, s.id())
		}
		return names
	}
	return fmt.Sprint(o.name, name(o.operands), name(o.results), o.decoration)
}

// sample returns operands, for which the result is defined unless such ones are hard to find. With fixed, the last operand is that.
func (o operation) sample(r *rand.Rand, fixed []uint64) (x []uint64) {
	for range 200 {
		x = x[:0]
		for i, s := range o.operands {
			for range s.count() {
				switch {
				case o.draw != nil:
					x = append(x, o.draw(r, i)&s.mask())
				case i > 0 && s == o.operands[i-1] && r.IntN(8) == 0: // equal, opposite or close
					x = append(x, x[len(x)-s.count()]^r.Uint64N(2)*s.top()^r.Uint64N(2))
				default:
					x = append(x, s.sample(r))
				}
			}
		}
		if copy(x[len(x)-len(fixed):], fixed); o.want(x) != nil {
			break
		}
	}
	return x
}

const samples = 256 // of each operation

// A trial is an operation in a kernel.
type trial struct {
	operation
	constant []uint64 // the last operand, if it is no load
	inputs   [][]uint64
}

// hold checks operations against Go, on loaded operands, and without -short half of them again with a constant for the last.
func hold(t *testing.T, operations []operation) {
	t.Parallel()
	r := rand.New(rand.NewPCG(*seed, uint64(len(operations))))
	var trials []trial
	for i, o := range operations {
		trials = append(trials, trial{operation: o})
		if x := o.sample(r, nil); (i/2+i+int(*seed))%2 == 0 && !testing.Short() {
			trials = append(trials, trial{operation: o, constant: x[len(x)-o.operands[len(o.operands)-1].count():]})
		}
	}
	var j job
	batches := slices.Collect(slices.Chunk(trials, 16))
	for _, batch := range batches {
		var k kernel
		for i := range batch {
			k.add(&batch[i])
		}
		var inputs []uint64
		for range samples {
			for i := range batch {
				x := batch[i].sample(r, batch[i].constant)
				batch[i].inputs, inputs = append(batch[i].inputs, x), append(inputs, x...)
			}
		}
		at := uint32(len(j.Buffers))
		j.Buffers = append(j.Buffers, bytesOf(inputs), make([]byte, 8*samples*k.stores))
		j.Dispatches = append(j.Dispatches, dispatch{module: []byte(k.String()), Bindings: []uint32{at, at + 1}, Workgroups: [3]uint32{samples / 64, 1, 1}})
	}
	buffers := j.onDawn(t).Buffers
	for i, batch := range batches {
		check(t, batch, valuesOf[uint64](buffers[2*i+1]))
	}
	t.Logf("%d operations, %d samples of each", len(operations), samples)
}

// check reports the first wrong result of each trial of a kernel.
func check(t *testing.T, batch []trial, outputs []uint64) {
	defined, failed := make([]int, len(batch)), make([]bool, len(batch))
	for sample := range samples {
		for i, trial := range batch {
			x := trial.inputs[sample]
			want, k := trial.want(x), 0
			for _, s := range trial.results {
				for range s.count() {
					if want != nil && !failed[i] && !trial.accepts(s.number, outputs[k], want[k]&s.mask()) {
						t.Errorf("%v of %#x (constant %#x): scalar %d is %#x, want %#x", trial, x, trial.constant, k, outputs[k], want[k]&s.mask())
						failed[i] = true
					}
					k++
				}
			}
			if outputs = outputs[k:]; want != nil {
				defined[i]++
			}
		}
	}
	for i, trial := range batch {
		if defined[i] < samples/4 && trial.constant == nil {
			t.Errorf("%v: only %d samples have a defined result", trial, defined[i])
		}
	}
}

func (o operation) accepts(n number, got, want uint64) bool {
	return got == want || n.isFloat() && math.IsNaN(n.float(got)) && math.IsNaN(n.float(want)) || o.near != nil && o.near(got, want)
}
