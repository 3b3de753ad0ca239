package syntax_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/mlirtest"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
)

func TestPrint(t *testing.T) {
	mlirtest.Golden(t, "print.txtar", func(t *testing.T, input string) string {
		if !strings.Contains(input, "loc(") {
			return mlirtest.RoundTrip(t, mlirtest.Parse(t, input, syntax.ParseOptions{}))
		}
		return mlirtest.Print(t, mlirtest.Parse(t, input, syntax.ParseOptions{File: "in.mlir", Locations: true}), syntax.PrintOptions{DebugInfo: true})
	})
}

func TestNewerSyntax(t *testing.T) {
	mlirtest.Golden(t, "newer.txtar", func(t *testing.T, input string) string {
		return mlirtest.RoundTrip(t, mlirtest.Parse(t, input, syntax.ParseOptions{}))
	})
}

func TestErrors(t *testing.T) { mlirtest.Errors(t, nil) }

func TestTextThatIsCutShortIsRefused(t *testing.T) {
	text, m := strings.TrimSpace(mlirtest.Sample(t)), ir.NewModule()
	for size := 1; size < len(text); size += 7 {
		if syntax.Parse(m, []byte(text[:size]), syntax.ParseOptions{}) == nil {
			t.Fatalf("the first %d bytes were accepted", size)
		}
	}
}

func TestLimits(t *testing.T) {
	const deep = diag.MaxTextNesting + 1
	aliases := func(count int, shape string) (text string) {
		for i := range count {
			text += fmt.Sprintf("!t%d = "+shape+"\n", i+1, i)
		}
		return fmt.Sprintf("!t0 = f32\n%sfunc.func private @f(!t%d)", text, count)
	}
	for name, text := range map[string]string{
		"regions":    strings.Repeat("module {", deep),
		"types":      "!t = " + strings.Repeat("!spirv.rtarray<", deep) + "f32" + strings.Repeat(">", deep),
		"attributes": "#a = " + strings.Repeat("[", deep),
		"elements":   "#a = dense<" + strings.Repeat("[", deep),
		"locations":  "#a = loc(" + strings.Repeat("fused[", deep),
		"aliases":    aliases(deep, "!spirv.rtarray<!t%d>"),
		"output":     aliases(64, "!spirv.struct<(!t%d, !t%[2]d)>"),
	} {
		m := ir.NewModule()
		err := syntax.Parse(m, []byte(text), syntax.ParseOptions{})
		if err == nil {
			_, err = syntax.Print(nil, m, syntax.PrintOptions{})
		}
		if list := (diag.List{}); !errors.As(err, &list) || list[0].Cause != diag.Limit {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text, m := []byte(strings.Repeat(mlirtest.Sample(b), 200)), ir.NewModule()
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		mlirtest.Check(b, syntax.Parse(m, text, syntax.ParseOptions{}))
	}
}

func BenchmarkPrint(b *testing.B) {
	m := mlirtest.Parse(b, strings.Repeat(mlirtest.Sample(b), 200), syntax.ParseOptions{})
	b.ReportAllocs()
	for b.Loop() {
		text, err := syntax.Print(nil, m, syntax.PrintOptions{})
		mlirtest.Check(b, err)
		b.SetBytes(int64(len(text)))
	}
}

func TestStructsThatNameSymbolsBelongToTheirModule(t *testing.T) {
	m := mlirtest.Parse(t, strings.Repeat(`spirv.module Logical GLSL450 {
		spirv.SpecConstant @n = 2 : i32
		spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<S, (!spirv.array<@n x f32>)>, Private>
	}`, 2), syntax.ParseOptions{})
	for module := range m.Ops(m.Body()) {
		body := m.FirstBlock(module)
		if length := m.Info(m.Part(m.Pointee(m.LastOp(body)), 0)).LenValue; length != m.FirstOp(body) {
			t.Errorf("the length is op %d, want %d", length, m.FirstOp(body))
		}
	}
}
