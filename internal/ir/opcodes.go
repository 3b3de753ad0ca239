package ir

import (
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
)

// opcodeIndex lists the ops with each opcode, so that a pass visits only those that concern it. An entry
// goes stale when its op is erased or changes its opcode, and readers skip it.
type opcodeIndex struct {
	codes [spirv.NumOps]spirv.Op // the first count are those in use, in the order first made
	count int
	lists [spirv.NumOps][]Op
}

func (c *opcodeIndex) reset() {
	for _, code := range c.codes[:c.count] {
		c.lists[code] = c.lists[code][:0]
	}
	c.count = 0
}

func (c *opcodeIndex) copyFrom(other *opcodeIndex) {
	c.codes, c.count = other.codes, other.count
	for _, code := range c.codes[:c.count] {
		c.lists[code] = slices.Clone(other.lists[code])
	}
}

// add appends op to the list for an opcode, and returns its position there.
func (c *opcodeIndex) add(code spirv.Op, op Op) uint32 {
	list := &c.lists[code]
	*list = Grow(*list, 1)
	return c.addInRoom(list, code, op)
}

// addInRoom is add for a caller that has the list, and knows that it is not full.
func (c *opcodeIndex) addInRoom(list *[]Op, code spirv.Op, op Op) uint32 {
	n := len(*list)
	(*list)[:n+1][n] = op
	*list = (*list)[:n+1]
	if n == 0 {
		c.codes[c.count] = code
		c.count++
	}
	return uint32(n)
}

// isListedAt reports whether a position in the list for the opcode of op is its latest there.
func (m *Module) isListedAt(op Op, position int) bool {
	return m.nodes[op].has&isRecoded == 0 || m.details[op].opcodeSlot == uint32(position)
}

// Codes returns each opcode that any op of m has ever had.
func (m *Module) Codes() []spirv.Op { return m.opcodes.codes[:m.opcodes.count:m.opcodes.count] }

// MayHave reports whether an op with one of the codes was ever made in m, so
// that a pass with nothing to do can return at once.
func (m *Module) MayHave(codes ...spirv.Op) bool {
	for _, code := range codes {
		if len(m.opcodes.lists[code]) > 0 {
			return true
		}
	}
	return false
}

// Count returns how many ops with a code were ever made in m.
func (m *Module) Count(code spirv.Op) int { return len(m.opcodes.lists[code]) }

// Each yields the ops that now have an opcode, in the order in which they got it, and takes no time for
// other ops. Any op may be changed meanwhile, and new ones are not visited.
func (m *Module) Each(code spirv.Op) iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for i, op := range m.opcodes.lists[code] {
			m.TickAt(uint32(op))
			if n := &m.nodes[op]; n.code == code && m.isListedAt(op, i) && !yield(op) {
				return
			}
		}
	}
}

// AppendByFirstType appends the ops that Each would yield and whose first Arg has a type for which marked is
// true.
func (m *Module) AppendByFirstType(ops []Op, code spirv.Op, marked []bool) []Op {
	list := m.opcodes.lists[code]
	for i := m.skipUnmarked(list, 0, marked); i < len(list); i = m.skipUnmarked(list, i+1, marked) {
		if op := list[i]; m.nodes[op].code == code && m.isListedAt(op, i) {
			ops = append(Grow(ops, 1), op)
		}
	}
	return ops
}

// skipUnmarked returns the first position of a list, from i on, whose op has a first Arg of a marked type.
func (m *Module) skipUnmarked(list []Op, i int, marked []bool) int {
	for nodes := m.nodes; uint(i) < uint(len(list)) && !marked[nodes[nodes[list[i]].first].typ]; {
		i++
	}
	return i
}

// Any reports whether test holds for any op that is one of the given instructions.
func (m *Module) Any(test func(Op) bool, codes ...spirv.Op) bool {
	for _, code := range codes {
		for op := range m.Each(code) {
			if test(op) {
				return true
			}
		}
	}
	return false
}

// AllDecorations returns every decoration that anything in m has or once had, so that
// a pass can tell at once that it has nothing to do.
func (m *Module) AllDecorations() Decorations { return m.decorations }
