package image

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// This file gives one texel as a sampler would: wrapped, replaced by the border, and compared.

var wrappers = [...]builtin.Function{
	unit.Repeat: builtin.WrapRepeat, unit.Mirror: builtin.WrapMirror, unit.Edge: builtin.WrapEdge,
	unit.ClampToBorder: builtin.WrapEdge, unit.MirrorEdge: builtin.WrapMirrorEdge,
}

// readTexel is the body of the function for a texel, whose place may be outside the texture.
func (a *imageAccess) readTexel(in arguments) ir.Value {
	m := a.M
	var inBorder ir.Value
	if a.target.Dim != spirv.DimCube {
		size := a.Signed(a.size(in.level))
		wrapped := []ir.Value{m.ConstS32(0), m.ConstS32(0), m.ConstS32(0)}[:m.Lanes(m.Type(size))]
		for axis, mode := range a.state.Address[:a.source.Axes()] {
			index := a.Lane(in.place, axis)
			if wrapped[axis] = a.call(wrappers[mode], ir.S32, index, a.Lane(size, axis)); mode != unit.ClampToBorder {
				continue
			}
			if moved := a.test(spirv.OpINotEqual, wrapped[axis], index); inBorder == 0 {
				inBorder = moved
			} else {
				inBorder = a.Arithmetic(spirv.OpLogicalOr, inBorder, moved)
			}
		}
		in.place = a.Vector(wrapped...)
	}
	texel := a.fetch(in)
	if inBorder != 0 {
		texel = a.choose(inBorder, a.borderTexel(), texel)
	}
	if in.dref == 0 {
		return texel
	}
	return a.compare(texel, in)
}

// fetch reads a texel. WGSL can only sample a cube, which also finds the texel on the next face for one beyond the edge.
func (a *imageAccess) fetch(in arguments) ir.Value {
	if a.target.Dim != spirv.DimCube {
		return a.call(builtin.TextureLoad, a.texelType(), a.texture.global, in.place, in.layer, in.level)
	}
	lod := in.level
	if !a.isDepth() {
		lod = a.ToFloat(lod)
	}
	return a.call(builtin.TextureSampleLevel, a.texelType(), a.texture.global, a.samplers.samplers[plan.NonFiltering], a.centre(in), in.layer, lod)
}

// centre returns the coordinate of the centre of a texel.
func (a *imageAccess) centre(in arguments) ir.Value {
	at := a.ToFloat(in.place)
	at = a.Arithmetic(spirv.OpFDiv, a.Arithmetic(spirv.OpFAdd, at, a.like(at, 0.5)), a.ToFloat(a.size(in.level)))
	if in.face == 0 {
		return at
	}
	return a.call(builtin.OffCubeFace, a.M.Vector(ir.F32, 3), at, in.face)
}

func (a *imageAccess) clampToEdge(texel, level ir.Value) ir.Value {
	m, size := a.M, a.Signed(a.size(level))
	return a.Arithmetic(spirv.OpGLSClamp, texel, m.Null(m.Type(size)), a.Arithmetic(spirv.OpISub, size, m.Splat(m.Type(size), 1)))
}

// borderTexel returns the border's colour. A component that the format lacks is 0, or for alpha 1.
func (a *imageAccess) borderTexel() ir.Value {
	m, s := a.M, a.state
	one := m.Constant(a.scalar, 1)
	if a.scalar == ir.F32 {
		one = m.ConstF32(1)
	}
	colour := [4]ir.Value{m.Constant(a.scalar, 0), m.Constant(a.scalar, 0), m.Constant(a.scalar, 0), one}
	for i := range s.Format.Components() {
		switch s.Border {
		case unit.White:
			colour[i] = one
		case unit.Transparent:
			colour[i] = m.Constant(a.scalar, 0)
		}
	}
	return a.Vector(colour[:m.Lanes(a.texelType())]...)
}

// compare gives 1 or 0 for a depth and the reference. Only the sampler knows how it compares, and it sees only the first level. So it is
// asked about a texel there: with the reference itself if that has the same depth, and otherwise with one that stands to it alike.
func (a *imageAccess) compare(depth ir.Value, in arguments) ir.Value {
	m, reference := a.M, in.dref
	zero, one := m.ConstF32(0), m.ConstF32(1)
	if a.state.Format == unit.UnormDepth {
		reference = a.Arithmetic(spirv.OpGLFClamp, reference, zero, one)
	}
	if in.level = m.ConstS32(0); in.face != 0 {
		in.place = a.clampToEdge(in.place, 0)
	}
	known := a.fetch(in)
	isSame, isEqual, isAbove := a.test(spirv.OpFOrdEqual, depth, known), a.test(spirv.OpFOrdEqual, reference, depth), a.test(spirv.OpFOrdGreaterThan, reference, depth)

	// A unorm texture clamps what is asked, so nothing is above its 1 or below its 0. Then the other side is asked, and the answer reversed.
	atEnd := a.choose(isAbove, a.test(spirv.OpFOrdGreaterThanEqual, known, one), a.test(spirv.OpFOrdLessThanEqual, known, zero))
	reversed := a.Arithmetic(spirv.OpLogicalAnd, atEnd, a.Arithmetic(spirv.OpLogicalNot, a.Arithmetic(spirv.OpLogicalOr, isSame, isEqual)))
	beside := a.choose(a.test(spirv.OpLogicalNotEqual, isAbove, reversed), m.ConstF32(2), m.ConstF32(-1))
	asked := a.choose(isSame, in.dref, a.choose(isEqual, known, beside))
	answer := a.call(builtin.TextureSampleCompareLevel, ir.F32, a.texture.global, a.sampler, a.centre(in), in.layer, asked)
	return a.choose(a.test(spirv.OpLogicalNotEqual, a.test(spirv.OpFOrdGreaterThan, answer, m.ConstF32(0.5)), reversed), one, zero)
}
