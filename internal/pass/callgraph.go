package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func callsIn(m *ir.Module, function ir.Op) (calls []ir.Op) {
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpFunctionCall || m.Code(op) == spirv.OpFuncCall {
			calls = append(calls, op)
		}
	}
	return calls
}

// callGraph orders functions by Tarjan's algorithm for strongly connected components.
type callGraph struct {
	m *ir.Module
	// order has each function after those that it calls, as far as cycles allow.
	order     []ir.Op
	recursive map[ir.Op]bool

	number map[ir.Op]int // from 1 by first visit; -1 once in order
	stack  []ir.Op
}

func newCallGraph(m *ir.Module, root ir.Op) *callGraph {
	g := &callGraph{m: m, recursive: map[ir.Op]bool{}, number: map[ir.Op]int{}}
	for function := range bodies(m, root) {
		if g.number[function] == 0 {
			g.visit(function)
		}
	}
	return g
}

// visit returns the lowest number on the stack that a function leads to.
func (g *callGraph) visit(function ir.Op) (lowest int) {
	lowest, start := len(g.number)+1, len(g.stack)
	g.number[function], g.stack = lowest, append(g.stack, function)
	for _, call := range callsIn(g.m, function) {
		callee := g.m.Arg(call, 0)
		reached := g.number[callee]
		if reached == 0 && g.m.FirstBlock(callee) != 0 {
			reached = g.visit(callee)
		}
		if g.number[callee] > 0 {
			lowest, g.recursive[function] = min(lowest, reached), true
		}
	}
	if lowest == g.number[function] {
		for _, member := range g.stack[start:] {
			g.number[member], g.order = -1, append(g.order, member)
		}
		g.stack = g.stack[:start]
	}
	return lowest
}
