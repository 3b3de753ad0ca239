package analysis

import "github.com/spvkit/spvkit/internal/ir"

// Rank sorts reachable ops so that each is followed at once by all that it dominates.
func (d *Dominance) Rank(op ir.Op) uint64 {
	place := d.places.Get(op)
	return uint64(d.nodes[place.node].enter)<<32 | uint64(place.order)
}

// SameStretch reports whether two ops will be in one block of a binary.
func (d *Dominance) SameStretch(a, b ir.Op) bool { return d.places.Get(a).node == d.places.Get(b).node }
