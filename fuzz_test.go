package spvkit_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit"
)

// samples returns the example and the conformance shaders that need no compiler, by their paths.
func samples(tb testing.TB) map[string][]byte {
	tb.Helper()
	paths, err := filepath.Glob("conformance/corpus/*/*.spvasm")
	if err != nil {
		tb.Fatal(err)
	}
	return readAll(tb, append(paths, "examples/shade.frag.spv"))
}

func readAll(tb testing.TB, paths []string) map[string][]byte {
	tb.Helper()
	files := map[string][]byte{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files[path] = content
	}
	return files
}

// fuzz seeds a target with the samples in one format, and with the modules that
// the pattern in SPVKIT_FUZZ_SEEDS matches. Whatever the input, no route may end
// in an internal error, and what is written must be read again.
func fuzz(f *testing.F, format spvkit.Format) {
	more, err := filepath.Glob(os.Getenv("SPVKIT_FUZZ_SEEDS"))
	if err != nil {
		f.Fatal(err)
	}
	seeds := readAll(f, more)
	maps.Copy(seeds, samples(f))
	for _, path := range slices.Sorted(maps.Keys(seeds)) {
		f.Add(convert(f, seeds[path], spvkit.Options{To: format}))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, options := range []spvkit.Options{
			{To: spvkit.Binary}, {To: spvkit.MLIR}, {To: spvkit.WGSL, WGSL: spvkit.WGSLOptions{Lossy: true, Layout: true}},
			{To: spvkit.Binary, Passes: "inline,canonicalize,cse,symbol-dce"},
		} {
			result, err := spvkit.Convert(input, options)
			switch {
			case errors.Is(err, spvkit.ErrInternal):
				t.Fatalf("to %s %s: %v", options.To, options.Passes, strings.ReplaceAll(err.Error(), `\n`, "\n"))
			case errors.Is(err, spvkit.ErrInvalid):
				return
			case err == nil && options.To != spvkit.WGSL:
				if err := spvkit.Verify(result.Output, spvkit.Options{}); err != nil {
					t.Fatalf("to %s %s: the result is refused: %v", options.To, options.Passes, err)
				}
			}
		}
		if _, err := spvkit.Reflect(input, spvkit.Options{}); errors.Is(err, spvkit.ErrInternal) {
			t.Fatal(err)
		}
	})
}

func FuzzBinary(f *testing.F)   { fuzz(f, spvkit.Binary) }
func FuzzAssembly(f *testing.F) { fuzz(f, spvkit.Assembly) }
func FuzzMLIR(f *testing.F)     { fuzz(f, spvkit.MLIR) }

func convert(tb testing.TB, input []byte, options spvkit.Options) []byte {
	tb.Helper()
	result, err := spvkit.Convert(input, options)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Output
}
