package attrparse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (p *Parser) spirvAttr(name string, at int) ir.Attr {
	full := "spirv." + name
	if enum := opname.EnumNamed(full); enum != nil {
		return p.enumAttr(enum)
	}
	record := opname.RecordNamed(full)
	switch {
	case name == "version" || name == "ext" || name == "opcode": // nothing reads these
		p.Expect('<')
		word := p.Word()
		p.Expect('>')
		return p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Text: "#" + full + "<" + word + ">"})
	case record == nil:
		p.FailAt(at, "unknown SPIR-V attribute kind: %s", name)
	case len(record.Fields) == 0:
		return mlir.RecordAttr(p.m, full)
	}
	p.Expect('<')
	var fields []ir.Attr
	switch name {
	case "vce":
		fields = p.vce()
	case "target_env":
		fields = p.targetEnv()
	case "interface_var_abi":
		fields = p.interfaceABI()
	default:
		fields = p.fields(record)
	}
	p.Expect('>')
	return mlir.RecordAttr(p.m, full, fields...)
}

func failedField(class, name, typ string) string {
	return fmt.Sprintf("failed to parse %s parameter '%s' which is to be a `%s`", class, name, typ)
}

// NamedAttr parses an enum or a record that must be the one with the given name.
func (p *Parser) NamedAttr(kind ir.AttrKind, name string) ir.Attr {
	at := p.Start
	a := p.AttrOfKind(kind, 0)
	if p.m.AttrInfo(a).Text != name {
		p.FailInOp(at, "invalid kind of attribute specified")
	}
	return a
}

func (p *Parser) vce() []ir.Attr {
	m, at := p.m, p.Start
	word := p.Word()
	minor := strings.Index("v1.0 v1.1 v1.2 v1.3 v1.4 v1.5 v1.6 ", word+" ") / len("v1.0 ")
	if word != fmt.Sprintf("v1.%d", minor) {
		p.FailAt(at, "unknown version: %s", word)
	}
	header := ir.Header{Version: spirv.Version1_0 + spirv.Version(minor)<<8}
	p.Expect(',')
	p.List('[', ']', "", func() {
		capability := p.Enumerant(opname.EnumOf(spirv.KindCapability), "unknown capability: %s")
		header.Capabilities = append(header.Capabilities, spirv.Capability(capability))
		p.anyWidths = p.anyWidths || spirv.Capability(capability) == spirv.CapabilityArbitraryPrecisionIntegersALTERA || spirv.Capability(capability) == spirv.CapabilityInt4TypeINTEL
		p.longVectors = p.longVectors || spirv.Capability(capability) == spirv.CapabilityLongVectorEXT
	})
	p.Expect(',')
	p.List('[', ']', "", func() {
		if p.Tok == lexer.String {
			header.Extensions = append(header.Extensions, lexer.Unquote(p.Take()))
			return
		}
		at := p.Start
		name := p.Word()
		if !opname.IsExtension(name) {
			p.FailAt(at, "unknown extension: %s", name)
		}
		header.Extensions = append(header.Extensions, name)
	})
	return mlir.VCEFields(m, &header)
}

func (p *Parser) targetEnv() []ir.Attr {
	const unknownDevice = 0x7fffffff
	known := func(name, message string) ir.Attr {
		enum := opname.EnumNamed(name)
		if value := p.Enumerant(enum, message); value != opname.Unknown {
			return enumAttr(p.m, enum, value)
		}
		return 0
	}
	var api, vendor, deviceType, deviceID ir.Attr
	triple := p.NamedAttr(ir.AttrRecord, "spirv.vce")
	p.Expect(',')
	if p.AcceptWord("api") {
		p.Expect('=')
		api = known("spirv.client_api", "unknown client API: %s")
		p.Expect(',')
	}
	if p.Tok == lexer.Word {
		vendor = known("spirv.vendor", "unknown vendor: %s")
		if p.Accept(':') {
			deviceType = known("spirv.device_type", "unknown device type: %s")
		}
		if p.Accept(':') {
			if id := p.Uint32(); id != unknownDevice {
				deviceID = p.m.WordAttr(uint64(id))
			}
		}
		p.Expect(',')
	}
	return []ir.Attr{triple, api, vendor, deviceType, deviceID, p.NamedAttr(ir.AttrRecord, "spirv.resource_limits")}
}

func (p *Parser) interfaceABI() []ir.Attr {
	number := func(what string) ir.Attr {
		if p.Tok != lexer.Int && p.Tok != '-' {
			p.FailAt(p.Start, "missing %s", what)
		}
		return p.m.WordAttr(uint64(p.Uint32()))
	}
	p.Expect('(')
	set := number("descriptor set")
	p.Expect(',')
	binding := number("binding")
	p.Expect(')')
	var storage ir.Attr
	if p.Accept(',') {
		storage = mlir.EnumAttr(p.m, spirv.KindStorageClass, p.Enumerant(opname.EnumOf(spirv.KindStorageClass), "unknown storage class: %s"))
	}
	return []ir.Attr{set, binding, storage}
}

// fields parses "name = value, ...", in any order.
func (p *Parser) fields(record *opname.Record) []ir.Attr {
	values, seen := make([]ir.Attr, len(record.Fields)), make([]bool, len(record.Fields))
	field := func() {
		p.Context = append(p.Context, "expected a parameter name in struct")
		name := p.Word()
		p.Context = p.Context[:len(p.Context)-1]
		p.Expect('=')
		i := slices.IndexFunc(record.Fields, func(f opname.Field) bool { return f.Name == name })
		if i < 0 || seen[i] {
			p.FailAt(p.Start, "duplicate or unknown struct parameter name: %s", name)
		}
		p.Context = append(p.Context, failedField(record.Class, name, fieldClass(record.Fields[i])))
		seen[i], values[i] = true, p.field(record.Fields[i])
		p.Context = p.Context[:len(p.Context)-1]
	}
	if record.Fields[0].Optional { // then all are
		if p.Tok == lexer.Word {
			p.Separated(field)
		}
		return values
	}
	for i := range record.Fields {
		if i > 0 {
			p.Expect(',')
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
func (p *Parser) field(f opname.Field) ir.Attr {
	m := p.m
	switch f.Kind {
	case opname.FieldBool:
		return m.IntAttr(ir.Bool, p.Integer(1))
	case opname.FieldString:
		return p.AttrOfKind(ir.AttrString, 0)
	case opname.FieldType:
		return m.TypeAttr(p.Type())
	case opname.FieldEnum:
		return p.enumField(f)
	case opname.FieldInts:
		var elems []ir.Attr
		p.List('[', ']', "", func() { elems = append(elems, m.IntAttr(ir.U32, p.Integer(32))) })
		return m.InternAttr(ir.AttrInfo{Kind: ir.AttrDenseArray, Type: ir.U32}, elems...)
	case opname.FieldArray:
		a := p.AttrOfKind(ir.AttrArray, 0)
		if f.Name == "max_compute_workgroup_size" && a == mlir.I32ArrayAttr(m, []uint32{128, 128, 64}) {
			return 0
		}
		return a
	}
	if f.Optional && f.Default == 0 && p.Tok != lexer.Int && p.Tok != '-' {
		return 0
	}
	n := int32(p.Uint32())
	if n != 0 && n == f.Default {
		return 0
	}
	return m.WordAttr(uint64(n))
}

func (p *Parser) enumField(f opname.Field) ir.Attr {
	enum := opname.EnumNamed(f.Enum)
	if !f.IsBare() {
		return p.ShortEnum(enum)
	}
	if p.Tok != lexer.Word {
		p.FailAt(p.Start, "expected keyword for valid SPIR-V %s", enum.Class)
	}
	return enumAttr(p.m, enum, p.Enumerant(enum, "expected one of ["+enum.Names()+"] for valid SPIR-V "+enum.Class+", got: %s"))
}
