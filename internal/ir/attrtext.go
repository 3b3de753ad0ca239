package ir

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// AttrString spells a for a message, as MLIR does.
func (m *Module) AttrString(a Attr) string {
	s := speller{m: m, limit: messageLimit}
	s.attr(a, withType)
	return s.message()
}

// AppendAttr appends MLIR's spelling of a. It has the bound of AppendType.
func (m *Module) AppendAttr(dst []byte, a Attr) []byte {
	s := speller{m: m, out: dst, limit: diag.MaxOutput(m.InputSize)}
	s.attr(a, withType)
	return s.out
}

// elision says whether the type of a number is written.
type elision uint8

const (
	withType        elision = iota
	withUnusualType         // not i64 and f64
	withoutType
)

func (s *speller) attr(a Attr, elide elision) {
	if s.full() {
		return
	}
	info, elems := s.m.AttrInfo(a), s.m.Elems(a)
	switch info.Kind {
	case AttrNone, AttrUnit:
		s.text("unit")
	case AttrInt, AttrFloat:
		s.scalar(info)
		if info.Type != Bool && (elide != withUnusualType || !s.isUsual(info)) {
			s.typeSuffix(info.Type, elide)
		}
	case AttrString:
		s.out = AppendQuoted(s.out, info.Text)
		s.typeSuffix(info.Type, elide)
	case AttrType:
		s.typ(info.Type)
	case AttrArray:
		s.text("[")
		s.attrs(elems, withUnusualType)
		s.text("]")
	case AttrDict:
		s.dict(elems)
	case AttrDense:
		s.dense(info.Type, elems)
		s.typeSuffix(info.Type, elide)
	case AttrDenseArray:
		s.text("array<")
		s.typ(info.Type)
		if len(elems) > 0 {
			s.text(": ")
		}
		s.attrs(elems, withoutType)
		s.text(">")
	case AttrSymbol:
		s.out = AppendSymbol(s.out, info.Text)
		for _, nested := range elems {
			s.out = AppendSymbol(append(s.out, "::"...), s.m.AttrInfo(nested).Text)
		}
	case AttrValue:
		s.value(Value(info.Bits))
	case AttrEnum:
		s.text("#" + info.Text)
		s.enumBody(info)
	case AttrRecord:
		s.record(a)
	case AttrFileLoc, AttrLoc:
		s.text("loc(")
		s.loc(a, nil)
		s.text(")")
	case AttrForeign:
		s.text(info.Text)
		s.typeSuffix(info.Type, elide)
	}
}

func (s *speller) attrs(list []Attr, elide elision) {
	for i, a := range list {
		s.comma(i)
		s.attr(a, elide)
	}
}

func (s *speller) typeSuffix(t Type, elide elision) {
	if t != 0 && elide != withoutType {
		s.text(" : ")
		s.typ(t)
	}
}

// isUsual reports whether the number just written reads back with its type if that is left out.
func (s *speller) isUsual(number *AttrInfo) bool {
	info := s.m.Info(number.Type)
	if info.Kind == KindFloat {
		_, decimal := decimalText(formatOf(info), number.Bits)
		return info.Width == 64 && decimal
	}
	return info.Width == 64 && info.Sign == Signless
}

func (s *speller) scalar(number *AttrInfo) {
	switch info := s.m.Info(number.Type); {
	case info.Kind == KindBool:
		s.out = strconv.AppendBool(s.out, number.Bits != 0)
	case info.Kind == KindFloat:
		s.out = appendFloat(s.out, formatOf(info), number.Bits)
	case info.Sign == Unsigned:
		s.number(number.Bits)
	default:
		s.out = strconv.AppendInt(s.out, SignExtend(number.Bits, info.Width), 10)
	}
}

func (s *speller) value(v Value) {
	if name := s.m.Name(v); name != "" {
		s.out = AppendSymbol(s.out, name)
	} else {
		s.text(s.m.Label(v))
	}
}

func (s *speller) dict(elems []Attr) {
	s.text("{")
	for i := 0; i < len(elems); i += 2 {
		s.comma(i)
		s.out = AppendName(s.out, s.m.AttrInfo(elems[i]).Text)
		if s.m.AttrInfo(elems[i+1]).Kind != AttrUnit {
			s.text(" = ")
			s.attr(elems[i+1], withType)
		}
	}
	s.text("}")
}

func (s *speller) dense(t Type, elems []Attr) {
	const mostInDecimal = 100
	s.text("dense<")
	switch {
	case len(elems) == 1:
		s.attr(elems[0], withoutType)
	case len(elems) > mostInDecimal && s.m.Kind(s.m.Elem(t)) != KindForeign:
		s.hex(s.m.Elem(t), elems)
	case len(elems) > 1:
		sizes, _ := s.m.Shape(t)
		s.nested(sizes, elems)
	}
	s.text(">")
}

func (s *speller) nested(sizes []int64, elems []Attr) {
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

// hex writes the bytes of the elements, the least first. Booleans take a bit each.
func (s *speller) hex(elem Type, elems []Attr) {
	var data []byte
	for i, a := range elems {
		bits := s.m.AttrInfo(a).Bits
		if elem != Bool {
			for shift := uint32(0); shift < s.m.Info(elem).Width; shift += 8 {
				data = append(data, byte(bits>>shift))
			}
			continue
		}
		if i%8 == 0 {
			data = append(data, 0)
		}
		data[i/8] |= byte(bits << (i % 8))
	}
	s.text(`"0x`)
	for _, b := range data {
		s.out = append(s.out, hexDigits[b>>4], hexDigits[b&15])
	}
	s.text(`"`)
}

func (s *speller) enumerant(info *AttrInfo) {
	s.out = opname.EnumNamed(info.Text).Append(s.out, uint32(info.Bits))
}

func (s *speller) enumBody(info *AttrInfo) {
	s.text("<")
	s.enumerant(info)
	s.text(">")
}

func (s *speller) record(a Attr) {
	name, fields := s.m.AttrInfo(a).Text, s.m.Elems(a)
	s.text("#" + name)
	if len(fields) == 0 {
		return
	}
	s.text("<")
	switch name {
	case "spirv.vce":
		s.triple(fields[0], fields[1], fields[2])
	case "spirv.target_env":
		s.targetEnv(fields)
	case "spirv.interface_var_abi":
		s.text("(")
		s.attrs(fields[:2], withoutType)
		s.text(")")
		if fields[2] != 0 {
			s.text(", ")
			s.enumerant(s.m.AttrInfo(fields[2]))
		}
	default:
		s.fields(opname.RecordNamed(name).Fields, fields)
	}
	s.text(">")
}

func (s *speller) triple(version, capabilities, extensions Attr) {
	s.text("v" + spirv.Version(s.m.AttrInfo(version).Bits).String() + ", [")
	for i, a := range s.m.Elems(capabilities) {
		s.comma(i)
		s.enum(spirv.KindCapability, uint32(s.m.AttrInfo(a).Bits))
	}
	s.text("], [")
	for i, a := range s.m.Elems(extensions) {
		s.comma(i)
		if name := s.m.AttrInfo(a).Text; opname.IsExtension(name) {
			s.text(name)
		} else {
			s.out = AppendQuoted(s.out, name)
		}
	}
	s.text("]")
}

func (s *speller) targetEnv(fields []Attr) {
	triple, api, vendor, deviceType, deviceID, limits := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]
	s.record(triple)
	if api != 0 {
		s.text(", api=")
		s.enumerant(s.m.AttrInfo(api))
	}
	if vendor != 0 {
		s.text(", ")
		s.enumerant(s.m.AttrInfo(vendor))
	}
	if vendor != 0 && deviceType != 0 {
		s.text(":")
		s.enumerant(s.m.AttrInfo(deviceType))
		if deviceID != 0 {
			s.text(":")
			s.attr(deviceID, withoutType)
		}
	}
	s.text(", ")
	s.record(limits)
}

func (s *speller) fields(schema []opname.Field, values []Attr) {
	written := 0
	for i, field := range schema {
		if values[i] == 0 {
			continue
		}
		s.comma(written)
		written++
		s.text(field.Name + " = ")
		switch {
		case field.IsBare():
			s.enumerant(s.m.AttrInfo(values[i]))
		case field.Kind == opname.FieldEnum:
			s.enumBody(s.m.AttrInfo(values[i]))
		case field.Kind == opname.FieldInts:
			s.text("[")
			s.attrs(s.m.Elems(values[i]), withoutType)
			s.text("]")
		default:
			s.attr(values[i], withType)
		}
	}
}

const hexDigits = "0123456789ABCDEF"

// AppendQuoted appends a string literal in which all but printable ASCII is escaped.
func AppendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\\':
			dst = append(dst, c, c)
		case c < ' ' || c > '~' || c == '"':
			dst = append(dst, '\\', hexDigits[c>>4], hexDigits[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// IsIdentifier reports whether MLIR reads name without quotes.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		c := name[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'
		if inside := c >= '0' && c <= '9' || c == '$' || c == '.'; !letter && (i == 0 || !inside) {
			return false
		}
	}
	return name != ""
}

// AppendName appends a name, in quotes if it needs them.
func AppendName(dst []byte, name string) []byte {
	if IsIdentifier(name) {
		return append(dst, name...)
	}
	return AppendQuoted(dst, name)
}

// AppendSymbol appends "@name".
func AppendSymbol(dst []byte, name string) []byte { return AppendName(append(dst, '@'), name) }
