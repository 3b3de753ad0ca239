package restate

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// This file converts between the bytes of a texel and its components, as Vulkan's chapter "Fixed-Point Data Conversions" and its neighbours say.

// isPlain reports whether each channel is a word, which needs no conversion.
func (h *heldImage) isPlain() bool { return h.Channels[0].Width == 32 }

// storedType returns the type in which a texel is loaded and stored.
func (h *heldImage) storedType() ir.Type {
	switch m := h.m; {
	case h.isPlain():
		return m.Vector(h.scalar, len(h.Channels))
	case h.Size < 4:
		return m.Int(8*h.Size, m.Info(ir.U32).Sign)
	default:
		return m.Vector(ir.U32, int(h.Size/4))
	}
}

// A packing is a pair of instructions that convert all the channels of a word at once.
type packing struct{ unpack, pack spirv.Op }

// packingOf returns the packing for some channels, or zero.
func packingOf(encoding webgpu.Encoding, width uint32) packing {
	switch {
	case encoding == webgpu.Unorm && width == 8:
		return packing{spirv.OpGLUnpackUnorm4x8, spirv.OpGLPackUnorm4x8}
	case encoding == webgpu.Snorm && width == 8:
		return packing{spirv.OpGLUnpackSnorm4x8, spirv.OpGLPackSnorm4x8}
	case encoding == webgpu.Unorm && width == 16:
		return packing{spirv.OpGLUnpackUnorm2x16, spirv.OpGLPackUnorm2x16}
	case encoding == webgpu.Snorm && width == 16:
		return packing{spirv.OpGLUnpackSnorm2x16, spirv.OpGLPackSnorm2x16}
	case encoding == webgpu.Float:
		return packing{spirv.OpGLUnpackHalf2x16, spirv.OpGLPackHalf2x16}
	}
	return packing{}
}

// decode returns the four components of a stored texel. Those that the format lacks are as in (0, 0, 0, 1).
func (h *heldImage) decode(b lanes.Builder, stored ir.Value) ir.Value {
	m := h.m
	if h.isPlain() && len(h.Channels) == 4 {
		return stored
	}
	zero, one := m.Constant(h.scalar, 0), m.Constant(h.scalar, 1)
	if h.scalar == ir.F32 {
		one = m.ConstF32(1)
	}
	if !h.isPlain() {
		stored = convert(b, stored, ir.U32)
	}
	components := [4]ir.Value{zero, zero, zero, one}
	var unpacked [2]ir.Value // by word
	for i, c := range h.Channels {
		word, shift := int(c.Offset/32), c.Offset%32
		switch p := packingOf(h.Encoding, c.Width); {
		case h.isPlain():
			components[i] = b.Lane(stored, word)
		case p == packing{}:
			components[i] = h.decodeChannel(b, b.Lane(stored, word), shift, c.Width)
		default:
			if unpacked[word] == 0 {
				unpacked[word] = b.Op(p.unpack, m.Vector(ir.F32, int(32/c.Width)), b.Lane(stored, word))
			}
			components[i] = b.Lane(unpacked[word], int(shift/c.Width))
		}
	}
	return b.Vector(components[:]...)
}

// halfBits is how many bits a half has without its sign.
const halfBits = 15

func (h *heldImage) decodeChannel(b lanes.Builder, word ir.Value, shift, width uint32) ir.Value {
	m := h.m
	if h.Encoding == webgpu.Sint {
		return b.Arithmetic(spirv.OpBitFieldSExtract, b.Signed(word), m.ConstU32(shift), m.ConstU32(width))
	}
	bits := b.Arithmetic(spirv.OpBitFieldUExtract, word, m.ConstU32(shift), m.ConstU32(width))
	switch h.Encoding {
	case webgpu.Unorm:
		return b.Arithmetic(spirv.OpFDiv, b.ToFloat(bits), m.ConstF32(float32(uint32(1)<<width-1)))
	case webgpu.Ufloat:
		half := b.Arithmetic(spirv.OpShiftLeftLogical, bits, m.ConstU32(halfBits-width))
		return b.Lane(b.Op(spirv.OpGLUnpackHalf2x16, m.Vector(ir.F32, 2), half), 0)
	}
	return bits
}

// encode is the reverse of decode. A component is brought into the range of its channel.
func (h *heldImage) encode(b lanes.Builder, texel ir.Value) ir.Value {
	m := h.m
	texel = convert(b, texel, h.scalar)
	if h.isPlain() && m.Lanes(m.Type(texel)) >= len(h.Channels) {
		return b.First(texel, len(h.Channels))
	}
	zero := m.Constant(h.scalar, 0)
	inOrder := [4]ir.Value{zero, zero, zero, zero} // as they lie in memory
	for i, c := range h.Channels[:min(len(h.Channels), m.Lanes(m.Type(texel)))] {
		before := slices.DeleteFunc(slices.Clone(h.Channels), func(other webgpu.Channel) bool { return other.Offset >= c.Offset })
		inOrder[len(before)] = b.Lane(texel, i)
	}
	if h.isPlain() {
		return b.Vector(inOrder[:len(h.Channels)]...)
	}
	words := make([]ir.Value, (h.Size+3)/4)
	if p := packingOf(h.Encoding, h.Channels[0].Width); p != (packing{}) {
		each := int(32 / h.Channels[0].Width)
		for i := range words {
			words[i] = b.Op(p.pack, ir.U32, b.Vector(inOrder[i*each:][:each]...))
		}
	} else {
		for i, c := range h.Channels {
			word := &words[c.Offset/32]
			bits := h.encodeChannel(b, inOrder[i], c.Width)
			*word = b.Arithmetic(spirv.OpBitFieldInsert, cmp.Or(*word, m.ConstU32(0)), bits, m.ConstU32(c.Offset%32), m.ConstU32(c.Width))
		}
	}
	return convert(b, b.Vector(words...), m.Scalar(h.storedType()))
}

func (h *heldImage) encodeChannel(b lanes.Builder, v ir.Value, width uint32) ir.Value {
	m, most := h.m, uint32(1)<<width-1
	switch h.Encoding {
	case webgpu.Sint:
		return b.Bitcast(ir.U32, b.Arithmetic(spirv.OpGLSClamp, v, m.ConstS32(^int32(most/2)), m.ConstS32(int32(most/2))))
	case webgpu.Unorm:
		scaled := b.Arithmetic(spirv.OpFMul, b.Arithmetic(spirv.OpGLFClamp, v, m.ConstF32(0), m.ConstF32(1)), m.ConstF32(float32(most)))
		return b.Op(spirv.OpConvertFToU, ir.U32, b.Arithmetic(spirv.OpGLRoundEven, scaled))
	case webgpu.Ufloat:
		// Cutting off the last bits leaves infinity and NaN what they are, and nothing else may become one of them.
		const largestHalf = 65504
		finite := b.Arithmetic(spirv.OpGLFMin, v, m.ConstF32(largestHalf))
		v = b.Op(spirv.OpSelect, ir.F32, b.Op(spirv.OpIsFinite, ir.Bool, v), finite, v)
		v = b.Op(spirv.OpSelect, ir.F32, b.Op(spirv.OpFOrdLessThan, ir.Bool, v, m.ConstF32(0)), m.ConstF32(0), v)
		return b.Arithmetic(spirv.OpShiftRightLogical, b.Op(spirv.OpGLPackHalf2x16, ir.U32, b.Vector(v, m.ConstF32(0))), m.ConstU32(halfBits-width))
	}
	return b.Arithmetic(spirv.OpGLUMin, v, m.ConstU32(most))
}
