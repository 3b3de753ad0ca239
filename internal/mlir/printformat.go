package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (f *format) print(w *printer, v *view) bool {
	more := len(v.operands) - f.fixed
	if more < 0 || more > 0 && f.rest == spirv.One || more > 1 && f.rest == spirv.Optional {
		return false
	}
	var types valueTypes
	for i := range f.fixed {
		types[i] = w.m.Type(v.operands[i])
	}
	if len(v.results) > 0 {
		types[theResult] = v.results[0]
	}
	last := len(f.pieces) - 1
	if !f.fits(w.m, &types, more) {
		if last = f.colon; last < 0 {
			return false
		}
	}
	// Properties that come after the dictionary must not be in it.
	var values [4]ir.Attr
	f.takeProperties(v, f.pieces, values[:0])
	rest := values[:]
	for i := range f.pieces[:last+1] {
		rest = f.printPiece(w, v, &f.pieces[i], rest)
	}
	if last == f.colon {
		w.text(" ")
		w.signature(v.operands, v.results)
		w.dict(v.attrs)
	}
	return true
}

// fits reports whether the parser would find these types from those that the format has.
func (f *format) fits(m *ir.Module, types *valueTypes, more int) bool {
	for i := range f.pieces {
		piece := &f.pieces[i]
		if piece.class != 0 && !isOfClass(m, types[piece.value], piece.class) {
			return false
		}
		if piece.kind == pieceType && f.isList(piece.value) && more == 0 && (piece.value != allOperands || f.fixed == 0) {
			return false // a list of types cannot be empty
		}
	}
	inferred := *types
	for i := range f.rules {
		if f.rules[i].apply(m, &inferred) != "" {
			return false
		}
	}
	return slices.Equal(inferred[:allOperands], types[:allOperands])
}

func (f *format) takeProperties(v *view, pieces []piece, values []ir.Attr) []ir.Attr {
	for i := range pieces {
		switch piece := &pieces[i]; piece.kind {
		case pieceProperty:
			values = append(values, v.attrs.take(piece.prop.name))
		case pieceGroup:
			values = f.takeProperties(v, piece.group, values)
		}
	}
	return values
}

// printPiece takes the values of the properties that are yet to be printed, and returns those that are left.
func (f *format) printPiece(w *printer, v *view, piece *piece, values []ir.Attr) []ir.Attr {
	switch piece.kind {
	case pieceText:
		w.text(piece.text)
	case pieceOperand:
		w.values(f.operands(v, piece.value))
	case pieceType:
		switch piece.value {
		case theResult:
			w.typ(v.results[0])
		case wholeSignature:
			w.signature(v.operands, v.results)
		default:
			w.typesOf(f.operands(v, piece.value))
		}
	case pieceProperty:
		w.property(piece.prop, values[0])
		return values[1:]
	case pieceDict:
		w.dict(v.attrs)
		v.attrs = v.attrs[:0]
	case pieceGroup:
		hasProperty := piece.group[len(piece.group)-1].kind == pieceProperty
		if hasProperty && values[0] == 0 {
			return values[1:]
		}
		for i := range len(piece.group) * int(bit(hasProperty || len(v.operands) > f.fixed)) {
			values = f.printPiece(w, v, &piece.group[i], values)
		}
	}
	return values
}

func (f *format) operands(v *view, i valueIndex) []ir.Value {
	switch {
	case i == allOperands:
		return v.operands
	case f.isList(i):
		return v.operands[i:]
	}
	return v.operands[i : i+1]
}

func (w *printer) property(prop *property, a ir.Attr) {
	switch {
	case a == 0:
	case prop.enum == spirv.KindImageOperands:
		w.text("[")
		w.quotedEnum(prop.enum, a)
		w.text("]")
	case prop.class == ir.AttrEnum:
		w.shortEnum(prop.enum, w.word(a))
	case prop.class == ir.AttrInt:
		w.signed(a)
	default:
		w.attr(a)
	}
}
