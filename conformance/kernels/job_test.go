//go:build gpu

// Package kernels runs compute kernels on Dawn and on Vulkan, with the tools that ../tools/setup installs:
//
//	PATH="$(conformance/tools/setup):$PATH" go test -tags gpu ./conformance/kernels
package kernels

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/layout"
)

var seed = flag.Uint64("seed", 1, "the seed of the random operands and programs")

// A job is some dispatches, one after the other. It is run once for its result, and then again to be timed.
type job struct {
	Buffers    [][]byte   `json:"buffers"`
	Dispatches []dispatch `json:"dispatches"`
	TimedRuns  int        `json:"timedRuns"`
}

type dispatch struct {
	module    []byte
	constants map[uint32]uint32 // the bits, by id

	Bindings   []uint32  `json:"bindings"` // for each binding of set 0, an index into job.Buffers
	Push       []byte    `json:"push"`
	Workgroups [3]uint32 `json:"workgroups"`

	// onDawn sets these.
	Code   string       `json:"code"`
	Layout *layout.File `json:"layout"`
}

type outcome struct {
	Buffers [][]byte
	Times   []time.Duration
}

func (j *job) onDawn(t testing.TB) (o outcome) {
	t.Helper()
	for i := range j.Dispatches {
		d := &j.Dispatches[i]
		spec := map[uint32]string{}
		for id, bits := range d.constants {
			spec[id] = fmt.Sprintf("%#x", bits)
		}
		result, err := spvkit.Convert(d.module, spvkit.Options{VerifyEach: true, WGSL: spvkit.WGSLOptions{Layout: true, Spec: spec}})
		if err != nil {
			t.Fatal(err)
		}
		d.Code, d.Layout = string(result.Output), result.Layout
	}
	request, err := json.Marshal(j)
	if err == nil {
		err = json.Unmarshal(output(t, request, "kernels-dawn"), &o)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func (j *job) onVulkan(t testing.TB) (o outcome) {
	t.Helper()
	var request []byte
	count := func(n int) { request = append(request, words(uint32(n))...) }
	blob := func(b []byte) { count(len(b)); request = append(request, b...) }
	count(len(j.Buffers))
	for _, buffer := range j.Buffers {
		blob(buffer)
	}
	count(len(j.Dispatches))
	for _, d := range j.Dispatches {
		count(len(d.Bindings))
		request = append(request, words(d.Bindings...)...)
		blob(d.module)
		count(len(d.constants))
		for id, bits := range d.constants {
			request = append(request, words(id, bits)...)
		}
		blob(d.Push)
		request = append(request, words(d.Workgroups[:]...)...)
	}
	count(j.TimedRuns)

	reply := bytes.NewBuffer(output(t, request, "kernels-vulkan"))
	next := func() []byte { return reply.Next(int(binary.LittleEndian.Uint32(reply.Next(4)))) }
	for range j.Buffers {
		o.Buffers = append(o.Buffers, next())
	}
	o.Times = valuesOf[time.Duration](next())
	return o
}

// output runs a program, and fails the test if it does.
func output(t testing.TB, input []byte, name string, args ...string) []byte {
	t.Helper()
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), name, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaint
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &complaint)
	}
	return out
}

// compile returns the SPIR-V of a compute shader in GLSL.
func compile(t testing.TB, source []byte, flags ...string) []byte {
	t.Helper()
	return output(t, source, "glslc", append(flags, "-fshader-stage=compute", "--target-env=vulkan1.2", "-o", "-", "-")...)
}

func words(values ...uint32) []byte { return bytesOf(values) }

func bytesOf[T any](values []T) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, values) // it fails only for a type without a fixed size
	return b
}

func valuesOf[T any](b []byte) []T {
	values := make([]T, len(b)/binary.Size(*new(T)))
	_, _ = binary.Decode(b, binary.LittleEndian, values)
	return values
}
