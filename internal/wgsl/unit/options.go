package unit

import "github.com/spvkit/spvkit/internal/spirv"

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
	// The bindings that are added for a resource follow it.
	Bindings map[Source]Slot
	// Groups moves whole descriptor sets: --group SET=GROUP.
	Groups map[uint32]uint32
	// AddedGroups puts the bindings that are added for a set into another group: --added-group SET=GROUP.
	AddedGroups map[uint32]uint32
	// The first binding of each range of added bindings; zero for 150, 300 and 450.
	SamplerBase    uint32 // --sampler-base N
	ComparisonBase uint32 // --comparison-base N
	ElementBase    uint32 // --element-base N
}
