package ir

import "github.com/spvkit/spvkit/internal/spirv"

// ImageOp names the operands of an op that has one of the ImageAccess traits.
// Those that it lacks are zero.
type ImageOp struct {
	Traits                 Traits
	Image, Coordinate      Value
	Dref, Component, Texel Value

	Mask                               spirv.ImageOperands
	Bias, Lod, GradX, GradY            Value
	ConstOffset, Offset                Value
	ConstOffsets, Offsets              Value
	Sample, MinLod                     Value
	AvailabilityScope, VisibilityScope Value

	// Surplus is how many more arguments the op has than Mask asks for.
	// It is negative if it has too few, and zero in valid input.
	Surplus int
}

// ImageOp returns the operands of op by name.
func (m *Module) ImageOp(op Op) ImageOp {
	v := ImageOp{Traits: m.Traits(op), Mask: spirv.ImageOperands(m.Lit(op, 0))}
	taken := 0
	take := func(present bool) Value {
		if !present {
			return 0
		}
		taken++
		return m.Arg(op, taken-1)
	}
	v.Image, v.Coordinate = take(true), take(true)
	v.Dref = take(v.Traits.Has(Dref))
	v.Component = take(v.Traits&(Gather|Dref) == Gather)
	v.Texel = take(v.Traits.Has(StorageWrite))
	v.Bias = take(v.Mask&spirv.ImageOperandsBias != 0)
	v.Lod = take(v.Mask&spirv.ImageOperandsLod != 0)
	v.GradX = take(v.Mask&spirv.ImageOperandsGrad != 0)
	v.GradY = take(v.Mask&spirv.ImageOperandsGrad != 0)
	v.ConstOffset = take(v.Mask&spirv.ImageOperandsConstOffset != 0)
	v.Offset = take(v.Mask&spirv.ImageOperandsOffset != 0)
	v.ConstOffsets = take(v.Mask&spirv.ImageOperandsConstOffsets != 0)
	v.Sample = take(v.Mask&spirv.ImageOperandsSample != 0)
	v.MinLod = take(v.Mask&spirv.ImageOperandsMinLod != 0)
	v.AvailabilityScope = take(v.Mask&spirv.ImageOperandsMakeTexelAvailable != 0)
	v.VisibilityScope = take(v.Mask&spirv.ImageOperandsMakeTexelVisible != 0)
	v.Offsets = take(v.Mask&spirv.ImageOperandsOffsets != 0)
	v.Surplus = len(m.Args(op)) - taken
	return v
}

// ImageType returns the image that t is or that the sampled image t wraps, or zero.
func (m *Module) ImageType(t Type) Type {
	if m.Kind(t) == KindSampledImage {
		t = m.Elem(t)
	}
	if m.Kind(t) != KindImage {
		return 0
	}
	return t
}

// Axes returns how many components give a place in one layer of the image.
func (i ImageInfo) Axes() int { return i.Dim.Axes() }
