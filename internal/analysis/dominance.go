package analysis

import (
	"github.com/spvkit/spvkit/internal/dominators"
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
	m      *ir.Module
	places ir.Table[ir.Value, stretchPlace]
	starts ir.Table[ir.Block, stretchID]
	lasts  []ir.Op // by stretch: the terminator, selection or loop that ends it
	tree   dominators.Tree
	ops    uint32
}

// stretchID is a node of the graph. Zero is the function's entry.
type stretchID uint32

type stretchPlace struct {
	node  stretchID
	order uint32
}

// Compute analyses a function that has a body, and whose branches stay inside it.
// It takes near-linear time. The answers hold until the function changes.
func (d *Dominance) Compute(m *ir.Module, function ir.Op) {
	d.m, d.ops = m, 0
	d.lasts = ir.Grow(d.lasts[:0], 3*m.NumBlocks()/2) // each region adds a node to those of its blocks, and has two at least
	d.places.At(ir.Value(m.NumOps()))
	d.starts.At(ir.Block(m.NumBlocks()))
	d.cut(function)
	d.connect()
	d.tree.Compute(&m.Poller)
	d.m = nil // d may outlive it
}

// Reachable reports whether some path from the function's entry leads to op.
func (d *Dominance) Reachable(op ir.Op) bool { return d.tree.Reaches(int(d.places.Get(op).node)) }

// Dominates reports whether every path to user passes the definition of v first.
// If no path leads there, only their order in one block counts.
// Both must be in the function.
func (d *Dominance) Dominates(v ir.Value, user ir.Op) bool {
	from, to := d.places.Get(v), d.places.Get(user)
	if from.node == to.node {
		return from.order < to.order
	}
	return !d.tree.Reaches(int(to.node)) || d.tree.Dominates(int(from.node), int(to.node))
}

// Rank sorts reachable ops so that each is followed at once by all that it dominates.
func (d *Dominance) Rank(op ir.Op) uint64 {
	place := d.places.Get(op)
	return uint64(d.tree.Rank(int(place.node)))<<32 | uint64(place.order)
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
			d.lasts[node] = op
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
	node := stretchID(len(d.lasts))
	d.lasts = append(d.lasts, 0)
	for _, v := range values {
		d.places.Set(v, stretchPlace{node: node})
	}
	return node
}

func (d *Dominance) connect() {
	m := d.m
	d.tree.Reset(len(d.lasts))
	for node := range stretchID(len(d.lasts)) {
		switch last := d.lasts[node]; {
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

func (d *Dominance) addEdge(from, to stretchID) { d.tree.AddEdge(int(from), int(to)) }
