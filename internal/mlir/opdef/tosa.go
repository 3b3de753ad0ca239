package opdef

import (
	"sync"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// tosaSlots has the slot for each operand of the TOSA set that the dialect takes as a property. In a binary
// these are ids of constants, and come before the tensors.
var tosaSlots = map[string]string{
	"axis": "axis", "min_val": "min_val=number", "max_val": "max_val=number",

	"kernel": "kernel=sizes", "stride": "stride=sizes", "dilation": "dilation=sizes", "pad": "pad=sizes",
	"out_pad": "out_pad=sizes", "perms": "perms=sizes",

	"local_bound": "local_bound=flag", "inverse": "inverse=flag", "round": "round=flag", "scale32": "scale32=flag",
	"per_channel": "per_channel=flag", "input_unsigned": "input_unsigned=flag", "output_unsigned": "output_unsigned=flag",

	"acc_type": "acc_type=tosa_ext_acc_type", "nan_mode": "nan_mode=tosa_ext_nan_propagation_mode_type",
	"mode": "mode=tosa_ext_resize_mode_type", "rounding_mode": "rounding_mode=tosa_ext_rounding_mode_type",
}

// tosaDef returns the definition of an op of the TOSA set, or nil. Few inputs have one, so they are compiled apart.
func tosaDef(code spirv.Op) *Def {
	if code.Info().Set != spirv.SetTOSA {
		return nil
	}
	return tosaDefs()[code]
}

var tosaDefs = sync.OnceValue(func() map[spirv.Op]*Def {
	defs := map[spirv.Op]*Def{}
	for code := range spirv.NumOps {
		if code.Info().Set == spirv.SetTOSA {
			defs[code] = tosaRow(code).compile().forOp(code)
		}
	}
	return defs
})

// tosaRow returns the row for an op of the TOSA set, which follows from the names of its operands:
//
//	spirv.Tosa.ReduceMax axis = 1, nan_mode = <Ignore>, %t : TENSOR -> TENSOR
func tosaRow(code spirv.Op) (r row) {
	for _, operand := range code.Info().Operands {
		if slot := tosaSlots[operand.Name]; slot != "" {
			r.slots += slot + " "
			r.format += " " + operand.Name + " = $" + operand.Name + ","
		}
	}
	r.slots += "%*"
	r.format += " %*{} : #* -> #r"
	return r
}

// maxSizes is the length of the longest list of sizes: one for each dimension, or two for each of three.
const maxSizes = 6

func tosaProperty(name string) Property {
	switch name {
	case "axis":
		isAxis := func(m *ir.Module, a ir.Attr) bool { return mlir.IsI32Attr(m, a) && m.AttrInfo(a).Bits < maxSizes }
		return Property{Home: InArgs, Kind: ir.AttrInt, holds: isAxis,
			Constraint: "32-bit signless integer attribute whose value is non-negative whose maximum value is 5"}
	case "number":
		return Property{Home: InArgs, Constraint: "integer or float attribute", holds: mlir.IsScalarAttr}
	case "flag":
		return otherProperty("entry_point").at(InArgs)
	case "sizes":
		return Property{Home: InArgs, Kind: ir.AttrDense, Constraint: "1D tensorArm of 1 to 6 32-bit signless integers", holds: isSizes}
	}
	panic("opdef: no property is named " + name)
}

func isSizes(m *ir.Module, a ir.Attr) bool {
	t := m.AttrInfo(a).Type
	shape, _ := m.Shape(t)
	return m.Info(t).Op == spirv.OpTypeTensorARM && m.Elem(t) == ir.U32 && len(shape) == 1 && shape[0] >= 1 && shape[0] <= maxSizes
}
