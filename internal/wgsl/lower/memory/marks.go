package memory

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A markID is a part of a variable that is, or holds, scalars which must be held one by one: as
// atomics, or as the elements of an array in the place of a vector. The elements of an
// array, a matrix or a vector all share its mark. Zero is no mark.
type markID uint32

// markTrees is a tree of marks for each variable.
type markTrees struct {
	needs   []needs
	members map[markedMember]markID
}

// needs says what is done to a marked part.
type needs uint8

const (
	atomic needs = 1 << iota // it is or holds an atomic
	// These say which kinds of minimum and maximum are taken of an atomic.
	signedOrder
	unsignedOrder
)

type markedMember struct {
	parent markID
	member uint32
}

func (a *markTrees) reset() { a.needs, a.members = append(a.needs[:0], 0), ir.EmptyMap(a.members) }

func (a *markTrees) add() markID {
	a.needs = append(a.needs, 0)
	return markID(len(a.needs) - 1)
}

func (a *markTrees) member(parent markID, member uint32) markID {
	if parent == 0 {
		return 0
	}
	return a.members[markedMember{parent, member}]
}

// markMember returns the mark of a member, which it makes if need be, and adds some needs to it.
func (a *markTrees) markMember(parent markID, member uint32, n needs) markID {
	key := markedMember{parent, member}
	if a.members[key] == 0 {
		a.members[key] = a.add()
	}
	a.needs[a.members[key]] |= n
	return a.members[key]
}

func (a *markTrees) isAtomic(mark markID) bool { return a.needs[mark]&atomic != 0 }

// scalar returns the integer that best serves the atomic which stands for a declared scalar.
func (a *markTrees) scalar(mark markID, declared ir.Type) ir.Type {
	if order := a.needs[mark] &^ atomic; order == signedOrder || order != unsignedOrder && declared == ir.S32 {
		return ir.S32
	}
	return ir.U32
}

// markPath marks what a pointer into a variable leads to, and returns the mark.
func (l *Lowering) markPath(v *variable, pointer ir.Value, n needs) markID {
	if v.mark == 0 {
		v.mark = l.marks.add()
	}
	mark, t := v.mark, v.logical
	l.marks.needs[mark] |= n
	for _, index := range l.indexesOf(pointer) {
		bits, _ := l.m.ScalarBits(index)
		if l.m.Kind(t) == ir.KindStruct {
			mark = l.marks.markMember(mark, uint32(bits), n)
		}
		t = l.m.Part(t, uint32(bits))
	}
	return mark
}

// markAtomics marks what one atomic instruction works on.
func (l *Lowering) markAtomics(code spirv.Op) {
	m, n := l.m, atomic
	switch atomicRuleOf(code).scalar {
	case ir.S32:
		n |= signedOrder
	case ir.U32:
		n |= unsignedOrder
	}
	for op := range m.Each(code) {
		pointer := m.Arg(op, 0)
		switch v, t := l.variableOf(pointer), m.Pointee(pointer); {
		case v == nil:
			l.u.Refuse(op, "WGSL has atomics only in storage buffers and workgroup memory; use one of those")
		case t != ir.U32 && t != ir.S32 && t != ir.F32:
			l.u.Refuse(op, "WGSL has only 32-bit atomics; use a 32-bit scalar")
		default:
			l.markPath(v, pointer, n)
		}
	}
}

// markVolatile makes atomics of what is accessed as volatile, since no compiler keeps one of those in a register.
func (l *Lowering) markVolatile() {
	m := l.m
	var markAll func(op ir.Op, mark markID, t ir.Type)
	markAll = func(op ir.Op, mark markID, t ir.Type) {
		members := m.Members(m.Innermost(t))
		for i := 0; i < len(members) && !l.u.Refused && l.u.WithinLimit(op, uint64(len(l.marks.needs))); i++ {
			markAll(op, l.marks.markMember(mark, uint32(i), atomic), members[i].Type)
		}
		if scalar := m.Scalar(m.Innermost(t)); members == nil && m.Info(scalar).Width != 32 && m.Storage(m.Arg(op, 0)) == spirv.StorageClassWorkgroup {
			l.u.Approximate(op, "only a 32-bit atomic of WGSL can stand for a volatile "+m.TypeString(scalar)+" in workgroup memory", "accesses it as any other")
		}
	}
	for _, op := range volatileAccesses(l.u) {
		pointer := m.Arg(op, 0)
		markAll(op, l.markPath(l.variableOf(pointer), pointer, atomic), m.Pointee(pointer))
	}
}

// volatileAccesses returns the loads and stores of storage buffers and workgroup memory that are volatile.
func volatileAccesses(u *unit.Unit) (accesses []ir.Op) {
	m := u.M
	if !slices.ContainsFunc(u.Globals, func(v ir.Value) bool { return isShared(m, v) }) {
		return nil
	}
	decorated := m.AllDecorations().Has(spirv.DecorationVolatile)
	for _, code := range [...]spirv.Op{spirv.OpLoad, spirv.OpStore} {
		if !decorated && !m.MayHaveLits(code) {
			continue
		}
		for op := range m.Each(code) {
			asks := m.HasLits(op) && spirv.MemoryAccess(m.Lit(op, 0))&spirv.MemoryAccessVolatile != 0
			if pointer := m.Arg(op, 0); (asks || decorated) && isShared(m, m.RootOf(pointer)) && (asks || isDeclaredVolatile(m, pointer)) {
				accesses = append(accesses, op)
			}
		}
	}
	return accesses
}

// isShared reports whether a variable is memory that one invocation can write and another read.
func isShared(m *ir.Module, v ir.Value) bool {
	storage := m.Storage(v)
	return storage == spirv.StorageClassWorkgroup || storage == spirv.StorageClassStorageBuffer ||
		storage == spirv.StorageClassUniform && m.Struct(m.Pointee(v)).Decorations.Has(spirv.DecorationBufferBlock)
}

// isDeclaredVolatile reports whether a pointer is into a volatile variable or member, or to a struct that has one.
func isDeclaredVolatile(m *ir.Module, pointer ir.Value) bool {
	isVolatile := func(member ir.Member) bool { return member.Decorations.Has(spirv.DecorationVolatile) }
	found := slices.ContainsFunc(m.Members(m.Innermost(m.Pointee(pointer))), isVolatile)
	eachMember(m, pointer, func(member *ir.Member) { found = found || isVolatile(*member) })
	return found || m.Decorations(m.RootOf(pointer)).Has(spirv.DecorationVolatile)
}

// eachMember visits the members of structs that a pointer's access chains go through.
func eachMember(m *ir.Module, pointer ir.Value, visit func(*ir.Member)) {
	for ; ir.IsAccessChain(m.Code(pointer)); pointer = m.Arg(pointer, 0) {
		t := m.Pointee(m.Arg(pointer, 0))
		for _, index := range m.Args(pointer)[1:] {
			bits, _ := m.ScalarBits(index)
			if members := m.Members(t); members != nil {
				visit(&members[bits])
			}
			t = m.Part(t, uint32(bits))
		}
	}
}

// markLanes marks the vectors of shared memory that have a single component written. In WGSL that
// may write them all, and so lose what another invocation has stored to another.
func (l *Lowering) markLanes(code spirv.Op) {
	m := l.m
	for op := range m.Each(code) {
		pointer := m.Arg(op, ir.WrittenOperand(code))
		if isOwnMemory(m.Storage(pointer)) {
			continue
		}
		// The column of a row-major matrix is one component of each vector that holds it.
		isColumn := false
		if m.Kind(m.Pointee(pointer)) == ir.KindVector {
			eachMember(m, pointer, func(member *ir.Member) { isColumn = isColumn || analysis.MemberLayout(m, member).RowMajor })
		}
		if v := l.variableOf(pointer); v != nil && (isColumn || m.PointsToLane(pointer)) {
			l.markPath(v, pointer, 0)
		}
	}
}
