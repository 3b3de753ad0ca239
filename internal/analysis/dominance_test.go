package analysis

import (
	"math/rand/v2"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// reachesAvoiding is the definition of dominance, turned around.
func reachesAvoiding(m *ir.Module, from, to, avoided ir.Block, seen map[ir.Block]bool) bool {
	if from == avoided || seen[from] {
		return false
	}
	seen[from] = true
	found := from == to
	for _, s := range m.Successors(m.LastOp(from)) {
		found = found || reachesAvoiding(m, s.Block, to, avoided, seen)
	}
	return found
}

func TestDominanceOfRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var d Dominance
	for graph := range 500 {
		m := ir.NewModule()
		function := m.NewOp(spirv.OpFunction, 0, nil, nil)
		blocks := make([]ir.Block, 2+random.IntN(14))
		for i := range blocks {
			blocks[i] = m.AddBlock(function)
		}
		for _, b := range blocks {
			branch := m.AtEnd(b, function).Op(spirv.OpSwitch, 0)
			for range 1 + random.IntN(3) {
				m.AddSuccessor(branch, blocks[1+random.IntN(len(blocks)-1)])
			}
		}
		d.Compute(m, function)
		for _, a := range blocks {
			if got, want := d.Reachable(m.LastOp(a)), reachesAvoiding(m, blocks[0], a, 0, map[ir.Block]bool{}); got != want {
				t.Fatalf("graph %d: block %d reachable: got %t", graph, a, got)
			}
			for _, b := range blocks {
				want := a != b && !reachesAvoiding(m, blocks[0], b, a, map[ir.Block]bool{})
				if got := d.Dominates(m.LastOp(a), m.LastOp(b)); got != want {
					t.Fatalf("graph %d: block %d dominates block %d: got %t", graph, a, b, got)
				}
			}
		}
	}
}

func TestDominanceWithAnExitFromTwoRegions(t *testing.T) {
	m := ir.NewModule()
	function := m.NewOp(spirv.OpFunction, 0, nil, nil)
	top := m.AtEnd(m.AddBlock(function), function)
	outer, then, otherwise := top.If(m.ConstBool(true))
	otherwise.Op(spirv.OpReturn, 0)
	before := then.Op(spirv.OpUndef, ir.F32)
	inner, exit, stay := then.If(m.ConstBool(true))
	exit.Branch(outer.Merge)
	stay.Branch(inner.Merge)
	after := then.Op(spirv.OpUndef, ir.F32)
	then.Branch(outer.Merge)
	end := top.Op(spirv.OpReturn, 0)

	var d Dominance
	d.Compute(m, function)
	if !d.Dominates(before, end) || !d.Dominates(before, after) {
		t.Error("what comes before the inner selection must dominate all that follows")
	}
	if d.Dominates(after, end) {
		t.Error("what comes after the inner selection is skipped by the exit")
	}
}
