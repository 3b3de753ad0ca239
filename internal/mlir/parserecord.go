package mlir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (p *parser) spirvAttr(name string, at int) ir.Attr {
	full := "spirv." + name
	if enum := opname.EnumNamed(full); enum != nil {
		return p.enumAttr(enum)
	}
	record := opname.RecordNamed(full)
	switch {
	case name == "version" || name == "ext" || name == "opcode": // nothing reads these
		p.expect('<')
		word := p.word()
		p.expect('>')
		return p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Text: "#" + full + "<" + word + ">"})
	case record == nil:
		p.failAt(at, "unknown SPIR-V attribute kind: %s", name)
	case len(record.Fields) == 0:
		return recordAttr(p.m, full)
	}
	p.expect('<')
	var fields []ir.Attr
	switch name {
	case "vce":
		fields = p.triple()
	case "target_env":
		fields = p.targetEnv()
	case "interface_var_abi":
		fields = p.interfaceABI()
	default:
		fields = p.fields(record)
	}
	p.expect('>')
	return recordAttr(p.m, full, fields...)
}

func recordAttr(m *ir.Module, name string, fields ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrRecord, Text: name}, fields...)
}

func isRecord(m *ir.Module, a ir.Attr, name string) bool {
	return m.AttrInfo(a).Kind == ir.AttrRecord && m.AttrInfo(a).Text == name
}

func enumAttr(m *ir.Module, enum *opname.Enum, value uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrEnum, Text: enum.Attr, Bits: uint64(value)})
}

// enumAttr parses "<Name>" or "<A|B>".
func (p *parser) enumAttr(enum *opname.Enum) ir.Attr { return enumAttr(p.m, enum, p.enumValue(enum)) }

func (p *parser) enumValue(enum *opname.Enum) (value uint32) {
	p.expect('<')
	for more := true; more; more = enum.IsMask() && p.accept('|') {
		name := p.text()
		if p.tok == tokString {
			name = unquote(name)
		}
		part, ok := enum.Parse(name)
		if !ok {
			p.failEnum(enum)
		}
		value |= part
		p.next()
	}
	p.expect('>')
	return value
}

func (p *parser) failEnum(enum *opname.Enum) {
	class := enum.Class
	if class == "" {
		class = enum.Kind.String()
	}
	definition := class
	if stem, ok := strings.CutSuffix(class, "KHR"); ok {
		definition = "KHR_" + stem
	}
	p.inside = append(p.inside, failedField("SPIRV_"+definition+"Attr", "value", "::mlir::spirv::"+class))
	if p.tok != tokWord && p.tok != tokString {
		p.refuse(p.start, "expected valid keyword or string")
	}
	p.refuse(p.start, "expected ::mlir::spirv::%s to be one of: %s", class, enum.Names())
}

func failedField(class, name, typ string) string {
	return fmt.Sprintf("failed to parse %s parameter '%s' which is to be a `%s`", class, name, typ)
}

// shortEnum parses an enum attribute whose name may be left out.
func (p *parser) shortEnum(enum *opname.Enum) ir.Attr {
	if p.tok != '#' {
		return p.enumAttr(enum)
	}
	return p.namedAttr(ir.AttrEnum, enum.Attr)
}

// namedAttr parses an enum or a record that must be the one with the given name.
func (p *parser) namedAttr(kind ir.AttrKind, name string) ir.Attr {
	at := p.start
	a := p.attrOfKind(kind, 0)
	if p.m.AttrInfo(a).Text != name {
		p.refuse(at, "invalid kind of attribute specified")
	}
	return a
}

func (p *parser) triple() []ir.Attr {
	m, at := p.m, p.start
	word := p.word()
	minor := strings.Index("v1.0 v1.1 v1.2 v1.3 v1.4 v1.5 v1.6 ", word+" ") / len("v1.0 ")
	if word != fmt.Sprintf("v1.%d", minor) {
		p.failAt(at, "unknown version: %s", word)
	}
	header := ir.Header{Version: spirv.Version1_0 + spirv.Version(minor)<<8}
	p.expect(',')
	p.list('[', ']', "", func() {
		capability := p.enumerant(opname.EnumOf(spirv.KindCapability), "unknown capability: %s")
		header.Capabilities = append(header.Capabilities, spirv.Capability(capability))
	})
	p.expect(',')
	p.list('[', ']', "", func() {
		if p.tok == tokString {
			header.Extensions = append(header.Extensions, unquote(p.take()))
			return
		}
		at := p.start
		name := p.word()
		if !opname.IsExtension(name) {
			p.failAt(at, "unknown extension: %s", name)
		}
		header.Extensions = append(header.Extensions, name)
	})
	return tripleOf(m, &header)
}

// tripleOf returns the fields of a #spirv.vce.
func tripleOf(m *ir.Module, header *ir.Header) []ir.Attr {
	var capabilities, extensions []ir.Attr
	for _, c := range header.Capabilities {
		capabilities = append(capabilities, m.WordAttr(uint64(c)))
	}
	for _, name := range header.Extensions {
		extensions = append(extensions, m.StringAttr(name))
	}
	return []ir.Attr{m.WordAttr(uint64(header.Version)), m.ArrayAttr(capabilities...), m.ArrayAttr(extensions...)}
}

func headerOf(m *ir.Module, triple ir.Attr) ir.Header {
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

func (p *parser) targetEnv() []ir.Attr {
	const unknownDevice = 0x7fffffff
	known := func(name, message string) ir.Attr {
		enum := opname.EnumNamed(name)
		if value := p.enumerant(enum, message); value != opname.Unknown {
			return enumAttr(p.m, enum, value)
		}
		return 0
	}
	var api, vendor, deviceType, deviceID ir.Attr
	triple := p.namedAttr(ir.AttrRecord, "spirv.vce")
	p.expect(',')
	if p.acceptWord("api") {
		p.expect('=')
		api = known("spirv.client_api", "unknown client API: %s")
		p.expect(',')
	}
	if p.tok == tokWord {
		vendor = known("spirv.vendor", "unknown vendor: %s")
		if p.accept(':') {
			deviceType = known("spirv.device_type", "unknown device type: %s")
		}
		if p.accept(':') {
			if id := p.word32(); id != unknownDevice {
				deviceID = p.m.WordAttr(uint64(id))
			}
		}
		p.expect(',')
	}
	return []ir.Attr{triple, api, vendor, deviceType, deviceID, p.namedAttr(ir.AttrRecord, "spirv.resource_limits")}
}

func (p *parser) interfaceABI() []ir.Attr {
	number := func(what string) ir.Attr {
		if p.tok != tokInt && p.tok != '-' {
			p.failAt(p.start, "missing %s", what)
		}
		return p.m.WordAttr(uint64(p.word32()))
	}
	p.expect('(')
	set := number("descriptor set")
	p.expect(',')
	binding := number("binding")
	p.expect(')')
	var storage ir.Attr
	if p.accept(',') {
		storage = EnumAttr(p.m, spirv.KindStorageClass, p.enumerant(opname.EnumOf(spirv.KindStorageClass), "unknown storage class: %s"))
	}
	return []ir.Attr{set, binding, storage}
}

// fields parses "name = value, ...", in any order.
func (p *parser) fields(record *opname.Record) []ir.Attr {
	values, seen := make([]ir.Attr, len(record.Fields)), make([]bool, len(record.Fields))
	field := func() {
		p.inside = append(p.inside, "expected a parameter name in struct")
		name := p.word()
		p.inside = p.inside[:len(p.inside)-1]
		p.expect('=')
		i := slices.IndexFunc(record.Fields, func(f opname.Field) bool { return f.Name == name })
		if i < 0 || seen[i] {
			p.failAt(p.start, "duplicate or unknown struct parameter name: %s", name)
		}
		p.inside = append(p.inside, failedField(record.Class, name, fieldClass(record.Fields[i])))
		seen[i], values[i] = true, p.field(record.Fields[i])
		p.inside = p.inside[:len(p.inside)-1]
	}
	if record.Fields[0].Optional { // then all are
		if p.tok == tokWord {
			p.separated(field)
		}
		return values
	}
	for i := range record.Fields {
		if i > 0 {
			p.expect(',')
		}
		field()
	}
	return values
}

// fieldClass is how MLIR's messages name the type of a field.
func fieldClass(f opname.Field) string {
	switch {
	case f.IsBare():
		return "mlir::spirv::" + opname.EnumNamed(f.Enum).Class
	case f.Kind == opname.FieldEnum:
		return "mlir::spirv::" + opname.EnumNamed(f.Enum).Class + "Attr"
	case f.Kind == opname.FieldInt && f.Optional && f.Default == 0:
		return "std::optional<int>"
	}
	return [...]string{
		opname.FieldInt: "int", opname.FieldBool: "bool", opname.FieldString: "StringAttr", opname.FieldType: "mlir::Type",
		opname.FieldInts: "DenseI32ArrayAttr", opname.FieldArray: "ArrayAttr",
	}[f.Kind]
}

// field parses the value of a field. It returns zero for the default.
func (p *parser) field(f opname.Field) ir.Attr {
	m := p.m
	switch f.Kind {
	case opname.FieldBool:
		return m.IntAttr(ir.Bool, p.integer(1))
	case opname.FieldString:
		return p.attrOfKind(ir.AttrString, 0)
	case opname.FieldType:
		return m.TypeAttr(p.typ())
	case opname.FieldEnum:
		return p.enumField(f)
	case opname.FieldInts:
		var elems []ir.Attr
		p.list('[', ']', "", func() { elems = append(elems, m.IntAttr(ir.U32, p.integer(32))) })
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: ir.U32}, elems...)
	case opname.FieldArray:
		a := p.attrOfKind(ir.AttrArray, 0)
		if f.Name == "max_compute_workgroup_size" && a == wordsAttr(m, []uint32{128, 128, 64}) {
			return 0
		}
		return a
	}
	if f.Optional && f.Default == 0 && p.tok != tokInt && p.tok != '-' {
		return 0
	}
	n := int32(p.word32())
	if n != 0 && n == f.Default {
		return 0
	}
	return m.WordAttr(uint64(n))
}

func (p *parser) enumField(f opname.Field) ir.Attr {
	enum := opname.EnumNamed(f.Enum)
	if !f.IsBare() {
		return p.shortEnum(enum)
	}
	if p.tok != tokWord {
		p.failAt(p.start, "expected keyword for valid SPIR-V %s", enum.Class)
	}
	return enumAttr(p.m, enum, p.enumerant(enum, "expected one of ["+enum.Names()+"] for valid SPIR-V "+enum.Class+", got: %s"))
}
