package spvkit

import (
	"errors"
	"fmt"

	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// WGSLOptions is what a shader cannot say about its translation.
type WGSLOptions struct {
	// Layout asks for Result.Layout.
	Layout bool
	// Entry translates only the entry points of this name.
	Entry string
	// Lossy allows the documented approximations, each with a warning.
	Lossy bool
	// FlipY negates the Y of the position that a vertex shader writes.
	FlipY bool
	// Minify asks for the shortest text. Entry points and overrides keep their names in it, and the layout keeps all its names.
	Minify bool
	// Spec fixes specialization constants by their id: "true", "-3", "0.5", or the bits as "0x3f000000". Reflect heeds it too.
	Spec map[uint32]string
	// Immediates turns push constants into immediate data instead of a uniform buffer.
	Immediates bool
	// ZeroDrawParameters vouches that the base vertex, the base instance and the draw index are 0, so that they need no buffer.
	ZeroDrawParameters bool

	// ArraySizes gives lengths to unsized arrays of resources.
	ArraySizes map[Slot]uint32
	// Layers says how many layers a multisampled array has.
	Layers map[Slot]uint32
	// DepthTextures marks textures that hold depth although the shader never compares with them.
	DepthTextures map[Slot]bool
	// DeclaredDepth does so for every image whose type says that it holds depth, which Vulkan ignores.
	DeclaredDepth bool
	// Unfilterable marks textures whose format WebGPU cannot filter.
	Unfilterable map[Slot]bool
	// StorageFormats gives a WebGPU format, such as "rgba8unorm", to storage images and texel buffers, in the place of any that they declare.
	StorageFormats map[Slot]string
	// ReadWrite marks buffers that another stage of the pipeline writes.
	ReadWrite map[Slot]bool
	// AllReadWrite does so for every storage buffer that no vertex shader uses, so that any two can be ranges of one WebGPU buffer.
	AllReadWrite bool
	// Aliases says that the host binds the same range at a key as at its value. They become one binding, that of the value.
	Aliases map[Slot]Slot
	// Samplers states samplers as Vulkan would create them: "filter:linear,address:edge,max-lod:4".
	Samplers map[Slot]string
	// DynamicOffsets marks the buffers that are bound with a dynamic offset. Element and Role are ignored.
	DynamicOffsets map[Source]bool

	// Bindings moves bindings. Those that are added for a resource follow it.
	Bindings map[Source]Slot
	// Groups moves whole descriptor sets to other bind groups.
	Groups map[uint32]uint32
	// AddedGroups puts the bindings that are added for a set into another group.
	AddedGroups map[uint32]uint32
	// The first binding of added samplers, comparison twins and array elements. Zero means 150, 300 and 450.
	SamplerBase, ComparisonBase, ElementBase uint32
}

// Slot is a descriptor Set and a Binding, or a bind group and a binding.
type Slot struct{ Set, Binding uint32 }

// String spells s as the command's flags take it: "0.1".
func (s Slot) String() string { return unit.Slot(s).String() }

// Source is what one WGSL binding stands for: a Slot, an Element of an array
// of resources and a Role, or else PushConstants or DrawParameters.
type Source struct {
	Slot
	Element        uint32
	Role           Role
	PushConstants  bool // if set, the other fields are zero
	DrawParameters bool // likewise
}

// String spells s as --bind takes it: "0.1[2]:sampler", "push" or "draw".
func (s Source) String() string { return s.internal().String() }

func (s Source) internal() unit.Source {
	return unit.Source{Slot: unit.Slot(s.Slot), Element: s.Element, Role: unit.Role(s.Role), PushConstants: s.PushConstants, DrawParameters: s.DrawParameters}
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

func (o *WGSLOptions) parse() (unit.Options, error) {
	parsed := unit.Options{
		Entry: o.Entry, Spec: o.Spec, Immediates: o.Immediates, FlipY: o.FlipY, Minify: o.Minify, Lossy: o.Lossy, AllReadWrite: o.AllReadWrite, DeclaredDepth: o.DeclaredDepth, ZeroDrawParameters: o.ZeroDrawParameters,
		ArraySizes: bySlot(o.ArraySizes), Layers: bySlot(o.Layers), DepthTextures: bySlot(o.DepthTextures), Unfilterable: bySlot(o.Unfilterable), ReadWrite: bySlot(o.ReadWrite),
		Groups: o.Groups, AddedGroups: o.AddedGroups, SamplerBase: o.SamplerBase, ComparisonBase: o.ComparisonBase, ElementBase: o.ElementBase,
	}
	for slot, name := range o.StorageFormats {
		format, ok := webgpu.FormatNamed(name)
		if !ok {
			return parsed, fmt.Errorf("%q is no format of a storage texture; write one as WebGPU does, such as rgba8unorm or r32float", name)
		}
		put(&parsed.StorageFormats, unit.Slot(slot), format)
	}
	for slot, text := range o.Samplers {
		state, err := unit.ParseSampler(text)
		if err != nil {
			return parsed, fmt.Errorf("the sampler %s: %w", slot, err)
		}
		put(&parsed.Samplers, unit.Slot(slot), &state)
	}
	for from, to := range o.Aliases {
		for steps := 0; from != to; steps++ {
			next, leadsOn := o.Aliases[to]
			if !leadsOn || next == to {
				put(&parsed.Aliases, unit.Slot(from), unit.Slot(to))
				break
			}
			if to = next; to == from || steps == len(o.Aliases) {
				return parsed, errors.New("the aliases go round in a circle; let them all end at one binding")
			}
		}
	}
	for source, dynamic := range o.DynamicOffsets {
		if source.Element, source.Role = 0, RoleResource; dynamic {
			put(&parsed.DynamicOffsets, source.internal(), true)
		}
	}
	for source, slot := range o.Bindings {
		if source.Role > RoleNearest {
			return parsed, fmt.Errorf("unknown role %d", source.Role)
		}
		put(&parsed.Bindings, source.internal(), unit.Slot(slot))
	}
	return parsed, nil
}

func bySlot[V any](table map[Slot]V) (converted map[unit.Slot]V) {
	for slot, v := range table {
		put(&converted, unit.Slot(slot), v)
	}
	return converted
}

// put adds to a map that it makes if need be, so that options which are not given cost nothing.
func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
