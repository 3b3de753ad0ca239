package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// dropDeadCode folds what a function computes from constants, takes the branches that
// this decides, and erases the blocks and values that nothing needs any more.
//
//	if (WIDE && n > 0) { doubles } else { floats }    with WIDE false    floats
func dropDeadCode(m *ir.Module, function ir.Op) {
	p := pruner{m: m, incoming: map[ir.Block][]ir.Successor{}}
	p.region(function)
	var ops []ir.Op
	for op := range m.Walk(function) {
		ops = append(ops, op)
	}
	for _, op := range slices.Backward(ops) {
		if m.Code(op) != spirv.OpNone && m.Traits(op).Has(ir.Pure|ir.ReadOnly) && !m.IsUsed(op) {
			m.Erase(op)
		}
	}
}

type pruner struct {
	m *ir.Module
	// incoming has the edges that lead to each block from blocks that are reached.
	incoming map[ir.Block][]ir.Successor
}

// region prunes the blocks of an op, and reports whether control reaches its merge block.
func (p *pruner) region(op ir.Op) bool {
	m := p.m
	var fixed ir.Loop
	switch m.Code(op) {
	case spirv.OpLoop:
		fixed = m.Loop(op)
	case spirv.OpSelection:
		fixed.Merge = m.LastBlock(op)
	}
	visited := map[ir.Block]bool{}
	// Blocks are mostly in an order in which edges lead forward, so that one round is enough.
	for again := true; again; {
		again = false
		for b := range m.Blocks(op) {
			if b != fixed.Merge && !visited[b] && (b == m.FirstBlock(op) || p.incoming[b] != nil) {
				visited[b], again = true, true
				p.block(b)
			}
		}
	}
	for b := range m.Blocks(op) {
		switch {
		case visited[b]:
		case b == fixed.Merge:
			p.merge(b)
		case b == fixed.Latch:
			clearBlock(m, b).Branch(fixed.Header, undefsFor(m, m.BlockArgs(fixed.Header))...)
		default:
			m.EraseBlock(b)
		}
	}
	return p.incoming[fixed.Merge] != nil
}

func clearBlock(m *ir.Module, b ir.Block) ir.Builder {
	for m.LastOp(b) != 0 {
		m.Erase(m.LastOp(b))
	}
	return m.AtEnd(b, m.Owner(b))
}

func undefsFor(m *ir.Module, values []ir.Value) (undefs []ir.Value) {
	for _, v := range values {
		undefs = append(undefs, m.Undef(m.Type(v)))
	}
	return undefs
}

// merge passes on the constants that every way to a merge block gives, such as that of "false && x".
func (p *pruner) merge(b ir.Block) {
	m, edges, results := p.m, p.incoming[b], p.m.Results(p.m.Owner(b))
	if edges == nil {
		clearBlock(m, b).Op(spirv.OpMerge, 0, undefsFor(m, results)...)
		return
	}
	for i, v := range m.Args(m.LastOp(b)) {
		if m.Code(v) != spirv.OpArgument || m.BlockOf(v) != b {
			continue
		}
		first := m.Passed(edges[0])[m.Index(v)]
		if m.Code(first) == spirv.OpConstant && !slices.ContainsFunc(edges, func(e ir.Successor) bool { return m.Passed(e)[m.Index(v)] != first }) {
			m.ReplaceUses(results[i], first)
		}
	}
}

func (p *pruner) block(b ir.Block) {
	m := p.m
	for op := range m.Ops(b) {
		if !ir.IsConstruct(m.Code(op)) {
			if v := foldScalar(m, op); v != 0 {
				m.Replace(op, v)
			}
		} else if !p.region(op) {
			for m.LastOp(b) != op {
				m.Erase(m.LastOp(b))
			}
			m.AtEnd(b, op).Op(spirv.OpUnreachable, 0)
			return
		}
	}
	last := m.LastOp(b)
	if taken := takenEdge(m, last); taken >= 0 {
		edge := m.Successors(last)[taken]
		m.Before(last).Branch(edge.Block, m.Passed(edge)...)
		m.Erase(last)
	}
	for _, edge := range m.Successors(m.LastOp(b)) {
		p.incoming[edge.Block] = append(p.incoming[edge.Block], edge)
	}
}

// takenEdge returns the successor that a constant makes a terminator choose, or -1.
func takenEdge(m *ir.Module, op ir.Op) int {
	bits, known := m.ScalarBits(m.Arg(op, 0))
	switch {
	case !known || len(m.Successors(op)) < 2:
		return -1
	case m.Code(op) == spirv.OpBranchConditional:
		return int(1 - bits)
	}
	for i := range len(m.Successors(op)) - 1 {
		if m.CaseValue(op, i)&analysis.Mask(m.Info(m.Type(m.Arg(op, 0))).Width) == bits {
			return i + 1
		}
	}
	return 0
}

// foldScalar returns the value that constant operands give an op on integers or booleans, or zero.
// Floats are left to the device, whose rounding may be another.
func foldScalar(m *ir.Module, op ir.Op) ir.Value {
	code, t, args := m.Code(op), m.Type(op), m.Args(op)
	if !m.Traits(op).Has(ir.Pure) || len(args) == 0 {
		return 0
	}
	x, knownX := m.ScalarBits(args[0])
	y, knownY := m.ScalarBits(args[len(args)-1])
	switch {
	case code == spirv.OpSelect && knownX:
		return args[2-x]
	case code == spirv.OpLogicalAnd && t == ir.Bool && (knownX && x == 0 || knownY && y == 0):
		return m.ConstBool(false)
	case code == spirv.OpLogicalOr && t == ir.Bool && (knownX && x == 1 || knownY && y == 1):
		return m.ConstBool(true)
	case !knownX || !knownY || len(args) > 2 || m.Kind(t) != ir.KindBool && m.Kind(t) != ir.KindInt:
		return 0
	}
	if bits, outcome := analysis.Fold(m, code, t, m.Type(args[0]), x, y); outcome == analysis.Defined {
		return m.Constant(t, bits)
	}
	return 0
}
