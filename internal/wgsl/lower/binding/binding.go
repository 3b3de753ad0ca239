// Package binding puts each resource where the plan has bound it. It assumes that the
// other passes have listed every global variable that takes a binding in Usage.Bound.
package binding

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Binder is the pass bind-resources. It gives each resource its group and binding, turns push
// constants into a uniform buffer, and sorts Unit.Globals and Usage.Bound by binding.
//
//	set 0 binding 1: sampler2D t    @group(0) @binding(1)   var t
//	                                @group(0) @binding(151) var t_sampler
//	push constants p                @group(0) @binding(999) var<uniform> p
type Binder struct {
	Usage *plan.Usage

	others []ir.Value // the globals that take no binding
}

// Run runs the pass.
func (b *Binder) Run(u *unit.Unit) unit.Preserved {
	m, usage := u.M, b.Usage
	takesBinding := func(global ir.Value) bool {
		return unit.IsResource(m, global) || m.Storage(global) == spirv.StorageClassPushConstant && !u.Options.Immediates
	}
	b.others = slices.DeleteFunc(append(b.others[:0], u.Globals...), takesBinding)
	usage.Bound = slices.DeleteFunc(usage.Bound, func(bound plan.BoundGlobal) bool {
		return m.Code(bound.Global) == spirv.OpNone || !takesBinding(bound.Global)
	})
	sorting.Stable(usage.Bound, func(x, y plan.BoundGlobal) int {
		if x.Binding == y.Binding {
			return int(x.Global) - int(y.Global)
		}
		return x.Slot.Compare(y.Slot)
	})
	u.Globals = u.Globals[:0]
	pushes := false
	for _, bound := range usage.Bound {
		pushes = pushes || bound.Kind == plan.PushConstants
		u.Globals = append(u.Globals, bound.Global)
		decorate(m, bound)
	}
	u.Globals = append(u.Globals, b.others...)
	if pushes {
		for op := range m.All() {
			if m.Storage(op) == spirv.StorageClassPushConstant {
				m.SetType(op, m.Pointer(m.Pointee(op), spirv.StorageClassUniform))
			}
		}
	}
	return unit.PreservedReachability
}

func decorate(m *ir.Module, bound plan.BoundGlobal) {
	global := bound.Global
	if bound.Kind == plan.PushConstants {
		m.SetLits(global, uint32(spirv.StorageClassUniform))
	} else if bound.Slot == bound.Source.Slot && m.Decorations(global).Has(spirv.DecorationDescriptorSet) {
		return
	}
	list := append(make(ir.Decorations, 0, 8),
		ir.Decoration{Kind: spirv.DecorationDescriptorSet, Word: bound.Slot.Set}, ir.Decoration{Kind: spirv.DecorationBinding, Word: bound.Slot.Binding})
	for _, d := range m.Decorations(global) {
		if d.Kind != spirv.DecorationDescriptorSet && d.Kind != spirv.DecorationBinding {
			list = append(list, d)
		}
	}
	m.SetDecorations(global, list)
}
