// Package plan decides how each resource is held in WGSL and where it is bound. Analyze finds
// how one module uses its resources, and Merge decides for all stages of a pipeline at once.
// One shader alone is a pipeline of one. Neither changes a module: the lowering follows the plan.
//
// It assumes a normalized module: no arrays of resources are left, and every pointer to a
// resource and every handle can be followed back to its global variable.
package plan

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Kind is a kind of resource.
type Kind uint8

// The kinds.
const (
	UniformBuffer Kind = iota
	StorageBuffer
	PushConstants
	Texture
	Sampler
)

// A Resource is one buffer, texture or sampler as one module uses it. Several global
// variables may stand for it, and a combined image sampler stands for two.
type Resource struct {
	Kind      Kind
	Source    unit.Source   // its Role is RoleResource
	IsElement bool          // of an array of resources
	Global    ir.Value      // the first variable that stands for it
	Stages    webgpu.Stages // those that use it

	Write ir.Op          // of a buffer, some op that writes it
	Views int            // how many variables stand for it
	Holds unit.HeldImage // what the shader declared, if it was an image

	Image     ir.ImageInfo        // of a texture, as the shader declares it
	Scalar    ir.Type             // of its components, likewise
	Traits    ir.Traits           // of all the instructions on it
	Operands  spirv.ImageOperands // likewise
	SaysDepth bool                // the type of some variable does, which Vulkan ignores

	Combined bool // a sampler's variable is an image too

	// What Merge has decided. A sampler has a binding for each mode in which it is used, and any other resource one.
	Binding *Binding
	Modes   [NumModes]SamplerUse

	usage *Usage
}

// A Mode is a way to use a sampler, for which WebGPU has a kind of its own.
type Mode uint8

// The modes.
const (
	Filtering Mode = iota
	NonFiltering
	Comparing
	NumModes
)

// A SamplerUse is the stages that use a sampler in one mode, and the binding for that.
type SamplerUse struct {
	Stages  webgpu.Stages
	Binding *Binding
}

// A ResourceID is an index of Usage.Resources. Zero is none.
type ResourceID uint32

// An Origin is the resources that a value is, holds or points to. Either may be none.
type Origin struct{ Resource, Sampler ResourceID }

// An ImageAccess is one image instruction. Its Sampler is none unless it samples or gathers.
type ImageAccess struct {
	Op ir.Op
	Origin
	// Mode is how it uses the sampler's binding, once Merge has decided. It is NumModes if it needs none.
	Mode Mode
	// SamplerSlot is where the instruction's sampler is, also if it only asks for the level of detail. State is nil unless --sampler gives it.
	SamplerSlot unit.Slot
	State       *unit.Sampler
	// InShader says that no sampler of WebGPU can do what the stated one does here.
	InShader bool
}

// A Usage is how one module uses its resources. The zero Usage is ready, and keeps its memory between modules.
type Usage struct {
	Resources []Resource
	// Accesses is the image instructions, in the order in which they were made.
	Accesses []ImageAccess
	// Bound is the global variables that take a binding. The lowering adds each when it declares it.
	Bound []BoundGlobal
	// Missing is the resources that the options name, and that the module does not declare.
	Missing []unit.Source

	u       *unit.Unit
	origins ir.Table[ir.Value, Origin]
	handles map[handleKey]ResourceID
	buffers []ir.Value
	// notSamplers is the sorted slots of the images and buffers that the shader declares, if it has a sampler.
	notSamplers []unit.Slot
}

// A BoundGlobal is a global variable of the WGSL, with its binding.
type BoundGlobal struct {
	Global ir.Value
	*Binding
}

// NoteDeclarations records where images and buffers are declared, before the unused ones are
// erased. A sampler on such a binding gives way in every stage, so that they agree.
func (g *Usage) NoteDeclarations(u *unit.Unit) {
	m := u.M
	g.notSamplers, g.Missing = g.notSamplers[:0], missingResources(u)
	isSampler := func(global ir.Value) bool { return m.Innermost(m.Pointee(global)) == ir.Sampler }
	if !m.Any(isSampler, spirv.OpGlobalVariable) {
		return
	}
	for global := range m.Each(spirv.OpGlobalVariable) {
		if slot, bound := unit.SlotOf(m, global); bound && unit.IsResource(m, global) && !isSampler(global) {
			g.notSamplers = append(g.notSamplers, slot)
		}
	}
	sorting.Stable(g.notSamplers, unit.Slot.Compare)
}

func missingResources(u *unit.Unit) []unit.Source {
	m, named := u.M, u.Options.Named()
	if named == nil {
		return nil
	}
	declared := map[unit.Source]bool{}
	for global := range m.Each(spirv.OpGlobalVariable) {
		builtIn, _ := m.Decorations(global).BuiltIn()
		if _, bound := unit.SlotOf(m, global); bound || m.Storage(global) == spirv.StorageClassPushConstant {
			declared[unit.SourceOf(m, global)] = true
		} else if builtIn >= spirv.BuiltInBaseVertex && builtIn <= spirv.BuiltInDrawIndex {
			declared[unit.Source{DrawParameters: true}] = true
		}
	}
	return slices.DeleteFunc(named, func(source unit.Source) bool { return declared[source] })
}

// Analyze finds the resources of a module, and how they are used.
func (g *Usage) Analyze(u *unit.Unit) {
	g.u, g.Resources, g.Accesses, g.Bound = u, ir.Zeroed(g.Resources, 1), g.Accesses[:0], g.Bound[:0]
	g.origins.Reset(0)
	g.findBuffers()
	g.findWrites()
	g.findImageAccesses()
	for i := range g.Resources[1:] {
		r := &g.Resources[1+i]
		if _, bound := unit.SlotOf(u.M, r.Global); !bound && r.Source.IsDescriptor() && !r.Combined {
			u.Refuse(r.Global, "WebGPU needs a binding for each resource; decorate it with DescriptorSet and Binding")
		}
	}
}

// Unit returns the unit that was analyzed.
func (g *Usage) Unit() *unit.Unit { return g.u }

// BufferOf returns the buffer that a global variable is a view of, or none.
func (g *Usage) BufferOf(global ir.Value) ResourceID { return g.origins.Get(global).Resource }

func (g *Usage) add(r Resource) ResourceID {
	r.usage, r.Source, r.IsElement = g, unit.SourceOf(g.u.M, r.Global), unit.IsElement(g.u.M, r.Global)
	r.Holds = unit.HeldImageOf(g.u.M, r.Global)
	g.Resources = append(g.Resources, r)
	return ResourceID(len(g.Resources) - 1)
}

// bufferKind returns the kind of buffer that a global variable is, and whether it is one.
func bufferKind(m *ir.Module, global ir.Value) (Kind, bool) {
	switch storage := m.Storage(global); {
	case storage == spirv.StorageClassStorageBuffer,
		storage == spirv.StorageClassUniform && m.Struct(m.Pointee(global)).Decorations.Has(spirv.DecorationBufferBlock):
		return StorageBuffer, true
	case storage == spirv.StorageClassPushConstant:
		return PushConstants, true
	default:
		return UniformBuffer, storage == spirv.StorageClassUniform
	}
}

// findBuffers makes one resource of the variables on one binding, if some entry point uses two of them.
func (g *Usage) findBuffers() {
	u, m := g.u, g.u.M
	g.buffers = g.buffers[:0]
	for _, global := range u.Globals {
		if _, ok := bufferKind(m, global); ok {
			g.buffers = append(g.buffers, global)
		}
	}
	compare := func(a, b ir.Value) int {
		x, _ := bufferKind(m, a)
		y, _ := bufferKind(m, b)
		return cmp.Or(cmp.Compare(x, y), unit.SourceOf(m, a).Compare(unit.SourceOf(m, b)))
	}
	sorting.Stable(g.buffers, func(a, b ir.Value) int { return cmp.Or(compare(a, b), cmp.Compare(a, b)) })
	u.Aliases(g.buffers, func(a, b ir.Value) bool { return compare(a, b) == 0 }, func(views []ir.Value) {
		kind, _ := bufferKind(m, views[0])
		id := g.add(Resource{Kind: kind, Global: views[0], Views: len(views)})
		for _, view := range views {
			g.origins.Set(view, Origin{Resource: id})
			g.Resources[id].Stages |= u.Stages(view)
		}
	})
}

// findWrites records an op that writes each buffer, and refuses writes that no API allows.
func (g *Usage) findWrites() {
	m, unwritten := g.u.M, len(g.Resources)-1
	for _, code := range m.Codes() {
		operand := ir.WrittenOperand(code)
		if operand < 0 {
			continue
		}
		for op := range m.Each(code) {
			if unwritten == 0 {
				return
			}
			pointer := m.Arg(op, operand)
			if storage := m.Storage(pointer); storage == spirv.StorageClassFunction || storage == spirv.StorageClassPrivate {
				continue
			}
			id := g.BufferOf(m.RootOf(pointer))
			if r := &g.Resources[id]; id != 0 && r.Write == 0 {
				r.Write, unwritten = op, unwritten-1
				if r.Kind != StorageBuffer {
					g.u.Refuse(op, "uniform buffers and push constants cannot be written; use a storage buffer")
				}
			}
		}
	}
}
