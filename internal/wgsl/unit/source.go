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
	RoleNearest                // the twin that is used with textures which cannot be filtered
)

// Source is what one WGSL binding stands for.
type Source struct {
	Slot
	Element uint32
	Role    Role
	// If one of these is set, the other fields are zero.
	PushConstants, DrawParameters bool
}

// String spells s as --bind takes it.
func (s Source) String() string {
	if s.PushConstants {
		return "push"
	}
	if s.DrawParameters {
		return "draw"
	}
	text := s.Slot.String()
	if s.Element > 0 {
		text += "[" + strconv.FormatUint(uint64(s.Element), 10) + "]"
	}
	return text + [...]string{RoleSampler: ":sampler", RoleComparison: ":comparison", RoleNearest: ":nearest"}[s.Role]
}

// Compare orders descriptors by slot and then by element. After them come the draw parameters and the push constants.
func (s Source) Compare(other Source) int {
	return cmp.Or(s.rank()-other.rank(), s.Slot.Compare(other.Slot), cmp.Compare(s.Element, other.Element))
}

func (s Source) rank() int {
	switch {
	case s.PushConstants:
		return 2
	case s.DrawParameters:
		return 1
	}
	return 0
}

// IsDescriptor reports whether s is in a descriptor set.
func (s Source) IsDescriptor() bool { return s.rank() == 0 }

// drawAttr marks the buffer of the draw parameters.
const drawAttr = "draw_parameters"

// SetDrawParameters records that a global variable is the buffer of the draw parameters.
func SetDrawParameters(m *ir.Module, global ir.Value) { m.SetAttr(global, drawAttr, m.UnitAttr()) }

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
	if m.Attr(global, drawAttr) != 0 {
		return Source{DrawParameters: true}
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
