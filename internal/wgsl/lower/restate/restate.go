// Package restate turns the images that WebGPU lacks into resources that it has, before the resources
// are analyzed: a multisampled array into an array of images, and some images into storage buffers.
//
// It assumes that calls are specialized, so that a handle is loaded in the function that uses it.
package restate

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
)

// imageType returns the type of the images that a variable holds, or zero.
func imageType(m *ir.Module, global ir.Value) ir.Type {
	if m.Storage(global) != spirv.StorageClassUniformConstant {
		return 0
	}
	return m.ImageType(m.Innermost(m.Pointee(global)))
}

// pointerTo returns the pointer that the image of an instruction comes from.
func pointerTo(m *ir.Module, op ir.Op) ir.Value {
	v := m.Arg(op, 0)
	for m.Code(v) == spirv.OpImage || m.Code(v) == spirv.OpSampledImage || m.Code(v) == spirv.OpLoad {
		v = m.Arg(v, 0)
	}
	return v
}

// instructionsOn returns the instructions on the images of a variable, and the ops that only carry the images to them.
func instructionsOn(m *ir.Module, global ir.Value) (instructions, carriers []ir.Op) {
	carriers = []ir.Op{global}
	for i := 0; i < len(carriers); i++ {
		for use := range m.Uses(carriers[i]) {
			switch code := m.Code(use.Op); {
			case m.ArgIndex(use) != 0:
			case code == spirv.OpImageTexelPointer, m.Traits(use.Op).Has(ir.ImageAccess | ir.Query):
				instructions = append(instructions, use.Op)
			case code == spirv.OpLoad, code == spirv.OpImage, code == spirv.OpSampledImage, ir.IsAccessChain(code):
				carriers = append(carriers, use.Op)
			}
		}
	}
	sorting.Ascending(instructions)
	return instructions, carriers[1:]
}

// eraseUnused erases the carriers that no longer lead to an instruction.
func eraseUnused(m *ir.Module, carriers []ir.Op) {
	for _, op := range slices.Backward(carriers) {
		if !m.IsUsed(op) {
			m.Erase(op)
		}
	}
}

// redeclare adds a variable of another type at the same binding.
func redeclare(m *ir.Module, global ir.Value, t ir.Type, storage spirv.StorageClass) ir.Value {
	v := m.Before(global).Variable("", t, storage)
	m.CopyNotes(v, global)
	return v
}

// yield makes an instruction give v, in the width and the signedness that it had.
func yield(b lanes.Builder, op ir.Op, v ir.Value) {
	m, t := b.M, b.M.Type(op)
	m.Rewrite(op, spirv.OpCopyObject, t, []ir.Value{convert(b, b.First(v, m.Lanes(t)), m.Scalar(t))}, nil)
}

// convert returns v with lanes of another type of the same kind. An integer is extended by its own sign.
func convert(b lanes.Builder, v ir.Value, scalar ir.Type) ir.Value {
	m := b.M
	from := m.Info(m.Scalar(m.Type(v)))
	switch t := m.WithScalar(m.Type(v), scalar); {
	case from.Kind == ir.KindFloat || from.Width == m.Info(scalar).Width:
		return b.Convert(v, scalar)
	case from.Sign == m.Info(ir.S32).Sign:
		return b.Op(spirv.OpSConvert, t, v)
	default:
		return b.Op(spirv.OpUConvert, t, v)
	}
}

// below reports whether all lanes of an unsigned v are below those of limit.
func below(b lanes.Builder, v, limit ir.Value) ir.Value {
	test := b.Op(spirv.OpULessThan, b.M.WithScalar(b.M.Type(v), ir.Bool), v, limit)
	if b.M.Type(test) == ir.Bool {
		return test
	}
	return b.Op(spirv.OpAll, ir.Bool, test)
}
