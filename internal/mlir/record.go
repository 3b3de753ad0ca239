package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// RecordAttr returns an attribute of the dialect, such as "spirv.vce", with its fields in the order of
// opname.Record.
func RecordAttr(m *ir.Module, name string, fields ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrRecord, Text: name}, fields...)
}

// IsRecord reports whether a is the record with the given name.
func IsRecord(m *ir.Module, a ir.Attr, name string) bool {
	return m.AttrInfo(a).Kind == ir.AttrRecord && m.AttrInfo(a).Text == name
}

// Field returns the field of an AttrRecord with the given name, or zero.
func Field(m *ir.Module, record ir.Attr, name string) ir.Attr {
	if info := m.AttrInfo(record); info.Kind == ir.AttrRecord {
		for i, field := range opname.RecordNamed(info.Text).Fields {
			if field.Name == name {
				return m.Elems(record)[i]
			}
		}
	}
	return 0
}

// VCEFields returns the fields of the #spirv.vce (version, capabilities, extensions) that states a header.
func VCEFields(m *ir.Module, header *ir.Header) []ir.Attr {
	var capabilities, extensions []ir.Attr
	for _, c := range header.Capabilities {
		capabilities = append(capabilities, m.WordAttr(uint64(c)))
	}
	for _, name := range header.Extensions {
		extensions = append(extensions, m.StringAttr(name))
	}
	return []ir.Attr{m.WordAttr(uint64(header.Version)), m.ArrayAttr(capabilities...), m.ArrayAttr(extensions...)}
}

// HeaderOf returns the header that a #spirv.vce states.
func HeaderOf(m *ir.Module, triple ir.Attr) ir.Header {
	fields := m.Elems(triple)
	header := ir.Header{Version: spirv.Version(m.AttrInfo(fields[0]).Bits)}
	for _, a := range m.Elems(fields[1]) {
		header.Capabilities = append(header.Capabilities, spirv.Capability(m.AttrInfo(a).Bits))
	}
	for _, a := range m.Elems(fields[2]) {
		header.Extensions = append(header.Extensions, m.AttrInfo(a).Text)
	}
	return header
}

// TargetEnv returns the spirv.target_env attribute of a module in the text
// form, or else that of the nearest op around it that has one, or zero.
func TargetEnv(m *ir.Module, module ir.Op) ir.Attr {
	for ; module != 0; module = m.Parent(module) {
		if env := m.Attr(module, "spirv.target_env"); env != 0 {
			return env
		}
	}
	return 0
}
