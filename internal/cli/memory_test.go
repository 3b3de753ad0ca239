package cli

import (
	"bytes"
	"testing"
)

func TestPrepareMemoryKeepsItsContent(t *testing.T) {
	want := bytes.Repeat([]byte("spvkit!"), 1<<20)
	memory := bytes.Clone(want)
	for _, part := range [][]byte{nil, memory[1:2], memory[3:5000], memory[4095:], memory} {
		if prepareMemory(part); !bytes.Equal(memory, want) {
			t.Fatalf("preparing %d bytes changed the memory", len(part))
		}
	}
}
