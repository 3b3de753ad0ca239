package attrparse_test

import (
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/mlirtest"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
)

func TestErrors(t *testing.T) { mlirtest.Errors(t, nil) }

func TestHalfFloatsReadBack(t *testing.T) {
	m, p := ir.NewModule(), ir.NewModule()
	for bits := uint64(0); bits < 1<<16; bits += 13 {
		text := "module attributes {x = " + spell.Attr(m, m.ScalarAttr(ir.F16, bits)) + "} {}"
		mlirtest.Check(t, syntax.Parse(p, []byte(text), syntax.ParseOptions{}))
		if got := p.AttrInfo(p.Attr(p.Root, "x")).Bits; got != bits {
			t.Fatalf("%#x is %s, which reads as %#x", bits, text, got)
		}
	}
}
