package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// MoveAliases puts each resource that --alias names on the binding that the host gives the same range.
// The two are then views of one memory, like any variables that share a binding.
func MoveAliases(u *unit.Unit) {
	m := u.M
	if u.Options.Aliases == nil {
		return
	}
	first := map[unit.Slot]ir.Value{}
	for _, global := range u.Globals {
		if slot, bound := unit.SlotOf(m, global); bound && unit.IsResource(m, global) && first[slot] == 0 {
			first[slot] = global
		}
	}
	for _, global := range u.Globals {
		from, bound := unit.SlotOf(m, global)
		to, moves := u.Options.Aliases[from]
		if !bound || !moves || !unit.IsResource(m, global) {
			continue
		}
		if first[to] == 0 {
			first[to] = global
		}
		if other := first[to]; !isSameKind(m, global, other) {
			u.Refuse(global, "--alias %s=%s puts it with %s, which is another kind of resource; declare both as storage buffers, or bind a copy", from, to, m.Label(other))
			continue
		}
		m.SetDecorations(global, append(m.Decorations(global).Without(spirv.DecorationDescriptorSet, spirv.DecorationBinding),
			ir.Decoration{Kind: spirv.DecorationDescriptorSet, Word: to.Set}, ir.Decoration{Kind: spirv.DecorationBinding, Word: to.Binding}))
	}
}

// isSameKind reports whether two resources can be one binding: buffers of one kind, or images of one type.
func isSameKind(m *ir.Module, a, b ir.Value) bool {
	isStorage := func(v ir.Value) bool {
		return m.Storage(v) == spirv.StorageClassStorageBuffer || m.Struct(m.Innermost(m.Pointee(v))).Decorations.Has(spirv.DecorationBufferBlock)
	}
	if m.Storage(a) == spirv.StorageClassUniformConstant || m.Storage(b) == spirv.StorageClassUniformConstant {
		return m.Type(a) == m.Type(b)
	}
	return isStorage(a) == isStorage(b)
}
