package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file has what the passes that emulate a feature leave for later ones, as attributes of global variables.
const (
	formatAttr      = "texel_format"
	texelBufferAttr = "texel_buffer"
	layersAttr      = "layers"
	centreAttr      = "at_centre"
)

// A HeldImage says which image a storage buffer stands for. It is zero for any other resource.
type HeldImage struct {
	Format        spirv.ImageFormat
	IsTexelBuffer bool
}

// SetHeldImage records that a buffer stands for an image.
func SetHeldImage(m *ir.Module, buffer ir.Value, image HeldImage) {
	if m.SetAttr(buffer, formatAttr, m.IntAttr(ir.U32, uint64(image.Format))); image.IsTexelBuffer {
		m.SetAttr(buffer, texelBufferAttr, m.UnitAttr())
	}
}

// HeldImageOf returns what SetHeldImage has recorded.
func HeldImageOf(m *ir.Module, global ir.Value) HeldImage {
	if format := m.Attr(global, formatAttr); format != 0 {
		return HeldImage{spirv.ImageFormat(m.AttrInfo(format).Bits), m.Attr(global, texelBufferAttr) != 0}
	}
	return HeldImage{}
}

// SetLayered records that the elements of an array are the layers of a multisampled image.
// If it was an array of such images, each has perElement of them. Otherwise that is zero.
func SetLayered(m *ir.Module, array ir.Value, perElement uint32) {
	m.SetAttr(array, layersAttr, m.IntAttr(ir.U32, uint64(perElement)))
}

// LayersOf returns what SetLayered has recorded for the array that a global is an element of, and whether it has.
func LayersOf(m *ir.Module, global ir.Value) (perElement uint32, isLayer bool) {
	attr := m.Attr(global, layersAttr)
	return uint32(m.AttrInfo(attr).Bits), attr != 0
}

// SetAtCentre records that an input is to be interpolated at the pixel's centre, whatever it and its members say.
func SetAtCentre(m *ir.Module, input ir.Value) { m.SetAttr(input, centreAttr, m.UnitAttr()) }

// IsAtCentre reports whether SetAtCentre has been called.
func IsAtCentre(m *ir.Module, input ir.Value) bool { return m.Attr(input, centreAttr) != 0 }

// SampleCount returns the override that tells how many samples the render targets have, and declares it if need be.
func (u *Unit) SampleCount(cause ir.Op) ir.Value {
	if m := u.M; u.sampleCount == 0 {
		u.sampleCount = m.AtStart(m.Body(), cause).OpLits(spirv.OpSpecConstant, ir.U32, nil, 1)
		m.SetName(u.sampleCount, "sample_count")
		u.Overrides = append(u.Overrides, Override{Value: u.sampleCount, BuiltIn: "SampleCount"})
	}
	return u.sampleCount
}

// AddBuiltInInput declares an input. No entry point lists it yet.
func AddBuiltInInput(m *ir.Module, cause ir.Op, builtIn spirv.BuiltIn, name string, t ir.Type) ir.Value {
	input := m.AtStart(m.Body(), cause).Variable(name, t, spirv.StorageClassInput)
	m.Decorate(input, ir.Decoration{Kind: spirv.DecorationBuiltIn, Word: uint32(builtIn)})
	return input
}

// List makes sure that an input is in the interface of an entry point.
func (e *Entry) List(m *ir.Module, input ir.Value) {
	if !slices.Contains(m.Args(e.Op), input) {
		m.SetArgs(e.Op, append(m.Args(e.Op), input)...)
	}
	e.Interface = m.Args(e.Op)[1:]
}

// Mode returns the op of one of an entry point's execution modes, or zero.
func (e *Entry) Mode(m *ir.Module, modes ...spirv.ExecutionMode) ir.Op {
	for _, op := range e.Modes {
		if slices.Contains(modes, spirv.ExecutionMode(m.Lit(op, 0))) {
			return op
		}
	}
	return 0
}

// HasQuads reports whether a compute shader groups its invocations for derivatives.
func (e *Entry) HasQuads(m *ir.Module) bool {
	return e.Mode(m, spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR) != 0
}
