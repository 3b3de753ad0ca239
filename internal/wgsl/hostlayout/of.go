// Package hostlayout makes the layout file. It assumes a module that is lowered to the end, with its plan.
package hostlayout

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
	"github.com/spvkit/spvkit/layout"
)

var accessNames = [...]string{webgpu.ReadOnly: "read-only", webgpu.WriteOnly: "write-only", webgpu.ReadWrite: "read-write"}

// Of returns the layout of a module. The function name gives what the
// WGSL calls an entry function, a global or an override.
func Of(u *unit.Unit, usage *plan.Usage, name func(ir.Value) string) layout.File {
	m := u.M
	f := layout.File{
		EntryPoints: make([]layout.EntryPoint, 0, len(u.Entries)), RequiredFeatures: []string{},
		Overrides: make([]layout.Override, 0, len(u.Overrides)), Bindings: make([]layout.Binding, 0, len(u.Globals)),
	}
	for i := range u.Entries {
		entry := &u.Entries[i]
		f.EntryPoints = append(f.EntryPoints, layout.EntryPoint{Name: name(entry.Function), Source: entry.Name, Stage: entry.Stage.Name()})
	}
	for _, feature := range webgpu.AllFeatures {
		if u.Features&feature.Bit != 0 {
			f.RequiredFeatures = append(f.RequiredFeatures, feature.Name)
		}
	}
	slices.Sort(f.RequiredFeatures)
	for _, o := range u.Overrides {
		override := layout.Override{Name: name(o.Value), Type: builtin.NumericTypeName(m.Type(o.Value)), Source: o.BuiltIn}
		if id, ok := m.Decorations(o.Value).Word(spirv.DecorationSpecId); ok {
			override.ID = &id
		}
		f.Overrides = append(f.Overrides, override)
	}
	var footprints analysis.Footprints
	footprints.Reset(m, analysis.WGSLRule)
	for _, bound := range usage.Bound {
		b := bindingOf(bound.Binding)
		b.Name, b.Visibility = name(bound.Global), uint32(u.Stages(bound.Global))
		if b.Buffer != nil {
			b.Buffer.MinBindingSize = uint32(min(footprints.Of(m.Pointee(bound.Global)).Size, math.MaxUint32))
		}
		add(&f, b)
	}
	return f
}

// add lists a binding. The push constant blocks of several entry points make one entry.
func add(f *layout.File, b layout.Binding) {
	if n := len(f.Bindings); n > 0 && b.Source.PushConstants && f.Bindings[n-1].Source.PushConstants {
		last := &f.Bindings[n-1]
		last.Visibility |= b.Visibility
		last.Buffer.MinBindingSize = max(last.Buffer.MinBindingSize, b.Buffer.MinBindingSize)
		return
	}
	f.Bindings = append(f.Bindings, b)
}

func bindingOf(planned *plan.Binding) layout.Binding {
	b := layout.Binding{Group: planned.Slot.Set, Binding: planned.Slot.Binding, Source: sourceOf(planned)}
	switch image := planned.Texture.Image; {
	case planned.Kind == plan.Sampler:
		b.Sampler = &layout.Sampler{Type: samplerType(planned)}
	case planned.Kind != plan.Texture:
		b.Buffer = &layout.Buffer{Type: bufferType(planned)}
	case image.Usage == ir.NoSampler:
		b.StorageTexture = &layout.StorageTexture{
			Access: accessNames[image.Access], Format: webgpu.FormatName(image.Format), ViewDimension: builtin.ViewDimension(image),
		}
	default:
		b.Texture = &layout.Texture{SampleType: sampleType(planned), ViewDimension: builtin.ViewDimension(image), Multisampled: image.Multisampled}
	}
	return b
}

func sourceOf(b *plan.Binding) layout.Source {
	if b.Source.PushConstants {
		return layout.Source{PushConstants: true}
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

func samplerType(b *plan.Binding) string {
	switch {
	case b.Comparison:
		return "comparison"
	case b.Unfiltered:
		return "non-filtering"
	}
	return "filtering"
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
