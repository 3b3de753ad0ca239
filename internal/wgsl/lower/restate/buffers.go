package restate

import (
	"cmp"
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// A use is what the stages of a pipeline do with the storage images at one binding.
type use struct{ reads, writes, atomics bool }

// HoldInBuffers makes a storage buffer of each image that no texture of WebGPU can stand for: a texel buffer,
// and a storage image that has atomics, or that is read and written in a format which does not allow both.
// It sees all stages, so that they agree, and returns those that it has changed.
//
//	layout(r32ui) uimage2D heat    struct heat_texels { size: vec3u, bytes_per_row: u32, texels: array<atomic<u32>> }
//	imageAtomicAdd(heat, p, 1)     if all(p < heat.size.xy) { atomicAdd(&heat.texels[p.y * heat.bytes_per_row / 4 + p.x], 1) }
func HoldInBuffers(units []*unit.Unit) (changed []*unit.Unit) {
	var uses map[unit.Slot]use
	for u, global := range candidates(units) {
		slot, _ := unit.SlotOf(u.M, global)
		found := uses[slot]
		instructions, _ := instructionsOn(u.M, global)
		for _, op := range instructions {
			found.reads = found.reads || u.M.Traits(op).Has(ir.StorageRead)
			found.writes = found.writes || u.M.Traits(op).Has(ir.StorageWrite)
			found.atomics = found.atomics || u.M.Code(op) == spirv.OpImageTexelPointer
		}
		if uses == nil {
			uses = map[unit.Slot]use{}
		}
		uses[slot] = found
	}
	if uses == nil {
		return nil
	}
	for u, global := range candidates(units) {
		slot, _ := unit.SlotOf(u.M, global)
		image, found := u.M.Info(imageType(u.M, global)).Image, uses[slot]
		format := u.Options.StorageFormats[slot]
		if image.Usage != ir.NeedSampler { // Vulkan ignores what a uniform texel buffer declares, and DXC guesses it
			format = cmp.Or(format, image.Format)
		}
		_, allowsBoth := webgpu.FormatOf(format).Needs(webgpu.ReadWrite)
		needsBoth := (found.reads && found.writes || u.Options.ReadWrite[slot]) && webgpu.FormatName(format) != "" && !image.Multisampled
		if image.Dim != spirv.DimBuffer && !found.atomics && (allowsBoth || !needsBoth) {
			continue
		}
		if hold(u, global, format); !slices.Contains(changed, u) {
			changed = append(changed, u)
			orderBuffersToo(u.M)
		}
	}
	return changed
}

// candidates yields the texel buffers and the storage images.
func candidates(units []*unit.Unit) iter.Seq2[*unit.Unit, ir.Value] {
	return func(yield func(*unit.Unit, ir.Value) bool) {
		for _, u := range units {
			for _, global := range u.Globals {
				t := imageType(u.M, global)
				if image := &u.M.Info(t).Image; t == 0 || image.Dim == spirv.DimSubpassData || image.Usage == ir.NeedSampler && image.Dim != spirv.DimBuffer {
					continue
				}
				if !yield(u, global) {
					return
				}
			}
		}
	}
}

// hold replaces an image by a buffer, or refuses it.
func hold(u *unit.Unit, global ir.Value, format spirv.ImageFormat) {
	m := u.M
	slot, _ := unit.SlotOf(m, global)
	instructions, carriers := instructionsOn(m, global)
	declared, known := *m.Info(imageType(m, global)), webgpu.FormatOf(format)
	h := heldImage{u: u, m: m, image: declared.Image, scalar: known.Scalar, TexelLayout: known.Layout()}
	isAtomic := slices.ContainsFunc(instructions, func(op ir.Op) bool { return m.Code(op) == spirv.OpImageTexelPointer })
	switch {
	case h.image.Multisampled:
		u.Refuse(global, unit.WritesSamples)
	case format == spirv.ImageFormatUnknown:
		u.Refuse(global, "it must be held in a buffer, so the shader must know the format of its texels; give --storage-format %s=FORMAT", slot)
	case known.Name == "":
		u.Refuse(global, "WebGPU has no storage format %s; use one with 32-bit components", format)
	case m.Kind(known.Scalar) != m.Kind(declared.Elem):
		u.Refuse(global, "the format %s does not hold this image's %s components; choose one that does", known.Name, builtin.NumericTypeName(declared.Elem))
	case isAtomic && (h.Size != 4 || len(h.Channels) != 1 || declared.Elem == ir.F16):
		u.Refuse(global, "its atomics need texels of one 32-bit component, which %s does not have; use r32uint, r32sint or r32float", known.Name)
	default:
		if isAtomic {
			h.scalar = declared.Elem // that of its texel pointers
		}
		h.buffer = redeclare(m, global, h.block(m.Name(global)), spirv.StorageClassStorageBuffer)
		unit.SetHeldImage(m, h.buffer, unit.HeldImage{Format: format, IsTexelBuffer: h.isTexelBuffer()})
		for _, op := range instructions {
			h.lower(op)
		}
		eraseUnused(m, carriers)
	}
}

// orderBuffersToo has each barrier and atomic that orders images order buffers too.
func orderBuffersToo(m *ir.Module) {
	for _, code := range m.Codes() {
		if !ir.IsAtomic(code) && code != spirv.OpControlBarrier && code != spirv.OpMemoryBarrier {
			continue
		}
		for op := range m.Each(code) {
			for i, operand := range code.Info().Operands {
				bits, _ := m.ScalarBits(m.Arg(op, i))
				if semantics := spirv.MemorySemantics(bits); operand.Kind == spirv.KindIdMemorySemantics && semantics&spirv.MemorySemanticsImageMemory != 0 {
					m.SetArg(op, i, m.ConstU32(uint32(semantics|spirv.MemorySemanticsUniformMemory)))
				}
			}
		}
	}
}
