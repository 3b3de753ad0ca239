package pass_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/verify/dialect"
)

// Little of a foreign op is checked, so much that is damaged gets as far as the passes.
func TestDamagedWholeFileIsRefusedOrKept(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := os.ReadFile("../mlir/testdata/whole.mlir")
	check(err)
	passes, err := pass.Parse("inline,canonicalize,cse,symbol-dce")
	check(err)
	whole, m, kept := string(content), ir.NewModule(), 0
	var verifier dialect.Verifier
	for _, token := range regexp.MustCompile(`[%^@#]?[\w.]+|\S`).FindAllStringIndex(whole, -1) {
		for _, with := range []string{"", "%y", "%z", "^end", "{}", "<", "a.b", "loc(unknown)"} {
			text := whole[:token[0]] + with + whole[token[1]:]
			if syntax.Parse(m, []byte(text), syntax.ParseOptions{}) != nil || verifier.Verify(m) != nil {
				continue
			}
			kept++
			check(passes.Run(m, nil))
			after, err := syntax.Print(nil, m, syntax.PrintOptions{})
			check(err)
			if err = syntax.Parse(m, after, syntax.ParseOptions{}); err == nil {
				err = verifier.Verify(m).Err()
			}
			if err != nil {
				t.Errorf("with %q after %q: %v", with, whole[max(token[0]-40, 0):token[0]], err)
			}
		}
	}
	if kept == 0 {
		t.Error("every edit was refused")
	}
}
