package encode_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/convert"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/property"
	"github.com/spvkit/spvkit/internal/verify"
	"github.com/spvkit/spvkit/internal/verify/dialect"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encoded(e *encode.Encoder, m *ir.Module) []uint32 { return must(e.Encode(m, m.Root)) }

func listing(code []uint32) string {
	return string(must(asm.Disassemble(nil, code, asm.PrintOptions{NoHeader: true})))
}

func decoded(t rapid.TB, code []uint32) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	err := new(decode.Decoder).Decode(m, code)
	if err == nil {
		err = new(verify.Verifier).Verify(m).Err()
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, listing(code))
	}
	return m
}

func checkSameBehaviour(t *rapid.T, want, got *ir.Module) {
	for a := range uint32(8) {
		if before, after := interpret(want, a, 7*a+3), interpret(got, a, 7*a+3); !slices.Equal(before, after) {
			t.Fatalf("for %d it gave %v, and now gives %v:\n%s", a, before, after, listing(encoded(new(encode.Encoder), got)))
		}
	}
}

func TestRandomModulesSurviveTheBinary(t *testing.T) {
	var e encode.Encoder
	property.Check(t, func(t *rapid.T) {
		m := randomModule(t)
		checkSameBehaviour(t, m, decoded(t, encoded(&encode.Encoder{AsMLIR: true}, m)))

		first := encoded(&e, m)
		if !slices.Equal(first, encoded(new(encode.Encoder), m)) {
			t.Fatal("a used encoder and a new one differ")
		}
		once := decoded(t, first)
		checkSameBehaviour(t, m, once)
		// Decoding puts OpUndef into dead code, which takes one more round to settle.
		second := encoded(&e, decoded(t, encoded(&e, once)))
		if third := encoded(&e, decoded(t, second)); !slices.Equal(second, third) {
			t.Fatalf("the binary keeps changing:\n%s\n%s", listing(second), listing(third))
		}
	})
}

// throughText prints m, which it spoils, and returns the text and what reading it gives.
func throughText(t *rapid.T, m *ir.Module, keepAll bool) (string, *ir.Module) {
	if err := convert.ToText(m, keepAll); err != nil {
		t.Fatal(err)
	}
	text, read := must(syntax.Print(nil, m, syntax.PrintOptions{Generic: rapid.Bool().Draw(t, "generic")})), ir.NewModule()
	err := syntax.Parse(read, text, syntax.ParseOptions{NoImplicitModule: true})
	if err == nil {
		err = new(dialect.Verifier).Verify(read).Err()
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	custom := string(must(syntax.Print(nil, m, syntax.PrintOptions{})))
	if diff := cmp.Diff(custom, string(must(syntax.Print(nil, read, syntax.PrintOptions{})))); diff != "" {
		t.Fatalf("it is read as another module:\n%s", diff)
	}
	if err := convert.ToDirect(read); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return custom, read
}

func TestRandomModulesSurviveTheText(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var e encode.Encoder
		m := randomModule(t)
		code := encoded(&e, m)
		_, direct := throughText(t, m.Clone(), true)
		checkSameBehaviour(t, m, decoded(t, encoded(&e, direct)))
		_, likeMLIR := throughText(t, decoded(t, code), false)
		checkSameBehaviour(t, m, decoded(t, encoded(&encode.Encoder{AsMLIR: true}, likeMLIR)))

		var texts [3]string
		for i := range texts {
			texts[i], direct = throughText(t, decoded(t, code), true)
			code = encoded(&e, direct)
		}
		checkSameBehaviour(t, m, direct)
		if diff := cmp.Diff(texts[1], texts[2]); diff != "" {
			t.Fatalf("the text keeps changing:\n%s", diff)
		}
	})
}
