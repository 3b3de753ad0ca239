package dialect

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// maxFaults bounds how many of the functions or modules in one region are reported.
const maxFaults = 1000

// region checks the blocks of op, and last the functions and modules in them.
func (c *checker) region(op ir.Op) {
	m := c.m
	for b := m.FirstBlock(op); b != 0; b = m.NextBlock(b) {
		if c.branches(b, m.FirstBlock(op)) {
			c.errorf("entry block of region may not have predecessors")
		}
	}
	nests := false
	for b := m.FirstBlock(op); b != 0; b = m.NextBlock(b) {
		nests = c.block(b) || nests
	}
	if !nests {
		return
	}
	faults := len(c.faults)
	for b := range m.Blocks(op) {
		for inner := range m.Ops(b) {
			if isIsolated(m.Code(inner)) && len(c.faults) < faults+maxFaults {
				c.isolated(inner)
			}
		}
	}
	if len(c.faults) > faults {
		diag.Abort(nil)
	}
}

// block checks the ops of b but the isolated ones, and reports whether it has such.
func (c *checker) block(b ir.Block) (nests bool) {
	m := c.m
	last, needsTerminator := m.LastOp(b), !ir.IsModule(m.Code(m.Owner(b))) && !mlir.IsForeign(m, m.Owner(b))
	if last == 0 && needsTerminator {
		c.abort(c.message(m.Owner(b), "empty block: expect at least a terminator"))
	}
	for op := m.FirstOp(b); op != last; op = m.Next(op) {
		if len(m.Successors(op)) > 0 {
			c.abort(c.message(op, "operation with block successors must terminate its parent block"))
		}
	}
	for op := m.FirstOp(b); op != 0; op = m.Next(op) {
		if isIsolated(m.Code(op)) {
			nests = true
		} else {
			c.visit(op)
		}
	}
	if needsTerminator && !isTerminator(m.Code(last)) && !mlir.IsForeign(m, last) {
		text := c.name(last)
		if c.spell != nil {
			text = c.spell(m, last)
		}
		c.abort(c.message(last, "block with no terminator, has %v", text))
	}
	return nests
}

// branches reports whether the terminator of from leads to a block.
func (c *checker) branches(from, to ir.Block) bool {
	for _, s := range c.m.Successors(c.m.LastOp(from)) {
		if s.Block == to {
			return true
		}
	}
	return false
}

func (c *checker) terminator() {
	m := c.m
	for i, s := range m.Successors(c.op) {
		passed, wanted := m.Passed(s), m.BlockArgs(s.Block)
		if len(passed) != len(wanted) {
			c.errorf("branch has %d operands for successor #%d, but target block has %d", len(passed), i, len(wanted))
		}
		for j := range passed {
			if m.Type(passed[j]) != m.Type(wanted[j]) {
				c.errorf("type mismatch for bb argument #%d of successor #%d", j, i)
			}
		}
		if m.Owner(s.Block) != m.Parent(c.op) && !c.mayExitTo(s.Block) {
			c.opErrorf("branching to block of a different region")
		}
	}
	if m.Next(c.op) != 0 {
		c.opErrorf("must be the last operation in the parent block")
	}
}

// mayExitTo reports whether the branch at hand reaches a block by leaving only
// selections and loops. It may neither restart a region nor skip a continue block.
func (c *checker) mayExitTo(to ir.Block) bool {
	m := c.m
	owner, around := m.Owner(to), m.Parent(c.op)
	for around != owner && ir.IsConstruct(m.Code(around)) {
		around = m.Parent(around)
	}
	entry := m.FirstBlock(owner)
	return around == owner && to != entry && (m.Code(owner) != spirv.OpLoop || to != m.NextBlock(entry) || m.Loop(owner).Continue == to)
}

// uses checks that the values used in an isolated op are its own, and defined before each use.
func (c *checker) uses(root ir.Op) {
	m := c.m
	if m.FirstBlock(root) == 0 {
		return
	}
	// The ops of a builtin.module are in no order. Those of a spirv.module seldom have operands.
	ordered := ir.IsFunction(m.Code(root)) || mlir.IsForeignBody(m, root) || m.Code(root) == spirv.OpModule && c.hasOperands(m.FirstBlock(root))
	if ordered {
		c.dominance.Compute(m, root)
	}
	c.usesIn(root, root, ordered)
}

func (c *checker) hasOperands(b ir.Block) bool {
	for op := range c.m.Ops(b) {
		for _, v := range c.m.Args(op) {
			if mlir.IsOperand(c.m, v) {
				return true
			}
		}
	}
	return false
}

func (c *checker) usesIn(root, region ir.Op, ordered bool) {
	m := c.m
	c.open.Set(region, true)
	for b := m.FirstBlock(region); b != 0; b = m.NextBlock(b) {
		for op := m.FirstOp(b); op != 0; op = m.Next(op) {
			c.focus(op)
			for i, v := range c.operands {
				if owner := m.Parent(v); owner != 0 && !c.mayUse(v, owner, ordered) {
					c.badUse(root, i)
				}
			}
			if m.FirstBlock(op) != 0 && !isIsolated(m.Code(op)) && !mlir.IsForeignBody(m, op) {
				c.usesIn(root, op, ordered)
			}
		}
	}
	c.open.Set(region, false)
}

// mayUse reports whether the op at hand may use a value from the region of owner.
func (c *checker) mayUse(v ir.Value, owner ir.Op, ordered bool) bool {
	if m := c.m; m.Code(c.op) == spirv.OpForeign {
		// Its text does not tell uses from the arguments that it defines, nor which regions are isolated or ordered.
		return c.open.Get(owner) || c.holds(owner, c.op) || m.Code(v) == spirv.OpArgument && c.holds(c.op, v)
	}
	return c.open.Get(owner) && (!ordered || c.dominance.Dominates(v, c.op) || !c.dominance.Reachable(c.op))
}

// badUse reports an operand of the op at hand that is not defined where it is used.
func (c *checker) badUse(root ir.Op, i int) {
	m, v := c.m, c.operands[i]
	for region := m.Parent(c.op); region != 0; region = m.Parent(region) {
		c.open.Set(region, false) // the walk ends here
	}
	if !c.holds(root, v) {
		c.abort(c.opMessage("using value defined outside the region"), c.message(root, "required by region isolation constraints"))
	}
	where := "neither in a parent nor in a child region"
	switch {
	case m.Parent(v) == m.Parent(c.op):
		where = "in the same region"
	case c.holds(m.Parent(v), c.op):
		where = "in a parent region"
	case c.holds(m.Parent(c.op), v):
		where = "in a child region"
	case m.Code(v) != spirv.OpArgument:
		where = "is " + where
	}
	fault := c.message(c.op, "operand #%d does not dominate this use", i)
	if m.Code(v) == spirv.OpArgument {
		index := 0
		for b := m.PrevBlock(m.BlockOf(v)); b != 0; b = m.PrevBlock(b) {
			index++
		}
		c.abort(fault, c.message(m.Parent(v), "operand defined as a block argument (block #%d %v)", index, where))
	}
	if m.BlockOf(v) == m.BlockOf(c.op) {
		where = "in the same block"
	}
	c.abort(fault, c.message(m.Definer(v), "operand defined here (op %v)", where))
}

// holds reports whether v is in the region of outer, at any depth.
func (c *checker) holds(outer ir.Op, v ir.Value) bool {
	for v = c.m.Parent(v); v != 0 && v != outer; {
		v = c.m.Parent(v)
	}
	return v == outer
}
