package reflector

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/reflection"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t testing.TB, text []byte) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	if err := new(decode.Decoder).Decode(m, must(asm.Assemble(text, asm.Options{})).Words); err != nil {
		t.Fatal(err)
	}
	return m
}

func loadFile(t testing.TB, name string) *ir.Module {
	return load(t, must(txtar.ParseFile("testdata/" + name)).Files[0].Data)
}

// Each archive holds a module and its table.
func TestTables(t *testing.T) {
	snapshot.Files(t, "testdata/*.txtar", "table", func(t *testing.T, _, input string) string {
		module, again := must(Of(load(t, []byte(input)))), new(reflection.Module)
		if err := json.Unmarshal(must(json.Marshal(module)), again); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(module, again); diff != "" {
			t.Errorf("JSON loses something:\n%s", diff)
		}
		return module.String()
	})
}

func TestLocationsAndFormats(t *testing.T) {
	var got []string
	for _, name := range []string{"fragment.txtar", "entries.txtar"} {
		for _, e := range must(Of(loadFile(t, name))).EntryPoints {
			for _, v := range append(e.Inputs, e.Outputs...) {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%d+%d %s", *v.Location, v.Locations, v.Format)))
			}
		}
	}
	if diff := cmp.Diff([]string{"0+1 R32_SINT", "4+6", "0+1 R32G32B32A32_SFLOAT", "2+1 R32_UINT", "0+3 R32_UINT"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNarrowFloatDefaults(t *testing.T) {
	for typ, want := range map[string]reflection.Literal{
		"16": "-1.5", "16 BFloat16KHR": "-1.5", "8 Float8E4M3EXT": "-448", "8 Float8E5M2EXT": "-0.75", "64": "-0.1",
	} {
		text := fmt.Sprintf("OpMemoryModel Logical GLSL450 OpDecorate %%c SpecId 0 %%t = OpTypeFloat %s %%c = OpSpecConstant %%t %s", typ, want)
		if got := must(Of(load(t, []byte(text)))).SpecConstants[0].Default; got != want {
			t.Errorf("%s: got %s, want %s", typ, got, want)
		}
	}
}

func TestStructsThatDoubleAreRefused(t *testing.T) {
	text := "OpMemoryModel Logical GLSL450 %s0 = OpTypeFloat 32"
	for i := range 60 {
		text += fmt.Sprintf(" %%s%d = OpTypeStruct %%s%d %%s%[2]d", i+1, i)
	}
	_, err := Of(load(t, []byte(text+" %p = OpTypePointer Uniform %s60 %v = OpVariable %p Uniform")))
	if list, _ := errors.AsType[diag.List](err); len(list) != 1 || list[0].Cause != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

func BenchmarkOf(b *testing.B) {
	m := loadFile(b, "fragment.txtar")
	b.ReportAllocs()
	for b.Loop() {
		must(Of(m))
	}
}
