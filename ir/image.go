package ir

import (
	"cmp"
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// An ImageOperand is one of the optional operands of an image instruction: a bit of the mask, and the values that it takes.
type ImageOperand struct {
	Bit    spirv.ImageOperands
	Values []Value
}

// Bias is added to an implicit level of detail.
func Bias(v Value) ImageOperand { return ImageOperand{spirv.ImageOperandsBias, []Value{v}} }

// Lod is an explicit level of detail.
func Lod(v Value) ImageOperand { return ImageOperand{spirv.ImageOperandsLod, []Value{v}} }

// Grad is the gradients that give the level of detail.
func Grad(dx, dy Value) ImageOperand { return ImageOperand{spirv.ImageOperandsGrad, []Value{dx, dy}} }

// ConstOffset moves the coordinate by a constant number of texels.
func ConstOffset(v Value) ImageOperand {
	return ImageOperand{spirv.ImageOperandsConstOffset, []Value{v}}
}

// withImageOperands spells out the ImageOperands at the end of a list: their mask, then their values in the order of the bits.
func withImageOperands(operands []any) []any {
	var named []ImageOperand
	for len(operands) > 0 {
		last, isNamed := operands[len(operands)-1].(ImageOperand)
		if !isNamed {
			break
		}
		named, operands = append(named, last), operands[:len(operands)-1]
	}
	if named == nil {
		return operands
	}
	slices.SortFunc(named, func(a, b ImageOperand) int { return cmp.Compare(a.Bit, b.Bit) })
	var mask spirv.ImageOperands
	var values []any
	for _, operand := range named {
		if row := grammar.KindImageOperands.Enumerant(uint32(operand.Bit)); row == nil || len(row.Parameters) != len(operand.Values) || mask&operand.Bit != 0 {
			return append(slices.Clip(operands), operand) // which no kind of operand takes
		}
		mask, values = mask|operand.Bit, append(values, anyOf(operand.Values)...)
	}
	return slices.Concat(operands, []any{mask}, values)
}

// An ImageOp samples, gathers, fetches, reads or writes. Its sparse forms count too.
type ImageOp struct{ Op }

// having returns op if it has one of some traits, and otherwise an op that cannot be changed.
func (op Op) having(traits core.Traits) (Op, bool) {
	if !op.c.orOrphan().Traits(op.id).Has(traits) {
		return Op{op.c, 0}, false
	}
	return op, true
}

// AsImageOp returns op as an [ImageOp], and whether it is one.
func (op Op) AsImageOp() (ImageOp, bool) {
	op, ok := op.having(core.ImageAccess)
	return ImageOp{op}, ok
}

func (op ImageOp) operand(index int) Value { return Value{op.c, op.c.orOrphan().Arg(op.id, index)} }

// Image returns the image or the sampled image.
func (op ImageOp) Image() Value { return op.operand(0) }

// SetImage replaces it.
func (op ImageOp) SetImage(v Value) { op.SetOperand(0, v) }

// Coordinate returns the coordinate, with any layer and any divisor.
func (op ImageOp) Coordinate() Value { return op.operand(1) }

// SetCoordinate replaces it.
func (op ImageOp) SetCoordinate(v Value) { op.SetOperand(1, v) }

// required returns how many operands come before the optional ones.
func (op ImageOp) required() int { return int(op.c.orOrphan().Code(op.id).Info().LeadingIDs) }

// ImageOperands returns the optional operands that op has.
func (op ImageOp) ImageOperands() (all []ImageOperand) {
	rest := op.Operands()[op.required():]
	for mask := op.c.orOrphan().Lit(op.id, 0); mask != 0 && op.required() > 0; mask &= mask - 1 {
		count := len(grammar.KindImageOperands.Enumerant(mask & -mask).Parameters)
		all, rest = append(all, ImageOperand{spirv.ImageOperands(mask & -mask), rest[:count:count]}), rest[count:]
	}
	return all
}

// Get returns the values of an optional operand, and whether op has it.
func (op ImageOp) Get(bit spirv.ImageOperands) ([]Value, bool) {
	all := op.ImageOperands()
	if i := slices.IndexFunc(all, func(operand ImageOperand) bool { return operand.Bit == bit }); i >= 0 {
		return all[i].Values, true
	}
	return nil, false
}

// Set adds optional operands, or replaces them. An op that samples has an explicit level if and only if it has Lod or Grad, so its code may change.
func (op ImageOp) Set(operands ...ImageOperand) {
	var bits spirv.ImageOperands
	for _, operand := range operands {
		bits |= operand.Bit
	}
	op.change(bits, operands)
}

// Remove drops the optional operands of a mask. The code may change as with [ImageOp.Set].
func (op ImageOp) Remove(mask spirv.ImageOperands) { op.change(mask, nil) }

func (op ImageOp) change(dropped spirv.ImageOperands, added []ImageOperand) {
	c := op.c.orOrphan()
	if !c.canEdit(op.id, "ImageOp") {
		return
	}
	named := append(slices.DeleteFunc(op.ImageOperands(), func(operand ImageOperand) bool { return operand.Bit&dropped != 0 }), added...)
	code := grammar.CoreOp(uint32(withLevelOf(op.Code(), named)))
	if l, ok := c.readOperands(c.describe(op.id), code.Info().Operands, append(anyOf(op.Operands()[:op.required()]), anyOf(named)...)); ok {
		c.Rewrite(op.id, code, c.Type(op.id), l.args, l.lits)
	}
}

// withLevelOf returns the form of an instruction that suits its operands. Each explicit one follows its implicit one in the grammar.
func withLevelOf(code spirv.Op, named []ImageOperand) spirv.Op {
	traits := core.TraitsOf(grammar.CoreOp(uint32(code)))
	switch explicit := slices.ContainsFunc(named, func(o ImageOperand) bool { return o.Bit&(spirv.ImageOperandsLod|spirv.ImageOperandsGrad) != 0 }); {
	case explicit && traits.Has(core.ImplicitLod):
		return code + 1
	case !explicit && traits.Has(core.ExplicitLod):
		return code - 1
	}
	return code
}

// first returns the value of an optional operand that has one.
func (op ImageOp) first(bit spirv.ImageOperands) (Value, bool) {
	if values, ok := op.Get(bit); ok {
		return values[0], true
	}
	return Value{op.c, 0}, false
}

// Sample adds an instruction that samples: with an explicit level if it is given [Lod] or [Grad].
func (b Builder) Sample(sampledImage, coordinate Value, operands ...ImageOperand) Value {
	return b.imageOp(spirv.OpImageSampleImplicitLod, 4, operands, sampledImage, coordinate)
}

// SampleCompare is [Builder.Sample] with a depth comparison.
func (b Builder) SampleCompare(sampledImage, coordinate, reference Value, operands ...ImageOperand) Value {
	return b.imageOp(spirv.OpImageSampleDrefImplicitLod, 1, operands, sampledImage, coordinate, reference)
}

// Fetch adds an OpImageFetch.
func (b Builder) Fetch(image, coordinate Value, operands ...ImageOperand) Value {
	return b.imageOp(spirv.OpImageFetch, 4, operands, image, coordinate)
}

// Gather adds an OpImageGather.
func (b Builder) Gather(sampledImage, coordinate, component Value, operands ...ImageOperand) Value {
	return b.imageOp(spirv.OpImageGather, 4, operands, sampledImage, coordinate, component)
}

func (b Builder) imageOp(code spirv.Op, lanes int, named []ImageOperand, required ...Value) Value {
	code = withLevelOf(code, named)
	c := b.ready(code.String())
	image, isImage := required[0].Type().Image()
	if !c.takes(code.String(), required...) || !isImage && !c.fail(code.String(), "its first operand is a %s, and no image", required[0].Type()) {
		return Value{c, 0}
	}
	return b.Op(code, Type{c, c.Vector(image.Component.id, lanes)}, append(anyOf(required), anyOf(named)...)...)
}
