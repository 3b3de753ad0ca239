package words

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/spirv"
)

var module = []uint32{spirv.Magic, uint32(spirv.Version1_0), 0, 1, 0, First(spirv.OpCapability, 2), 0}

func TestRead(t *testing.T) {
	big, _ := binary.Append(nil, binary.BigEndian, module)
	for name, data := range map[string][]byte{
		"little-endian": Append(nil, module),
		"big-endian":    big,
		"padded":        append(Append(nil, module), make([]byte, 9)...),
	} {
		if got, err := Read(data); err != nil || !slices.Equal(got, module) {
			t.Errorf("%s: got %x, %v", name, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	whole := Append(nil, module)
	for want, data := range map[string][]byte{
		"magic number":                 whole[4:],
		"header has 8 of 20 bytes":     whole[:8],
		"OpCapability has 1 of its 2":  whole[:24],
		"middle of a word":             append(slices.Clone(whole), 1),
		"OpCapability has a word coun": Append(slices.Clone(whole), []uint32{First(spirv.OpCapability, 0)}),
		"an instruction has a word":    Append(slices.Clone(whole), []uint32{0, 1}),
	} {
		if _, err := Read(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a message with %q", err, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	data := Append(nil, slices.Concat(module, slices.Repeat([]uint32{First(spirv.OpIAdd, 5), 1, 2, 3, 4}, 10_000)))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(data); err != nil {
			b.Fatal(err)
		}
	}
}
