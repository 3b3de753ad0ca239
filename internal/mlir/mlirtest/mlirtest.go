// Package mlirtest is what the tests of the MLIR packages share.
package mlirtest

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/snapshot"
)

// Failer is what *testing.T and *rapid.T share.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Check fails if there is an error.
func Check(t Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Same fails unless two texts are equal.
func Same(t Failer, want, got string) {
	t.Helper()
	if want != got {
		t.Fatalf("(-want +got)\n%s", cmp.Diff(want, got))
	}
}

// Parse returns the module that a text spells.
func Parse(t Failer, text string, o syntax.ParseOptions) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	if err := syntax.Parse(m, []byte(text), o); err != nil {
		t.Fatalf("%s\nin\n%.2000s", describe(text, err), text)
	}
	return m
}

// Print returns the text of a module.
func Print(t Failer, m *ir.Module, o syntax.PrintOptions) string {
	t.Helper()
	text, err := syntax.Print(nil, m, o)
	Check(t, err)
	return string(text)
}

// RoundTrip checks that the text of m reads back, in the custom and in the generic form, and returns it.
func RoundTrip(t Failer, m *ir.Module) string {
	t.Helper()
	text := Print(t, m, syntax.PrintOptions{Lines: true})
	for _, written := range []string{text, Print(t, m, syntax.PrintOptions{Lines: true, Generic: true})} {
		Same(t, text, Print(t, Parse(t, written, syntax.ParseOptions{NoImplicitModule: true}), syntax.PrintOptions{Lines: true}))
	}
	return text
}

// describe spells diagnostics as "line:column: message".
func describe(text string, err error) (lines string) {
	var list diag.List
	if !errors.As(err, &list) {
		return fmt.Sprintln(err)
	}
	for _, d := range list {
		for _, d := range append(diag.List{d}, d.Notes...) {
			before := text[:max(d.Pos.Offset(), 0)]
			lines += fmt.Sprintf("%d:%d: %s: %s\n", strings.Count(before, "\n")+1, len(before)-strings.LastIndexByte(before, '\n'), d.Severity, d.Message)
		}
	}
	return lines
}

// Golden checks each input of an archive in testdata against the ".want" section after it.
func Golden(t *testing.T, name string, run func(t *testing.T, input string) string) {
	snapshot.Sections(t, "testdata/"+name, ".want", func(t *testing.T, _, input string) string { return run(t, input) })
}

// Errors checks the diagnostics in testdata/errors.txtar. Each paragraph of an input is a text
// with one fault, which either the parser finds or, if it is given, the step after it.
func Errors(t *testing.T, then func(*ir.Module) error) {
	Golden(t, "errors.txtar", func(_ *testing.T, input string) (messages string) {
		for text := range strings.SplitSeq(input, "\n\n") {
			m := ir.NewModule()
			err := syntax.Parse(m, []byte(text), syntax.ParseOptions{})
			if err == nil && then != nil {
				err = then(m)
			}
			messages += describe(text, err)
		}
		return messages
	})
}

// Sample returns a shader that uses most of what spvkit adds to MLIR's syntax.
func Sample(t testing.TB) string {
	text, err := os.ReadFile("../testdata/superset.mlir")
	Check(t, err)
	return string(text)
}
