package unit

import (
	"cmp"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Slot is a descriptor set and a binding, or a bind group and a binding.
type Slot struct{ Set, Binding uint32 }

func (s Slot) String() string {
	return strconv.FormatUint(uint64(s.Set), 10) + "." + strconv.FormatUint(uint64(s.Binding), 10)
}

// Compare orders slots by set, then by binding.
func (s Slot) Compare(other Slot) int {
	return cmp.Or(cmp.Compare(s.Set, other.Set), cmp.Compare(s.Binding, other.Binding))
}

// Role tells apart the WGSL bindings that stand for one Vulkan descriptor.
type Role uint8

// The roles.
const (
	RoleResource   Role = iota // the buffer, image or sampler itself
	RoleSampler                // the sampler that shares an image's binding
	RoleComparison             // the twin that is used with comparison
)

// Source is what one WGSL binding stands for.
type Source struct {
	Slot
	Element       uint32
	Role          Role
	PushConstants bool // if set, the other fields are zero
}

// String spells s as --bind takes it.
func (s Source) String() string {
	if s.PushConstants {
		return "push"
	}
	text := s.Slot.String()
	if s.Element > 0 {
		text += "[" + strconv.FormatUint(uint64(s.Element), 10) + "]"
	}
	return text + [...]string{RoleSampler: ":sampler", RoleComparison: ":comparison"}[s.Role]
}

// Compare orders the sources of descriptors by slot, then by element.
func (s Source) Compare(other Source) int {
	return cmp.Or(s.Slot.Compare(other.Slot), cmp.Compare(s.Element, other.Element))
}

// elementAttr says which element of an array of resources a global variable was.
const elementAttr = "element"

// SetElement records that a global variable stands for an element of an array of resources.
func SetElement(m *ir.Module, global ir.Value, index uint32) {
	m.SetAttr(global, elementAttr, m.IntAttr(ir.U32, uint64(index)))
}

// SlotOf returns the DescriptorSet and Binding that a global has now, and whether it has a Binding.
func SlotOf(m *ir.Module, global ir.Value) (Slot, bool) {
	notes := m.Decorations(global)
	set, _ := notes.Word(spirv.DecorationDescriptorSet)
	binding, ok := notes.Word(spirv.DecorationBinding)
	return Slot{set, binding}, ok
}

// SourceOf returns the Vulkan resource that a global stands for, until it is bound. The Role is always RoleResource.
func SourceOf(m *ir.Module, global ir.Value) Source {
	if m.Storage(global) == spirv.StorageClassPushConstant {
		return Source{PushConstants: true}
	}
	slot, _ := SlotOf(m, global)
	return Source{Slot: slot, Element: uint32(m.AttrInfo(m.Attr(global, elementAttr)).Bits)}
}

// IsElement reports whether a global was an element of an array of resources.
func IsElement(m *ir.Module, global ir.Value) bool { return m.Attr(global, elementAttr) != 0 }

// IsResource reports whether a global takes a binding: it is a buffer, a texture or a sampler.
func IsResource(m *ir.Module, global ir.Value) bool {
	storage := m.Storage(global)
	return storage == spirv.StorageClassUniformConstant || storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer
}
