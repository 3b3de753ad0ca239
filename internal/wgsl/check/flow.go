package check

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// targets is the blocks that break and continue lead to.
type targets struct{ breaks, continues ir.Block }

func (c *checker) flow(function ir.Op) { c.region(function, targets{}) }

func (c *checker) region(region ir.Op, near targets) {
	m := c.m
	fixed := ir.Loop{Entry: m.FirstBlock(region)}
	switch m.Code(region) {
	case spirv.OpLoop:
		fixed = m.Loop(region)
		near = targets{fixed.Merge, fixed.Continue}
		c.require(fixed.Continue == fixed.Latch, region, "its continue construct is several blocks")
	case spirv.OpSelection:
		if fixed.Merge = m.LastBlock(region); m.Code(m.LastOp(fixed.Entry)) == spirv.OpSwitch {
			near.breaks = fixed.Merge
		}
	}
	if fixed.Merge != 0 {
		c.require(slices.Equal(m.Args(m.FirstOp(fixed.Merge)), m.BlockArgs(fixed.Merge)) && m.Code(m.FirstOp(fixed.Merge)) == spirv.OpMerge,
			region, "its merge block must do nothing but yield its arguments")
	}
	parents := map[ir.Block]ir.Op{}
	for b := range m.Blocks(region) {
		for op := range m.Ops(b) {
			if ir.IsConstruct(m.Code(op)) {
				c.region(op, near)
			}
		}
		last := m.LastOp(b)
		if m.Code(last) == spirv.OpSwitch {
			c.require(last == m.FirstOp(fixed.Entry) && m.Code(region) == spirv.OpSelection, last, "it is not all there is to the header of a selection")
		}
		for _, edge := range m.Successors(last) {
			switch to := edge.Block; {
			case m.Owner(to) != region:
				c.require(to == near.breaks || to == near.continues, last, "neither break nor continue leads to its successor")
			case to == fixed.Header:
				c.require(b == fixed.Entry || b == fixed.Continue, last, "only the continue construct may go back to the header")
			case to != fixed.Merge && to != fixed.Continue:
				isOnlyWay := parents[to] == 0 || parents[to] == last && m.Code(last) == spirv.OpSwitch
				c.require(isOnlyWay && m.Code(last) != spirv.OpBranch && len(m.BlockArgs(to)) == 0, last, "its successor is no arm of a tree")
				parents[to] = last
			}
		}
	}
}
