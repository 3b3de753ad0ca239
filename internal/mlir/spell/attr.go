package spell

import (
	"fmt"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/floatlit"
)

// elision says whether the type of a number is written.
type elision uint8

const (
	withType        elision = iota
	withUnusualType         // not i64 and f64
	withoutType
)

func (s *Speller) attr(a ir.Attr, elide elision) {
	if s.p.Full() {
		return
	}
	info, elems := s.p.M.AttrInfo(a), s.p.M.Elems(a)
	switch info.Kind {
	case ir.AttrNone, ir.AttrUnit:
		s.text("unit")
	case ir.AttrInt, ir.AttrFloat:
		s.scalar(info)
		if info.Type != ir.Bool && (elide != withUnusualType || !s.isUsual(info)) {
			s.typeSuffix(info.Type, elide)
		}
	case ir.AttrString:
		s.p.Out = AppendQuoted(s.p.Out, info.Text)
		s.typeSuffix(info.Type, elide)
	case ir.AttrType:
		s.p.Type(info.Type)
	case ir.AttrArray:
		s.text("[")
		s.attrs(elems, withUnusualType)
		s.text("]")
	case ir.AttrDict:
		s.dict(elems)
	case ir.AttrDense:
		s.dense(info.Type, elems)
		s.typeSuffix(info.Type, elide)
	case ir.AttrDenseArray:
		s.text("array<")
		s.p.Type(info.Type)
		if len(elems) > 0 {
			s.text(": ")
		}
		s.attrs(elems, withoutType)
		s.text(">")
	case ir.AttrSymbol:
		s.p.Out = AppendSymbol(s.p.Out, info.Text)
		for _, nested := range elems {
			s.p.Out = AppendSymbol(append(s.p.Out, "::"...), s.p.M.AttrInfo(nested).Text)
		}
	case ir.AttrValue:
		s.value(ir.Value(info.Bits))
	case ir.AttrEnum:
		s.text("#" + info.Text)
		s.enumBody(info)
	case ir.AttrRecord:
		s.record(a)
	case ir.AttrFileLoc, ir.AttrLoc:
		s.text("loc(")
		s.loc(a, nil)
		s.text(")")
	case ir.AttrForeign:
		s.text(info.Text)
		s.typeSuffix(info.Type, elide)
	}
}

func (s *Speller) attrs(list []ir.Attr, elide elision) {
	for i, a := range list {
		s.comma(i)
		s.attr(a, elide)
	}
}

func (s *Speller) typeSuffix(t ir.Type, elide elision) {
	if t != 0 && elide != withoutType {
		s.text(" : ")
		s.p.Type(t)
	}
}

// isUsual reports whether a number has the type that MLIR assumes when none is written: i64, or f64 in
// decimal.
func (s *Speller) isUsual(number *ir.AttrInfo) bool {
	info := s.p.M.Info(number.Type)
	if info.Kind == ir.KindFloat {
		return info.Width == 64 && floatlit.IsDecimal(info, number.Bits)
	}
	return info.Width == 64 && info.Sign == ir.Signless
}

func (s *Speller) scalar(number *ir.AttrInfo) {
	switch info := s.p.M.Info(number.Type); {
	case info.Kind == ir.KindBool:
		s.p.Out = strconv.AppendBool(s.p.Out, number.Bits != 0)
	case info.Kind == ir.KindFloat:
		s.p.Out = floatlit.Append(s.p.Out, info, number.Bits)
	case info.Sign == ir.Unsigned:
		s.number(number.Bits)
	default:
		s.p.Out = strconv.AppendInt(s.p.Out, ir.SignExtend(number.Bits, info.Width), 10)
	}
}

func (s *Speller) value(v ir.Value) {
	if name := s.p.M.Name(v); name != "" {
		s.p.Out = AppendSymbol(s.p.Out, name)
	} else {
		s.text(s.p.M.Label(v))
	}
}

func (s *Speller) dict(elems []ir.Attr) {
	s.text("{")
	for i := 0; i < len(elems); i += 2 {
		s.comma(i)
		s.p.Out = AppendName(s.p.Out, s.p.M.AttrInfo(elems[i]).Text)
		if s.p.M.AttrInfo(elems[i+1]).Kind != ir.AttrUnit {
			s.text(" = ")
			s.attr(elems[i+1], withType)
		}
	}
	s.text("}")
}

func (s *Speller) dense(t ir.Type, elems []ir.Attr) {
	const mostInDecimal = 100
	s.text("dense<")
	switch {
	case len(elems) == 1:
		s.attr(elems[0], withoutType)
	case len(elems) > mostInDecimal && s.p.M.Kind(s.p.M.Elem(t)) != ir.KindForeign:
		s.hex(s.p.M.Elem(t), elems)
	case len(elems) > 1:
		sizes, _ := s.p.M.Shape(t)
		s.nested(sizes, elems)
	}
	s.text(">")
}

func (s *Speller) nested(sizes []int64, elems []ir.Attr) {
	if len(sizes) == 0 {
		s.attr(elems[0], withoutType)
		return
	}
	s.text("[")
	step := len(elems) / int(sizes[0])
	for i := 0; i < len(elems); i += step {
		s.comma(i)
		s.nested(sizes[1:], elems[i:i+step])
	}
	s.text("]")
}

// hex writes the elements as a string of little-endian bytes. Booleans take a bit each.
func (s *Speller) hex(elem ir.Type, elems []ir.Attr) {
	var data []byte
	for i, a := range elems {
		bits := s.p.M.AttrInfo(a).Bits
		if elem != ir.Bool {
			for shift := uint32(0); shift < s.p.M.Info(elem).Width; shift += 8 {
				data = append(data, byte(bits>>shift))
			}
			continue
		}
		if i%8 == 0 {
			data = append(data, 0)
		}
		data[i/8] |= byte(bits << (i % 8))
	}
	s.p.Out = fmt.Appendf(s.p.Out, `"0x%X"`, data)
}
