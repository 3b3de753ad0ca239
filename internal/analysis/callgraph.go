package analysis

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A CallGraph says which functions and global variables each function refers to, directly or
// through its calls. It reads a function when first asked about it, and does not notice later
// changes. The zero CallGraph is ready for Reset, and keeps its memory between modules.
type CallGraph struct {
	// Ignores, if set, says which storage classes AppendVariables leaves out. Set it after Reset.
	Ignores func(spirv.StorageClass) bool

	m     *ir.Module
	index []uint32 // of a function or a global variable, its place in nodes
	nodes []graphNode
	lists []ir.Op // the pool of the nodes' lists

	stack     []ir.Op // of Tarjan's algorithm
	postorder []ir.Op
	visits    int32
	stamp     uint32 // of the list being built or the search under way

	// few is how many shortcuts a callee may have for them to stand in for it. It grows when searches have
	// wasted more steps than making the shortcuts anew can take.
	few               uint32
	wasted, usedLinks int
}

type graphNode struct {
	references, shortcuts list
	shortcutsFor          uint32 // the value of CallGraph.few for which they were made
	read                  bool
	recursive             bool
	number                int32 // from 1 by first visit, and -1 once in postorder
	stamp                 uint32
}

type list struct{ start, end uint32 }

// Reset starts on another module, or on one that has changed.
func (g *CallGraph) Reset(m *ir.Module) {
	g.m, g.Ignores, g.visits, g.stamp = m, nil, 0, 0
	g.few, g.wasted, g.usedLinks = 16, 0, 0
	g.index = ir.Zeroed(g.index, m.NumOps())
	count := uint32(1)
	for _, code := range &graphCodes {
		for op := range m.Each(code) {
			if code != spirv.OpUntypedVariableKHR || m.Function(op) == 0 {
				g.index[op] = count
				count++
			}
		}
	}
	g.nodes, g.lists, g.postorder = ir.Zeroed(g.nodes, int(count)), g.lists[:0], g.postorder[:0]
}

// Rewind has Reach start afresh, on a module that is the one of the last Reset, or a clone of it.
func (g *CallGraph) Rewind(m *ir.Module) {
	for _, function := range g.postorder {
		g.node(function).number = 0
	}
	g.m, g.visits, g.postorder = m, 0, g.postorder[:0]
}

// node returns the record of a function or a global variable.
func (g *CallGraph) node(op ir.Op) *graphNode {
	return &g.nodes[g.index[op]]
}

func (g *CallGraph) items(l list) []ir.Op { return g.lists[l.start:l.end:l.end] }

// Record starts the references of a function, and Refer adds each. They are for a caller that
// goes through every operand anyway, so that the function need not be read again.
func (g *CallGraph) Record(function ir.Op) {
	end, n := uint32(len(g.lists)), g.node(function)
	n.references, n.read = list{end, end}, true
	g.stamp++
}

// Refer notes that the function last given to Record refers to a function or a global variable.
func (g *CallGraph) Refer(function, target ir.Op) {
	if g.firstSight(target) {
		g.lists = append(ir.Grow(g.lists, 1), target)
		g.node(function).references.end++
	}
}

// firstSight reports whether op has not been met since the stamp last changed.
func (g *CallGraph) firstSight(op ir.Op) bool {
	n := g.node(op)
	first := n.stamp != g.stamp
	n.stamp = g.stamp
	return first
}

// References returns the functions and global variables that a function itself names: each once, in order.
func (g *CallGraph) References(function ir.Op) []ir.Op {
	if !g.node(function).read {
		g.read(function)
	}
	return g.items(g.node(function).references)
}

var graphCodes = [...]spirv.Op{spirv.OpFunction, spirv.OpFuncFunc, spirv.OpGraphARM, spirv.OpGlobalVariable, spirv.OpUntypedVariableKHR}

func (g *CallGraph) read(function ir.Op) {
	m := g.m
	g.Record(function)
	for op := range m.Walk(function) {
		for _, v := range m.Operands(op) {
			if g.index[v] != 0 {
				g.Refer(function, v)
			}
		}
	}
}

// Reach returns the functions that a function leads to, itself included, but for those that an
// earlier call has returned. Each comes after those that it calls, as far as cycles allow.
func (g *CallGraph) Reach(function ir.Op) []ir.Op {
	start := len(g.postorder)
	if g.node(function).number == 0 {
		g.visit(function)
	}
	return g.postorder[start:]
}

// visit is Tarjan's search for strongly connected components. It returns the
// lowest number on the stack that a function leads to.
func (g *CallGraph) visit(function ir.Op) (lowest int32) {
	g.visits++
	g.m.Tick()
	lowest, start := g.visits, len(g.stack)
	g.node(function).number, g.stack = lowest, append(g.stack, function)
	for _, callee := range g.References(function) {
		if !ir.IsFunction(g.m.Code(callee)) {
			continue
		}
		reached := g.node(callee).number
		if reached == 0 {
			reached = g.visit(callee)
		}
		if g.node(callee).number > 0 {
			lowest, g.node(function).recursive = min(lowest, reached), true
		}
	}
	if lowest == g.node(function).number {
		for _, member := range g.stack[start:] {
			g.node(member).number, g.postorder = -1, append(g.postorder, member)
		}
		g.stack = g.stack[:start]
	}
	return lowest
}

// IsRecursive reports whether a function that Reach has returned leads back to itself.
func (g *CallGraph) IsRecursive(function ir.Op) bool { return g.node(function).recursive }

// AppendVariables appends each global variable that a function uses, itself or through calls.
// It also returns the steps that this took, for a caller that limits its work.
func (g *CallGraph) AppendVariables(variables []ir.Value, function ir.Op) (_ []ir.Value, steps int) {
	if g.wasted > 4*int(g.few)*g.usedLinks {
		g.few, g.wasted, g.usedLinks = 4*g.few, 0, 0
	}
	start := len(variables)
	g.shortcuts(function)
	g.stamp++
	g.stack = append(g.stack, function)
	for len(g.stack) > 0 {
		next := g.items(g.node(g.stack[len(g.stack)-1]).shortcuts)
		g.stack, steps = g.stack[:len(g.stack)-1], steps+len(next)
		for _, op := range next {
			switch {
			case !g.firstSight(op):
			case ir.IsFunction(g.m.Code(op)):
				g.stack = append(g.stack, op)
			default:
				variables = append(variables, op)
			}
		}
	}
	g.wasted += max(0, steps-2*(len(variables)-start))
	return variables, steps
}

// shortcuts works out the references of a function with each callee that has few replaced by
// those. Many entry points above one long chain of calls then need not each walk it.
func (g *CallGraph) shortcuts(function ir.Op) {
	if g.node(function).shortcutsFor == g.few {
		return
	}
	references := g.References(function)
	n := g.node(function)
	n.shortcuts, n.shortcutsFor = n.references, g.few // which serves a cycle back to it
	g.usedLinks += len(references)
	g.m.Ticks(len(references))
	for _, target := range references {
		if ir.IsFunction(g.m.Code(target)) {
			g.shortcuts(target)
		}
	}
	g.stamp++
	start := uint32(len(g.lists))
	for i, target := range references {
		standIns := references[i : i+1]
		if n := g.node(target); n.shortcutsFor == g.few && n.shortcuts.end-n.shortcuts.start <= g.few {
			standIns = g.items(n.shortcuts)
		}
		for _, op := range standIns {
			if g.firstSight(op) && (g.Ignores == nil || ir.IsFunction(g.m.Code(op)) || !g.Ignores(g.m.Storage(op))) {
				g.lists = append(ir.Grow(g.lists, 1), op)
			}
		}
	}
	g.node(function).shortcuts = list{start, uint32(len(g.lists))}
}
