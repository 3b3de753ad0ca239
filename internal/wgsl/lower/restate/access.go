package restate

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// A heldImage is an image in a buffer. Outside it a read gives zero and a write does nothing, as with Vulkan's robust access.
type heldImage struct {
	webgpu.TexelLayout
	u      *unit.Unit
	m      *ir.Module
	image  ir.ImageInfo
	scalar ir.Type // of a texel's components, once they are decoded
	buffer ir.Value
}

// The members of the buffer of a storage image. That of a texel buffer has only the last.
const (
	sizeMember = iota
	rowMember
	texelsMember
)

func (h *heldImage) isTexelBuffer() bool { return h.image.Dim == spirv.DimBuffer }

func (h *heldImage) block(name string) ir.Type {
	m := h.m
	members := []ir.Member{
		sizeMember:   {Name: "size", Type: m.Vector(ir.U32, 3), HasOffset: true},
		rowMember:    {Name: "bytes_per_row", Type: ir.U32, Offset: 12, HasOffset: true},
		texelsMember: {Name: "texels", Type: m.RuntimeArray(h.storedType(), h.Size), Offset: 16, HasOffset: true},
	}
	if h.isTexelBuffer() {
		members = members[texelsMember:]
		members[0].Offset = 0
	}
	t := m.NewStruct()
	m.SetStruct(t, ir.Struct{Name: cmp.Or(name, "image") + "_texels", Members: members})
	return t
}

// lower rewrites one instruction on the image.
func (h *heldImage) lower(op ir.Op) {
	m := h.m
	b, traits := lanes.Builder{Builder: m.Before(op)}, m.Traits(op)
	switch code := m.Code(op); {
	case code == spirv.OpImageTexelPointer:
		h.lowerAtomics(op)
	case code == spirv.OpImageQuerySize:
		h.querySize(b, op)
	case !traits.Has(ir.Fetch|ir.StorageRead|ir.StorageWrite) || traits.Has(ir.Fetch) && !h.isTexelBuffer():
		h.u.Refuse(op, "the image must be held in a buffer, which has no sampler and no levels; declare another image for this")
	default:
		h.access(b, op, m.ImageOp(op))
	}
}

func (h *heldImage) access(b lanes.Builder, op ir.Op, v ir.ImageOp) {
	m := h.m
	if v.Lod != 0 && !lanes.IsZero(m, v.Lod) {
		h.u.Refuse(op, "WGSL gathers, reads and writes only the first level; bind the level as a texture of its own")
		return
	}
	if m.Kind(m.Scalar(m.Type(cmp.Or(v.Texel, op)))) != m.Kind(h.scalar) {
		h.u.Refuse(op, "the texel and the image must both hold floats or both hold integers; convert the texel")
		return
	}
	var volatile []uint32
	if v.Mask&spirv.ImageOperandsVolatileTexel != 0 {
		volatile = []uint32{uint32(spirv.MemoryAccessVolatile)}
	}
	index, inside := h.locate(b, v.Coordinate, cmp.Or(v.ConstOffset, v.Offset))
	if v.Texel == 0 {
		t := h.storedType()
		stored := b.OpLits(spirv.OpLoad, t, []ir.Value{h.texel(b, b.Op(spirv.OpSelect, ir.U32, inside, index, m.ConstU32(0)))}, volatile...)
		yield(b, op, h.decode(b, b.Op(spirv.OpSelect, t, inside, stored, m.Null(t))))
		return
	}
	c, then, otherwise := b.If(inside)
	arm := lanes.Builder{Builder: then}
	then.OpLits(spirv.OpStore, 0, []ir.Value{h.texel(arm, index), h.encode(arm, v.Texel)}, volatile...)
	then.Branch(c.Merge)
	otherwise.Branch(c.Merge)
	m.Erase(op)
}

// lowerAtomics has each atomic on a texel pointer work on the buffer.
func (h *heldImage) lowerAtomics(pointer ir.Op) {
	m := h.m
	for use := range m.Uses(pointer) {
		op := use.Op
		if !ir.IsAtomic(m.Code(op)) {
			h.u.Refuse(op, "a pointer to a texel can serve only an atomic; read or write the image instead")
			return
		}
		b, results := lanes.Builder{Builder: m.Before(op)}, []ir.Type{m.Type(op)}
		if results[0] == 0 {
			results = nil
		}
		index, inside := h.locate(b, m.Arg(pointer, 1), 0)
		c, then, otherwise := b.If(inside, results...)
		args := slices.Concat([]ir.Value{h.texel(lanes.Builder{Builder: then}, index)}, m.Args(op)[1:])
		then.Branch(c.Merge, []ir.Value{then.Op(m.Code(op), m.Type(op), args...)}[:len(results)]...)
		if results == nil {
			otherwise.Branch(c.Merge)
			m.Erase(op)
			continue
		}
		otherwise.Branch(c.Merge, m.Null(results[0]))
		m.SetName(m.Results(c.Op)[0], m.Name(op))
		m.Replace(op, m.Results(c.Op)[0])
	}
	m.Erase(pointer)
}

func (h *heldImage) texel(b lanes.Builder, index ir.Value) ir.Value {
	return b.Access(h.buffer, h.m.ConstU32(uint32(h.m.NumParts(h.m.Pointee(h.buffer))-1)), index)
}

// axes returns which of width, height and depth each lane of a coordinate runs along. The faces of a cube are layers.
func (h *heldImage) axes() []uint32 {
	switch {
	case h.image.Dim == spirv.Dim1D && h.image.Arrayed:
		return []uint32{0, 2}
	case h.image.Arrayed:
		return []uint32{0, 1, 2}
	}
	return []uint32{0, 1, 2}[:h.image.Axes()]
}

// extent returns the size along each of the axes.
func (h *heldImage) extent(b lanes.Builder) ir.Value {
	if h.isTexelBuffer() {
		return b.OpLits(spirv.OpArrayLength, ir.U32, []ir.Value{h.buffer}, 0)
	}
	size := b.Load(b.Access(h.buffer, h.m.ConstU32(sizeMember)))
	if len(h.axes()) == 3 {
		return size
	}
	return b.Swizzle(size, h.axes()...)
}

// locate returns the index of a texel, and whether the image has it. The offset may be zero.
func (h *heldImage) locate(b lanes.Builder, coordinate, offset ir.Value) (index, inside ir.Value) {
	m, count := h.m, len(h.axes())
	place := convert(b, b.First(coordinate, count), ir.U32)
	if offset != 0 {
		offset = convert(b, offset, ir.U32)
		if missing := count - m.Lanes(m.Type(offset)); missing > 0 {
			offset = b.Construct(m.Type(place), offset, m.ConstU32(0))
		}
		place = b.Arithmetic(spirv.OpIAdd, place, offset)
	}
	extent := h.extent(b)
	if index, inside = b.Lane(place, 0), below(b, place, extent); count == 1 {
		return index, inside
	}
	row := b.Lane(place, 1)
	if count == 3 {
		row = b.Arithmetic(spirv.OpIAdd, b.Arithmetic(spirv.OpIMul, b.Lane(place, 2), b.Lane(extent, 1)), row)
	}
	pitch := b.Arithmetic(spirv.OpUDiv, b.Load(b.Access(h.buffer, m.ConstU32(rowMember))), m.ConstU32(h.Size))
	return b.Arithmetic(spirv.OpIAdd, b.Arithmetic(spirv.OpIMul, row, pitch), index), inside
}

func (h *heldImage) querySize(b lanes.Builder, op ir.Op) {
	if h.isTexelBuffer() && h.Size < 4 {
		h.u.Approximate(op, "WebGPU binds a buffer in whole words, so the shader cannot count texels that are smaller; pass their number in a buffer", "counts all that fit the words")
	}
	size := h.extent(b)
	if h.image.Dim == spirv.DimCube && h.image.Arrayed {
		const faces = 6
		size = b.Construct(h.m.Type(size), b.First(size, 2), b.Arithmetic(spirv.OpUDiv, b.Lane(size, 2), h.m.ConstU32(faces)))
	}
	yield(b, op, size)
}
