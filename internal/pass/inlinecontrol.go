package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// inlineByControl is inline, but a function whose control has DontInline stays a call.
func inlineByControl(options []option) (runner, error) {
	run, err := inline(options)
	return func(m *ir.Module, root ir.Op) error {
		var marked []ir.Op
		for function := range bodies(m, root) {
			if m.Code(function) == spirv.OpFunction && spirv.FunctionControl(m.Lit(function, 0))&spirv.FunctionControlDontInline != 0 && m.Attr(function, "no_inline") == 0 {
				m.SetAttr(function, "no_inline", m.UnitAttr())
				marked = append(marked, function)
			}
		}
		err := run(m, root)
		for _, function := range marked {
			if m.Code(function) != spirv.OpNone {
				m.SetAttr(function, "no_inline", 0)
			}
		}
		return err
	}, err
}
