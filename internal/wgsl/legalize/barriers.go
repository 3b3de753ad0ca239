package legalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

var barriers = [...]struct {
	function string
	orders   spirv.MemorySemantics
}{
	{"storageBarrier", spirv.MemorySemanticsUniformMemory},
	{"textureBarrier", spirv.MemorySemanticsImageMemory},
	{"workgroupBarrier", spirv.MemorySemanticsWorkgroupMemory},
}

func isBarrier(code spirv.Op) bool {
	return code == spirv.OpControlBarrier || code == spirv.OpMemoryBarrier
}

// barrier lowers a row of barriers. Each of WGSL's makes the whole workgroup
// wait, and orders one kind of memory for it.
func (a *arithmetic) barrier() {
	m, first := a.m, a.op
	for isBarrier(m.Code(m.Prev(first))) {
		first = m.Prev(first)
	}
	var orders spirv.MemorySemantics
	waits, last := false, first
	for op := first; isBarrier(m.Code(op)); op = m.Next(op) {
		waits, last = waits || m.Code(op) == spirv.OpControlBarrier, op
		orders |= a.barrierOrders(op)
	}
	orders &= a.sharedMemory()
	if waits && orders == 0 {
		orders = spirv.MemorySemanticsWorkgroupMemory
	}

	effects := Reads | Writes | NeedsUniform
	if !waits {
		effects |= Fence
	}

	switch {
	case a.u.Stages(m.Function(first)) == Compute:
		for _, barrier := range barriers {
			if orders&barrier.orders != 0 {
				a.u.Call(m.Before(first), barrier.function, effects, ir.Void)
			}
		}
	case orders&^spirv.MemorySemanticsWorkgroupMemory != 0:
		a.u.Approximate(first, "WGSL has barriers only in compute shaders", "leaves it out")
	}
	for last != first {
		last = m.Prev(last)
		m.Erase(m.Next(last))
	}
	m.Erase(first)
}

// barrierOrders returns the kinds of memory that a barrier orders for other invocations.
func (a *arithmetic) barrierOrders(op ir.Op) spirv.MemorySemantics {
	args := a.m.Args(op)
	scopeBits, _ := a.m.ScalarBits(args[len(args)-2])
	scope, orders := spirv.Scope(scopeBits), ^spirv.MemorySemantics(0)
	if bits, ok := a.m.ScalarBits(args[len(args)-1]); ok {
		orders = spirv.MemorySemantics(bits)
	}
	if scope == spirv.ScopeInvocation {
		return 0
	}
	if scope != spirv.ScopeWorkgroup && scope != spirv.ScopeSubgroup && orders&spirv.MemorySemanticsUniformMemory != 0 && !a.checkedScope {
		a.checkedScope = true
		a.warnOfDeviceScope(op)
	}
	return orders
}

// warnOfDeviceScope warns if workgroups could rely on a barrier between them,
// which they can only by signalling with atomics on a buffer.
func (a *arithmetic) warnOfDeviceScope(barrier ir.Op) {
	m := a.m
	for op := range m.All() {
		if m.Code(op) == spirv.OpWGSLCall && m.Storage(m.Arg(op, 0)) == spirv.StorageClassStorageBuffer {
			a.u.Warn(barrier, "WGSL orders writes to buffers only within a workgroup; if another workgroup reads them, split the dispatch in two")
			return
		}
	}
}

// sharedMemory returns the kinds of memory that one invocation can write and another read.
func (a *arithmetic) sharedMemory() spirv.MemorySemantics {
	m := a.m
	if a.shared == 0 {
		a.shared = spirv.MemorySemanticsWorkgroupMemory
		for _, global := range a.u.Globals {
			switch image := m.Info(m.Pointee(global)); {
			case m.Storage(global) == spirv.StorageClassStorageBuffer && !m.Decorations(global).Has(spirv.DecorationNonWritable):
				a.shared |= spirv.MemorySemanticsUniformMemory
			case image.Kind == ir.KindImage && image.Image.Access == uint32(spirv.AccessQualifierReadWrite)+1:
				a.shared |= spirv.MemorySemanticsImageMemory
			}
		}
	}
	return a.shared
}
