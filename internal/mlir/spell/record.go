package spell

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (s *Speller) enumerant(info *ir.AttrInfo) {
	s.p.Out = opname.EnumNamed(info.Text).Append(s.p.Out, uint32(info.Bits))
}

func (s *Speller) enumBody(info *ir.AttrInfo) {
	s.text("<")
	s.enumerant(info)
	s.text(">")
}

func (s *Speller) record(a ir.Attr) {
	name, fields := s.p.M.AttrInfo(a).Text, s.p.M.Elems(a)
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
			s.enumerant(s.p.M.AttrInfo(fields[2]))
		}
	default:
		s.fields(opname.RecordNamed(name).Fields, fields)
	}
	s.text(">")
}

func (s *Speller) triple(version, capabilities, extensions ir.Attr) {
	s.text("v" + spirv.Version(s.p.M.AttrInfo(version).Bits).String() + ", [")
	for i, a := range s.p.M.Elems(capabilities) {
		s.comma(i)
		s.p.Out = opname.EnumOf(spirv.KindCapability).Append(s.p.Out, uint32(s.p.M.AttrInfo(a).Bits))
	}
	s.text("], [")
	for i, a := range s.p.M.Elems(extensions) {
		s.comma(i)
		if name := s.p.M.AttrInfo(a).Text; opname.IsExtension(name) {
			s.text(name)
		} else {
			s.p.Out = AppendQuoted(s.p.Out, name)
		}
	}
	s.text("]")
}

func (s *Speller) targetEnv(fields []ir.Attr) {
	triple, api, vendor, deviceType, deviceID, limits := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]
	s.record(triple)
	if api != 0 {
		s.text(", api=")
		s.enumerant(s.p.M.AttrInfo(api))
	}
	if vendor != 0 {
		s.text(", ")
		s.enumerant(s.p.M.AttrInfo(vendor))
	}
	if vendor != 0 && deviceType != 0 {
		s.text(":")
		s.enumerant(s.p.M.AttrInfo(deviceType))
		if deviceID != 0 {
			s.text(":")
			s.attr(deviceID, withoutType)
		}
	}
	s.text(", ")
	s.record(limits)
}

func (s *Speller) fields(schema []opname.Field, values []ir.Attr) {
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
			s.enumerant(s.p.M.AttrInfo(values[i]))
		case field.Kind == opname.FieldEnum:
			s.enumBody(s.p.M.AttrInfo(values[i]))
		case field.Kind == opname.FieldInts:
			s.text("[")
			s.attrs(s.p.M.Elems(values[i]), withoutType)
			s.text("]")
		default:
			s.attr(values[i], withType)
		}
	}
}
