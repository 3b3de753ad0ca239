package dialect

import "github.com/spvkit/spvkit/internal/mlir"

// foreign checks the ops in the regions of the op at hand, which is of another dialect. Of that op itself
// only the target environment and the place of its successors are checked.
func (c *checker) foreign() {
	m := c.m
	for _, s := range m.Successors(c.op) {
		if m.Owner(s.Block) != m.Parent(c.op) {
			c.opErrorf("branching to block of a different region")
		}
	}
	for region := range m.Ops(m.FirstBlock(c.op)) {
		calls := len(c.calls)
		c.focus(region)
		c.region(region)
		switch {
		case mlir.IsSymbolTable(m, region):
			c.symbolTable(region, calls)
		case mlir.IsForeignBody(m, region):
			c.uses(region)
		}
	}
}
