package memory

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
)

// A variable is a buffer, the push constants or a workgroup variable.
type variable struct {
	global  ir.Value
	logical ir.Type
	storage spirv.StorageClass // StorageBuffer for a BufferBlock too
	// binding is the plan for a buffer, and nil for workgroup memory.
	binding *plan.Binding
	// memory is the same for the variables that are views of the same bytes.
	memory memoryIdentity
	mark   markID
	// writesPieces says that some store writes only part of a word.
	writesPieces bool

	holder  ir.Value // the global that is left for it
	shape   shapeID
	changed bool
}

// A memoryIdentity is a buffer of the plan, or else the first of some workgroup variables.
type memoryIdentity struct {
	first  ir.Value
	buffer plan.ResourceID
}

// collect lists the variables, with the views of one memory next to each other.
func (l *Lowering) collect() {
	m := l.m
	l.variables, l.blocks = l.variables[:0], l.blocks[:0]
	add := func(global ir.Value, storage spirv.StorageClass, memory memoryIdentity) {
		l.variables = append(l.variables, variable{
			global: global, holder: global, logical: m.Pointee(global), storage: storage, memory: memory, binding: l.Usage.Resources[memory.buffer].Binding,
		})
	}
	for _, global := range l.u.Globals {
		switch storage, buffer := m.Storage(global), l.Usage.BufferOf(global); {
		case storage == spirv.StorageClassWorkgroup:
			if l.dropInitializer(global); l.hasExplicitLayout(global) {
				l.blocks = append(l.blocks, global)
			} else {
				add(global, storage, memoryIdentity{first: global})
			}
		case buffer == 0 || storage == spirv.StorageClassUniformConstant:
		case l.Usage.Resources[buffer].Kind == plan.StorageBuffer:
			add(global, spirv.StorageClassStorageBuffer, memoryIdentity{buffer: buffer})
		default:
			add(global, storage, memoryIdentity{buffer: buffer})
		}
	}
	l.u.Aliases(l.blocks, func(_, _ ir.Value) bool { return true }, func(views []ir.Value) {
		for _, global := range views {
			add(global, spirv.StorageClassWorkgroup, memoryIdentity{first: views[0]})
		}
	})
	sorting.Stable(l.variables, func(a, b variable) int {
		return cmp.Or(cmp.Compare(a.memory.first, b.memory.first), cmp.Compare(a.memory.buffer, b.memory.buffer), cmp.Compare(a.global, b.global))
	})
	l.indexOf.Reset(0)
	for i := range l.variables {
		l.indexOf.Set(l.variables[i].global, uint32(i+1))
	}
}

// hasExplicitLayout reports whether a workgroup variable is a block. All such blocks start at the same byte.
func (l *Lowering) hasExplicitLayout(global ir.Value) bool {
	m := l.m
	return m.Struct(m.Pointee(global)).Decorations.Has(spirv.DecorationBlock) &&
		slices.Contains(m.Header(m.Root).Capabilities, spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR)
}

// dropInitializer relies on WGSL to zero workgroup memory.
func (l *Lowering) dropInitializer(global ir.Value) {
	switch initial := l.m.Arg(global, 0); {
	case initial == 0:
	case l.m.Code(initial) == spirv.OpConstantNull, l.m.Code(initial) == spirv.OpUndef:
		l.m.SetArgs(global)
	default:
		l.u.Refuse(global, "workgroup memory can start only as zero; store the value, then use a barrier")
	}
}

// memories yields the views of each memory.
func (l *Lowering) memories() iter.Seq[[]variable] {
	return func(yield func([]variable) bool) {
		for rest, n := l.variables, 0; len(rest) > 0; rest = rest[n:] {
			for n = 1; n < len(rest) && rest[n].memory == rest[0].memory; {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
		}
	}
}

// isLaidOut reports whether the shader says at which byte each number of a variable is.
func (l *Lowering) isLaidOut(v *variable) bool {
	return v.binding != nil || l.hasExplicitLayout(v.global)
}

// chooseShapes gives each variable its physical type and its access. It reports whether accesses must be rewritten.
func (l *Lowering) chooseShapes() bool {
	for views := range l.memories() {
		l.chooseShape(views)
	}
	return !l.u.Refused && slices.ContainsFunc(l.variables, func(v variable) bool { return v.changed })
}

// chooseShape makes the first of some views of one memory hold them all.
func (l *Lowering) chooseShape(views []variable) {
	m, first := l.m, &views[0]
	l.pieces = slices.ContainsFunc(views, func(v variable) bool { return v.writesPieces })
	if l.space = l.spaceOf(first); first.binding != nil {
		l.Usage.Bound = append(l.Usage.Bound, plan.BoundGlobal{Global: first.global, Binding: first.binding})
	}
	alike := true
	for i := range views {
		v := &views[i]
		if l.space != writableSpace && l.space != workgroupSpace {
			v.changed, v.mark = v.mark != 0, 0 // nothing writes, so a plain load is as good as an atomic one
		}
		if !l.isLaidOut(v) {
			continue
		}
		if !l.hasLayout(v) {
			return
		}
		alike = alike && (i == 0 || v.logical == first.logical && v.mark == 0)
	}

	var id shapeID
	switch {
	case !alike:
		id = l.sharedWords(views)
	case l.space == workgroupSpace:
		id = l.workgroupShape(first.logical, first.mark)
	default:
		id = l.structShape(first.logical, first.mark, maxAlign)
	}
	if id == 0 || l.shapes[id].Size > math.MaxUint32 {
		l.u.Refuse(first.global, "the block is larger than WebGPU can bind; make it smaller")
		return
	}
	physical := l.shapes[id].physical
	if !alike {
		physical = m.NewStruct()
		m.SetStruct(physical, ir.Struct{Name: "Aliased", Members: []ir.Member{{Name: "words", Type: l.shapes[id].physical, HasOffset: true}}})
	}
	for i := range views {
		v := &views[i]
		v.holder, v.shape = first.global, id
		v.changed = v.changed || i > 0 || physical != v.logical
	}
	l.reclassed = l.reclassed || !first.changed && first.storage != m.Storage(first.global)
	if first.changed || first.storage != m.Storage(first.global) {
		m.SetType(first.global, m.Pointer(physical, first.storage))
		m.SetLits(first.global, uint32(first.storage))
	}
	switch list := m.Decorations(first.global); {
	case l.space == readOnlySpace && !list.Has(spirv.DecorationNonWritable):
		m.Decorate(first.global, ir.Decoration{Kind: spirv.DecorationNonWritable})
	case l.space == writableSpace && list.Has(spirv.DecorationNonWritable):
		m.SetDecorations(first.global, list.Without(spirv.DecorationNonWritable))
	}
}

// spaceOf returns the address space that the plan gives a variable.
func (l *Lowering) spaceOf(v *variable) addressSpace {
	switch b := v.binding; {
	case b == nil:
		return workgroupSpace
	case b.Kind == plan.PushConstants && l.u.Options.Immediates:
		return immediateSpace
	case b.Kind != plan.StorageBuffer:
		return uniformSpace
	case b.Writable:
		return writableSpace
	}
	return readOnlySpace
}

// hasLayout reports whether a variable is a block whose bytes are all placed, and refuses it if not.
func (l *Lowering) hasLayout(v *variable) bool {
	switch x := l.extents.Of(analysis.Layout{Type: v.logical}); {
	case l.m.Kind(v.logical) != ir.KindStruct:
		l.u.Refuse(v.global, "a buffer must be a struct; put its content in a block")
	case x.Faulty:
		l.u.Refuse(v.global, "the block's layout is incomplete; give it numeric members only, with aligned Offset, ArrayStride and MatrixStride decorations (spvkit opt --decorate-spirv-composite-type-layout adds them)")
	case x.Unsized && v.storage != spirv.StorageClassStorageBuffer:
		l.u.Refuse(v.global, "WGSL has runtime arrays only in storage buffers; give the array a length")
	case x.Size > math.MaxInt32:
		l.u.Refuse(v.global, "the block is larger than WebGPU can bind; make it smaller")
	default:
		return true
	}
	return false
}

// sharedWords returns words that cover views of different types.
func (l *Lowering) sharedWords(views []variable) shapeID {
	var run wordRun
	for i := range views {
		run.include(&l.shaper, analysis.Layout{Type: views[i].logical}, 0, views[i].mark)
	}
	return l.wordsShape(0, run)
}
