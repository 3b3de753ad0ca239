package pass

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// eliminateCommon replaces a pure op by an equal one that always runs before it,
// and drops unused ones.
//
//	%0 = IAdd %x, %y      %0 = IAdd %x, %y
//	%1 = IAdd %y, %x  =>
//	%2 = IMul %0, %1      %2 = IMul %0, %0
func eliminateCommon(m *ir.Module, root ir.Op) error {
	pooled := dominances.Get().(*pooledDominance)
	if pooled.ops > 1<<16+4*m.NumOps() { // the memory of a far larger module goes
		pooled = new(pooledDominance)
	}
	c := common{m: m, dominance: &pooled.Dominance}
	for function := range bodies(m, root) {
		c.simplify(function)
	}
	pooled.ops = max(pooled.ops, m.NumOps())
	dominances.Put(pooled)
	return nil
}

// dominances keeps tables as large as a module for pipelines that run the pass once for each function.
var dominances = sync.Pool{New: func() any { return new(pooledDominance) }}

type pooledDominance struct {
	analysis.Dominance
	ops int // of the largest module that it has served
}

type common struct {
	m         *ir.Module
	dominance *analysis.Dominance
	// known holds, for what an op computes, the ops that do so on the way down the dominator tree.
	known map[string][]ir.Op
	key   []byte
}

func (c *common) simplify(function ir.Op) {
	m := c.m
	c.dominance.Compute(m, function)
	c.known = ir.EmptyMap(c.known)
	type ranked struct {
		op   ir.Op
		rank uint64
	}
	var ops []ranked
	var unused []ir.Op
	for op := range m.Walk(function) {
		switch {
		case !isPure(m, op) || !c.dominance.Reachable(op) || m.Code(m.Parent(op)) == spirv.OpSpecConstantOperation:
		case m.IsUsed(op):
			ops = append(ops, ranked{op, c.dominance.Rank(op)})
		default:
			unused = append(unused, op)
		}
	}
	slices.SortFunc(ops, func(a, b ranked) int {
		m.TickAt(uint32(a.op))
		return cmp.Compare(a.rank, b.rank)
	})
	for _, r := range ops {
		op := r.op
		m.TickAt(uint32(op))
		c.key = c.key[:0]
		c.describe(op)
		equal := c.known[string(c.key)]
		for len(equal) > 0 && !c.dominance.Dominates(equal[len(equal)-1], op) {
			equal = equal[:len(equal)-1]
		}
		if len(equal) > 0 && c.canStandIn(equal[len(equal)-1], op) {
			m.Replace(op, equal[len(equal)-1])
		} else {
			equal = append(equal, op)
		}
		c.known[string(c.key)] = equal
	}
	for _, op := range unused {
		m.Erase(op)
	}
}

func (c *common) canStandIn(earlier, op ir.Op) bool {
	m := c.m
	// A sampled image must be used in the block that makes it (section 2.16.1).
	if m.Code(op) == spirv.OpSampledImage || isCollective(m.Code(op)) {
		return c.dominance.SameStretch(earlier, op)
	}
	// A value is visible only inside its own region.
	for m.Parent(op) != m.Parent(earlier) {
		// A foreign op may be isolated from what is around it.
		if op = m.Parent(op); !ir.IsConstruct(m.Code(op)) {
			return false
		}
	}
	return true
}

// describe adds to the key all that decides what op computes.
func (c *common) describe(op ir.Op) {
	m, args := c.m, c.m.Args(op)
	if isCommutative(m.Code(op)) && args[0] > args[1] {
		args = []ir.Value{args[1], args[0]}
	}
	c.add(uint32(m.Code(op)), uint32(m.Type(op)), uint32(len(args)), uint32(len(m.Lits(op))))
	for _, arg := range args {
		c.add(uint32(arg))
	}
	c.add(m.Lits(op)...)
	for _, a := range m.Attrs(op) {
		if !isNote(a) {
			c.add(uint32(a.Value), uint32(len(a.Name)))
			c.key = append(c.key, a.Name...)
		}
	}
	if wrapped := m.FirstOp(m.FirstBlock(op)); wrapped != 0 {
		c.describe(wrapped)
	}
}

func (c *common) add(words ...uint32) {
	for _, w := range words {
		c.key = binary.LittleEndian.AppendUint32(c.key, w)
	}
}
