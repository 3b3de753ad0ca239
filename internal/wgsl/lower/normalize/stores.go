package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// ExposeStores leaves OpStore and the atomics as the only instructions that write through a pointer.
//
//	OpCopyMemory %to %from       OpStore %to (OpLoad %from)
//	%f = Modf %x %whole          %both = ModfStruct %x;  OpStore %whole %both.1;  %f = %both.0
func ExposeStores(u *unit.Unit) {
	m := u.M
	for op := range m.Each(spirv.OpCopyMemory) {
		// Of its memory operands only Volatile matters. It is kept for both sides if either has it.
		var mask []uint32
		if slices.ContainsFunc(m.Lits(op), func(word uint32) bool { return spirv.MemoryAccess(word)&spirv.MemoryAccessVolatile != 0 }) {
			mask = []uint32{uint32(spirv.MemoryAccessVolatile)}
		}
		source := m.Arg(op, 1)
		m.Rewrite(op, spirv.OpStore, 0, []ir.Value{m.Arg(op, 0), m.Before(op).OpLits(spirv.OpLoad, m.Pointee(source), []ir.Value{source}, mask...)}, mask)
	}
	for _, codes := range [...][2]spirv.Op{{spirv.OpGLModf, spirv.OpGLModfStruct}, {spirv.OpGLFrexp, spirv.OpGLFrexpStruct}} {
		for op := range m.Each(codes[0]) {
			b, pointer, pair := m.Before(op), m.Arg(op, 1), m.NewStruct()
			m.SetStruct(pair, ir.Struct{Members: []ir.Member{{Type: m.Type(op)}, {Type: m.Pointee(pointer)}}})
			both := b.Op(codes[1], pair, m.Arg(op, 0))
			b.Store(pointer, b.Extract(both, 1))
			m.Rewrite(op, spirv.OpCompositeExtract, m.Type(op), []ir.Value{both}, []uint32{0})
		}
	}
}
