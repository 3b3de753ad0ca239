package flow

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// flowGraph is the blocks of an unstructured region, each after all that lead to it.
type flowGraph struct {
	*Lowering
	region ir.Op
	nodes  []flowNode
}

type flowNode struct {
	block ir.Block
	// dominator is the node that is the nearest on all ways here, and top the one below the root.
	dominator, top int32
	joins          []ir.Block // those that it is the dominator of, in order
}

const visiting = -1

// structure gives each block that several ways lead to a selection of its own,
// which ends where the block starts. It reports whether it could.
//
//	  a              selection {
//	 / \               a; if … { b } else { c }
//	b   c      →     }
//	 \ /             d
//	  d
func (f *Lowering) structure(region ir.Op) bool {
	m, fixed := f.m, f.fixedBlocks(region)
	root := fixed.Entry
	if fixed.Header != 0 {
		root = fixed.Header
	}
	isInGraph := func(b ir.Block) bool { return b == root || !isFixed(b, fixed) }
	for b := range m.Blocks(region) {
		if isInGraph(b) {
			f.splitAfterConstructs(b)
		}
	}
	g := flowGraph{f, region, []flowNode{{block: root}}}
	f.blocks.At(root).node = 1
	for b := range m.Blocks(region) {
		if isInGraph(b) && !g.add(b) {
			f.u.Refuse(m.LastOp(b), "it is part of a loop that has no OpLoopMerge; WGSL needs structured control flow")
			return false
		}
	}

	for i, n := range slices.Backward(g.nodes) {
		isHeader := i == 0 && f.isSwitch(region)
		if isHeader && g.lowerFallthrough() {
			break
		}
		from := m.LastOp(n.block)
		if m.Code(from) == spirv.OpBranch && ir.IsConstruct(m.Code(m.Prev(from))) {
			from = m.Prev(from)
		}
		if m.Code(from) == spirv.OpSwitch && !isHeader && len(n.joins) == 0 {
			m.AtEnd(n.block, g.wrap(from, 0)).Op(spirv.OpUnreachable, 0)
		}
		for _, join := range n.joins {
			from = g.wrap(from, join)
			m.AtEnd(n.block, from).Branch(join, m.Results(from)...)
		}
	}
	return true
}

// splitAfterConstructs ends a block after each construct, since an edge may leave from inside it.
func (f *Lowering) splitAfterConstructs(b ir.Block) {
	m := f.m
	for op := m.LastOp(b); op != 0; op = m.Prev(op) {
		if ir.IsConstruct(m.Code(op)) {
			rest := m.SplitBlock(m.Next(op))
			f.edges = append(f.edges, flowEdge{branch: m.AtEnd(b, op).Branch(rest)})
			f.blocks.Set(rest, flowBlock{ways: 1, edges: int32(len(f.edges) - 1)})
		}
	}
}

// source returns the block of the region that holds a branch, at any depth.
func (g *flowGraph) source(branch ir.Op) ir.Block {
	for g.m.Parent(branch) != g.region {
		branch = g.m.Parent(branch)
	}
	return g.m.BlockOf(branch)
}

func (g *flowGraph) nodeOf(b ir.Block) int32 { return g.blocks.Get(b).node - 1 }

// add appends b after all that lead to it, and reports whether there is such an order.
func (g *flowGraph) add(b ir.Block) bool {
	if known := g.blocks.Get(b).node; known != 0 {
		return known != visiting
	}
	g.blocks.At(b).node = visiting
	ok, dominator := true, int32(-1)
	g.eachEdge(b, func(branch ir.Op, _ int) {
		source := g.source(branch)
		if ok = ok && g.add(source); ok {
			dominator = g.commonDominator(dominator, g.nodeOf(source))
		}
	})
	if !ok {
		return false
	}
	n := flowNode{block: b, dominator: dominator, top: g.nodes[dominator].top}
	if dominator == 0 {
		n.top = int32(len(g.nodes))
	}
	if g.blocks.Get(b).ways == joined {
		g.nodes[dominator].joins = append(g.nodes[dominator].joins, b)
	}
	g.nodes = append(g.nodes, n)
	g.blocks.At(b).node = int32(len(g.nodes))
	return true
}

func (g *flowGraph) commonDominator(a, b int32) int32 {
	for a != b && a >= 0 {
		if a < b {
			a, b = b, a
		}
		a = g.nodes[a].dominator
	}
	return b
}

// wrap moves an op, the rest of its block and the tree below that into a new
// selection, at whose end the edges to join (which may be zero) now arrive.
func (g *flowGraph) wrap(from ir.Op, join ir.Block) ir.Op {
	c := g.m.Before(from).Selection(g.argumentTypes(join)...)
	g.m.MoveOps(from, c.Header)
	g.adoptArms(c, c.Header)
	g.arriveAt(c, join, 0)
	return c.Op
}

// adoptArms moves the tree below b into a selection.
func (g *flowGraph) adoptArms(c ir.Construction, b ir.Block) {
	m := g.m
	for _, edge := range m.Successors(m.LastOp(b)) {
		if arm := edge.Block; m.Owner(arm) == g.region && g.nodeOf(arm) > 0 && g.blocks.Get(arm).ways == 1 {
			m.PlaceBlock(arm, c.Op, c.Merge)
			g.adoptArms(c, arm)
		}
	}
}

// arriveAt leads the edges to join, but for those of one branch, to the merge block of a selection.
func (g *flowGraph) arriveAt(c ir.Construction, join ir.Block, except ir.Op) {
	g.eachEdge(join, func(branch ir.Op, index int) {
		if branch != except {
			g.m.SetSuccessor(branch, index, c.Merge, g.passed(branch, index)...)
		}
	})
	g.blocks.At(join).ways = 1
}

// fallingCase is a case that falls through to another, or that another falls through to.
type fallingCase struct {
	block  ir.Block
	edges  []int // of the switch
	passed []ir.Value
	next   *fallingCase
	isNext bool
}

// lowerFallthrough makes one clause of each chain of cases. It reports whether
// such chains are all that keeps the switch from being a tree, and does nothing if not.
func (g *flowGraph) lowerFallthrough() bool {
	m := g.m
	branch := m.LastOp(g.nodes[0].block)
	cases := make([]fallingCase, len(g.nodes))
	for i, edge := range m.Successors(branch) {
		if m.Owner(edge.Block) != g.region || g.nodeOf(edge.Block) < 0 {
			continue
		}
		c := &cases[g.nodeOf(edge.Block)]
		if c.block != 0 && !slices.Equal(c.passed, m.Passed(edge)) {
			return false
		}
		c.block, c.edges, c.passed = edge.Block, append(c.edges, i), slices.Clone(m.Passed(edge))
	}
	ok := true
	for _, join := range g.nodes[0].joins {
		c := &cases[g.nodeOf(join)]
		g.eachEdge(join, func(from ir.Op, _ int) {
			if from != branch {
				before := &cases[g.nodes[g.nodeOf(g.source(from))].top]
				ok = ok && c.block != 0 && (before.next == c || before.next == nil && !c.isNext)
				before.next, c.isNext = c, true
			}
		})
	}
	for i := range cases {
		if ok && cases[i].next != nil && !cases[i].isNext {
			g.chain(branch, &cases[i])
		}
	}
	return ok
}

// chain puts each case of a chain but the last under a test of whether the switch leads to it or to one before.
func (g *flowGraph) chain(branch ir.Op, first *fallingCase) {
	m := g.m
	var cases []*fallingCase
	for c := first; c != nil; c = c.next {
		cases = append(cases, c)
	}
	clause := m.NewBlock()
	m.PlaceBlock(clause, g.region, first.block)
	b := m.AtEnd(clause, branch)
	runs, passed := caseConditions(b, branch, cases), first.passed
	for i, c := range cases[:len(cases)-1] {
		s := b.Selection(g.argumentTypes(c.next.block)...)
		test := m.AtEnd(s.Header, branch).Op(spirv.OpBranchConditional, 0, runs[i])
		m.AddSuccessor(test, c.block, passed...)
		m.AddSuccessor(test, s.Merge, c.next.passed...)
		g.adoptArms(s, s.Header)
		g.arriveAt(s, c.next.block, branch)
		passed = m.Results(s.Op)
	}
	b.Branch(cases[len(cases)-1].block, passed...)
	for _, c := range cases {
		for _, edge := range c.edges {
			m.SetSuccessor(branch, edge, clause)
		}
	}
}

// caseConditions returns for each case of a chain but the last whether it runs, given that the last one is entered.
func caseConditions(b ir.Builder, branch ir.Op, cases []*fallingCase) []ir.Value {
	m, selector := b.M, b.M.Arg(branch, 0)
	orSelected := func(sofar ir.Value, c *fallingCase) ir.Value {
		for _, edge := range c.edges {
			equal := b.Op(spirv.OpIEqual, ir.Bool, selector, m.Constant(m.Type(selector), m.CaseValue(branch, edge-1)))
			if sofar != 0 {
				equal = b.Op(spirv.OpLogicalOr, ir.Bool, sofar, equal)
			}
			sofar = equal
		}
		return sofar
	}
	runs := make([]ir.Value, len(cases)-1)
	var earlier, later ir.Value
	i := 0
	for ; i < len(runs) && cases[i].edges[0] != 0; i++ {
		earlier = orSelected(earlier, cases[i])
		runs[i] = earlier
	}
	// The default has no values, so from there on a case runs unless a later one is selected.
	for j := len(runs) - 1; j >= i; j-- {
		later = orSelected(later, cases[j+1])
		runs[j] = b.Op(spirv.OpLogicalNot, ir.Bool, later)
	}
	return runs
}
