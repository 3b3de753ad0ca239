//go:build gpu

package kernels

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// TestMemory moves the members of random structs between all kinds of memory, and compares every byte with Vulkan's.
// Neighbours in one word are stored by different invocations, and some not at all.
func TestMemory(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(*seed, 0))
	noise := func(size int) []byte {
		b := make([]byte, size)
		for i := range b {
			b[i] = byte(r.Uint32())
		}
		return b
	}
	var j job
	var sources []string
	for i := range 40 - 32*uint32(bit(testing.Short())) {
		sources = append(sources, memoryKernel(r))
		j.Buffers = append(j.Buffers, noise(1<<16), noise(1<<16))
		j.Dispatches = append(j.Dispatches, dispatch{
			module: compile(t, []byte(sources[i]), []string{"-O0", "-O"}[i%2]), Bindings: []uint32{2 * i, 2*i + 1}, Push: noise(256), Workgroups: [3]uint32{1, 1, 1},
		})
	}
	got, want := j.onDawn(t).Buffers, j.onVulkan(t).Buffers
	for i := range want {
		if stored := !bytes.Equal(want[i], j.Buffers[i]); stored != (i%2 == 1) {
			t.Errorf("on Vulkan, binding %d was changed: %t\n%s", i%2, stored, sources[i/2])
		}
		for at := range want[i] {
			if got[i][at] != want[i][at] {
				t.Errorf("byte %d of binding %d is %#x, want %#x; it was %#x\n%s", at, i%2, got[i][at], want[i][at], j.Buffers[i][at], sources[i/2])
				break
			}
		}
	}
}

// A member is of a struct in GLSL.
type member struct {
	typeName      string
	lanes, length int      // 0 if it is no vector, or no array
	members       []member // of a struct
}

func randomMembers(r *rand.Rand, count int) (members []member) {
	scalars := [][2]string{
		{"uint8_t", "u8"}, {"int8_t", "i8"}, {"uint16_t", "u16"}, {"int16_t", "i16"}, {"float16_t", "f16"},
		{"uint", "u"}, {"float", ""}, {"int64_t", "i64"}, {"double", "d"},
	}
	scalars = scalars[:[]int{2, 5, 7, 9}[r.IntN(4)]] // without the wide ones, structs end within a word
	for range count {
		scalar := scalars[r.IntN(len(scalars))]
		m := member{typeName: scalar[0], length: max(r.IntN(10)-5, 0)}
		if r.IntN(2) == 0 {
			m.lanes = 2 + r.IntN(3)
			m.typeName = fmt.Sprint(scalar[1], "vec", m.lanes)
		}
		members = append(members, m)
	}
	return members
}

func declare(members []member) string {
	var text strings.Builder
	for i, m := range members {
		if fmt.Fprintf(&text, " %s m%d", m.typeName, i); m.length > 0 {
			fmt.Fprintf(&text, "[%d]", m.length)
		}
		text.WriteString(";")
	}
	return "{" + text.String() + " }"
}

// parts returns paths to parts of a struct that do not overlap. Some have an index that depends on the invocation.
func parts(r *rand.Rand, members []member) (paths []string) {
	open := func(path string, count int) (opened []string) {
		switch choice := r.IntN(3); {
		case count == 0 || choice == 0:
			return []string{path}
		case choice == 1:
			return []string{fmt.Sprintf("%s[i %% %du]", path, count)}
		}
		for i := range count {
			opened = append(opened, fmt.Sprintf("%s[%d]", path, i))
		}
		return opened
	}
	for i, m := range members {
		for _, element := range open(fmt.Sprint(".m", i), m.length) {
			switch {
			case m.length > 0 && !strings.HasSuffix(element, "]"):
				paths = append(paths, element)
			case m.members != nil && r.IntN(2) == 0:
				for _, path := range parts(r, m.members) {
					paths = append(paths, element+path)
				}
			default:
				paths = append(paths, open(element, m.lanes)...)
			}
		}
	}
	return paths
}

func memoryKernel(r *rand.Rand) string {
	inner := randomMembers(r, 1+r.IntN(2))
	outer := append(randomMembers(r, 1+r.IntN(3)), member{typeName: "Inner", length: r.IntN(3), members: inner})
	r.Shuffle(len(outer), func(i, j int) { outer[i], outer[j] = outer[j], outer[i] })
	var body strings.Builder
	for _, path := range parts(r, outer) {
		if from := []string{"", "source[i]", "source[15u - i]", "tile[15u - i]", "local"}[r.IntN(5)]; from != "" {
			fmt.Fprintf(&body, "  pieces[(i + %du) %% 16u]%s = %s%s;\n", r.IntN(3), path, from, path)
		}
	}
	for _, path := range parts(r, inner) {
		fmt.Fprintf(&body, "  pushed[i]%s = push%s;\n", path, path)
	}
	if r.IntN(3) == 0 {
		body.WriteString("  squares[i] = float16_t(i) * float16_t(i);\n") // so that halves are WGSL's own
	}
	return strings.NewReplacer("$inner", declare(inner), "$outer", declare(outer), "$layout", []string{"std430", "scalar"}[r.IntN(2)], "$body", body.String()).Replace(`#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 16) in;
struct Inner $inner;
struct Outer $outer;
layout(binding = 0, $layout) readonly buffer Source { Outer source[]; };
layout(binding = 1, $layout) buffer Target { float16_t squares[17]; Outer wholes[16]; Inner pushed[16]; Outer pieces[]; };
layout(push_constant, $layout) uniform Push { Inner push; };
shared Outer tile[16];
Outer fetch(uint i) { return source[i + 16u]; }
void main() {
  uint i = gl_LocalInvocationIndex;
  Outer local = fetch(i);
  tile[i] = local;
  barrier();
  wholes[i] = tile[i ^ 1u];
$body}
`)
}
