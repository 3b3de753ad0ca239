// Package hostlayout makes the layout file. It assumes a module that is lowered to the end, with its plan.
package hostlayout

import (
	"math"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
	"github.com/spvkit/spvkit/layout"
)

var accessNames = [...]string{webgpu.ReadOnly: "read-only", webgpu.WriteOnly: "write-only", webgpu.ReadWrite: "read-write"}

// Names says what the WGSL calls things.
type Names interface {
	Name(v ir.Value) string
	MemberName(t ir.Type, i int) string
}

// Of returns the layout of a module.
func Of(u *unit.Unit, usage *plan.Usage, names Names) layout.File {
	m, name := u.M, names.Name
	f := layout.File{
		EntryPoints: entryPoints(u, usage, names), RequiredFeatures: []string{}, RequiredLanguageFeatures: []string{}, RequiredLimits: map[string]uint64{},
		ImmediateSize: uint32(u.Limits[webgpu.ImmediateSize]), FlipY: u.Options.FlipY,
		Overrides: make([]layout.Override, 0, len(u.Overrides)), Bindings: make([]layout.Binding, 0, len(u.Globals)),
	}
	for limit, row := range webgpu.Limits {
		if u.Limits[limit] > row.Default {
			f.RequiredLimits[row.Name] = u.Limits[limit]
		}
	}
	for _, feature := range webgpu.AllLanguageFeatures {
		if u.LanguageFeatures&feature.Bit != 0 {
			f.RequiredLanguageFeatures = append(f.RequiredLanguageFeatures, feature.Name)
		}
	}
	for _, feature := range webgpu.AllFeatures {
		if u.Features&feature.Bit != 0 {
			f.RequiredFeatures = append(f.RequiredFeatures, feature.Name)
		}
	}
	sorting.Ascending(f.RequiredFeatures)
	for _, o := range u.Overrides {
		if m.NumArgs(o.Value) > 0 {
			continue // computed from others
		}
		override := layout.Override{Name: name(o.Value), Type: builtin.NumericTypeName(m.Type(o.Value)), Source: o.BuiltIn, Fixed: o.IsFixed}
		if o.HasID {
			override.ID = new(o.ID)
		}
		if o.Fixed != 0 {
			override.Value = new(analysis.NumberOf(m, o.Fixed))
		}
		f.Overrides = append(f.Overrides, override)
	}
	var footprints analysis.Footprints
	footprints.Reset(m, analysis.WGSLRule)
	for _, bound := range usage.Bound {
		b := bindingOf(bound.Binding)
		b.Name, b.Visibility = name(bound.Global), uint32(u.Stages(bound.Global))
		if perElement, isLayer := unit.LayersOf(m, bound.Global); isLayer {
			if b.Source.Element, b.Source.Layer = nil, b.Source.Element; perElement > 0 {
				b.Source.Element, b.Source.Layer = new(*b.Source.Layer/perElement), new(*b.Source.Layer%perElement)
			}
		}
		if b.Buffer != nil {
			b.Buffer.MinBindingSize = uint32(min(footprints.Of(m.Pointee(bound.Global)).Size, math.MaxUint32))
		}
		add(&f, b)
	}
	f.ImmediateRanges = immediateRanges(u, &footprints)
	return f
}

// add lists a binding. The buffers of several entry points on one binding make one entry.
func add(f *layout.File, b layout.Binding) {
	n := len(f.Bindings)
	if n == 0 || f.Bindings[n-1].Group != b.Group || f.Bindings[n-1].Binding != b.Binding {
		f.Bindings = append(f.Bindings, b)
		return
	}
	last := &f.Bindings[n-1]
	switch sizes, visibility := [...]uint32{last.Buffer.MinBindingSize, b.Buffer.MinBindingSize}, webgpu.Stages(last.Visibility^b.Visibility); {
	case b.Source.PushConstants || visibility == webgpu.Vertex|webgpu.Fragment && sizes[0] != 0:
		last.Buffer.MinBindingSize = max(sizes[0], sizes[1])
	case sizes[0] != sizes[1]:
		last.Buffer.MinBindingSize = 0 // they are in different pipelines, so WebGPU is to check each when it is used
	}
	last.Visibility |= b.Visibility
}

func bindingOf(planned *plan.Binding) layout.Binding {
	b := layout.Binding{Group: planned.Slot.Set, Binding: planned.Slot.Binding, Source: sourceOf(planned)}
	switch image := planned.Texture.Image; {
	case planned.Kind == plan.Sampler:
		b.Sampler, b.Descriptor = &layout.Sampler{Type: samplerTypes[planned.Mode]}, samplerDescriptor(planned)
	case planned.Kind != plan.Texture:
		b.Buffer = &layout.Buffer{Type: bufferType(planned), HasDynamicOffset: planned.DynamicOffset}
		b.Emulates = heldImage(planned.Holds)
	case image.Usage == ir.NoSampler:
		b.StorageTexture = &layout.StorageTexture{
			Access: accessNames[image.Access], Format: webgpu.FormatName(image.Format), ViewDimension: builtin.ViewDimension(image),
		}
	default:
		b.Texture = &layout.Texture{SampleType: sampleType(planned), ViewDimension: builtin.ViewDimension(image), Multisampled: image.Multisampled}
	}
	return b
}

func heldImage(held unit.HeldImage) *layout.Image {
	switch format := webgpu.FormatName(held.Format); {
	case format == "":
		return nil
	case held.IsTexelBuffer:
		return &layout.Image{Kind: "texelBuffer", Format: format}
	default:
		return &layout.Image{Kind: "storageImage", Format: format}
	}
}

func sourceOf(b *plan.Binding) layout.Source {
	if !b.Source.IsDescriptor() {
		return layout.Source{PushConstants: b.Source.PushConstants, DrawParameters: b.Source.DrawParameters}
	}
	descriptor := &layout.Descriptor{Set: b.Source.Set, Binding: b.Source.Binding}
	if b.IsElement {
		descriptor.Element = new(b.Source.Element)
	}
	return layout.Source{Descriptor: descriptor}
}

func bufferType(b *plan.Binding) string {
	switch {
	case b.Kind != plan.StorageBuffer:
		return "uniform"
	case b.Writable:
		return "storage"
	}
	return "read-only-storage"
}

var (
	samplerTypes = [...]string{plan.Filtering: "filtering", plan.NonFiltering: "non-filtering", plan.Comparing: "comparison"}
	filterNames  = [...]string{unit.Nearest: "nearest", unit.Linear: "linear"}
	// A mode that WebGPU lacks is on an axis that no instruction leaves to the sampler.
	addressNames = [...]string{
		unit.Repeat: "repeat", unit.Mirror: "mirror-repeat", unit.Edge: "clamp-to-edge", unit.ClampToBorder: "clamp-to-edge", unit.MirrorEdge: "clamp-to-edge",
	}
)

func samplerDescriptor(b *plan.Binding) *layout.SamplerDescriptor {
	if b.State == nil {
		return nil
	}
	s := *b.State
	if b.Mode != plan.Filtering { // the shader picks any level that is not the first
		s.MinLod = 0
	}
	if b.Mode == plan.NonFiltering {
		if s.Mipmap == unit.Linear {
			s.MaxLod = float32(math.Ceil(float64(s.MaxLod)))
		}
		s.Filter, s.Mipmap = unit.Nearest, unit.Nearest
	}
	return &layout.SamplerDescriptor{
		AddressModeU: addressNames[s.Address[0]], AddressModeV: addressNames[s.Address[1]], AddressModeW: addressNames[s.Address[2]],
		MagFilter: filterNames[s.Filter], MinFilter: filterNames[s.Filter], MipmapFilter: filterNames[s.Mipmap],
		LodMinClamp: max(s.MinLod, 0), LodMaxClamp: max(s.MaxLod, 0),
	}
}

func sampleType(b *plan.Binding) string {
	switch {
	case b.Texture.Image.Depth == ir.IsDepth:
		return "depth"
	case b.Texture.Elem == ir.S32:
		return "sint"
	case b.Texture.Elem == ir.U32:
		return "uint"
	case b.Unfiltered:
		return "unfilterable-float"
	}
	return "float"
}
