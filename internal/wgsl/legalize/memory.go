package legalize

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// lowerMemory gives each buffer a type whose WGSL layout has the very bytes of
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
func lowerMemory(u *Unit) {
	l := scratch[memoryLowering](u)
	l.reset(u)
	l.overLimit, l.warned, l.reclassed, l.written = false, false, false, 0
	splitCopies(u)
	l.collect()
	for _, code := range l.m.Codes() {
		if code != spirv.OpLoad && accesses(code) {
			l.findWrites(code)
		}
	}
	if l.chooseShapes() {
		l.rewriteAccesses()
	}
	if l.reclassed {
		l.reclassChains()
	}
	l.dropOffsets()
}

type memoryLowering struct {
	shaper
	variables []memoryVariable
	indexOf   ir.Table[ir.Value, uint32] // by global: its index in variables, plus one

	written   int  // how many variables are known to be
	reclassed bool // a variable has changed in nothing but its storage class

	current          ir.Op // the access being lowered
	overLimit        bool
	warned           bool   // of atomics that order memory
	isShared         []bool // by pointer type: it is not to own memory
	indexes          []ir.Value
	path             [16]ir.Value
	chains, accesses []ir.Op // into the variables that have changed
}

// splitCopies turns each OpCopyMemory into a load and a store.
func splitCopies(u *Unit) {
	m := u.M
	for op := range m.Each(spirv.OpCopyMemory) {
		m.Rewrite(op, spirv.OpStore, 0, []ir.Value{m.Arg(op, 0), m.Before(op).Load(m.Arg(op, 1))}, nil)
	}
	for op := range m.Each(spirv.OpCopyMemorySized) {
		u.Refuse(op, "WGSL cannot copy a number of bytes; copy whole objects")
	}
}

// accesses reports whether an instruction has an accessedPointer.
func accesses(code spirv.Op) bool {
	return code == spirv.OpLoad || code == spirv.OpStore || code == spirv.OpArrayLength || code == spirv.OpGLModf || code == spirv.OpGLFrexp || isAtomicOp(code)
}

// accessedPointer returns the pointer that op reads or writes through, or zero.
func accessedPointer(m *ir.Module, op ir.Op) (pointer ir.Value, writes bool) {
	switch code := m.Code(op); {
	case code == spirv.OpLoad, code == spirv.OpArrayLength, code == spirv.OpAtomicLoad:
		return m.Arg(op, 0), false
	case code == spirv.OpGLModf, code == spirv.OpGLFrexp:
		return m.Arg(op, 1), true
	case code == spirv.OpStore, isAtomicOp(code):
		return m.Arg(op, 0), true
	}
	return 0, false
}

func isAtomicOp(code spirv.Op) bool {
	return code >= spirv.OpAtomicLoad && code <= spirv.OpAtomicXor ||
		code == spirv.OpAtomicFAddEXT || code == spirv.OpAtomicFMinEXT || code == spirv.OpAtomicFMaxEXT
}

// isOwnMemory reports whether only one invocation has the memory of a storage class, which is none of this pass's.
func isOwnMemory(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassFunction || storage == spirv.StorageClassPrivate
}

// RootOf returns the variable or the parameter that a pointer is into.
func RootOf(m *ir.Module, pointer ir.Value) ir.Value {
	for isAccessChain(m.Code(pointer)) {
		pointer = m.Arg(pointer, 0)
	}
	return pointer
}

// variableOf returns the variable that a pointer is into, or nil if it is none of this pass's.
func (l *memoryLowering) variableOf(pointer ir.Value) *memoryVariable {
	if i := l.indexOf.Get(RootOf(l.m, pointer)); i != 0 {
		return &l.variables[i-1]
	}
	return nil
}

// indexesOf returns the indexes from a pointer's root to it. They hold until the next call.
func (l *memoryLowering) indexesOf(pointer ir.Value) []ir.Value {
	l.indexes = l.indexes[:0]
	for ; isAccessChain(l.m.Code(pointer)); pointer = l.m.Arg(pointer, 0) {
		for _, index := range slices.Backward(l.m.Args(pointer)[1:]) {
			l.indexes = append(l.indexes, index)
		}
	}
	slices.Reverse(l.indexes)
	return l.indexes
}

// rewriteAccesses moves every access to a variable that has changed over to its physical type.
func (l *memoryLowering) rewriteAccesses() {
	m := l.m
	l.chains, l.accesses = l.chains[:0], l.accesses[:0]
	l.isShared = ir.Zeroed(l.isShared, m.NumTypes())
	for t := range m.DeclaredTypes() {
		info := m.Info(t)
		l.isShared[t] = info.Kind == ir.KindPointer && !isOwnMemory(info.Storage)
	}
	isUnchanged := func(op ir.Op) bool {
		pointer, _ := accessedPointer(m, op)
		v := l.variableOf(cmp.Or(pointer, op))
		return v == nil || !v.changed
	}
	for _, code := range m.Codes() {
		switch {
		case code == spirv.OpGLModf, code == spirv.OpGLFrexp:
			l.accesses = slices.AppendSeq(l.accesses, m.Each(code))
		case accesses(code):
			l.accesses = m.AppendByFirstType(l.accesses, code, l.isShared)
		case isAccessChain(code):
			l.chains = m.AppendByFirstType(l.chains, code, l.isShared)
		}
	}
	l.accesses, l.chains = slices.DeleteFunc(l.accesses, isUnchanged), slices.DeleteFunc(l.chains, isUnchanged)
	for _, op := range l.accesses {
		pointer, _ := accessedPointer(m, op)
		l.rewriteAccess(op, pointer, l.variableOf(pointer))
	}
	for _, chain := range l.chains {
		m.Erase(chain)
	}
	if slices.ContainsFunc(l.variables, func(v memoryVariable) bool { return v.holder != v.global }) {
		l.u.Rescan()
	}
}

// reclassChains gives each pointer into a BufferBlock the storage class that its variable has now.
func (l *memoryLowering) reclassChains() {
	m := l.m
	for _, code := range [...]spirv.Op{spirv.OpAccessChain, spirv.OpInBoundsAccessChain} {
		for op := range m.Each(code) {
			if m.Storage(op) == spirv.StorageClassUniform {
				m.SetType(op, m.Pointer(m.Pointee(op), m.Storage(RootOf(m, op))))
			}
		}
	}
}

func (l *memoryLowering) rewriteAccess(op ir.Op, pointer ir.Value, v *memoryVariable) {
	m, code := l.m, l.m.Code(op)
	b := m.Before(op)
	l.current = op
	if code == spirv.OpGLModf || code == spirv.OpGLFrexp {
		b = m.After(op)
	}
	p := memoryPlace{root: v.holder, path: l.path[:0], shape: v.shape, layout: analysis.Layout{Type: v.logical}}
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
		l.store(b, p, m.Arg(op, 1))
		m.Erase(op)
	case spirv.OpAtomicStore:
		l.store(b, p, m.Arg(op, 3))
		m.Erase(op)
	case spirv.OpGLModf, spirv.OpGLFrexp:
		m.SetArg(op, 1, l.temporary(l.typeOf(p)))
		l.store(b, p, b.Load(m.Arg(op, 1)))
	case spirv.OpArrayLength:
		l.become(op, l.arrayLength(b, l.step(b, p, m.ConstU32(m.Lit(op, 0)))))
	default:
		l.become(op, b.Bitcast(m.Type(op), l.lowerAtomic(b, op, p)))
	}
}

// become makes op give v, a value that was just made for it. This needs no lists of uses.
func (l *memoryLowering) become(op ir.Op, v ir.Value) {
	if m := l.m; m.Prev(op) == v {
		m.Rewrite(op, m.Code(v), m.Type(v), m.Args(v), m.Lits(v))
		m.Erase(v)
	} else {
		m.Rewrite(op, spirv.OpCopyObject, m.Type(v), []ir.Value{v}, nil)
	}
}

// dropOffsets takes the offsets from the shader's structs that are left only as the types of values.
func (l *memoryLowering) dropOffsets() {
	m := l.m
	for t := ir.FirstDeclared; int(t) < l.numTypes; t++ {
		if m.Kind(t) == ir.KindStruct && !l.kept.Get(t) {
			m.DropOffsets(t)
		}
	}
}
