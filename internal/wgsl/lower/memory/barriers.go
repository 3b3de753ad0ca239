package memory

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

var barriers = [...]struct {
	function builtin.Function
	orders   spirv.MemorySemantics
}{
	{builtin.StorageBarrier, spirv.MemorySemanticsUniformMemory},
	{builtin.TextureBarrier, spirv.MemorySemanticsImageMemory},
	{builtin.WorkgroupBarrier, spirv.MemorySemanticsWorkgroupMemory},
}

// LowerBarriers turns OpControlBarrier and OpMemoryBarrier into WGSL's barriers, for the
// kinds of memory that they name and that the shader can write.
func LowerBarriers(u *unit.Unit) {
	l := barrierLowering{u: u, m: u.M}
	for _, code := range u.M.Codes() {
		if isBarrier(code) {
			for op := range u.M.Each(code) {
				l.lowerRow(op)
			}
		}
	}
}

type barrierLowering struct {
	u      *unit.Unit
	m      *ir.Module
	shared spirv.MemorySemantics // see sharedMemory
}

func isBarrier(code spirv.Op) bool {
	return code == spirv.OpControlBarrier || code == spirv.OpMemoryBarrier
}

// lowerRow lowers a row of barriers. Each of WGSL's makes the whole workgroup
// wait, and orders one kind of memory for it.
func (l *barrierLowering) lowerRow(first ir.Op) {
	m := l.m
	for isBarrier(m.Code(m.Prev(first))) {
		first = m.Prev(first)
	}
	var orders spirv.MemorySemantics
	waits, last := false, first
	for op := first; isBarrier(m.Code(op)); op = m.Next(op) {
		waits, last = waits || m.Code(op) == spirv.OpControlBarrier, op
		orders |= l.barrierOrders(op)
	}
	orders &= l.sharedMemory()
	if waits && orders == 0 {
		orders = spirv.MemorySemanticsWorkgroupMemory
	}

	switch {
	case l.u.Stages(m.Function(first)) == webgpu.Compute:
		for _, barrier := range barriers {
			if orders&barrier.orders != 0 {
				unit.Barrier(m.Before(first), barrier.function, !waits)
			}
		}
	case waits && orders&^spirv.MemorySemanticsWorkgroupMemory != 0: // order-memory has seen to fences
		l.u.Approximate(first, "WGSL has barriers only in compute shaders", "leaves it out")
	}
	for last != first {
		last = m.Prev(last)
		m.Erase(m.Next(last))
	}
	m.Erase(first)
}

// barrierOrders returns the kinds of memory that a barrier orders for other invocations.
func (l *barrierLowering) barrierOrders(op ir.Op) spirv.MemorySemantics {
	args := l.m.Args(op)
	scopeBits, _ := l.m.ScalarBits(args[len(args)-2])
	scope, orders := spirv.Scope(scopeBits), ^spirv.MemorySemantics(0)
	if bits, ok := l.m.ScalarBits(args[len(args)-1]); ok {
		orders = spirv.MemorySemantics(bits)
	}
	if scope == spirv.ScopeInvocation {
		return 0
	}
	return orders
}

// sharedMemory returns the kinds of memory that one invocation can write and another read.
func (l *barrierLowering) sharedMemory() spirv.MemorySemantics {
	m := l.m
	if l.shared == 0 {
		l.shared = spirv.MemorySemanticsWorkgroupMemory
		for _, global := range l.u.Globals {
			switch image := m.Info(m.Pointee(global)); {
			case m.Storage(global) == spirv.StorageClassStorageBuffer && !m.Decorations(global).Has(spirv.DecorationNonWritable):
				l.shared |= spirv.MemorySemanticsUniformMemory
			case image.Kind == ir.KindImage && image.Image.Access >= webgpu.WriteOnly:
				l.shared |= spirv.MemorySemanticsImageMemory
			}
		}
	}
	return l.shared
}
