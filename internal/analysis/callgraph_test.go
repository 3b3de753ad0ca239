package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// graphOf makes a module in which function i names those of functions and variables that edges(i) lists by their index.
func graphOf(functions, variables int, edges func(i int) []int) (*ir.Module, []ir.Op) {
	m := ir.NewModule()
	m.Root = m.NewOp(spirv.OpModule, 0, nil, nil)
	top := m.AtEnd(m.AddBlock(m.Root), m.Root)
	var nodes []ir.Op
	for range functions {
		nodes = append(nodes, top.Op(spirv.OpFunction, m.FunctionType(nil, nil)))
	}
	for range variables {
		nodes = append(nodes, top.Variable("", ir.U32, spirv.StorageClassPrivate))
	}
	for i, function := range nodes[:functions] {
		b := m.AtEnd(m.AddBlock(function), function)
		for _, target := range edges(i) {
			if target < functions {
				b.Op(spirv.OpFunctionCall, ir.Void, nodes[target])
			} else {
				b.Load(nodes[target])
			}
		}
	}
	return m, nodes
}

// The answers are held against a plain search, on random graphs with and without cycles.
func TestCallGraph(t *testing.T) {
	var g analysis.CallGraph
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		functions, variables := 1+random.IntN(20), 1+random.IntN(40)
		edges := make([][]int, functions)
		for i := range edges {
			first := (i + 1) * int(seed%2) // odd seeds have no cycles
			for range random.IntN(7) {
				edges[i] = append(edges[i], first+random.IntN(functions+variables-first))
			}
		}
		m, nodes := graphOf(functions, variables, func(i int) []int { return edges[i] })
		g.Reset(m)
		var order []ir.Op
		for i, function := range nodes[:functions] {
			order = append(order, g.Reach(function)...)
			reached, want := map[int]bool{}, []ir.Value{}
			for todo := slices.Clone(edges[i]); len(todo) > 0; todo = todo[1:] {
				if at := todo[0]; !reached[at] && at < functions {
					todo = append(todo, edges[at]...)
				} else if !reached[at] {
					want = append(want, nodes[at])
				}
				reached[todo[0]] = true
			}
			got, _ := g.AppendVariables(nil, function)
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) || g.IsRecursive(function) != reached[i] {
				t.Fatalf("seed %d, function %d: variables %v and recursion %t, want %v and %t", seed, i, got, g.IsRecursive(function), want, reached[i])
			}
			for _, callee := range edges[i] {
				if callee < functions && !reached[i] && slices.Index(order, nodes[callee]) > slices.Index(order, function) {
					t.Fatalf("seed %d: function %d comes before its callee %d", seed, i, callee)
				}
			}
		}
		if len(order) != functions {
			t.Fatalf("seed %d: %d functions were reached, want %d", seed, len(order), functions)
		}
	}
}

func TestChainOfCallsIsWalkedOnce(t *testing.T) {
	const length, variables = 1000, 50
	m, nodes := graphOf(length, variables, func(i int) (targets []int) {
		for target := i + 1; target == i+1 || i == length-1 && target < length+variables; target++ {
			targets = append(targets, target)
		}
		return targets
	})
	var g analysis.CallGraph
	g.Reset(m)
	if got, steps := g.AppendVariables(nil, nodes[0]); len(got) != variables || steps > 2*variables {
		t.Errorf("got %d variables in %d steps", len(got), steps)
	}
}

func TestManySearchesShareOneChain(t *testing.T) {
	const length, variables = 4000, 40
	m, nodes := graphOf(length, variables, func(i int) []int { return []int{i + 1, length + i%variables} })
	var g analysis.CallGraph
	g.Reset(m)
	total := 0
	for _, function := range nodes[:length-variables] {
		got, steps := g.AppendVariables(nil, function)
		if total += steps; len(got) != variables {
			t.Fatalf("got %d variables", len(got))
		}
	}
	if total > 10*length*variables {
		t.Errorf("the searches took %d steps", total)
	}
}
