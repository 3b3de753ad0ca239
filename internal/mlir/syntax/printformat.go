package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (w *printer) printFormat(f *opdef.Format, v *opView) bool {
	more := len(v.operands) - f.NumFixed
	if more < 0 || more > 0 && f.Rest == spirv.One || more > 1 && f.Rest == spirv.Optional {
		return false
	}
	var types opdef.ValueTypes
	for i := range f.NumFixed {
		types[i] = w.m.Type(v.operands[i])
	}
	if len(v.results) > 0 {
		types[opdef.Result] = v.results[0]
	}
	last := len(f.Elements) - 1
	if !f.Fits(w.m, &types, more) {
		if last = f.Colon; last < 0 {
			return false
		}
	}
	// Properties that come after the dictionary must not be in it.
	var values [5]ir.Attr
	v.takeProperties(f.Elements, values[:0])
	rest := values[:]
	for i := range f.Elements[:last+1] {
		rest = w.printElement(f, v, &f.Elements[i], rest)
	}
	if last == f.Colon {
		w.text(" ")
		w.signature(v.operands, v.results)
		w.dict(v.attrs)
	}
	return true
}

func (v *opView) takeProperties(elements []opdef.Element, values []ir.Attr) []ir.Attr {
	for i := range elements {
		switch e := &elements[i]; e.Kind {
		case opdef.PropertyValue:
			values = append(values, v.attrs.Take(e.Prop.Name))
		case opdef.OptionalGroup:
			values = v.takeProperties(e.Group, values)
		}
	}
	return values
}

// printElement prints one element. It is given the values of the properties still to be printed, in order,
// and returns those that remain.
func (w *printer) printElement(f *opdef.Format, v *opView, e *opdef.Element, values []ir.Attr) []ir.Attr {
	switch e.Kind {
	case opdef.Text:
		w.text(e.Text)
	case opdef.Operand:
		w.values(v.operandsAt(f, e.Value))
	case opdef.Type:
		switch e.Value {
		case opdef.Result:
			w.typ(v.results[0])
		case opdef.Signature:
			w.signature(v.operands, v.results)
		default:
			w.typesOf(v.operandsAt(f, e.Value))
		}
	case opdef.PropertyValue:
		w.property(e.Prop, values[0])
		return values[1:]
	case opdef.AttrDict:
		w.dict(v.attrs)
		v.attrs = v.attrs[:0]
	case opdef.OptionalGroup:
		hasProperty := e.Group[len(e.Group)-1].Kind == opdef.PropertyValue
		if hasProperty && values[0] == 0 {
			return values[1:]
		}
		if hasProperty || len(v.operands) > f.NumFixed {
			for i := range e.Group {
				values = w.printElement(f, v, &e.Group[i], values)
			}
		}
	}
	return values
}

func (v *opView) operandsAt(f *opdef.Format, i opdef.ValueIndex) []ir.Value {
	switch {
	case i == opdef.AllOperands:
		return v.operands
	case f.IsList(i):
		return v.operands[i:]
	}
	return v.operands[i : i+1]
}

func (w *printer) property(prop *opdef.Property, a ir.Attr) {
	switch {
	case a == 0:
	case prop.Enum == spirv.KindImageOperands:
		w.text("[")
		w.quotedEnum(prop.Enum, a)
		w.text("]")
	case prop.Enum != spirv.KindNone:
		w.shortEnum(prop.Enum, w.word(a))
	case prop.Kind == ir.AttrEnum:
		w.out = append(prop.Names.Append(append(w.out, '<'), w.word(a)), '>')
	case prop.Kind == ir.AttrInt && w.m.AttrInfo(a).Type != ir.Bool:
		w.signed(a)
	case prop.Kind == ir.AttrDense:
		w.sizes(a)
	default:
		w.attr(a)
	}
}
