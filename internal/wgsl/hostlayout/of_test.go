package hostlayout_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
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
	must(translator.Translate(m, new(unit.Options)))
	return translator.Layout()
}

// The sample has no -update: hosts store layout files, so a difference is a broken promise.
func TestStoredSamples(t *testing.T) {
	for _, name := range []string{"sample", "entries"} {
		stored := must(os.ReadFile("testdata/" + name + ".json"))
		made := layoutOf(t, must(os.ReadFile("testdata/"+name+".spvasm")))

		var compact bytes.Buffer
		if err := json.Compact(&compact, stored); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(compact.String(), string(must(json.Marshal(made)))); diff != "" {
			t.Errorf("%s as written (-want +got):\n%s", name, diff)
		}

		var read layout.File
		if err := json.Unmarshal(stored, &read); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(made, read); diff != "" {
			t.Errorf("%s as read (-want +got):\n%s", name, diff)
		}
	}
}
