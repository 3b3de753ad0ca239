package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// unifyAliasedResources reaches all the buffers of one binding through one of
// them, if each is a runtime array of scalars or vectors.
//
//	@a bind(0, 1) {aliased} : f32[]            @b bind(0, 1) : vector<4xf32>[]
//	@b bind(0, 1) {aliased} : vector<4xf32>[]
//	Load @a[0, %i]                         =>  Load @b[0, %i / 4, %i % 4]
func unifyAliasedResources(m *ir.Module, module ir.Op) error {
	type place struct{ set, binding ir.Attr }
	var places []place
	groups := map[place][]ir.Op{}
	for op := range symbols(m, module) {
		p := place{m.Attr(op, "descriptor_set"), m.Attr(op, "binding")}
		if m.Code(op) != spirv.OpGlobalVariable || m.Attr(op, "aliased") == 0 || p.set == 0 || p.binding == 0 {
			continue
		}
		if groups[p] = append(groups[p], op); len(groups[p]) == 1 {
			places = append(places, p)
		}
	}
	for _, p := range places {
		kept := chooseResource(m, groups[p])
		if kept == 0 {
			continue
		}
		for _, global := range groups[p] {
			if global == kept {
				continue
			}
			if err := redirect(m, global, kept); err != nil {
				return err
			}
		}
		m.SetAttr(kept, "aliased", 0)
	}
	return nil
}

// elementOf returns the element of a buffer that is one tightly packed runtime array of numbers, or zero.
// A stride that lets elements overlap is invalid, and is ignored as MLIR ignores it.
func elementOf(m *ir.Module, global ir.Op) ir.Type {
	members := m.Members(m.Pointee(global))
	if len(members) != 1 || members[0].Offset != 0 || m.Kind(members[0].Type) != ir.KindRuntimeArray {
		return 0
	}
	array := m.Info(members[0].Type)
	if !isScalarOrVector(m, array.Elem) || m.Scalar(array.Elem) == ir.Bool || uint64(array.Stride)*8 > uint64(bitsIn(m, array.Elem)) {
		return 0
	}
	return array.Elem
}

func bitsIn(m *ir.Module, t ir.Type) uint32 { return laneWidth(m, t) * uint32(m.Lanes(t)) }

// chooseResource returns the buffer with the smallest vectors or, if none has
// vectors, scalars. It returns zero unless the others can be made of its parts.
func chooseResource(m *ir.Module, group []ir.Op) (kept ir.Op) {
	if len(group) == 1 {
		return group[0]
	}
	var best ir.Type
	for _, global := range group {
		t := elementOf(m, global)
		isVector, bestIsVector := m.Lanes(t) > 1, m.Lanes(best) > 1
		if t == 0 || isVector && m.Lanes(t)%2 != 0 {
			return 0
		}
		if best == 0 || isVector && !bestIsVector || isVector == bestIsVector && bitsIn(m, t) < bitsIn(m, best) {
			kept, best = global, t
		}
	}
	for _, global := range group {
		t := elementOf(m, global)
		if laneWidth(m, t)%laneWidth(m, best) != 0 || m.Lanes(t) > 1 && (bitsIn(m, t)%bitsIn(m, best) != 0 || laneWidth(m, t) > bitsIn(m, best)) {
			return 0
		}
	}
	return kept
}

// redirect replaces one buffer by another.
func redirect(m *ir.Module, global, kept ir.Op) error {
	for _, promise := range [...]string{"non_writable", "non_readable"} {
		if m.Attr(global, promise) == 0 {
			m.SetAttr(kept, promise, 0)
		}
	}
	for _, demand := range [...]string{"coherent", "volatile"} {
		if value := m.Attr(global, demand); value != 0 {
			m.SetAttr(kept, demand, value)
		}
	}
	for use := range m.Uses(global) {
		op := use.Op
		if m.Code(op) == spirv.OpEntryPoint && slices.Contains(m.Args(op), kept) {
			m.SetArgs(op, slices.DeleteFunc(slices.Clone(m.Args(op)), func(v ir.Value) bool { return v == global })...)
			continue
		}
		if m.SetUse(use, kept); m.Code(op) != spirv.OpAddressOf {
			continue
		}
		m.SetType(op, m.Type(kept))
		for use := range m.Uses(op) {
			if err := redirectAccess(m, use.Op, elementOf(m, global), elementOf(m, kept)); err != nil {
				return err
			}
		}
	}
	m.Erase(global)
	return nil
}

// redirectAccess rewrites an access chain to an element of one type, and its loads and stores, for elements of another.
func redirectAccess(m *ir.Module, chain ir.Op, from, to ir.Type) error {
	if m.Code(chain) != spirv.OpAccessChain || len(m.Args(chain)) != 3 && from != to {
		return cannotLegalize(m, chain, "an aliased buffer may only be accessed one whole element at a time")
	}
	b, path, old := m.Before(chain), slices.Clone(m.Args(chain)), m.Pointee(chain)
	last := len(path) - 1
	index, indexType := path[last], m.Type(path[last])
	switch fromBits, toBits := bitsIn(m, from), bitsIn(m, to); {
	case from == to || m.Lanes(to) == 1 && fromBits == toBits:
	case m.Lanes(from) > 1 || m.Lanes(to) == 1:
		path[last] = b.Op(spirv.OpIMul, indexType, index, insertConstant(b, indexType, uint64(fromBits/toBits)))
	case toBits%fromBits != 0:
		return cannotLegalize(m, chain, "its element is wider than the vectors of the buffer that is kept")
	default:
		ratio := insertConstant(b, indexType, uint64(toBits/fromBits))
		path[last] = b.Op(spirv.OpSDiv, indexType, index, ratio)
		lane := b.Op(spirv.OpSMod, indexType, index, ratio)
		if wide := fromBits / laneWidth(m, to); wide > 1 && toBits > fromBits {
			lane = b.Op(spirv.OpIMul, indexType, lane, insertConstant(b, indexType, uint64(wide)))
		}
		path = append(path, lane)
	}
	redirected := b.Access(path[0], path[1:]...)
	m.CopyNotes(redirected, chain)
	m.Replace(chain, redirected)
	if m.Pointee(redirected) == old && (from == to || m.Lanes(from) == 1) {
		return nil
	}
	for use := range m.Uses(redirected) {
		switch op := use.Op; {
		case m.Code(op) == spirv.OpLoad && bitsIn(m, old) <= 4*bitsIn(m, m.Pointee(redirected)):
			m.Replace(op, loadParts(m, op, old))
		case m.Code(op) == spirv.OpStore && m.ArgIndex(use) == 0 && bitsIn(m, old) == bitsIn(m, m.Pointee(redirected)):
			m.SetArg(op, 1, m.Before(op).Bitcast(m.Pointee(redirected), m.Arg(op, 1)))
		default:
			return cannotLegalize(m, op, "only a load of up to four parts, or a store of one, can be made through another buffer")
		}
	}
	return nil
}

// loadParts returns a value of type t, made of what a load's pointer and the next ones point to.
func loadParts(m *ir.Module, load ir.Op, t ir.Type) ir.Value {
	b, pointer := m.Before(load), m.Arg(load, 0)
	part := m.Pointee(pointer)
	loadAt := func(pointer ir.Value) ir.Value {
		v := b.Load(pointer)
		m.CopyNotes(v, load)
		if m.Attr(v, "alignment") != 0 && bitsIn(m, part) < bitsIn(m, t) {
			m.SetAttr(v, "alignment", m.IntAttr(ir.U32, min(m.AttrInfo(m.Attr(v, "alignment")).Bits, uint64(bitsIn(m, part)/8))))
		}
		return v
	}
	parts, count := []ir.Value{loadAt(pointer)}, int(bitsIn(m, t)/bitsIn(m, part))
	// MLIR wraps a lone vector in a construct, which a binary may not hold.
	if count == 1 && (m.Lanes(t) == 1 || declaredVersion(m, load) != 0) {
		return b.Bitcast(t, parts[0])
	}
	path := slices.Clone(m.Args(pointer))
	index := &path[len(path)-1]
	for one := insertConstant(b, m.Type(*index), 1); len(parts) < count; {
		*index = b.Op(spirv.OpIAdd, m.Type(*index), *index, one)
		parts = append(parts, loadAt(b.Access(path[0], path[1:]...)))
	}
	if m.Lanes(t) == 1 {
		return b.Bitcast(t, b.Construct(m.Vector(part, count), parts...))
	}
	for i := range parts {
		parts[i] = b.Bitcast(m.Vector(m.Scalar(t), m.Lanes(t)/count), parts[i])
	}
	return b.Construct(t, parts...)
}
