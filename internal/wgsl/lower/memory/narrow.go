package memory

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// WGSL can write part of a word only with atomics, since another invocation may be writing the rest. This file
// finds the variables that need that. Stores that fill a word between them are combined, and do not.
//
//	h[2*i] = a;  h[2*i + 1] = b;        words[i] = a | (b << 16);

// A piece is a store of fewer than four bytes.
type piece struct {
	op    ir.Op
	value ir.Value
	at    address
	size  uint32
}

// findPieces sets writesPieces for the variables, and fills Lowering.combined.
func (l *Lowering) findPieces() {
	m := l.m
	l.combined = ir.EmptyMap(l.combined)
	if !slices.ContainsFunc(l.variables, func(v variable) bool { return (v.binding == nil || v.binding.Writable) && l.isNarrow(&v) }) {
		return
	}
	for _, function := range l.u.Functions {
		var pending []piece // to one variable, near each other, and with nothing between them that could see it
		var to *variable
		copies := copyFinder{m: m, latest: map[ir.Value]ir.Value{}, original: map[ir.Value]ir.Value{}}
		flush := func() {
			if len(pending) > 0 {
				to.writesPieces, pending = true, pending[:0]
			}
		}
		for op := range m.Walk(function) {
			copies.see(op)
			code, v := m.Code(op), l.variableOf(m.Arg(op, 0))
			if code != spirv.OpStore || v == nil || !l.isNarrow(v) {
				isAccess := code == spirv.OpLoad || code == spirv.OpStore
				if isAccess && v != nil && to != nil && v.memory == to.memory || !isAccess && !m.Traits(op).Has(ir.Pure) && !ir.IsAccessChain(code) {
					flush()
				}
				continue
			}
			p, layout := piece{op: op, value: m.Arg(op, 1)}, analysis.Layout{Type: v.logical}
			for _, index := range l.indexesOf(m.Arg(op, 0)) {
				p.at, layout = p.at.part(m, layout, index)
			}
			if p.size = unitSize(m, layout, &p.at); p.size == 0 || p.size >= 4 || p.at.step() < 4 || m.HasLits(op) {
				flush()
				v.writesPieces = v.writesPieces || l.hasPieces(layout, p.at)
				continue
			}
			for i, t := range p.at.terms {
				p.at.terms[i].value = cmp.Or(copies.original[t.value], t.value)
			}
			if len(pending) == maxPending || slices.ContainsFunc(pending, func(other piece) bool { return v != to || !other.at.isNear(&p.at) || other.overlaps(p) }) {
				flush()
			}
			to, pending = v, l.combine(append(pending, p))
		}
		flush()
	}
}

// A copyFinder tells which loads of a local variable give the same value, as those of an index do in code that is not optimized.
type copyFinder struct {
	m        *ir.Module
	latest   map[ir.Value]ir.Value // for a variable, its first load since it could have changed
	original map[ir.Value]ir.Value // for a load, that one
}

// see must be given the ops of a function in their order.
func (f *copyFinder) see(op ir.Op) {
	m := f.m
	switch code, pointer := m.Code(op), m.Arg(op, 0); {
	case code == spirv.OpLoad && m.Code(pointer) == spirv.OpVariable:
		f.latest[pointer] = cmp.Or(f.latest[pointer], op)
		f.original[op] = f.latest[pointer]
	case code == spirv.OpStore:
		delete(f.latest, m.RootOf(pointer))
	case code != spirv.OpLoad && !m.Traits(op).Has(ir.Pure) && !ir.IsAccessChain(code):
		f.latest = ir.EmptyMap(f.latest)
	}
}

// maxPending keeps the search for a word's other pieces short.
const maxPending = 64

func (p piece) overlaps(other piece) bool {
	return p.at.constant-other.at.constant < other.size || other.at.constant-p.at.constant < p.size
}

// combine has the last of some pieces write its whole word, if others fill that. It returns those that are left.
func (l *Lowering) combine(pending []piece) []piece {
	last, filled := pending[len(pending)-1], uint32(0)
	inWord := func(p piece) bool { return p.at.constant/4 == last.at.constant/4 }
	var word []piece
	for _, p := range pending {
		if inWord(p) {
			word, filled = append(word, p), filled+p.size
		}
	}
	if filled < 4 {
		return pending
	}
	for _, p := range word {
		l.combined[p.op] = nil
	}
	l.combined[last.op] = word
	return slices.DeleteFunc(pending, inWord)
}

// hasPieces reports whether storing a whole value writes part of some word.
func (l *Lowering) hasPieces(layout analysis.Layout, at address) bool {
	m := l.m
	if size := unitSize(m, layout, &at); size != 0 || !l.extents.Of(layout).Narrow {
		return size%4 != 0
	}
	l.u.M.Tick()
	if l.steps++; l.steps > m.NumOps()+1<<12 { // a type may have far more parts than the module has words
		return true
	}
	if m.Kind(layout.Type) != ir.KindStruct {
		part, element := at.part(m, layout, m.Undef(ir.U32))
		return l.hasPieces(element, part)
	}
	for i := range m.Members(layout.Type) {
		if part, member := at.part(m, layout, m.ConstU32(uint32(i))); l.hasPieces(member, part) {
			return true
		}
	}
	return false
}

// isNarrow reports whether a variable is laid out, with numbers of fewer than 32 bits.
func (l *Lowering) isNarrow(v *variable) bool {
	return l.isLaidOut(v) && l.extents.Of(analysis.Layout{Type: v.logical}).Narrow
}
