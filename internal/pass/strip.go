package pass

import "github.com/spvkit/spvkit/internal/ir"

func stripDebugInfo(m *ir.Module, root ir.Op) error {
	m.SetPlace(root, m.Pos(root), 0)
	for op := range m.Walk(root) {
		m.SetPlace(op, m.Pos(op), 0)
	}
	return nil
}
