package expect

import (
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
)

// Each input gets one error, "operand #12 is bad", at the word HERE or else without a place.
func TestSet(t *testing.T) {
	const unexpected = "unexpected error: operand #12 is bad"
	for _, c := range []struct {
		name, input, want string
		onlyExpected      bool
	}{
		{name: "same line", input: "HERE // expected-error {{is bad}}"},
		{name: "offset down", input: "// expected-error @+2 {{#12}}\n\nHERE"},
		{name: "offset up", input: "HERE\r\n// expected-error@-1 {{#12}}\r\n"},
		{name: "below skips other expectations", input: "// expected-error @below {{bad}}\n// expected-note @below {{x}}\nHERE", want: `expected note "x" was not produced`},
		{name: "above", input: "\nHERE\n// expected-error @above {{bad}}"},
		{name: "no place", input: "// expected-error @unknown {{bad}}"},
		{name: "regex", input: "HERE // expected-error-re {{operand #{{[0-9]+}} is}}"},
		{name: "regex only in braces", input: "HERE // expected-error-re {{#1.}}", want: unexpected + "\n" + `expected error "#1." was not produced`},
		{name: "unclosed regex", input: "// expected-error-re {{a{{b}}\nHERE", want: "found start of regex with no end '}}'\n" + unexpected},
		{name: "wrong line", input: "// expected-error {{bad}}\nHERE", want: unexpected + "\n" + `expected error "bad" was not produced`},
		{name: "wrong severity", input: "HERE // expected-warning {{bad}}", want: "'error' diagnostic emitted when expecting a 'warning'\n" + `expected warning "bad" was not produced`},
		{name: "not announced", input: "HERE", want: unexpected},
		{name: "only expected", input: "HERE", onlyExpected: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, faults := Parse([]byte(c.input))
			set.OnlyExpected = c.onlyExpected
			faults = append(faults, set.Match(diag.Errorf(diag.Invalid, diag.At(strings.Index(c.input, "HERE")), "operand #12 is bad"))...)
			if got := append(faults, set.Unmet()...).Error(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNotesAboutOtherPlacesMustBeAnnounced(t *testing.T) {
	set, _ := Parse([]byte("// expected-error {{a}}"))
	advice := diag.Diagnostic{Severity: diag.Note, Pos: diag.At(0), Message: "advice"}
	note := diag.Diagnostic{Severity: diag.Note, Pos: diag.At(3), Message: "b"}
	got := set.Match(diag.List{{Pos: diag.At(0), Message: "a", Notes: []diag.Diagnostic{advice, note}}}).Error()
	if want := "unexpected note: b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
