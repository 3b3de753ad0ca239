package pass

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// mergeAlikeBlocks makes one block of those in a region that differ only in the values that they
// take from outside, and reports whether there were any.
//
//	BranchConditional %c, ^a, ^b      BranchConditional %c, ^a(%x), ^a(%y)
//	^a: Store %p, %x; Return      =>  ^a(%v): Store %p, %v; Return
//	^b: Store %p, %y; Return
func mergeAlikeBlocks(m *ir.Module, function ir.Op) (changed bool) {
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpForeign { // what it does and where it leads is unknown
			return false
		}
	}
	g := blockMerger{m: m, strict: declaredVersion(m, function) != 0, incoming: map[ir.Block][]edge{}, stale: map[ir.Block]bool{}}
	var keys []string
	alike := map[string][]candidate{}
	for _, b := range blocksIn(m, function) {
		for i, s := range m.Successors(m.LastOp(b)) {
			g.incoming[s.Block] = append(g.incoming[s.Block], edge{m.LastOp(b), i})
		}
		if key, c := g.describe(b); key != "" {
			if alike[key] = append(alike[key], c); len(alike[key]) == 2 {
				keys = append(keys, key)
			}
		}
	}
	for _, key := range keys {
		changed = g.merge(alike[key]) || changed
	}
	return changed
}

type blockMerger struct {
	m *ir.Module
	// strict says that the module states what it requires, and so must stay a valid binary.
	strict   bool
	incoming map[ir.Block][]edge
	stale    map[ir.Block]bool // its terminator has changed since it was described
}

// edge is one successor of a branch.
type edge struct {
	branch ir.Op
	index  int
}

// candidate is a block, with the values from outside it that an argument could replace, in the order of their uses.
type candidate struct {
	block  ir.Block
	uses   []ir.Use
	values []ir.Value
}

// mayMerge reports whether b has no role in a construct. In a binary, only the arms of a two-way selection may meet early.
func (g *blockMerger) mayMerge(b ir.Block) bool {
	m, owner := g.m, g.m.Owner(b)
	switch {
	case b == m.FirstBlock(owner) || ir.IsConstruct(m.Code(owner)) && b == m.LastBlock(owner):
		return false
	case m.Code(owner) == spirv.OpLoop:
		l := m.Loop(owner)
		return !g.strict && b != l.Header && b != l.Continue && b != l.Latch
	}
	return !g.strict || m.Code(m.LastOp(m.FirstBlock(owner))) != spirv.OpSwitch
}

// describe returns a key that alike blocks share, or "" if b cannot be merged.
func (g *blockMerger) describe(b ir.Block) (string, candidate) {
	m, c := g.m, candidate{block: b}
	if !g.mayMerge(b) {
		return "", c
	}
	key, local := fmt.Append(nil, m.Owner(b)), map[ir.Value]int{}
	define := func(v ir.Value) bool {
		local[v] = len(local) + 1
		key = fmt.Appendf(key, " t%d", m.Type(v))
		for use := range m.Uses(v) {
			if m.BlockOf(use.Op) != b {
				return false
			}
		}
		return true
	}
	for _, arg := range m.BlockArgs(b) {
		if !define(arg) {
			return "", c
		}
	}
	for op := range m.Ops(b) {
		if m.FirstBlock(op) != 0 || g.strict && !isPerInvocation(m, op) {
			return "", c
		}
		key = fmt.Appendf(key, ";%d %v %#v", m.Code(op), m.Lits(op), m.Attrs(op))
		for _, s := range m.Successors(op) {
			key = fmt.Appendf(key, " ^%d", s.Block)
		}
		for use, v := range m.Operands(op) {
			switch {
			case local[v] != 0:
				key = fmt.Appendf(key, " l%d", local[v])
			case g.mayVary(use, v):
				key, c.uses, c.values = fmt.Appendf(key, " a%d", m.Type(v)), append(c.uses, use), append(c.values, v)
			default:
				key = fmt.Appendf(key, " v%d", v)
			}
		}
		if !define(op) || slices.ContainsFunc(m.Results(op), func(v ir.Value) bool { return !define(v) }) {
			return "", c
		}
	}
	return string(key), c
}

// isPerInvocation reports whether op does the same whichever invocations run it together.
func isPerInvocation(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpLoad || m.Code(op) == spirv.OpStore || m.Traits(op).Has(ir.Pure|ir.Terminator)
}

// mayVary reports whether a block argument could take the place of v at a use.
func (g *blockMerger) mayVary(use ir.Use, v ir.Value) bool {
	m := g.m
	switch code, class := m.Code(use.Op), m.Code(use.Op).Info().Class; {
	case m.BlockOf(v) == 0 || m.Name(v) != "": // it is written in place
		return false
	case g.strict && !isScalarOrVector(m, m.Type(v)):
		return false
	case m.Code(v) != spirv.OpInlineConstant && m.Code(v) != spirv.OpReferenceOf:
		return code != spirv.OpVariable
	default: // a member's index, an offset, a cluster size or an initializer must stay a constant
		return code == spirv.OpStore || class != spirv.ClassMemory && class != spirv.ClassImage && class != spirv.ClassNonUniform
	}
}

// shareBranch reports whether one branch leads to two blocks of a group.
func (g *blockMerger) shareBranch(group []candidate) bool {
	seen := map[ir.Op]bool{}
	for _, c := range group {
		for _, e := range g.incoming[c.block] {
			if seen[e.branch] {
				return true
			}
			seen[e.branch] = true
		}
	}
	return false
}

// merge leads the branches to all blocks of a group to the first, and reports whether it could.
func (g *blockMerger) merge(group []candidate) bool {
	if slices.ContainsFunc(group, func(c candidate) bool { return g.stale[c.block] }) {
		return false
	}
	m, kept := g.m, group[0]
	if declaredVersion(m, m.Owner(kept.block)) >= spirv.Version1_6 && g.shareBranch(group) {
		return false // from 1.6 on, the targets of a branch must differ
	}
	var passed []int // for each new argument, the index of a use that it serves
	args := map[string]ir.Value{}
	for i, use := range kept.uses {
		values := make([]ir.Value, len(group))
		for j, c := range group {
			values[j] = c.values[i]
		}
		if !slices.ContainsFunc(values, func(v ir.Value) bool { return v != values[0] }) {
			continue
		}
		key := fmt.Sprint(values)
		if args[key] == 0 {
			args[key], passed = m.AddBlockArg(kept.block, m.Type(values[0])), append(passed, i)
		}
		m.SetUse(use, args[key])
	}
	for _, c := range group {
		for _, e := range g.incoming[c.block] {
			if m.Code(e.branch) == spirv.OpNone {
				continue
			}
			values := slices.Clone(m.Passed(m.Successors(e.branch)[e.index]))
			for _, i := range passed {
				values = append(values, c.values[i])
			}
			m.SetSuccessor(e.branch, e.index, kept.block, values...)
			g.stale[m.BlockOf(e.branch)] = true
		}
	}
	for _, c := range group[1:] {
		m.EraseBlock(c.block)
	}
	return true
}
