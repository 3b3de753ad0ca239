package memory

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file works out which shared memory may be accessed before and after each op.

// A locationSet has a bit for each workgroup variable, member of a buffer and image. Several may share a bit.
type locationSet uint64

const (
	workgroupLocations locationSet = 0xffff
	imageLocations     locationSet = 0xff << 16
	bufferLocations                = ^(workgroupLocations | imageLocations)
)

// effects is what some ops do to memory that other invocations see.
type effects struct {
	read, written locationSet
	// signals says that one of them writes a flag, and signalsBuffer that one does so in a buffer.
	signals, signalsBuffer bool
}

func (e *effects) add(more effects) {
	*e = effects{e.read | more.read, e.written | more.written, e.signals || more.signals, e.signalsBuffer || more.signalsBuffer}
}

// only returns the accesses to the kinds of memory that some semantics name.
func (e effects) only(semantics spirv.MemorySemantics) effects {
	var kept locationSet
	for kind, locations := range map[spirv.MemorySemantics]locationSet{
		spirv.MemorySemanticsWorkgroupMemory: workgroupLocations, spirv.MemorySemanticsImageMemory: imageLocations, spirv.MemorySemanticsUniformMemory: bufferLocations,
	} {
		if semantics&kind != 0 {
			kept |= locations
		}
	}
	return effects{read: e.read & kept, written: e.written & kept}
}

// conflicts reports whether the order of two sets of accesses could matter.
func (e effects) conflicts(other effects) bool {
	return e.written&(other.read|other.written)|e.read&other.written != 0
}

// surroundings is what an invocation may do before and after an op.
type surroundings struct{ before, after effects }

// pointerOf returns the pointer that op reads or writes through, or zero.
func (o *Ordering) pointerOf(op ir.Op) ir.Value {
	if operand := accessedOperand(o.m.Code(op)); operand >= 0 && o.m.Code(op) != spirv.OpArrayLength {
		return o.m.Arg(op, operand)
	}
	return 0
}

// effectsOf returns what op does, without the ops in its region.
func (o *Ordering) effectsOf(op ir.Op) (e effects) {
	m, code := o.m, o.m.Code(op)
	if code == spirv.OpFunctionCall {
		return o.inside[m.Arg(op, 0)]
	}
	locations, writes := o.locationsOf(o.pointerOf(op)), ir.WrittenOperand(code) >= 0
	if image, ok := o.images[op]; ok {
		locations, writes = 1<<(16+image%8), m.Traits(op).Has(ir.StorageWrite)
	}
	e.signals = o.flags[op] && writes
	e.signalsBuffer = e.signals && locations&bufferLocations != 0
	switch {
	case o.flags[op] && o.oneFlag: // accesses to one atomic are in order anyway
	case writes:
		e.written = locations
	default:
		e.read = locations
	}
	return e
}

func (o *Ordering) locationsOf(pointer ir.Value) locationSet {
	m, root := o.m, o.m.RootOf(pointer)
	if m.Storage(root) == spirv.StorageClassWorkgroup && pointer != 0 {
		if m.Struct(m.Pointee(root)).Decorations.Has(spirv.DecorationBlock) {
			return workgroupLocations // blocks alias
		}
		return 1 << (root % 16)
	}
	id := o.Usage.BufferOf(root)
	buffer := &o.Usage.Resources[id]
	if buffer.Write == 0 {
		return 0
	}
	for ir.IsAccessChain(m.Code(m.Arg(pointer, 0))) && pointer != root {
		pointer = m.Arg(pointer, 0)
	}
	member, known := m.ScalarBits(m.Arg(pointer, 1))
	if !known || buffer.Views > 1 {
		return bufferLocations
	}
	return 1 << (24 + (uint64(id)*7+member)%40)
}

// visitAll calls visit for each op, with its surroundings. The ops of a function are taken in
// their order, which is that of running them but for loops.
func (o *Ordering) visitAll(visit func(ir.Op, surroundings)) {
	m := o.m
	o.inside, o.around = ir.EmptyMap(o.inside), ir.EmptyMap(o.around)
	for _, function := range o.u.Functions {
		o.inside[function] = o.effectsIn(function)
	}
	for _, function := range slices.Backward(o.u.Functions) {
		var ops []ir.Op
		var loops []effects // by op, those of the outermost loop around it
		var collect func(region ir.Op, loop effects, inLoop bool)
		collect = func(region ir.Op, loop effects, inLoop bool) {
			if !inLoop && m.Code(region) == spirv.OpLoop {
				loop, inLoop = o.effectsIn(region), true
			}
			for b := range m.Blocks(region) {
				for op := range m.Ops(b) {
					ops, loops = append(ops, op), append(loops, loop)
					collect(op, loop, inLoop)
				}
			}
		}
		collect(function, effects{}, false)

		after := make([]effects, len(ops))
		for i, rest := len(ops)-1, o.around[function].after; i >= 0; i-- {
			after[i] = rest
			rest.add(o.effectsOf(ops[i]))
		}
		before := o.around[function].before
		for i, op := range ops {
			here := surroundings{before, after[i]}
			here.before.add(loops[i])
			here.after.add(loops[i])
			if visit(op, here); m.Code(op) == spirv.OpFunctionCall {
				callee := o.around[m.Arg(op, 0)]
				callee.before.add(here.before)
				callee.after.add(here.after)
				o.around[m.Arg(op, 0)] = callee
			}
			before.add(o.effectsOf(op))
		}
	}
}

func (o *Ordering) effectsIn(region ir.Op) (all effects) {
	for op := range o.m.Walk(region) {
		all.add(o.effectsOf(op))
	}
	return all
}
