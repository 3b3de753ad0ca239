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

	switch {
	case a.u.Stages(m.Function(first)) == Compute:
		for _, barrier := range barriers {
			if orders&barrier.orders != 0 {
				a.u.Call(a.before(), barrier.function, Reads|Writes|NeedsUniform, ir.Void)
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
	if scope, ok := a.m.ScalarBits(args[len(args)-2]); ok && spirv.Scope(scope) == spirv.ScopeInvocation {
		return 0
	}
	if bits, ok := a.m.ScalarBits(args[len(args)-1]); ok {
		return spirv.MemorySemantics(bits)
	}
	return ^spirv.MemorySemantics(0)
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
