package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// packWorkgroupVectors gives an array of narrow vectors in workgroup memory no more room than it has in Vulkan, if each
// vector fills whole words. Kernels size their tiles to the device's limit, which a word for each lane would exceed.
//
//	shared f16vec2 tile[64];      var<workgroup> tile: array<u32, 64>;
//	tile[i] = h;                  tile[i] = h.x | (h.y << 16);
func (l *lowering) packWorkgroupVectors() {
	m := l.m
	for _, global := range l.u.Globals {
		if m.Storage(global) != spirv.StorageClassWorkgroup {
			continue
		}
		p := packing{m: m, vector: m.Innermost(m.Pointee(global))}
		if p.words = l.wordsFilledBy(p.vector); p.words != 0 && p.collect(global, nil) {
			p.rewrite(global)
		}
	}
}

// wordsFilledBy returns the type of the words that a vector of narrow numbers fills, or 0 for any other type.
func (l *lowering) wordsFilledBy(t ir.Type) ir.Type {
	m := l.m
	if m.Kind(t) != ir.KindVector || !isNarrow(m, t) && !l.isSmall(m.Info(m.Elem(t))) {
		return 0
	}
	switch bitsOf(m, t) * uint32(m.Lanes(t)) {
	case 32:
		return ir.U32
	case 64:
		return m.Vector(ir.U32, 2)
	}
	return 0
}

// A packing is the work on one variable.
type packing struct {
	m             *ir.Module
	vector, words ir.Type
	chains        []ir.Op
	accesses      []vectorAccess
}

type vectorAccess struct {
	op      ir.Op
	indexes []ir.Value // from the variable to the vector
	lane    ir.Value   // if only one is loaded
}

// collect finds the accesses through a pointer. It reports false if one is to a whole array, or
// stores a single lane, which would lose what another invocation stores to the next.
func (p *packing) collect(pointer ir.Value, indexes []ir.Value) bool {
	m := p.m
	for use := range m.Uses(pointer) {
		switch op, code := use.Op, m.Code(use.Op); {
		case ir.IsAccessChain(code):
			p.chains = append(p.chains, op)
			if !p.collect(op, slices.Concat(indexes, m.Args(op)[1:])) {
				return false
			}
		case (code == spirv.OpLoad || code == spirv.OpStore) && m.Pointee(pointer) == p.vector:
			p.accesses = append(p.accesses, vectorAccess{op: op, indexes: indexes})
		case code == spirv.OpLoad && m.Pointee(pointer) == m.Elem(p.vector):
			last := len(indexes) - 1
			p.accesses = append(p.accesses, vectorAccess{op, indexes[:last], indexes[last]})
		case m.Function(op) != 0: // and not the interface of an entry point
			return false
		}
	}
	return true
}

func (p *packing) rewrite(global ir.Value) {
	m := p.m
	m.SetType(global, p.convert(m.Type(global)))
	for _, a := range p.accesses {
		b := m.Before(a.op)
		pointer := b.Access(global, a.indexes...)
		if m.Code(a.op) == spirv.OpStore {
			m.SetArg(a.op, 0, pointer)
			m.SetArg(a.op, 1, b.Bitcast(p.words, m.Arg(a.op, 1)))
			continue
		}
		v := b.Bitcast(p.vector, b.Load(pointer))
		if a.lane != 0 {
			v = b.Op(spirv.OpVectorExtractDynamic, m.Elem(p.vector), v, a.lane)
		}
		m.Become(a.op, v)
	}
	for _, chain := range slices.Backward(p.chains) {
		m.Erase(chain)
	}
}

// convert puts the words in the place of the vector, in a pointer or an array type.
func (p *packing) convert(t ir.Type) ir.Type {
	if t == p.vector {
		return p.words
	}
	info := *p.m.Info(t)
	info.Elem, info.Stride = p.convert(info.Elem), 0
	return p.m.Intern(info)
}
