package listing

import "github.com/spvkit/spvkit/internal/spirv"

// HasLogicalPointers reports whether the addressing model makes pointers abstract, those into physical buffers aside.
func (m *Module) HasLogicalPointers() bool {
	return m.Addressing == spirv.AddressingModelLogical || m.Addressing == spirv.AddressingModelPhysicalStorageBuffer64
}

// CanVary reports whether the capabilities let a logical pointer of a type be chosen at run time.
func (m *Module) CanVary(pointer *Inst) bool {
	return pointer.Class == spirv.StorageClassStorageBuffer && m.Has(spirv.CapabilityVariablePointersStorageBuffer) ||
		pointer.Class == spirv.StorageClassWorkgroup && m.Has(spirv.CapabilityVariablePointers)
}

// ChainStart returns the type into which an access chain indexes, and which of its operands is the first index.
func (m *Module) ChainStart(chain *Inst) (t *Inst, first int) {
	base := chain.BaseIndex()
	if t, first = m.Ref(chain, 0), base+1; base == 0 {
		t = t.Type.Elem
	}
	if chain.HasElement() {
		first++
	}
	return t, first
}

// IsAccessChain reports whether it points into what another pointer points to.
func (in *Inst) IsAccessChain() bool { return in.BaseIndex() >= 0 }

// BaseIndex returns which operand of an access chain is its base, or -1.
func (in *Inst) BaseIndex() int {
	switch in.Op {
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain, spirv.OpRawAccessChainNV:
		return 0
	case spirv.OpUntypedAccessChainKHR, spirv.OpUntypedInBoundsAccessChainKHR, spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR:
		return 1
	}
	return -1
}

// HasElement reports whether it is an access chain that first steps along an array of what its base points to.
func (in *Inst) HasElement() bool {
	switch in.Op {
	case spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain, spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR:
		return true
	}
	return false
}
