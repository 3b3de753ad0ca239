package syntax_test

import (
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/mlirtest"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
)

func TestForeign(t *testing.T) {
	mlirtest.Golden(t, "foreign.txtar", func(t *testing.T, input string) string {
		m := mlirtest.Parse(t, input, syntax.ParseOptions{})
		if strings.Contains(input, "loc(") {
			return mlirtest.Print(t, m, syntax.PrintOptions{}) + mlirtest.Print(t, m, syntax.PrintOptions{DebugInfo: true})
		}
		return mlirtest.RoundTrip(t, m)
	})
}

func TestForeignFaults(t *testing.T) {
	for text, want := range map[string]string{
		"a.b (]":                         "unbalanced ']' in the op 'a.b'",
		"a.b [(":                         "expected ')' before the end of the op 'a.b'",
		"module { a.b 1, }":              "expected more before the end of the op 'a.b'",
		"a.b %x":                         "use of undeclared SSA value name",
		"func.func @f() { a.b ^c }":      "reference to an undefined block",
		"%x:2000000000 = a.b":            "more results than the limit",
		"%x:2 = a.b\na.c %x#2":           "reference to invalid result number",
		`%x = "a.b"() : () -> ()`:        "cannot name an operation with no results",
		"{-# a: {} }":                    "expected '#-}'",
		"func.nothing":                   "custom op 'func.nothing' is unknown",
		"!t = tensor<tensor<f32, 1>, 1>": "invalid tensor element type",
		strings.Repeat("a.b {\n", diag.MaxTextNesting+2):            "nest more deeply",
		"%x = a.b\n%y = spirv.Not %x : i32\n%z = spirv.Not %x : i8": "expects different type than prior uses: 'i8' vs 'i32'",
	} {
		if err := syntax.Parse(ir.NewModule(), []byte(text), syntax.ParseOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
