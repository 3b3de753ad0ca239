package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// values appends id operands to d.args.
func (d *Decoder) values(ids []uint32) {
	for _, id := range ids {
		v := d.value(id)
		d.args = append(d.args, v)
	}
}

// operands appends the operands of an instruction to d.args and d.lits.
func (d *Decoder) operands(code spirv.Op, operands []uint32) {
	f := d.layoutOf(code)
	switch ids := f.leadingIDs(operands, 0, len(operands)); {
	case ids >= 0:
		d.values(operands[:ids])
		d.lits = append(d.lits, operands[ids:]...)
	case len(operands) < int(f.ids):
		d.failf("operands are missing")
	default:
		d.values(operands[:f.ids])
		d.walk(code.Info().Operands[f.ids:], operands[f.ids:], d.value)
	}
}

// walk appends operands to d.args and d.lits by following a list of the grammar. It resolves ids with the
// function value.
func (d *Decoder) walk(shape []spirv.Operand, operands []uint32, value func(id uint32) ir.Value) {
	// Until an enumerant adds parameters, the list of the grammar is all there is to follow.
	for len(shape) > 0 && len(operands) > 0 {
		switch kind := shape[0].Kind; {
		case kind == spirv.KindIdRef:
			v := value(operands[0])
			d.args = append(d.args, v)
		case kind == spirv.KindLiteralInteger, kind.StandsAlone(operands[0]):
			d.lits = append(d.lits, operands[0])
		case kind == spirv.KindLiteralString && spirv.StringWords(operands) > 0:
			size := spirv.StringWords(operands)
			d.lits, operands = append(d.lits, operands[:size]...), operands[size-1:]
		default:
			d.followCursor(shape, operands, value)
			return
		}
		if operands = operands[1:]; shape[0].Quantifier != spirv.Variadic {
			shape = shape[1:]
		}
	}
	if len(operands) > 0 || len(shape) > 0 && shape[0].Quantifier == spirv.One {
		d.failOperandCount(len(operands) == 0)
	}
}

func (d *Decoder) followCursor(shape []spirv.Operand, operands []uint32, value func(id uint32) ir.Value) {
	d.cursor.Start(shape)
	for len(operands) > 0 {
		kind, size := d.nextOperand(operands)
		if kind.Info().Category == spirv.CategoryId {
			v := value(operands[0])
			d.args = append(d.args, v)
		} else {
			d.lits = append(d.lits, operands[:size]...)
		}
		operands = operands[size:]
	}
	d.finish()
}

// nextOperand checks the operand at the cursor, and returns its kind and its size in words.
func (d *Decoder) nextOperand(operands []uint32) (spirv.Kind, int) {
	kind := d.cursor.Next()
	switch kind {
	case spirv.KindNone:
		d.failf("there are too many operands")
	case spirv.KindLiteralString:
		size := spirv.StringWords(operands)
		if size == 0 {
			d.failf("a string has no end")
		}
		return kind, size
	}
	if !d.cursor.Literal(kind, operands[0]) {
		d.failf("%d is no known %s", operands[0], kind)
	}
	return kind, 1
}

// finish fails if the cursor expects more operands.
func (d *Decoder) finish() {
	if !d.cursor.Complete() {
		d.failf("operands are missing")
	}
}
