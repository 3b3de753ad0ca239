package hostlayout_test

import (
	"os"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/layout"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func layoutOf(t *testing.T, source []byte) layout.File {
	t.Helper()
	m := ir.NewModule()
	if err := new(decode.Decoder).Decode(m, must(asm.Assemble(source, asm.Options{Version: 0x10000})).Words); err != nil {
		t.Fatal(err)
	}
	var translator wgsl.Translator
	must(translator.Translate(m, nil, new(unit.Options)))
	return translator.Layout()
}

// The sample has no -update: hosts store layout files, so fields may only be added.
func TestStoredSamples(t *testing.T) {
	for _, name := range []string{"sample", "entries"} {
		snapshot.KeepsJSON(t, must(os.ReadFile("testdata/"+name+".json")), layoutOf(t, must(os.ReadFile("testdata/"+name+".spvasm"))))
	}
}
