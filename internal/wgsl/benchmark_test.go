package wgsl

import (
	"testing"

	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// benchmarkModule returns a function that decodes one module anew, since lowering changes it.
func benchmarkModule(b *testing.B) func() *ir.Module {
	words := snapshot.Assemble(b, expand(b, elseIfChain(300)), spirv.Version1_6)
	b.ReportAllocs()
	b.SetBytes(int64(4 * len(words)))
	decoder, m := new(decode.Decoder), ir.NewModule()
	return func() *ir.Module {
		if err := decoder.Decode(m, words); err != nil {
			b.Fatal(err)
		}
		return m
	}
}

func BenchmarkLower(b *testing.B) {
	fresh, translator, options := benchmarkModule(b), new(Translator), new(unit.Options)
	for b.Loop() {
		b.StopTimer()
		m := fresh()
		b.StartTimer()
		translator.Unit.Reset(m, nil, options)
		pipeline{translator}.lower()
		if err := translator.Unit.Diagnostics.Err(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	var t Translator
	_, err := t.Translate(benchmarkModule(b)(), nil, new(unit.Options))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := t.writer.Write(&t.Unit); err != nil {
			b.Fatal(err)
		}
	}
}
