package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of conversions.
var (
	floatToUnsigned = rule{result: ints | unsigned, operands: []want{floats | sameLanes}}
	floatToSigned   = rule{result: ints, operands: []want{floats | sameLanes}}
	intToFloat      = rule{result: floats, operands: []want{ints | sameLanes}}
	resizeUnsigned  = rule{result: ints | unsigned, operands: []want{ints | sameLanes}, more: (*Verifier).resize}
	resizeSigned    = rule{result: ints, operands: []want{ints | sameLanes}, more: (*Verifier).resize}
	resizeFloat     = rule{result: floats, operands: []want{floats | sameLanes}, more: (*Verifier).resize}
	quantize        = rule{result: floats | bits32, operands: []want{same}}
	bitcast         = rule{result: numbers | pointer, operands: []want{numbers | pointer}, more: (*Verifier).bitcast}
)

func (v *Verifier) resize() {
	from, to := v.m.Info(v.types[v.operand(0)].scalar), v.m.Info(v.types[v.result].scalar)
	if from.Width == to.Width && from.Encoding == to.Encoding {
		v.fail("it must change the width, but both the operand and the result have %d bits", to.Width)
	}
}

// addresses checks that any pointer that is converted is a physical one.
func (v *Verifier) addresses() {
	for _, t := range [...]ir.Type{v.operand(0), v.result} {
		if v.types[t].holds&holdsLogicalPointer != 0 {
			v.fail("%s is a logical pointer, which has no address to convert", v.show(t))
		}
	}
}

func (v *Verifier) bitcast() {
	from, to := &v.types[v.operand(0)], &v.types[v.result]
	switch either := from.is | to.is; {
	case either&pointer == 0:
		if from.width*from.lanes != to.width*to.lanes {
			v.fail("the operand and the result must have as many bits, but found %s and %s", v.show(v.operand(0)), v.show(v.result))
		}
	case either&floats != 0:
		v.fail("a pointer can be cast only to or from pointers and integers, but found %s and %s", v.show(v.operand(0)), v.show(v.result))
	case either&ints != 0 || !v.declares(spirv.CapabilityUntypedPointersKHR):
		v.addresses()
	}
}
