// Package dominators finds the dominator tree of a graph, in near-linear time.
//
// It assumes that the nodes are numbered from zero, which is the entry.
package dominators

import (
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
)

// Tree is a graph and, once computed, its dominators. The zero Tree is ready for Reset, and keeps its memory between uses.
type Tree struct {
	// Inside, a node's index is one more than its number, so that zero is none.
	nodes   []node
	edges   []edge
	visited []uint32 // in the preorder of a depth-first search
	stack   []uint32
}

type node struct {
	out, in uint32 // the heads of its lists of edges

	// The state of Lengauer and Tarjan's algorithm.
	number, semi                uint32 // in preorder; zero if unreachable
	parent, ancestor, best      uint32
	bucket, nextInBucket, above uint32 // above ends as the immediate dominator

	// The nodes that it dominates have the ranks from rank up to rank+size.
	rank, size, free uint32
}

type edge struct{ from, to, nextOut, nextIn uint32 }

// Reset begins a graph of n nodes without edges.
func (t *Tree) Reset(n int) {
	t.nodes, t.edges = append(t.nodes[:0], make([]node, n+1)...), append(slices.Grow(t.edges[:0], 2*n), edge{})
}

// AddEdge adds an edge.
func (t *Tree) AddEdge(from, to int) {
	a, b, index := &t.nodes[from+1], &t.nodes[to+1], uint32(len(t.edges))
	t.edges = append(t.edges, edge{uint32(from + 1), uint32(to + 1), a.out, b.in})
	a.out, b.in = index, index
}

// Reaches reports whether some path leads from the entry to n.
func (t *Tree) Reaches(n int) bool { return t.nodes[n+1].number != 0 }

// Parent returns the immediate dominator of n, or -1 for the entry and for what it does not reach.
func (t *Tree) Parent(n int) int { return int(t.nodes[n+1].above) - 1 }

// Dominates reports whether every path to b, which must be reached, passes a.
func (t *Tree) Dominates(a, b int) bool {
	return t.nodes[b+1].rank-t.nodes[a+1].rank < t.nodes[a+1].size
}

// Rank sorts the nodes that are reached so that each is followed at once by all that it dominates.
func (t *Tree) Rank(n int) uint32 { return t.nodes[n+1].rank }

// Order yields the nodes that are reached, each after those that dominate it.
func (t *Tree) Order() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, index := range t.visited[1:] {
			if !yield(int(index) - 1) {
				return
			}
		}
	}
}

// Compute finds the dominators. The graph can then take no more edges.
func (t *Tree) Compute(poller *diag.Poller) {
	t.search()
	t.findDominators(poller)
	t.rank()
}

// search numbers the nodes depth first, and uses up their lists of edges out.
func (t *Tree) search() {
	t.visited = append(slices.Grow(t.visited[:0], len(t.nodes)), 0)
	t.visit(1, 0)
	for at := uint32(1); at != 0; {
		n := &t.nodes[at]
		if n.out == 0 {
			at = n.parent
			continue
		}
		e := &t.edges[n.out]
		if n.out = e.nextOut; t.nodes[e.to].number == 0 {
			t.visit(e.to, at)
			at = e.to
		}
	}
}

func (t *Tree) visit(index, parent uint32) {
	n := &t.nodes[index]
	n.number = uint32(len(t.visited))
	n.semi, n.parent, n.best, n.size = n.number, parent, index, 1
	t.visited = append(t.visited, index)
}

// findDominators is Lengauer and Tarjan's algorithm with path compression. The
// usual iterative one is quadratic on a long chain of early exits.
func (t *Tree) findDominators(poller *diag.Poller) {
	nodes := t.nodes
	for _, id := range slices.Backward(t.visited[2:]) {
		poller.Tick()
		node := &nodes[id]
		for e := node.in; e != 0; e = t.edges[e].nextIn {
			if from := t.edges[e].from; nodes[from].number != 0 {
				node.semi = min(node.semi, nodes[t.leastAbove(from)].semi)
			}
		}
		semi, parent := &nodes[t.visited[node.semi]], &nodes[node.parent]
		node.nextInBucket, semi.bucket = semi.bucket, id
		node.ancestor = node.parent
		for waiting := parent.bucket; waiting != 0; waiting = nodes[waiting].nextInBucket {
			nodes[waiting].above = node.parent
			if least := t.leastAbove(waiting); nodes[least].semi < nodes[waiting].semi {
				nodes[waiting].above = least
			}
		}
		parent.bucket = 0
	}
	for _, id := range t.visited[2:] {
		if node := &nodes[id]; node.above != t.visited[node.semi] {
			node.above = nodes[node.above].above
		}
	}
}

// leastAbove returns the node with the least semidominator on the way up from id.
func (t *Tree) leastAbove(id uint32) uint32 {
	nodes := t.nodes
	t.stack = t.stack[:0]
	for at := id; nodes[nodes[at].ancestor].ancestor != 0; at = nodes[at].ancestor {
		t.stack = append(t.stack, at)
	}
	for _, at := range slices.Backward(t.stack) {
		node := &nodes[at]
		ancestor := &nodes[node.ancestor]
		if nodes[ancestor.best].semi < nodes[node.best].semi {
			node.best = ancestor.best
		}
		node.ancestor = ancestor.ancestor
	}
	return nodes[id].best
}

// rank gives each subtree of the dominator tree a range of numbers.
func (t *Tree) rank() {
	nodes := t.nodes
	for _, id := range slices.Backward(t.visited[2:]) {
		nodes[nodes[id].above].size += nodes[id].size
	}
	for _, id := range t.visited[1:] {
		node := &nodes[id]
		above := &nodes[node.above]
		node.rank, node.free = above.free, above.free+1
		above.free += node.size
	}
}
