package ir

import (
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
)

// census lists the ops of each instruction, so that a pass visits only those that it is about.
type census struct {
	codes   []spirv.Op // in the order first made
	lists   [spirv.NumOps]struct{ first, last uint32 }
	entries []censusEntry
}

// A censusEntry is stale once its op is erased or becomes another instruction.
type censusEntry struct {
	op   Op
	next uint32
}

func (c *census) reset() {
	for _, code := range c.codes {
		c.lists[code].first, c.lists[code].last = 0, 0
	}
	c.codes, c.entries = c.codes[:0], append(c.entries[:0], censusEntry{})
}

func (c *census) clone() census {
	return census{slices.Clone(c.codes), c.lists, slices.Clone(c.entries)}
}

func (c *census) add(code spirv.Op, op Op) uint32 {
	list, entry := &c.lists[code], uint32(len(c.entries))
	if list.last == 0 {
		c.codes, list.first = append(c.codes, code), entry
	}
	c.entries[list.last].next, list.last = entry, entry
	c.entries = append(c.entries, censusEntry{op: op})
	return entry
}

// Codes returns each instruction of which an op was ever made in m.
func (m *Module) Codes() []spirv.Op { return m.census.codes }

// MayHave reports whether an op with one of the codes was ever made in m, so
// that a pass with nothing to do can return at once.
func (m *Module) MayHave(codes ...spirv.Op) bool {
	for _, code := range codes {
		if m.census.lists[code].first != 0 {
			return true
		}
	}
	return false
}

// Each yields the ops that are one instruction now, in the order they became it.
// It takes time only for those. Any op may be changed meanwhile, and new ones are not visited.
func (m *Module) Each(code spirv.Op) iter.Seq[Op] {
	return func(yield func(Op) bool) {
		list := m.census.lists[code]
		for i := list.first; i-1 < list.last; i = m.census.entries[i].next {
			op := m.census.entries[i].op
			if n := &m.nodes[op]; n.counted == i && n.code == code && !yield(op) {
				return
			}
		}
	}
}
