package dialect

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/diag/expect"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Each file in testdata is chunks that announce their diagnostics. But for
// beyond.mlir and newer.mlir, they also pass mlir-opt --split-input-file --verify-diagnostics.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.mlir")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			const marker = "// -----"
			expected, faults := expect.Parse(text)
			verifier, offset := Verifier{Spell: syntax.OpString}, 0
			for chunk := range bytes.SplitSeq(text, []byte(marker)) {
				m := ir.NewModule()
				if err := syntax.Parse(m, chunk, syntax.ParseOptions{Offset: offset}); err != nil {
					faults = append(faults, diag.ListOf(err)...)
				} else {
					faults = append(faults, expected.Match(verifier.Verify(m))...)
				}
				offset += len(chunk) + len(marker)
			}
			for _, r := range (diag.Source{Name: path, Text: text}).Reports(append(faults, expected.Unmet()...)) {
				t.Errorf("%s: %s", r.Place(), r.Message)
			}
		})
	}
}

func TestEveryOpOfMLIRHasARule(t *testing.T) {
	for code := range spirv.NumOps {
		if opname.InMLIR(code) && rules[code] == nil {
			t.Errorf("%s has no rule", opname.Of(code))
		}
	}
}

func TestTOSARulesNameTheGrammarsOperands(t *testing.T) {
	if got := len(tosaRules()); got != 66 || tosaRules()[spirv.OpNone] != nil {
		t.Fatalf("%d ops have rules, want the 66 of the set", got)
	}
	for code, rows := range tosaRules() {
		known := []string{"output", "1", "2", "3", "4", "5"}
		for _, operand := range code.Info().Operands {
			known = append(known, operand.Name)
		}
		for _, r := range rows {
			groups := strings.Join([]string{r.types, r.elements, r.ranks, r.shapes, r.typed, r.ranked, r.broadcast}, " ")
			for name := range strings.FieldsSeq(strings.ReplaceAll(groups, ",", "")) {
				if !slices.Contains(known, name) && tosaElements[name] == 0 {
					t.Errorf("%s has no %s", opname.Of(code), name)
				}
			}
		}
	}
}

func largeModule(tb testing.TB) *ir.Module {
	text := "spirv.module Logical GLSL450 {\nspirv.func @f(%p: !spirv.ptr<vector<4xf32>, Function>, %c: i1) \"None\" {\n" + strings.Repeat(`
spirv.mlir.selection {
  %i = spirv.Constant 1 : i32
  %q = spirv.AccessChain %p[%i] : !spirv.ptr<vector<4xf32>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.BranchConditional %c, ^then, ^merge
^then:
  %x = spirv.Load "Function" %q : f32
  %y = spirv.FMul %x, %x : f32
  spirv.Store "Function" %q, %y : f32
  spirv.Branch ^merge
^merge:
  spirv.mlir.merge
}`, 1000) + "\nspirv.Return\n}\n}"
	m := ir.NewModule()
	if err := syntax.Parse(m, []byte(text), syntax.ParseOptions{}); err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestValidOpsDoNotAllocate(t *testing.T) {
	m, verifier := largeModule(t), new(Verifier)
	allocations := testing.AllocsPerRun(2, func() {
		if faults := verifier.Verify(m); faults != nil {
			t.Fatal(faults)
		}
	})
	if allocations > 10 {
		t.Errorf("%v allocations for %d ops", allocations, m.NumOps())
	}
}

func BenchmarkVerify(b *testing.B) {
	m, verifier := largeModule(b), new(Verifier)
	b.ReportAllocs()
	for b.Loop() {
		_ = verifier.Verify(m)
	}
}
