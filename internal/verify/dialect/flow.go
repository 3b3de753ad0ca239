package dialect

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func branchWeights(c *checker) {
	switch weights := c.m.Lits(c.op); {
	case len(weights) == 0:
	case len(weights) != 2:
		c.opErrorf("must have exactly two branch weights")
	case weights[0] == 0 && weights[1] == 0:
		c.opErrorf("branch weights cannot both be zero")
	}
}

// unreachable allows what follows a selection or a loop, which may never end.
func unreachable(c *checker) {
	if m := c.m; m.BlockOf(c.op) == m.FirstBlock(m.Parent(c.op)) && !ir.IsConstruct(m.Code(m.Prev(c.op))) && c.isDraft() {
		c.opErrorf("cannot be used in reachable block")
	}
}

func switchCases(c *checker) {
	literals := len(c.m.Lits(c.op))
	if c.m.Info(c.in(0)).Width > 32 {
		literals /= 2
	}
	if targets := len(c.m.Successors(c.op)) - 1; literals != targets {
		c.opErrorf("number of literals (%d) should match number of targets (%d)", literals, targets)
	}
}

func inSelectionOrLoop(c *checker) {
	if code := c.m.Code(c.m.Parent(c.op)); code != spirv.OpSelection && code != spirv.OpLoop {
		c.opErrorf("expects parent op to be one of 'spirv.mlir.selection, spirv.mlir.loop'")
	}
}

func childOf(c *checker, code spirv.Op) {
	if c.m.Code(c.m.Parent(c.op)) != code {
		c.opErrorf("expects parent op '%v'", code)
	}
}

func inOperation(c *checker) { childOf(c, spirv.OpSpecConstantOperation) }

func inFuncFunc(c *checker) { childOf(c, spirv.OpFuncFunc) }

func selectionShape(c *checker) {
	if c.mergeBlock() && c.m.FirstBlock(c.op) == c.m.LastBlock(c.op) {
		c.opErrorf("must have a selection header block")
	}
	c.mergeResults()
}

func loopShape(c *checker) {
	if c.mergeBlock() {
		c.loopBlocks(c.m.Loop(c.op))
	}
	c.mergeResults()
}

func (c *checker) loopBlocks(l ir.Loop) {
	m := c.m
	switch entry := m.FirstOp(l.Entry); {
	case l.Entry == l.Merge:
		c.opErrorf("must have an entry block branching to the loop header block")
	case l.Header == l.Merge:
		c.opErrorf("must have a loop header block branched from the entry block")
	case m.Code(entry) != spirv.OpBranch || !c.branches(l.Entry, l.Header):
		c.opErrorf("entry block must only have one 'spirv.Branch' op to the second block")
	case l.Latch == l.Header && !c.branches(l.Header, l.Header):
		c.opErrorf("requires a loop continue block branching to the loop header block")
	case !c.branches(l.Latch, l.Header):
		c.opErrorf("second to last block must be the loop continue block that branches to the loop header block")
	}
	for b := m.PrevBlock(l.Latch); b != l.Header && b != l.Entry; b = m.PrevBlock(b) {
		if c.branches(b, l.Header) {
			c.opErrorf("can only have the entry and loop continue block branching to the loop header block")
		}
	}
}

// mergeBlock checks the last block of a selection or a loop, and reports whether there is one.
func (c *checker) mergeBlock() bool {
	m := c.m
	last := m.LastBlock(c.op)
	if last == 0 {
		return false
	}
	if m.Code(m.FirstOp(last)) != spirv.OpMerge {
		c.opErrorf("last block must be the merge block with only one 'spirv.mlir.merge' op")
	}
	for b := m.PrevBlock(last); b != 0; b = m.PrevBlock(b) {
		if m.Code(m.LastOp(b)) == spirv.OpMerge {
			c.opErrorf("should not have 'spirv.mlir.merge' op outside the merge block")
		}
	}
	return true
}

// mergeResults is a rule that MLIR lacks. Without it a result would have no value.
func (c *checker) mergeResults() {
	m := c.m
	sameType := func(a, b ir.Value) bool { return m.Type(a) == m.Type(b) }
	if !slices.EqualFunc(m.Results(c.op), m.Args(m.LastOp(m.LastBlock(c.op))), sameType) {
		c.opErrorf("result types must be those of the operands of its 'spirv.mlir.merge' op")
	}
}

func meshPayload(c *checker) {
	if payload := c.in(3); payload != 0 && c.m.Info(payload).Storage != spirv.StorageClassTaskPayloadWorkgroupEXT {
		c.opErrorf("payload must be a variable with a storage class of TaskPayloadWorkgroupEXT")
	}
}
