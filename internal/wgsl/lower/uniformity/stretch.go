package uniformity

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file is the part of runInLockstep that makes one stretch, and connects it to the others.

// stretch moves some ops under a test of a label. The last may be a terminator.
func (s *lockstep) stretch(b ir.Builder, ops []ir.Op, label uint32) {
	if len(ops) == 0 {
		return
	}
	m := s.m
	c, then, otherwise := b.If(s.isAt(b, label))
	otherwise.Branch(c.Merge)
	end := then.Branch(c.Merge)
	first := end // of the ops that follow those moved
	if last := ops[len(ops)-1]; m.Code(last) == spirv.OpBranchConditional && !slices.ContainsFunc(m.Successors(last), func(edge ir.Successor) bool { return len(m.Passed(edge)) > 0 }) {
		yes, no := m.Successors(last)[0].Block, m.Successors(last)[1].Block
		m.Before(end).Store(s.at, m.Before(end).Op(spirv.OpSelect, ir.U32, m.Arg(last, 0), m.ConstU32(s.label(yes)), m.ConstU32(s.label(no))))
		m.Erase(last)
		ops, first = ops[:len(ops)-1], m.FirstOp(m.BlockOf(end))
	}
	for _, op := range ops {
		if s.stretchOf[op] = c.Op; len(m.Successors(op)) > 1 { // only a selection may start with a switch
			m.Place(op, m.Before(end).Selection().Header, 0)
		} else if m.Place(op, m.BlockOf(end), first); ir.IsTerminator(m.Code(op)) {
			m.Erase(end)
		}
	}
	s.stretches = append(s.stretches, c.Op)
	for _, op := range slices.Collect(m.Walk(c.Op)) {
		if ir.IsTerminator(m.Code(op)) {
			s.redirect(op, c.Merge)
		}
	}
}

// redirect has a terminator note where it goes outside its stretch, and go to the end of that instead.
func (s *lockstep) redirect(op ir.Op, end ir.Block) {
	m := s.m
	leave := func(b ir.Builder, label uint32) {
		b.Store(s.at, m.ConstU32(label))
		b.Branch(end)
	}
	if endsFunction(m, op) {
		if m.Code(op) == spirv.OpReturnValue {
			m.Before(op).Store(s.returned, m.Arg(op, 0))
		}
		leave(m.Before(op), done)
		m.Erase(op)
		return
	}
	arms := map[ir.Block]ir.Block{} // the cases of a switch may share one
	for i := range m.Successors(op) {
		edge := m.Successors(op)[i]
		if !s.holdsBarrier.Get(m.Owner(edge.Block)) {
			continue
		}
		b, passed := m.Before(op), slices.Clone(m.Passed(edge))
		if m.Code(op) != spirv.OpBranch {
			if arm := arms[edge.Block]; arm != 0 && len(passed) == 0 {
				m.SetSuccessor(op, i, arm)
				continue
			}
			arms[edge.Block] = m.NewBlock()
			m.PlaceBlock(arms[edge.Block], m.Parent(op), m.NextBlock(m.BlockOf(op)))
			m.SetSuccessor(op, i, arms[edge.Block])
			b = m.AtEnd(arms[edge.Block], op)
		}
		for j, v := range passed { // all are read first, since one may be an argument that another replaces
			passed[j] = b.Op(spirv.OpCopyObject, m.Type(v), v)
		}
		for j, v := range passed {
			b.Store(s.slot(m.BlockArgs(edge.Block)[j]), v)
		}
		if leave(b, s.label(edge.Block)); m.Code(op) == spirv.OpBranch {
			m.Erase(op)
			return
		}
	}
}

// reload has the ops of a stretch, or a call, get the values of other stretches from variables.
func (s *lockstep) reload(stretch ir.Op) {
	m := s.m
	for _, op := range append(slices.Collect(m.Walk(stretch)), stretch) {
		for use, v := range m.Operands(op) {
			before := op
			if m.Code(op) == spirv.OpSwitch {
				before = m.Parent(op)
			}
			if here := s.available(m.Before(before), v, stretch); here != v {
				m.SetUse(use, here)
			}
		}
	}
}

// available returns what stands for v in a stretch. What it makes belongs to that stretch, since it may
// become an operand of a pointer that a later stretch makes again.
func (s *lockstep) available(b ir.Builder, v ir.Value, stretch ir.Op) ir.Value {
	m, code := s.m, s.m.Code(v)
	definer := v
	if code == spirv.OpResult {
		definer = m.Definer(v)
	}
	switch home := s.stretchOf[definer]; {
	case code == spirv.OpArgument && !m.IsParameter(v) && s.holdsBarrier.Get(m.Owner(m.BlockOf(v))), code == spirv.OpResult && s.holdsBarrier.Get(definer):
	case home == 0 || home == stretch:
		return v
	case m.IsReference(m.Type(v)): // no variable can hold it, so it is made again
		args := slices.Clone(m.Args(v))
		for i, arg := range args {
			args[i] = s.available(b, arg, stretch)
		}
		again := m.CopyWithArgs(v, args)
		b.Insert(again)
		s.stretchOf[again] = stretch
		return again
	case s.slots[v] == 0 && home == v: // a call, which those that are elsewhere make too
		when(m.After(v), m.Arg(v, m.NumArgs(v)-1), func(b ir.Builder) { b.Store(s.slot(v), v) })
	case s.slots[v] == 0:
		m.After(definer).Store(s.slot(v), v)
	}
	load := b.Load(s.slot(v))
	s.stretchOf[load] = stretch
	return load
}
