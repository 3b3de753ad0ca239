// Package memory lowers what concerns memory: the layout of buffers, atomics, barriers and
// initializers. It assumes a plan, and that every pointer to a buffer or to workgroup memory
// is an access chain, in the function that uses it, from a global variable.
package memory

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Lowering is the pass lower-memory. It gives each buffer a type whose WGSL layout has the very bytes of
// its Vulkan layout, and makes atomics of what is used atomically. Values keep
// the shader's types, and are converted where they are loaded and stored:
//
//	layout(std140) uniform U {         struct U {
//	  float weights[3];                  weights: array<vec4f, 3>,
//	  layout(row_major) mat4x3 m;        m: mat3x4f,
//	} u;                               }
//	u.weights[i], u.m                  u.weights[i].x, transpose(u.m)
//
// A buffer whose layout is already WGSL's is left alone.
type Lowering struct {
	Usage *plan.Usage

	shaper
	variables []variable
	blocks    []ir.Value                 // the workgroup variables that have an explicit layout, and so alias
	indexOf   ir.Table[ir.Value, uint32] // by global: its index in variables, plus one

	reclassed bool // a variable has changed in nothing but its storage class

	// combined has the stores that fill a word with others: the last with all those pieces, and the others with none.
	combined map[ir.Op][]piece
	steps    int // of hasPieces

	current          ir.Op // the access being lowered
	overLimit        bool
	isShared         []bool // by pointer type: it is not to own memory
	indexes          []ir.Value
	path             [16]ir.Value
	chains, accesses []ir.Op // into the variables that have changed
}

// Run runs the pass.
func (l *Lowering) Run(u *unit.Unit) unit.Preserved {
	l.reset(u)
	l.overLimit, l.reclassed = false, false
	l.collect()
	writable := slices.ContainsFunc(l.variables, func(v variable) bool { return v.binding == nil || v.binding.Writable })
	for _, code := range l.m.Codes() {
		if ir.IsAtomic(code) {
			l.markAtomics(code)
		} else if writable && ir.WrittenOperand(code) >= 0 {
			l.markLanes(code)
		}
	}
	if writable {
		l.markVolatile()
	}
	l.steps = 0
	l.findPieces()
	u.HalvesAsBits = l.holdsHalvesAsBits()
	if l.chooseShapes() {
		l.rewriteAccesses()
	}
	if l.reclassed {
		l.reclassChains()
	}
	l.dropOffsets()
	return unit.PreservedUnless(slices.ContainsFunc(l.variables, func(v variable) bool { return v.holder != v.global }))
}

// accessedOperand returns which of an instruction's Args is the pointer that it reads or writes through, or -1.
func accessedOperand(code spirv.Op) int {
	if code == spirv.OpLoad || code == spirv.OpArrayLength || code == spirv.OpAtomicLoad {
		return 0
	}
	return ir.WrittenOperand(code)
}

// isOwnMemory reports whether only one invocation has the memory of a storage class, which is none of this pass's.
func isOwnMemory(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassFunction || storage == spirv.StorageClassPrivate
}

// variableOf returns the variable that a pointer is into, or nil if it is none of this pass's.
func (l *Lowering) variableOf(pointer ir.Value) *variable {
	if i := l.indexOf.Get(l.m.RootOf(pointer)); i != 0 {
		return &l.variables[i-1]
	}
	return nil
}

// indexesOf returns the indexes from a pointer's root to it. They hold until the next call.
func (l *Lowering) indexesOf(pointer ir.Value) []ir.Value {
	l.indexes = l.indexes[:0]
	for ; ir.IsAccessChain(l.m.Code(pointer)); pointer = l.m.Arg(pointer, 0) {
		for _, index := range slices.Backward(l.m.Args(pointer)[1:]) {
			l.indexes = append(l.indexes, index)
		}
	}
	slices.Reverse(l.indexes)
	return l.indexes
}

// rewriteAccesses moves every access to a variable that has changed over to its physical type.
func (l *Lowering) rewriteAccesses() {
	m := l.m
	l.chains, l.accesses = l.chains[:0], l.accesses[:0]
	l.isShared = ir.Zeroed(l.isShared, m.NumTypes())
	for t := range m.DeclaredTypes() {
		info := m.Info(t)
		l.isShared[t] = info.Kind == ir.KindPointer && !isOwnMemory(info.Storage)
	}
	isUnchanged := func(op ir.Op) bool {
		v := l.variableOf(m.Arg(op, max(accessedOperand(m.Code(op)), 0)))
		return v == nil || !v.changed
	}
	for _, code := range m.Codes() {
		switch {
		case accessedOperand(code) > 0:
			l.accesses = slices.AppendSeq(l.accesses, m.Each(code))
		case accessedOperand(code) == 0:
			l.accesses = m.AppendByFirstType(l.accesses, code, l.isShared)
		case ir.IsAccessChain(code):
			l.chains = m.AppendByFirstType(l.chains, code, l.isShared)
		}
	}
	l.accesses, l.chains = slices.DeleteFunc(l.accesses, isUnchanged), slices.DeleteFunc(l.chains, isUnchanged)
	for _, op := range l.accesses {
		pointer := m.Arg(op, accessedOperand(m.Code(op)))
		l.rewriteAccess(op, pointer, l.variableOf(pointer))
	}
	for _, chain := range l.chains {
		m.Erase(chain)
	}
}

// reclassChains gives each pointer into a BufferBlock the storage class that its variable has now.
func (l *Lowering) reclassChains() {
	m := l.m
	for _, code := range [...]spirv.Op{spirv.OpAccessChain, spirv.OpInBoundsAccessChain} {
		for op := range m.Each(code) {
			if m.Storage(op) == spirv.StorageClassUniform {
				m.SetType(op, m.Pointer(m.Pointee(op), m.Storage(m.RootOf(op))))
			}
		}
	}
}

func (l *Lowering) rewriteAccess(op ir.Op, pointer ir.Value, v *variable) {
	m, code := l.m, l.m.Code(op)
	b := m.Before(op)
	l.current = op
	p := place{root: v.holder, path: l.path[:0], shape: v.shape, layout: analysis.Layout{Type: v.logical}}
	if l.kindOf(p) == asWords {
		p.path = append(p.path, m.ConstU32(0))
	}
	for _, index := range l.indexesOf(pointer) {
		p = l.step(b, p, index)
	}
	switch code {
	case spirv.OpLoad, spirv.OpAtomicLoad:
		l.become(op, l.load(b, p))
	case spirv.OpStore:
		if pieces, isCombined := l.combined[op]; !isCombined || l.kindOf(p) != asWords {
			l.store(b, p, m.Arg(op, 1))
		} else if pieces != nil {
			l.storePieces(b, p, pieces)
		}
		m.Erase(op)
	case spirv.OpAtomicStore:
		l.store(b, p, m.Arg(op, 3))
		m.Erase(op)
	case spirv.OpArrayLength:
		l.become(op, l.arrayLength(b, l.step(b, p, m.ConstU32(m.Lit(op, 0)))))
	default:
		l.become(op, b.Bitcast(m.Type(op), l.lowerAtomic(b, op, p)))
	}
}

// become makes op give v, a value that was just made for it. This needs no lists of uses.
func (l *Lowering) become(op ir.Op, v ir.Value) {
	if m := l.m; m.Prev(op) == v {
		m.Become(op, v)
	} else {
		m.Rewrite(op, spirv.OpCopyObject, m.Type(v), []ir.Value{v}, nil)
	}
}

// dropOffsets takes the offsets from the shader's structs that are left only as the types of values.
func (l *Lowering) dropOffsets() {
	m := l.m
	for t := ir.FirstDeclared; int(t) < l.numTypes; t++ {
		if m.Kind(t) == ir.KindStruct && !l.kept.Get(t) {
			m.DropOffsets(t)
		}
	}
}
