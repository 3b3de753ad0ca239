package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// rewriteInserts builds at once a composite whose parts are all inserted in order.
//
//	%1 = CompositeInsert %x, %0[0]  =>  %2 = CompositeConstruct %x, %y
//	%2 = CompositeInsert %y, %1[1]
func rewriteInserts(m *ir.Module, root ir.Op) error {
	var chains [][]ir.Op
	for op := range m.Walk(root) {
		if chain := insertChain(m, op); chain != nil {
			chains = append(chains, chain)
		}
	}
	for _, chain := range chains {
		last, parts := chain[0], make([]ir.Value, 0, len(chain))
		for _, insert := range slices.Backward(chain) {
			parts = append(parts, m.Arg(insert, 0))
		}
		m.ReplaceUses(last, m.InsertReplacement(last, spirv.OpCompositeConstruct, parts...))
	}
	for _, insert := range slices.Concat(chains...) {
		if m.Code(insert) != spirv.OpNone && !m.IsUsed(insert) {
			m.Erase(insert)
		}
	}
	return nil
}

// insertChain returns the inserts that end in op and fill a whole composite, last first.
func insertChain(m *ir.Module, op ir.Op) (chain []ir.Op) {
	if m.Code(m.Parent(op)) == spirv.OpSpecConstantOperation {
		return nil
	}
	for index := m.NumParts(m.Type(op)) - 1; index >= 0; index-- {
		if m.Code(op) != spirv.OpCompositeInsert || !slices.Equal(m.Lits(op), []uint32{uint32(index)}) {
			return nil
		}
		chain, op = append(chain, op), m.Arg(op, 1)
	}
	return chain
}
