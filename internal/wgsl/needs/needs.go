// Package needs works out what a pipeline needs beyond what every WebGPU has: higher limits and
// language features. It assumes stages that are lowered to the end, and changes none.
package needs

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Finder is the pass find-needs. It gives every stage the limits of the whole pipeline, whose layout is
// taken to have all their bindings, and warns of each that is above its default.
type Finder struct {
	demands    [webgpu.NumLimits]demand
	counted    map[unit.Slot]webgpu.Stages
	counts     [webgpu.NumLimits][webgpu.OtherStage]uint64 // by stage, or at 0 for the whole pipeline
	footprints analysis.Footprints
	graph      analysis.CallGraph
	variables  []ir.Value

	u *unit.Unit // the one in hand
}

// A demand is the highest value of a limit that anything needs, and the first thing to need more than the default.
type demand struct {
	value uint64
	u     *unit.Unit
	op    ir.Op
}

// advice says for some limits how to do without.
var advice = [webgpu.NumLimits]string{
	webgpu.BindGroups:          "move the set with --group",
	webgpu.ImmediateSize:       "give --push-constants uniform",
	webgpu.InterStageVariables: "have --pipeline pack what passes between the stages",
	webgpu.UniformBufferSize:   "make it a storage buffer",
}

// Run runs the pass on the usages of all stages.
func (f *Finder) Run(usages []*plan.Usage) {
	clear(f.demands[:])
	clear(f.counts[:])
	f.counted = ir.EmptyMap(f.counted)
	for _, usage := range usages {
		f.u = usage.Unit()
		f.footprints.Reset(f.u.M, analysis.WGSLRule)
		for _, bound := range usage.Bound {
			f.binding(bound)
		}
		for i := range f.u.Entries {
			f.entry(&f.u.Entries[i])
		}
		f.memory()
	}
	for limit := range f.demands {
		d := &f.demands[limit]
		for _, usage := range usages {
			usage.Unit().Limits[limit] = d.value
		}
		if row := &webgpu.Limits[limit]; d.u != nil {
			way := "request it with the device, as requiredLimits in the layout file says"
			if advice[limit] != "" && (webgpu.Limit(limit) != webgpu.InterStageVariables || !d.u.Linked) {
				way += ", or " + advice[limit]
			}
			d.u.Warn(d.op, "the pipeline needs the limit %s to be %d, above WebGPU's default of %d; %s", row.Name, d.value, row.Default, way)
		}
	}
}

func (f *Finder) need(limit webgpu.Limit, value uint64, op ir.Op) {
	d := &f.demands[limit]
	if d.value = max(d.value, value); d.u == nil && value > webgpu.Limits[limit].Default {
		d.u, d.op = f.u, op
	}
}

// count takes one more of what a limit counts.
func (f *Finder) count(limit webgpu.Limit, stage webgpu.Stages, op ir.Op) {
	f.counts[limit][stage]++
	f.need(limit, f.counts[limit][stage], op)
}

func (f *Finder) binding(bound plan.BoundGlobal) {
	u, global := f.u, bound.Global
	f.need(webgpu.BindGroups, uint64(bound.Slot.Set)+1, global)
	slots, dynamic := webgpu.UniformBuffers, webgpu.DynamicUniformBuffers
	switch image := bound.Texture.Image; {
	case bound.Kind == plan.Sampler:
		slots = webgpu.Samplers
	case bound.Kind == plan.Texture && image.Usage == ir.NoSampler:
		slots = webgpu.StorageTextures
		if image.Access != webgpu.WriteOnly {
			u.LanguageFeatures |= webgpu.ReadableStorageTextures
		}
		if bound.Features&webgpu.TextureFormatsTier1 != 0 {
			u.LanguageFeatures |= webgpu.Tier1TexelFormats
		}
	case bound.Kind == plan.Texture:
		slots = webgpu.SampledTextures
	case bound.Kind == plan.StorageBuffer:
		slots, dynamic = webgpu.StorageBuffers, webgpu.DynamicStorageBuffers
		f.need(webgpu.StorageBufferSize, f.sizeOf(global), global)
		f.need(webgpu.BufferSize, f.sizeOf(global), global)
	default:
		f.need(webgpu.UniformBufferSize, f.sizeOf(global), global)
		f.need(webgpu.BufferSize, f.sizeOf(global), global)
	}
	counted := f.counted[bound.Slot]
	if f.counted[bound.Slot] |= u.Stages(global); counted == 0 && bound.DynamicOffset {
		f.count(dynamic, 0, global)
	}
	for fresh := u.Stages(global) &^ counted; fresh != 0; fresh &= fresh - 1 {
		f.count(slots, fresh&-fresh, global)
	}
	if slots == webgpu.StorageTextures && u.M.Any(func(op ir.Op) bool { return unit.Callee(u.M, op) == builtin.TextureBarrier }, spirv.OpWGSLCall) {
		u.LanguageFeatures |= webgpu.ReadableStorageTextures
	}
}

// sizeOf returns the bytes of a variable, with the overrides at their defaults.
func (f *Finder) sizeOf(global ir.Value) uint64 {
	m, t := f.u.M, f.u.M.Pointee(global)
	if length := m.Info(t).LenValue; length != 0 {
		return f.u.DefaultOf(length) * f.footprints.Of(m.Elem(t)).Stride()
	}
	return f.footprints.Of(t).Size
}

func (f *Finder) entry(entry *unit.Entry) {
	m := f.u.M
	if entry.Stage == webgpu.Compute {
		total := uint64(1)
		for axis, size := range entry.WorkgroupSize {
			f.need(webgpu.WorkgroupSizeX+webgpu.Limit(axis), f.u.DefaultOf(size), entry.Op)
			total = min(total*f.u.DefaultOf(size), 1<<32-1)
		}
		f.need(webgpu.WorkgroupInvocations, total, entry.Op)
		return
	}
	inputs, outputs := unit.InterfaceOf(m, entry.Function)
	if entry.Stage == webgpu.Vertex {
		f.need(webgpu.VertexAttributes, inputs.End, entry.Op)
		f.need(webgpu.InterStageVariables, outputs.Variables(), entry.Op)
	} else {
		f.need(webgpu.InterStageVariables, inputs.Variables(), entry.Op)
		f.need(webgpu.ColorAttachments, outputs.End, entry.Op)
	}
}

// memory measures the variables that are in no buffer.
func (f *Finder) memory() {
	u, m := f.u, f.u.M
	for _, global := range u.Globals {
		if m.Storage(global) == spirv.StorageClassPushConstant {
			u.LanguageFeatures |= webgpu.ImmediateAddressSpace
			f.need(webgpu.ImmediateSize, analysis.RoundUp(4, f.sizeOf(global)), global)
		}
	}
	size, op := f.largestUse(spirv.StorageClassWorkgroup, 16, webgpu.Limits[webgpu.WorkgroupStorageSize].Default)
	f.need(webgpu.WorkgroupStorageSize, size, op)
	if size, op := f.largestUse(spirv.StorageClassPrivate, 1, webgpu.SureVariableBytes); size > webgpu.SureVariableBytes {
		u.WarnOfCompilers(op, size, "bytes of private variables", webgpu.SureVariableBytes, "keep large data in a buffer")
	}
}

// largestUse returns the most bytes of one storage class that an entry point uses, and that entry point.
// If the whole module has no more than enough, or the search would take long, it returns those of the whole module.
func (f *Finder) largestUse(storage spirv.StorageClass, align, enough uint64) (largest uint64, op ir.Op) {
	u, m := f.u, f.u.M
	sum := func(variables []ir.Value) (size uint64) {
		for _, v := range variables {
			if m.Storage(v) == storage {
				size += analysis.RoundUp(align, min(f.sizeOf(v), 1<<32))
			}
		}
		return size
	}
	all := sum(u.Globals)
	if all <= enough || len(u.Entries) == 1 {
		return all, u.Entries[0].Op
	}
	f.graph.Reset(m)
	f.graph.Ignores = func(other spirv.StorageClass) bool { return other != storage }
	budget := 16*m.NumOps() + 1<<16
	for _, entry := range slices.Backward(u.Entries) {
		var steps int
		f.variables, steps = f.graph.AppendVariables(f.variables[:0], entry.Function)
		if budget -= steps; budget < 0 {
			return all, entry.Op
		}
		if size := sum(f.variables); size >= largest {
			largest, op = size, entry.Op
		}
	}
	return largest, op
}
