// Package hostlayout makes the layout file of a legalized module.
package hostlayout

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
	"github.com/spvkit/spvkit/layout"
)

var featureNames = [...]struct {
	feature legalize.Features
	name    string
}{
	{legalize.ClipDistances, "clip-distances"},
	{legalize.DualSourceBlending, "dual-source-blending"},
	{legalize.PrimitiveIndex, "primitive-index"},
	{legalize.ShaderF16, "shader-f16"},
	{legalize.Subgroups, "subgroups"},
	{legalize.TextureFormatsTier1, "texture-formats-tier1"},
	{legalize.TextureFormatsTier2, "texture-formats-tier2"},
}

var stageNames = [...]string{legalize.Vertex: "vertex", legalize.Fragment: "fragment", legalize.Compute: "compute"}

var scalarNames = [...]string{ir.Bool: "bool", ir.U32: "u32", ir.S32: "i32", ir.F32: "f32", ir.F16: "f16"}

var accessNames = [...]string{legalize.ReadOnly: "read-only", legalize.WriteOnly: "write-only", legalize.ReadWrite: "read-write"}

// Of returns the layout of a legalized module. The function name gives what the
// WGSL calls an entry function, a global or an override.
func Of(u *legalize.Unit, name func(ir.Value) string) layout.File {
	m := u.M
	f := layout.File{
		EntryPoints: make([]layout.EntryPoint, 0, len(u.Entries)), RequiredFeatures: []string{},
		Overrides: make([]layout.Override, 0, len(u.Overrides)), Bindings: make([]layout.Binding, 0, len(u.Globals)),
	}
	for i := range u.Entries {
		entry := &u.Entries[i]
		f.EntryPoints = append(f.EntryPoints, layout.EntryPoint{Name: name(entry.Function), Source: entry.Name, Stage: stageNames[entry.Stage]})
	}
	for _, row := range featureNames {
		if u.Features&row.feature != 0 {
			f.RequiredFeatures = append(f.RequiredFeatures, row.name)
		}
	}
	for _, o := range u.Overrides {
		override := layout.Override{Name: name(o.Value), Type: scalarNames[m.Type(o.Value)], Source: o.BuiltIn}
		if id, ok := m.Decorations(o.Value).Word(spirv.DecorationSpecId); ok {
			override.ID = &id
		}
		f.Overrides = append(f.Overrides, override)
	}
	for _, global := range u.Globals {
		if legalize.IsResource(m, global) {
			add(&f, bindingOf(u, global, name(global)))
		}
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

func bindingOf(u *legalize.Unit, global ir.Value, name string) layout.Binding {
	m := u.M
	slot, _ := legalize.SlotOf(m, global)
	b := layout.Binding{Group: slot.Set, Binding: slot.Binding, Name: name, Visibility: uint32(u.Stages(global)), Source: sourceOf(m, global)}
	switch t := m.Info(m.Pointee(global)); {
	case t.Kind == ir.KindSampler:
		b.Sampler = &layout.Sampler{Type: samplerType(m, global)}
	case t.Kind != ir.KindImage:
		b.Buffer = &layout.Buffer{Type: bufferType(m, global), MinBindingSize: legalize.SizeOf(m, m.Pointee(global))}
	case t.Image.Usage == ir.NoSampler:
		b.StorageTexture = &layout.StorageTexture{
			Access: accessNames[t.Image.Access], Format: legalize.FormatName(t.Image.Format), ViewDimension: legalize.ViewDimension(t.Image),
		}
	default:
		b.Texture = &layout.Texture{SampleType: sampleType(m, global), ViewDimension: legalize.ViewDimension(t.Image), Multisampled: t.Image.Multisampled}
	}
	return b
}

func sourceOf(m *ir.Module, global ir.Value) layout.Source {
	source := legalize.SourceOf(m, global)
	if source.PushConstants {
		return layout.Source{PushConstants: true}
	}
	descriptor := &layout.Descriptor{Set: source.Set, Binding: source.Binding}
	if legalize.IsElement(m, global) {
		descriptor.Element = new(source.Element)
	}
	return layout.Source{Descriptor: descriptor}
}

func bufferType(m *ir.Module, global ir.Value) string {
	switch {
	case m.Storage(global) == spirv.StorageClassUniform:
		return "uniform"
	case m.Decorations(global).Has(spirv.DecorationNonWritable):
		return "read-only-storage"
	}
	return "storage"
}

func samplerType(m *ir.Module, global ir.Value) string {
	switch {
	case m.Pointee(global) != ir.Sampler:
		return "comparison"
	case legalize.IsUnfiltered(m, global):
		return "non-filtering"
	}
	return "filtering"
}

func sampleType(m *ir.Module, global ir.Value) string {
	switch t := m.Info(m.Pointee(global)); {
	case t.Image.Depth == ir.IsDepth:
		return "depth"
	case t.Elem == ir.S32:
		return "sint"
	case t.Elem == ir.U32:
		return "uint"
	case legalize.IsUnfiltered(m, global):
		return "unfilterable-float"
	}
	return "float"
}
