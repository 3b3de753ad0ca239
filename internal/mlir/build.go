package mlir

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// reject records a fault of the op that MLIR's verifier would report.
func (p *parser) reject(d *draft, format string, args ...any) {
	if p.late == nil {
		p.late = p.errorAt(d.at, "'%s' op %s", opname.Of(d.code), fmt.Sprintf(format, args...))
	}
}

// checkCounts rejects the wrong number of regions, results or successors.
func (p *parser) checkCounts(d *draft) {
	s := d.syntax
	results := s.results
	if s.isInstruction && d.attrs.get("sym_name") != 0 {
		results = noResult
	}
	switch n := len(d.edges); {
	case d.regions != int(bit(s.hasRegion)):
		p.reject(d, "requires %s", [...]string{"zero regions", "one region"}[bit(s.hasRegion)])
	case results == noResult && len(d.results) > 0:
		p.reject(d, "requires zero results")
	case results == oneResult && len(d.results) != 1:
		p.reject(d, "requires one result")
	case results == optionalResult && len(d.results) > 1:
		p.reject(d, "result group starting at #0 requires 0 or 1 element, but found %d", len(d.results))
	case d.code == spirv.OpSwitch && n == 0:
		p.reject(d, "requires at least 1 successors but found 0")
	case d.code != spirv.OpSwitch && n != s.successors:
		p.reject(d, "requires %d %s but found %d", s.successors, [...]string{"successors", "successor"}[bit(s.successors == 1)], n)
	}
}

// build makes the op at the end of a block.
func (p *parser) build(d *draft, b ir.Block) ir.Op {
	m := p.m
	p.checkCounts(d)
	held := p.lower(d)
	listed := d.syntax.results == anyResults || len(d.results) > 1 || len(d.results) == 1 && held.typ != 0
	switch {
	case len(d.results) == 1 && !listed:
		held.typ = d.results[0]
	case d.syntax.results == optionalResult:
		held.typ = ir.Void
	}
	op := m.NewOp(d.code, held.typ, d.args, d.lits)
	p.setPlace(op, d.place)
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
		*m.Header(op) = headerOf(m, held.triple)
	}
	if held.scalar != 0 {
		m.SetBits(op, m.AttrInfo(held.scalar).Bits)
	}
	sortAttrs(d.attrs)
	m.SetAttrs(op, d.attrs)
	return op
}
