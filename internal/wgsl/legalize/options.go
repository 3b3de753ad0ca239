package legalize

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Slot is a descriptor set and a binding, or a bind group and a binding.
type Slot struct{ Set, Binding uint32 }

func (s Slot) String() string {
	return strconv.FormatUint(uint64(s.Set), 10) + "." + strconv.FormatUint(uint64(s.Binding), 10)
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

// Options is what a shader cannot say about its translation. The comments name the flags.
type Options struct {
	Entry      string            // --entry; empty for all entry points
	Spec       map[uint32]string // --spec ID=VALUE
	Immediates bool              // --push-constants immediate
	FlipY      bool              // --flip-y
	Lossy      bool              // --lossy

	ArraySizes     map[Slot]uint32            // --array-size SET.BINDING=N
	DepthTextures  map[Slot]bool              // --depth-texture SET.BINDING
	Unfilterable   map[Slot]bool              // --unfilterable SET.BINDING
	StorageFormats map[Slot]spirv.ImageFormat // --storage-format SET.BINDING=FORMAT
	ReadWrite      map[Slot]bool              // --read-write SET.BINDING

	// Bindings moves or pins bindings: --bind SOURCE=GROUP.BINDING, where
	// SOURCE is "push" or SET.BINDING[ELEMENT]:sampler|comparison.
	Bindings map[Source]Slot
}
