package pass_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/verify/dialect"
)

var update = flag.Bool("update", false, "rewrite the expected outputs")

// apply returns what a pipeline makes of some text, which must be valid before and after each pass.
func apply(t *testing.T, pipeline string, text []byte) ([]byte, error) {
	t.Helper()
	passes, err := pass.Parse(pipeline)
	if err != nil {
		return nil, err
	}
	m := ir.NewModule()
	if err := syntax.Parse(m, text, syntax.ParseOptions{File: "in.mlir"}); err != nil {
		t.Fatal(err)
	}
	verify := func(after string) error {
		if err := new(dialect.Verifier).Verify(m).Err(); err != nil {
			t.Fatalf("invalid after %s: %v", after, err)
		}
		return nil
	}
	_ = verify("parsing")
	if err := passes.Run(m, verify); err != nil {
		return nil, err
	}
	return syntax.Print(nil, m, syntax.PrintOptions{DebugInfo: bytes.Contains(text, []byte("loc(")), LocalScope: true})
}

// An archive's comment is a pipeline. Each input is followed by its result,
// and may start with a pipeline of its own: "// run: PIPELINE".
func TestPasses(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no test data")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			t.Run(filepath.Base(path)+"/"+pair[0].Name, func(t *testing.T) {
				pipeline := archive.Comment
				if rest, ok := bytes.CutPrefix(pair[0].Data, []byte("// run: ")); ok {
					pipeline, _, _ = bytes.Cut(rest, []byte("\n"))
				}
				got, err := apply(t, string(pipeline), pair[0].Data)
				if err != nil {
					got = []byte("error: " + err.Error())
				}
				if got = append(bytes.TrimSpace(got), '\n'); *update {
					pair[1].Data = got
				}
				if diff := cmp.Diff(string(pair[1].Data), string(got)); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// On constants, the expansion of a wide product folds to its two halves.
func TestWideProductsAreExact(t *testing.T) {
	values := []int32{0, 1, -1, 0xffff, 0x10000, -0x10001, 0x7fffffff, -0x80000000, 0x12345678}
	for _, x := range values {
		for _, y := range values {
			for op, product := range map[string]int64{"S": int64(x) * int64(y), "U": int64(uint32(x)) * int64(uint32(y))} {
				text := fmt.Appendf(nil, `spirv.module Logical GLSL450 { spirv.func @f() -> i1 "None" {
					%%x = spirv.Constant %d : i32
					%%y = spirv.Constant %d : i32
					%%low = spirv.Constant %d : i32
					%%high = spirv.Constant %d : i32
					%%pair = spirv.%sMulExtended %%x, %%y : !spirv.struct<(i32, i32)>
					%%0 = spirv.CompositeExtract %%pair[0 : i32] : !spirv.struct<(i32, i32)>
					%%1 = spirv.CompositeExtract %%pair[1 : i32] : !spirv.struct<(i32, i32)>
					%%2 = spirv.IEqual %%0, %%low : i32
					%%3 = spirv.IEqual %%1, %%high : i32
					%%4 = spirv.LogicalAnd %%2, %%3 : i1
					spirv.ReturnValue %%4 : i1
				} }`, x, y, int32(product), int32(product>>32), op)
				for _, pipeline := range []string{"spirv-webgpu-prepare", "canonicalize"} {
					if got, err := apply(t, pipeline, text); err != nil || !bytes.Contains(got, []byte("ReturnValue %true")) {
						t.Errorf("%s of %sMulExtended %d, %d: %v\n%s", pipeline, op, x, y, err, got)
					}
				}
			}
		}
	}
}

func TestInliningStopsBeforeMemoryRunsOut(t *testing.T) {
	text := []byte(`spirv.module Logical GLSL450 {
		spirv.func @f0() "None" { spirv.MemoryBarrier <Device>, <None> spirv.Return }`)
	for i := range 40 {
		call := fmt.Sprintf("spirv.FunctionCall @f%d() : () -> ()\n", i)
		text = fmt.Appendf(text, "spirv.func @f%d() \"None\" { %s%s spirv.Return }\n", i+1, call, call)
	}
	if _, err := apply(t, "inline{default-pipeline=}", append(text, '}')); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v, want an error about the size", err)
	}
}
