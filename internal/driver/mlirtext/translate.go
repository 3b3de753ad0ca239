package mlirtext

import (
	"bytes"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/convert"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// This file has the steps that do as mlir-opt and mlir-translate do, in their words.

// CheckRoundTrip prints a module in the custom and the generic form, and checks that each is read back as what it says.
func CheckRoundTrip(j *driver.Job) error {
	m := &j.Module
	for _, form := range [...]syntax.PrintOptions{{}, {Generic: true}} {
		first, err := syntax.Print(nil, m, form)
		if err != nil {
			return err
		}
		var second []byte
		again := ir.NewModule()
		if err = syntax.Parse(again, first, syntax.ParseOptions{NoImplicitModule: true}); err == nil {
			second, err = syntax.Print(nil, again, form)
		}
		if err != nil {
			return diag.Errorf(diag.Internal, m.Pos(m.Root), "failed to parse the printed module back: %v", err)
		}
		if !bytes.Equal(first, second) {
			return diag.Errorf(diag.Internal, m.Pos(m.Root), "roundTrip testing roundtripped module differs from reference")
		}
	}
	return nil
}

// ToSerialize turns a spirv.module in the text form into the direct form that MLIR would serialize.
func ToSerialize(j *driver.Job) error {
	m := &j.Module
	if code := m.Code(m.Root); code != spirv.OpModule {
		list := diag.Errorf(diag.Invalid, m.Pos(m.Root), "expected a 'spirv.module' op, got '%s'", opname.Of(code))
		list[0].Notes = diag.List{{Severity: diag.Note, Message: "give a file with one spirv.module, and add --no-implicit-module"}}
		return list
	}
	return convert.ToDirectAsMLIR(m)
}

// CheckHeader refuses an input that cannot be a binary.
func CheckHeader(j *driver.Job) error {
	switch {
	case len(j.Input)%4 != 0:
		return diag.Errorf(diag.Invalid, 0, "SPIR-V binary module must contain integral number of 32-bit words")
	case len(j.Input) < 4*words.HeaderSize:
		return diag.Errorf(diag.Invalid, 0, "SPIR-V binary module must have a 5-word header")
	case !words.IsBinary(j.Input):
		return diag.Errorf(diag.Invalid, 0, "incorrect magic number")
	}
	return nil
}

// AsDeserialized turns a module in the direct form into the text form that MLIR would deserialize.
func AsDeserialized(j *driver.Job) error {
	m := &j.Module
	// MLIR places a loop, and the ops that it makes up for one, at the OpLoopMerge.
	for op := range m.Each(spirv.OpLoop) {
		l := m.Loop(op)
		for _, placed := range [...]ir.Op{op, m.LastOp(l.Entry), m.LastOp(l.Merge)} {
			m.SetPlace(placed, m.Pos(placed), m.Loc(m.LastOp(l.Header)))
		}
	}
	return convert.ToText(m, false)
}
