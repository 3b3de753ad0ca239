package check

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

func (c *checker) singleResource(global ir.Value) {
	t := c.m.Pointee(global)
	c.require(!unit.IsResource(c.m, global) || c.m.Innermost(t) == t, global, "it is an array of resources")
}

func (c *checker) textureType(global ir.Value) {
	t := c.m.Info(c.m.Pointee(global))
	c.require(t.Kind != ir.KindSampledImage, global, "it is a combined image sampler")
	if t.Kind != ir.KindImage {
		return
	}
	image := t.Image
	_, possible := webgpu.FormatOf(image.Format).Needs(image.Access)
	isStorage := image.Usage == ir.NoSampler && possible && image.Access != 0 && image.Dim != spirv.DimCube
	isSampled := image.Usage == ir.NeedSampler && image.Depth != ir.DepthUnknown && image.Format == spirv.ImageFormatUnknown
	hasShape := image.Dim == spirv.Dim2D || image.Dim == spirv.DimCube || image.Dim == spirv.Dim3D && !image.Arrayed
	c.require((isStorage || isSampled) && hasShape && t.Elem != ir.F16, global, "WGSL has no texture of its type")
}

func (c *checker) handles(op ir.Op) {
	m := c.m
	c.lowered(op, m.Code(op).Info().Class == spirv.ClassImage)
	for _, v := range m.Operands(op) {
		if m.IsHandle(m.Type(v)) {
			c.require(m.Code(op) == spirv.OpWGSLCall && m.Code(v) == spirv.OpLoad && m.Code(m.Arg(v, 0)) == spirv.OpGlobalVariable,
				op, "a handle must go straight from its variable to a call")
		}
	}
}

func (c *checker) bufferLayout(global ir.Value) {
	if storage := c.m.Storage(global); storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer || storage == spirv.StorageClassPushConstant {
		c.layout(global, c.m.Pointee(global))
	}
}

func (c *checker) layout(global ir.Value, t ir.Type) {
	m := c.m
	if !c.firstVisit(t) {
		return
	}
	if info := m.Info(t); info.Kind == ir.KindArray || info.Kind == ir.KindRuntimeArray {
		c.require(uint64(info.Stride) == c.footprints.Of(info.Elem).Stride(), global, "the stride of %s is not WGSL's", m.TypeString(t))
		c.layout(global, info.Elem)
	}
	var before analysis.Footprint
	for i, member := range m.Members(t) {
		after, offset := c.footprints.AddMember(before, member)
		c.require(offset >= before.Size && offset%c.footprints.Of(member.Type).Align == 0 && (i > 0 || offset == 0),
			global, "WGSL cannot put member %d of %s at offset %d", i, m.TypeString(t), offset)
		c.layout(global, member.Type)
		before = after
	}
}

func (c *checker) write(op ir.Op) {
	m, operand := c.m, ir.WrittenOperand(c.m.Code(op))
	if unit.Callee(m, op).Info().Effects&(builtin.Writes|builtin.NeedsUniform) == builtin.Writes {
		operand = 0
	}
	if operand >= 0 {
		root := m.RootOf(m.Arg(op, operand))
		c.require(m.Storage(root) != spirv.StorageClassStorageBuffer || !m.Decorations(root).Has(spirv.DecorationNonWritable), op, "it writes a buffer that is read-only")
	}
}

func (c *checker) atomics(op ir.Op) {
	code := c.m.Code(op)
	c.lowered(op, ir.IsAtomic(code))
	if code == spirv.OpLoad || code == spirv.OpStore {
		c.noAtomic(op, c.m.Pointee(c.m.Arg(op, 0)))
	}
}

func (c *checker) noAtomic(op ir.Op, t ir.Type) {
	if t = c.m.Innermost(t); c.firstVisit(t) && c.require(c.m.Kind(t) != ir.KindAtomic, op, "it touches an atomic") {
		for _, member := range c.m.Members(t) {
			c.noAtomic(op, member.Type)
		}
	}
}

func (c *checker) bindings() {
	m := c.m
	var last ir.Value
	for _, global := range c.u.Globals {
		if !unit.IsResource(m, global) {
			c.require(m.Storage(global) != spirv.StorageClassPushConstant || c.u.Options.Immediates, global, "it is still a block of push constants")
			continue
		}
		slot, bound := unit.SlotOf(m, global)
		c.require(bound && slot.Binding < webgpu.MaxBindingsPerBindGroup, global, "it has no binding that WebGPU has")
		if previous, _ := unit.SlotOf(m, last); last != 0 {
			mayShare := m.Storage(global) != spirv.StorageClassUniformConstant && m.Storage(global) == m.Storage(last) && len(c.u.Entries) > 1
			c.require(previous.Compare(slot) < 0 || previous == slot && mayShare, global, "its binding is not after that of %s", m.Label(last))
		}
		last = global
	}
}
