package syntax

import (
	"fmt"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// reject records an error that MLIR's verifier would report, and lets parsing go on.
func (p *parser) reject(d *opState, format string, args ...any) {
	if p.deferred == nil {
		p.deferred = p.ErrorAt(d.At, "'%s' op %s", opname.Of(d.code), fmt.Sprintf(format, args...))
	}
}

// checkCounts rejects the wrong number of regions, results or successors.
func (p *parser) checkCounts(d *opState) {
	s := d.def
	results := s.Results
	if s.IsInstruction && d.attrs.Get("sym_name") != 0 {
		results = opdef.NoResult
	}
	switch n := len(d.edges); {
	case s.HasRegion && d.regions != 1:
		p.reject(d, "requires one region")
	case !s.HasRegion && d.regions != 0:
		p.reject(d, "requires zero regions")
	case results == opdef.NoResult && len(d.results) > 0:
		p.reject(d, "requires zero results")
	case results == opdef.OneResult && len(d.results) != 1:
		p.reject(d, "requires one result")
	case results == opdef.OptionalResult && len(d.results) > 1:
		p.reject(d, "result group starting at #0 requires 0 or 1 element, but found %d", len(d.results))
	case d.code == spirv.OpSwitch && n == 0:
		p.reject(d, "requires at least 1 successors but found 0")
	case d.code != spirv.OpSwitch && n != s.Successors:
		p.reject(d, "requires %s but found %d", plural(s.Successors, "successor"), n)
	}
}

// plural returns "1 noun" or "2 nouns".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// build creates the op that has been parsed, and appends it to a block.
func (p *parser) build(d *opState, b ir.Block) ir.Op {
	if d.foreign != nil {
		return p.buildForeign(d, b)
	}
	m := p.m
	p.checkCounts(d)
	held := p.storeProperties(d)
	listed := d.def.Results == opdef.AnyResults || len(d.results) > 1 || len(d.results) == 1 && held.typ != 0
	switch {
	case len(d.results) == 1 && !listed:
		held.typ = d.results[0]
	case d.def.Results == opdef.OptionalResult:
		held.typ = ir.Void
	}
	op := m.NewOp(d.code, held.typ, d.args, d.lits)
	p.SetPlace(op, d.Place)
	m.Append(b, op)
	if listed {
		for _, t := range d.results {
			m.AddResult(op, t)
		}
	}
	for _, e := range d.edges {
		m.AddSuccessor(op, e.to, e.passed...)
	}
	for _, inner := range d.blocks {
		m.PlaceBlock(inner, op, 0)
	}
	if ir.IsFunction(d.code) && len(d.blocks) == 0 {
		inputs, _ := m.Signature(held.typ)
		for _, t := range inputs {
			m.AddParam(op, t)
		}
	}
	if held.name != "" {
		p.defineSymbol(held.name, op)
	}
	if held.triple != 0 {
		*m.Header(op) = mlir.HeaderOf(m, held.triple)
	}
	if held.scalar != 0 {
		m.SetBits(op, m.AttrInfo(held.scalar).Bits)
	}
	mlir.SortAttrs(d.attrs)
	m.SetAttrs(op, d.attrs)
	return op
}
