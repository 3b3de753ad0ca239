package ir

import "iter"

// Use is one operand of one op.
type Use struct {
	Op   Op
	slot uint32
}

// useLists links the operands that hold each value. The lists are built on the first query and kept current
// from then on, so a module that is never queried does not pay for them.
type useLists struct {
	built bool
	first Table[Value, uint32]
	links Table[uint32, useLink] // by slot
}

type useLink struct {
	op         Op
	prev, next uint32
}

func (m *Module) buildUses() {
	m.uses.built = true
	m.uses.first.Reset(len(m.nodes))
	m.uses.links.Reset(len(m.operands))
	for op := range m.All() {
		for use := range m.Operands(op) {
			m.link(use)
		}
	}
}

func (m *Module) link(use Use) {
	first := m.uses.first.At(m.operands[use.slot])
	m.uses.links.Set(use.slot, useLink{op: use.Op, next: *first})
	m.uses.links.At(*first).prev = use.slot
	*first = use.slot
}

func (m *Module) unlink(slot uint32) {
	l := m.uses.links.Get(slot)
	if l.prev != 0 {
		m.uses.links.At(l.prev).next = l.next
	} else {
		m.uses.first.Set(m.operands[slot], l.next)
	}
	m.uses.links.At(l.next).prev = l.prev
	m.uses.links.At(slot).op = 0
}

func (m *Module) storeOperands(op Op, values []Value) span {
	m.operands = Grow(m.operands, len(values))
	s := storeFew(&m.operands, values)
	if m.uses.built {
		m.linkOperands(op, s)
	}
	return s
}

func (m *Module) linkOperands(op Op, s span) {
	for i := range s.size {
		m.link(Use{op, s.start + i})
	}
}

func (m *Module) releaseOperands(s span) {
	if m.uses.built {
		m.unlinkOperands(s)
	}
}

func (m *Module) unlinkOperands(s span) {
	for i := range s.size {
		m.unlink(s.start + i)
	}
}

// Operands yields each operand of op with its value: the Args, then what it passes to successors.
func (m *Module) Operands(op Op) iter.Seq2[Use, Value] {
	return func(yield func(Use, Value) bool) {
		s, edges := m.nodes[op].args, m.Successors(op)
		for {
			for slot := s.start; slot < s.start+s.size; slot++ {
				if !yield(Use{op, slot}, m.operands[slot]) {
					return
				}
			}
			if len(edges) == 0 {
				return
			}
			s, edges = edges[0].args, edges[1:]
		}
	}
}

// ArgIndex returns which of its op's Args a use is, or -1 if it is passed to a successor.
func (m *Module) ArgIndex(use Use) int {
	if s := m.nodes[use.Op].args; use.slot-s.start < s.size {
		return int(use.slot - s.start)
	}
	return -1
}

// SetUse makes one operand hold v.
func (m *Module) SetUse(use Use, v Value) {
	if n := &m.nodes[use.Op]; use.slot == n.args.start && n.args.size > 0 {
		n.first = v
	}
	if !m.uses.built {
		m.operands[use.slot] = v
		return
	}
	m.unlink(use.slot)
	m.operands[use.slot] = v
	m.link(use)
}

// Uses yields the operands that hold v, the latest first. Users may be changed or erased meanwhile; uses
// that are added are not visited. A reference from a type or a decoration, such as an array's length, does
// not count as a use.
func (m *Module) Uses(v Value) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		var buffer [8]Use
		uses := buffer[:0]
		for slot := m.firstUse(v); slot != 0; slot = m.uses.links.Get(slot).next {
			uses = append(uses, Use{m.uses.links.Get(slot).op, slot})
		}
		m.Ticks(len(uses))
		for _, use := range uses {
			if m.uses.links.Get(use.slot).op != 0 && m.operands[use.slot] == v && !yield(use) {
				return
			}
		}
	}
}

func (m *Module) firstUse(v Value) uint32 {
	if !m.uses.built {
		m.buildUses()
	}
	return m.uses.first.Get(v)
}

// IsUsed reports whether any operand holds v.
func (m *Module) IsUsed(v Value) bool { return m.firstUse(v) != 0 }

// OnlyUser returns the user of v if exactly one operand holds it, and otherwise zero.
func (m *Module) OnlyUser(v Value) Op {
	if slot := m.firstUse(v); slot != 0 && m.uses.links.Get(slot).next == 0 {
		return m.uses.links.Get(slot).op
	}
	return 0
}

// HasUses reports whether exactly so many operands hold v. It takes no time for any more.
func (m *Module) HasUses(v Value, count int) bool {
	for slot := m.firstUse(v); slot != 0 && count >= 0; slot = m.uses.links.Get(slot).next {
		count--
	}
	return count == 0
}
