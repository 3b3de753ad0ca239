package legalize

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

func (s Slot) compare(other Slot) int { return cmp.Compare(s.bits(), other.bits()) }

func (s Slot) bits() uint64 { return uint64(s.Set)<<32 | uint64(s.Binding) }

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

// The attributes of a resource's global variable. They show in the IR between passes.
const (
	attrElement    = "element"        // which element of an array of resources it was
	attrTwin       = "twin"           // it is a sampler's comparison twin
	attrUnfiltered = "unfiltered"     // it is a texture that cannot be filtered, or a sampler that must not filter
	attrMovedFrom  = "moved_from"     // the bits of the Slot that it had in the shader
	attrPush       = "push_constants" // it was the push constant block
)

// SlotOf returns the DescriptorSet and Binding that a global has now, and whether it has a Binding.
func SlotOf(m *ir.Module, global ir.Value) (Slot, bool) {
	notes := m.Decorations(global)
	set, _ := notes.Word(spirv.DecorationDescriptorSet)
	binding, ok := notes.Word(spirv.DecorationBinding)
	return Slot{set, binding}, ok
}

// SourceOf returns the Vulkan resource that a global stands for, before or
// after its binding is assigned. The Role is always RoleResource.
func SourceOf(m *ir.Module, global ir.Value) Source {
	if m.Storage(global) == spirv.StorageClassPushConstant {
		return Source{PushConstants: true}
	}
	var source Source
	source.Slot, _ = SlotOf(m, global)
	for _, a := range m.Attrs(global) {
		switch bits := m.AttrInfo(a.Value).Bits; a.Name {
		case attrElement:
			source.Element = uint32(bits)
		case attrMovedFrom:
			source.Slot = Slot{uint32(bits >> 32), uint32(bits)}
		case attrPush:
			return Source{PushConstants: true}
		}
	}
	return source
}

// IsElement reports whether a global was an element of an array of resources.
func IsElement(m *ir.Module, global ir.Value) bool { return m.Attr(global, attrElement) != 0 }

// IsUnfiltered reports whether a global is a texture of floats that cannot be
// filtered, or a sampler that must not filter.
func IsUnfiltered(m *ir.Module, global ir.Value) bool { return m.Attr(global, attrUnfiltered) != 0 }

// IsResource reports whether a global takes a binding: it is a buffer, a texture or a sampler.
func IsResource(m *ir.Module, global ir.Value) bool {
	storage := m.Storage(global)
	return storage == spirv.StorageClassUniformConstant || storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer
}
