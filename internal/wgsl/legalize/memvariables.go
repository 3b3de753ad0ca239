package legalize

import (
	"cmp"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A memoryVariable is a buffer, the push constants or a workgroup variable.
type memoryVariable struct {
	global  ir.Value
	logical ir.Type
	storage spirv.StorageClass // StorageBuffer for a BufferBlock too
	// memory is the same for variables that may be views of the same bytes.
	memory memoryIdentity

	write ir.Op // some op that writes it
	mark  markID

	holder  ir.Value // the global that is left for it
	shape   shapeID
	changed bool
}

type memoryIdentity struct {
	storage               spirv.StorageClass
	set, binding, element uint32
	alone                 ir.Value // the variable, if nothing can alias it
}

func compareMemory(a, b memoryVariable) int {
	x, y := &a.memory, &b.memory
	return slices.Compare(
		[]uint32{uint32(x.alone), uint32(x.storage), x.set, x.binding, x.element, uint32(a.global)},
		[]uint32{uint32(y.alone), uint32(y.storage), y.set, y.binding, y.element, uint32(b.global)})
}

// collect lists the variables, with those that may alias next to each other.
func (l *memoryLowering) collect() {
	m := l.m
	l.variables = l.variables[:0]
	for _, global := range l.u.Globals {
		v := memoryVariable{global: global, holder: global, logical: m.Pointee(global), storage: m.Storage(global)}
		switch block := m.Struct(v.logical).Decorations; v.storage {
		case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer:
			if block.Has(spirv.DecorationBufferBlock) {
				v.storage = spirv.StorageClassStorageBuffer
			}
			source := SourceOf(m, global)
			v.memory = memoryIdentity{storage: v.storage, set: source.Set, binding: source.Binding, element: source.Element}
		case spirv.StorageClassPushConstant:
			v.memory.alone = global
		case spirv.StorageClassWorkgroup:
			l.dropInitializer(global)
			explicit := slices.Contains(m.Header(m.Root).Capabilities, spirv.CapabilityWorkgroupMemoryExplicitLayoutKHR)
			if v.memory.storage = v.storage; !explicit || !block.Has(spirv.DecorationBlock) {
				v.memory.alone = global
			}
		default:
			continue
		}
		l.variables = append(l.variables, v)
	}
	slices.SortFunc(l.variables, compareMemory)
	l.indexOf.Reset(0)
	for i := range l.variables {
		l.indexOf.Set(l.variables[i].global, uint32(i+1))
	}
}

// dropInitializer relies on WGSL to zero workgroup memory.
func (l *memoryLowering) dropInitializer(global ir.Value) {
	switch initial := l.m.Arg(global, 0); {
	case initial == 0:
	case l.m.Code(initial) == spirv.OpConstantNull, l.m.Code(initial) == spirv.OpUndef:
		l.m.SetArgs(global)
	default:
		l.u.Refuse(global, "workgroup memory can start only as zero; store the value, then use a barrier")
	}
}

// findWrites records which variables one instruction writes, and which of their parts are used atomically.
func (l *memoryLowering) findWrites(code spirv.Op) {
	m := l.m
	for op := range m.Each(code) {
		if code == spirv.OpStore && l.written == len(l.variables) {
			return
		}
		if code == spirv.OpStore && isOwnMemory(m.Storage(m.Arg(op, 0))) {
			continue
		}
		pointer, writes := accessedPointer(m, op)
		if !writes && m.Code(op) != spirv.OpAtomicLoad {
			continue
		}
		v := l.variableOf(pointer)
		if v != nil && writes && v.write == 0 {
			v.write = op
			l.written++
		}
		if !isAtomicOp(m.Code(op)) {
			continue
		}
		switch t := m.Pointee(pointer); {
		case v == nil && m.Code(pointer) == spirv.OpImageTexelPointer && l.u.Diagnostics.Err() != nil:
		case v == nil:
			l.u.Refuse(op, "WGSL has atomics only in storage buffers and workgroup memory; use one of those")
		case t != ir.U32 && t != ir.S32 && t != ir.F32:
			l.u.Refuse(op, "WGSL has only 32-bit atomics; use a 32-bit scalar")
		default:
			if v.mark == 0 {
				v.mark = l.marks.add()
			}
			l.marks.mark(m, v.mark, v.logical, l.indexesOf(pointer), atomicRuleOf(m.Code(op)))
			if !l.warned && ordersMemory(m, op) {
				l.u.Warn(op, "WGSL's atomics are relaxed, and do not order other accesses; use a barrier where the order matters")
				l.warned = true
			}
		}
	}
}

// ordersMemory reports whether an atomic instruction acquires or releases some memory.
func ordersMemory(m *ir.Module, op ir.Op) bool {
	const (
		order  = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsSequentiallyConsistent
		memory = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsWorkgroupMemory | spirv.MemorySemanticsImageMemory
	)
	bits, _ := m.ScalarBits(m.Arg(op, 2))
	return spirv.MemorySemantics(bits)&order != 0 && spirv.MemorySemantics(bits)&memory != 0
}

// chooseShapes gives each variable its physical type and its access. It reports whether accesses must be rewritten.
func (l *memoryLowering) chooseShapes() bool {
	for rest := l.variables; len(rest) > 0; {
		n, shared := 1, false
		for stages := l.u.Stages(rest[0].global); n < len(rest) && rest[n].memory == rest[0].memory; n++ {
			shared = shared || stages&l.u.Stages(rest[n].global) != 0
			stages |= l.u.Stages(rest[n].global)
		}
		if shared {
			l.chooseShape(rest[:n])
		}
		for i := 0; i < n && !shared; i++ {
			l.chooseShape(rest[i : i+1])
		}
		rest = rest[n:]
	}
	return l.u.Diagnostics.Err() == nil && slices.ContainsFunc(l.variables, func(v memoryVariable) bool { return v.changed })
}

// chooseShape makes the first of some views of one memory hold them all.
func (l *memoryLowering) chooseShape(views []memoryVariable) {
	m, first := l.m, &views[0]
	l.space = l.spaceOf(views)
	alike := true
	for i := range views {
		v := &views[i]
		if l.space != writableSpace && l.space != workgroupSpace {
			v.changed, v.mark = v.mark != 0, 0 // nothing writes, so a plain load is as good as an atomic one
		}
		if v.memory.alone != 0 && l.space == workgroupSpace {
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
	if id == 0 || l.shapes[id].size > math.MaxUint32 {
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

// spaceOf returns the address space for some views of one memory, and refuses writes that WebGPU does not allow.
func (l *memoryLowering) spaceOf(views []memoryVariable) memorySpace {
	u, first := l.u, &views[0]
	var write ir.Op
	var stages Stages
	for i := range views {
		write, stages = cmp.Or(write, views[i].write), stages|u.Stages(views[i].global)
	}
	slot := Slot{first.memory.set, first.memory.binding}
	switch {
	case first.storage == spirv.StorageClassWorkgroup:
		return workgroupSpace
	case first.storage != spirv.StorageClassStorageBuffer:
		if write != 0 {
			u.Refuse(write, "uniform buffers and push constants cannot be written; use a storage buffer")
		}
		if first.storage == spirv.StorageClassPushConstant && u.Options.Immediates {
			return immediateSpace
		}
		return uniformSpace
	case write == 0 && !u.Options.ReadWrite[slot]:
		return readOnlySpace
	case stages&Vertex == 0:
	case write == 0:
		u.Refuse(first.global, "WebGPU has no writable buffers in vertex shaders; leave out --read-write %s", slot)
	case u.Stages(l.m.Function(write))&Vertex == 0:
		u.Refuse(write, "a vertex shader uses this buffer too, and WebGPU has no writable buffers there; translate each entry point alone with --entry")
	default:
		u.Refuse(write, "WebGPU has no writable buffers in vertex shaders; write it in a compute or fragment shader")
	}
	return writableSpace
}

// hasLayout reports whether a variable is a block whose bytes are all placed, and refuses it if not.
func (l *memoryLowering) hasLayout(v *memoryVariable) bool {
	switch x := l.extents.Of(analysis.Layout{Type: v.logical}); {
	case l.m.Kind(v.logical) != ir.KindStruct:
		if l.u.Diagnostics.Err() == nil { // an array of buffers that was refused
			l.u.Refuse(v.global, "a buffer must be a struct; put its content in a block")
		}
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
func (l *memoryLowering) sharedWords(views []memoryVariable) shapeID {
	var run wordRun
	for i := range views {
		run.include(&l.shaper, analysis.Layout{Type: views[i].logical}, 0, views[i].mark)
	}
	return l.wordsShape(0, run)
}
