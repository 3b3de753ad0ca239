package mlirtext

import (
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// accessChains has each kind of access chain, with the operand at which its indexes start.
var accessChains = [...]struct {
	code  spirv.Op
	first int
}{
	{spirv.OpAccessChain, 1}, {spirv.OpInBoundsAccessChain, 1}, {spirv.OpPtrAccessChain, 2}, {spirv.OpInBoundsPtrAccessChain, 2},
	{spirv.OpUntypedAccessChainKHR, 2}, {spirv.OpUntypedInBoundsAccessChainKHR, 2},
	{spirv.OpUntypedPtrAccessChainKHR, 3}, {spirv.OpUntypedInBoundsPtrAccessChainKHR, 3},
}

// unsignIndexes keeps a module in the direct form valid after the passes. Folding and inlining can turn an index that is
// negative only at run time, perhaps in code that never runs, into a negative constant, which a logical pointer must not
// have. An unsigned constant with the same bits is allowed and means the same, since every index is read as signed.
func unsignIndexes(j *driver.Job) error {
	m := &j.Module
	addressing := spirv.AddressingModel(m.Lit(m.Root, 0))
	for _, chain := range accessChains {
		for op := range m.Each(chain.code) {
			if addressing.IsPhysical(m.Storage(op)) {
				continue
			}
			for i := chain.first; i < m.NumArgs(op); i++ {
				index := m.Arg(op, i)
				t := m.Info(m.Type(index))
				if bits, known := m.ScalarBits(index); known && t.Sign == ir.Signed && ir.SignExtend(bits, t.Width) < 0 {
					m.SetArg(op, i, m.Constant(m.Int(t.Width, ir.Signless), bits))
				}
			}
		}
	}
	return nil
}
