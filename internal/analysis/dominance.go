package analysis

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Dominance says which ops of a function run before which on every path.
//
// Its graph has a node for each stretch of a block between selections and
// loops: a branch out of several regions skips the rest of the blocks around
// it, so an op after a region need not dominate what the op before it does.
//
// The zero Dominance is ready for Compute, and keeps its memory between uses.
type Dominance struct {
	m       *ir.Module
	places  ir.Table[ir.Value, stretchPlace]
	starts  ir.Table[ir.Block, stretchID]
	nodes   []stretch
	edges   []stretchEdge
	visited []stretchID // in the preorder of a depth-first search
	stack   []stretchID
	ops     uint32
}

// stretchID indexes Dominance.nodes. Zero is none, and one the function's entry.
type stretchID uint32

type stretchPlace struct {
	node  stretchID
	order uint32
}

type stretch struct {
	last    ir.Op  // the terminator, selection or loop that ends it
	out, in uint32 // the heads of its lists of edges

	// The state of Lengauer and Tarjan's algorithm.
	number, semi                uint32 // in preorder; zero if unreachable
	parent, ancestor, best      stretchID
	bucket, nextInBucket, above stretchID // above ends as the immediate dominator

	// The nodes that it dominates are numbered from enter up to enter+size.
	enter, size, free uint32
}

type stretchEdge struct {
	from, to        stretchID
	nextOut, nextIn uint32
}

// Compute analyses a function that has a body, and whose branches stay inside it.
// It takes near-linear time. The answers hold until the function changes.
func (d *Dominance) Compute(m *ir.Module, function ir.Op) {
	d.m, d.ops = m, 0
	// Each region adds a node and two edges to those of its blocks, and has two blocks at least.
	d.nodes = append(ir.Grow(d.nodes[:0], 3*m.NumBlocks()/2), stretch{})
	d.edges = append(ir.Grow(d.edges[:0], m.NumEdges()+m.NumBlocks()), stretchEdge{})
	d.places.At(ir.Value(m.NumOps()))
	d.starts.At(ir.Block(m.NumBlocks()))
	d.cut(function)
	d.connect()
	d.search()
	d.findDominators()
	d.numberTree()
	d.m = nil // d may outlive it
}

// Reachable reports whether some path from the function's entry leads to op.
func (d *Dominance) Reachable(op ir.Op) bool { return d.nodes[d.places.Get(op).node].number != 0 }

// Dominates reports whether every path to user passes the definition of v first.
// If no path leads there, only their order in one block counts.
// Both must be in the function.
func (d *Dominance) Dominates(v ir.Value, user ir.Op) bool {
	from, to := d.places.Get(v), d.places.Get(user)
	if from.node == to.node {
		return from.order < to.order
	}
	a, b := &d.nodes[from.node], &d.nodes[to.node]
	return b.number == 0 || b.enter-a.enter < a.size
}

// Rank sorts reachable ops so that each is followed at once by all that it dominates.
func (d *Dominance) Rank(op ir.Op) uint64 {
	place := d.places.Get(op)
	return uint64(d.nodes[place.node].enter)<<32 | uint64(place.order)
}

// SameStretch reports whether two ops will be in one block of a binary.
func (d *Dominance) SameStretch(a, b ir.Op) bool { return d.places.Get(a).node == d.places.Get(b).node }

// cut makes the nodes of a region.
func (d *Dominance) cut(region ir.Op) {
	m := d.m
	for b := m.FirstBlock(region); b != 0; b = m.NextBlock(b) {
		node := d.begin(m.BlockArgs(b))
		d.starts.Set(b, node)
		for op := m.FirstOp(b); op != 0; op = m.Next(op) {
			d.ops++
			m.Tick()
			d.places.Set(op, stretchPlace{node, d.ops})
			d.nodes[node].last = op
			if m.FirstBlock(op) != 0 {
				d.cut(op)
				node = d.begin(m.Results(op))
			} else if m.Code(op) == spirv.OpFuncCall || m.Code(op) == spirv.OpForeign {
				for _, result := range m.Results(op) {
					d.places.Set(result, stretchPlace{node, d.ops})
				}
			}
		}
	}
}

// begin makes a node at whose start some values are defined.
func (d *Dominance) begin(values []ir.Value) stretchID {
	node := stretchID(len(d.nodes))
	d.nodes = append(d.nodes, stretch{})
	for _, v := range values {
		d.places.Set(v, stretchPlace{node: node})
	}
	return node
}

func (d *Dominance) connect() {
	m := d.m
	for node := stretchID(1); int(node) < len(d.nodes); node++ {
		switch last := d.nodes[node].last; {
		case m.FirstBlock(last) != 0:
			d.addEdge(node, d.starts.Get(m.FirstBlock(last)))
			if code := m.Code(last); code == spirv.OpForeign || code == spirv.OpForeignRegion {
				d.skipRegion(node, last)
			}
		case m.Code(last) == spirv.OpMerge || m.Code(last) == spirv.OpYield:
			if after := m.Next(m.Parent(last)); after != 0 {
				d.addEdge(node, d.places.Get(after).node)
			}
		default:
			for _, s := range m.Successors(last) {
				d.addEdge(node, d.starts.Get(s.Block))
			}
		}
	}
}

// skipRegion adds the edges past a foreign op, whose regions may not run at all.
func (d *Dominance) skipRegion(node stretchID, op ir.Op) {
	if after := d.m.Next(op); after != 0 {
		d.addEdge(node, d.places.Get(after).node)
	}
	for _, s := range d.m.Successors(op) {
		d.addEdge(node, d.starts.Get(s.Block))
	}
}

func (d *Dominance) addEdge(from, to stretchID) {
	index := uint32(len(d.edges))
	d.edges = append(d.edges, stretchEdge{from, to, d.nodes[from].out, d.nodes[to].in})
	d.nodes[from].out, d.nodes[to].in = index, index
}

// search numbers the nodes depth first, and uses up their lists of edges out.
func (d *Dominance) search() {
	d.visited = append(ir.Grow(d.visited[:0], len(d.nodes)), 0)
	d.visit(1, 0)
	for at := stretchID(1); at != 0; {
		node := &d.nodes[at]
		if node.out == 0 {
			at = node.parent
			continue
		}
		edge := &d.edges[node.out]
		if node.out = edge.nextOut; d.nodes[edge.to].number == 0 {
			d.visit(edge.to, at)
			at = edge.to
		}
	}
}

func (d *Dominance) visit(id, parent stretchID) {
	node := &d.nodes[id]
	node.number = uint32(len(d.visited))
	node.semi, node.parent, node.best, node.size = node.number, parent, id, 1
	d.visited = append(d.visited, id)
}

// findDominators is Lengauer and Tarjan's algorithm with path compression. The
// usual iterative one is quadratic on a long chain of early exits.
func (d *Dominance) findDominators() {
	nodes := d.nodes
	for _, id := range slices.Backward(d.visited[2:]) {
		d.m.Tick()
		node := &nodes[id]
		for e := node.in; e != 0; e = d.edges[e].nextIn {
			if from := d.edges[e].from; nodes[from].number != 0 {
				node.semi = min(node.semi, nodes[d.leastAbove(from)].semi)
			}
		}
		semi, parent := &nodes[d.visited[node.semi]], &nodes[node.parent]
		node.nextInBucket, semi.bucket = semi.bucket, id
		node.ancestor = node.parent
		for waiting := parent.bucket; waiting != 0; waiting = nodes[waiting].nextInBucket {
			nodes[waiting].above = node.parent
			if least := d.leastAbove(waiting); nodes[least].semi < nodes[waiting].semi {
				nodes[waiting].above = least
			}
		}
		parent.bucket = 0
	}
	for _, id := range d.visited[2:] {
		if node := &nodes[id]; node.above != d.visited[node.semi] {
			node.above = nodes[node.above].above
		}
	}
}

// leastAbove returns the node with the least semidominator on the way up from id.
func (d *Dominance) leastAbove(id stretchID) stretchID {
	nodes := d.nodes
	d.stack = d.stack[:0]
	for at := id; nodes[nodes[at].ancestor].ancestor != 0; at = nodes[at].ancestor {
		d.stack = append(d.stack, at)
	}
	for _, at := range slices.Backward(d.stack) {
		node := &nodes[at]
		ancestor := &nodes[node.ancestor]
		if nodes[ancestor.best].semi < nodes[node.best].semi {
			node.best = ancestor.best
		}
		node.ancestor = ancestor.ancestor
	}
	return nodes[id].best
}

// numberTree gives each subtree of the dominator tree a range of numbers.
func (d *Dominance) numberTree() {
	nodes := d.nodes
	for _, id := range slices.Backward(d.visited[2:]) {
		nodes[nodes[id].above].size += nodes[id].size
	}
	for _, id := range d.visited[1:] {
		node := &nodes[id]
		above := &nodes[node.above]
		node.enter, node.free = above.free, above.free+1
		above.free += node.size
	}
}
