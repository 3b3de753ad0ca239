package ir

import (
	core "github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/spirv"
)

// This file has the kinds of image op. One op may be of several, so that a pass can take all that have something in common.

// A Sampling filters an image through a sampler. A gather does not count.
type Sampling struct{ ImageOp }

// AsSampling returns op as a [Sampling], and whether it is one.
func (op Op) AsSampling() (Sampling, bool) {
	op, ok := op.having(core.Sampling)
	return Sampling{ImageOp{op}}, ok
}

// SampledImage returns the image with its sampler.
func (op Sampling) SampledImage() Value { return op.Image() }

// An ExplicitLod samples at a level or with gradients that it is given.
type ExplicitLod struct{ Sampling }

// AsExplicitLod returns op as an [ExplicitLod], and whether it is one.
func (op Op) AsExplicitLod() (ExplicitLod, bool) {
	op, ok := op.having(core.ExplicitLod)
	return ExplicitLod{Sampling{ImageOp{op}}}, ok
}

// Lod returns the level of detail, and whether op has one and not gradients.
func (op ExplicitLod) Lod() (Value, bool) { return op.first(spirv.ImageOperandsLod) }

// Grad returns the gradients, and whether op has them.
func (op ExplicitLod) Grad() (dx, dy Value, ok bool) {
	if values, ok := op.Get(spirv.ImageOperandsGrad); ok {
		return values[0], values[1], true
	}
	return Value{op.c, 0}, Value{op.c, 0}, false
}

// An ImplicitLod samples at a level that follows from neighbouring invocations.
type ImplicitLod struct{ Sampling }

// AsImplicitLod returns op as an [ImplicitLod], and whether it is one.
func (op Op) AsImplicitLod() (ImplicitLod, bool) {
	op, ok := op.having(core.ImplicitLod)
	return ImplicitLod{Sampling{ImageOp{op}}}, ok
}

// Bias returns the bias, and whether op has one.
func (op ImplicitLod) Bias() (Value, bool) { return op.first(spirv.ImageOperandsBias) }

// A Projective divides its coordinate by the component that follows those of the image.
type Projective struct{ Sampling }

// AsProjective returns op as a [Projective], and whether it is one.
func (op Op) AsProjective() (Projective, bool) {
	op, ok := op.having(core.Projective)
	return Projective{Sampling{ImageOp{op}}}, ok
}

// A Fetch reads one texel of a sampled image.
type Fetch struct{ ImageOp }

// AsFetch returns op as a [Fetch], and whether it is one.
func (op Op) AsFetch() (Fetch, bool) {
	op, ok := op.having(core.Fetch)
	return Fetch{ImageOp{op}}, ok
}

// Lod returns the level, and whether op has one.
func (op Fetch) Lod() (Value, bool) { return op.first(spirv.ImageOperandsLod) }

// A Gather reads one component of four texels, or compares four.
type Gather struct{ ImageOp }

// AsGather returns op as a [Gather], and whether it is one.
func (op Op) AsGather() (Gather, bool) {
	op, ok := op.having(core.Gather)
	return Gather{ImageOp{op}}, ok
}

// Component returns which component is read, and false if op compares instead.
func (op Gather) Component() (Value, bool) {
	if _, compares := op.AsComparison(); compares || op.id == 0 {
		return Value{op.c, 0}, false
	}
	return op.operand(2), true
}

// SetComponent replaces it.
func (op Gather) SetComponent(v Value) {
	if _, compares := op.AsComparison(); compares {
		op.c.fail(op.String(), "it compares, and has no component")
	}
	op.SetOperand(2, v)
}

// A Comparison samples or gathers the results of comparing depths with a reference.
type Comparison struct{ ImageOp }

// AsComparison returns op as a [Comparison], and whether it is one.
func (op Op) AsComparison() (Comparison, bool) {
	op, ok := op.having(core.Dref)
	return Comparison{ImageOp{op}}, ok
}

// Reference returns what the depths are compared with.
func (op Comparison) Reference() Value { return op.operand(2) }

// SetReference replaces it.
func (op Comparison) SetReference(v Value) { op.SetOperand(2, v) }
