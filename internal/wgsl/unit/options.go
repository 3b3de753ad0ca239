package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Options is what a shader cannot say about its translation. The comments name the flags.
type Options struct {
	Entry              string            // --entry; empty for all entry points
	Spec               map[uint32]string // --spec ID=VALUE
	Immediates         bool              // --push-constants immediate
	FlipY              bool              // --flip-y
	Lossy              bool              // --lossy
	Minify             bool              // --minify
	ZeroDrawParameters bool              // --draw-parameters zero

	ArraySizes     map[Slot]uint32            // --array-size SET.BINDING=N
	Layers         map[Slot]uint32            // --layers SET.BINDING=N
	DepthTextures  map[Slot]bool              // --depth-texture SET.BINDING
	DeclaredDepth  bool                       // --depth-texture declared
	Unfilterable   map[Slot]bool              // --unfilterable SET.BINDING
	StorageFormats map[Slot]spirv.ImageFormat // --storage-format SET.BINDING=FORMAT
	ReadWrite      map[Slot]bool              // --read-write SET.BINDING
	AllReadWrite   bool                       // --read-write all
	Aliases        map[Slot]Slot              // --alias SET.BINDING=SET.BINDING; no value is a key
	Samplers       map[Slot]*Sampler          // --sampler SET.BINDING=KEY:VALUE,...
	DynamicOffsets map[Source]bool            // --dynamic-offset SET.BINDING|push|draw

	// Bindings moves or pins bindings: --bind SOURCE=GROUP.BINDING, where
	// SOURCE is "push", "draw" or SET.BINDING[ELEMENT]:sampler|comparison|nearest.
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

// Named returns the resources that the options name, without element and role, in order.
func (o *Options) Named() (sources []Source) {
	sources = appendSlots(appendSlots(appendSlots(appendSlots(sources, o.ArraySizes), o.Layers), o.StorageFormats), o.Samplers)
	sources = appendSlots(appendSlots(appendSlots(appendSlots(sources, o.DepthTextures), o.Unfilterable), o.ReadWrite), o.Aliases)
	if len(o.Bindings)+len(o.DynamicOffsets)+len(sources) == 0 {
		return nil
	}
	for source := range o.Bindings {
		source.Element, source.Role = 0, RoleResource
		sources = append(sources, source)
	}
	for source := range o.DynamicOffsets {
		sources = append(sources, source)
	}
	sorting.Stable(sources, Source.Compare)
	return slices.Compact(sources)
}

func appendSlots[V any](sources []Source, slots map[Slot]V) []Source {
	if len(slots) == 0 { // even an empty loop over a map takes time
		return sources
	}
	for slot := range slots {
		sources = append(sources, Source{Slot: slot})
	}
	return sources
}
