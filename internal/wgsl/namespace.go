package wgsl

import (
	"hash/maphash"

	"github.com/spvkit/spvkit/internal/ir"
)

// A scope is the function or struct that a name belongs to.
type scope uint32

const moduleScope = ^scope(0)

// namespace records the names in use. Nothing shadows anything, so a value can
// be written wherever its declaration is in scope. It is a hash table of its
// own since most modules have few names, and a map takes longer to clear and fill.
type namespace struct {
	claims []claim
	slots  []uint32 // indexes in claims plus one; at most half are in use
	seed   maphash.Seed
}

type claim struct {
	name
	owner scope
	// tried is the last suffix that a collision with this name went on to, in the scope triedIn.
	tried   uint32
	triedIn scope
}

func (space *namespace) reset() {
	if space.slots == nil {
		space.seed = maphash.MakeSeed()
	}
	space.claims, space.slots = space.claims[:0], ir.Zeroed(space.slots, 128)
}

// slot returns where the claim to n is, or would go.
func (space *namespace) slot(n name) *uint32 {
	for i := maphash.String(space.seed, n.base) + uint64(n.suffix)*0x9e3779b97f4a7c15>>32; ; i++ {
		if slot := &space.slots[i&uint64(len(space.slots)-1)]; *slot == 0 || space.claims[*slot-1].name == n {
			return slot
		}
	}
}

// claim returns the index of the claim to n, which has no owner if it is new.
func (space *namespace) claim(n name) uint32 {
	if 2*len(space.claims) >= len(space.slots) {
		space.slots = ir.Zeroed(space.slots, 4*len(space.slots))
		for i := range space.claims {
			*space.slot(space.claims[i].name) = uint32(i + 1)
		}
	}
	slot := space.slot(n)
	if *slot == 0 {
		space.claims = append(ir.Grow(space.claims, 1), claim{name: n})
		*slot = uint32(len(space.claims))
	}
	return *slot - 1
}

// take gives owner the name n, or if that is in use in the current scope, n with a higher suffix.
func (space *namespace) take(n name, owner, current scope) name {
	first := space.claim(n)
	free := first
	for space.claims[free].owner == moduleScope || space.claims[free].owner == current {
		wanted := &space.claims[first]
		if wanted.triedIn != current {
			wanted.tried, wanted.triedIn = n.suffix, current
		}
		wanted.tried++
		free = space.claim(name{n.base, wanted.tried})
	}
	space.claims[free].owner = owner
	return space.claims[free].name
}
