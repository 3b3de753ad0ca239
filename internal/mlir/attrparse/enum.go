package attrparse

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func enumAttr(m *ir.Module, enum *opname.Enum, value uint32) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrEnum, Text: enum.Attr, Bits: uint64(value)})
}

// enumAttr parses "<Name>" or "<A|B>".
func (p *Parser) enumAttr(enum *opname.Enum) ir.Attr {
	return enumAttr(p.m, enum, p.EnumValue(enum))
}

// EnumValue parses "<Name>", or "<A|B>" for a mask, and returns the value.
func (p *Parser) EnumValue(enum *opname.Enum) (value uint32) {
	p.Expect('<')
	for more := true; more; more = enum.IsMask() && p.Accept('|') {
		name := p.Text()
		if p.Tok == lexer.String {
			name = lexer.Unquote(name)
		}
		part, ok := enum.Parse(name)
		if !ok {
			p.failEnum(enum)
		}
		value |= part
		p.Next()
	}
	p.Expect('>')
	return value
}

func (p *Parser) failEnum(enum *opname.Enum) {
	class := enum.Class
	if class == "" {
		class = enum.Kind.String()
	}
	definition := class
	if stem, ok := strings.CutSuffix(class, "KHR"); ok {
		definition = "KHR_" + stem
	}
	p.Context = append(p.Context, failedField("SPIRV_"+definition+"Attr", "value", "::mlir::spirv::"+class))
	if p.Tok != lexer.Word && p.Tok != lexer.String {
		p.FailInOp(p.Start, "expected valid keyword or string")
	}
	p.FailInOp(p.Start, "expected ::mlir::spirv::%s to be one of: %s", class, enum.Names())
}

// ShortEnum parses an enum attribute, either in full (#spirv.scope<Device>) or without its name (<Device>).
func (p *Parser) ShortEnum(enum *opname.Enum) ir.Attr {
	if p.Tok != '#' {
		return p.enumAttr(enum)
	}
	return p.NamedAttr(ir.AttrEnum, enum.Attr)
}

// Enumerant parses the bare name of an enumerant. The message, a format that takes the name, is for an
// unknown one.
func (p *Parser) Enumerant(enum *opname.Enum, message string) uint32 {
	at := p.Start
	word := p.Word()
	value, ok := enum.Value(word)
	if !ok {
		p.FailInOp(at, message, word)
	}
	return value
}

// QuotedEnum parses an enumerant written as a string, such as "Uniform". Errors call the attribute by the
// given name.
func (p *Parser) QuotedEnum(kind spirv.Kind, name string) ir.Attr {
	return mlir.EnumAttr(p.m, kind, p.QuotedValue(kind, name))
}

// QuotedValue is QuotedEnum without making an attribute.
func (p *Parser) QuotedValue(kind spirv.Kind, name string) uint32 {
	at := p.Start
	if p.Tok != lexer.String {
		p.Attr(ir.Void)
		p.FailInOp(at, "expected %s attribute specified as string", name)
	}
	text := lexer.Unquote(p.Take())
	value, ok := opname.EnumOf(kind).Parse(text)
	if !ok {
		p.FailInOp(at, "invalid %s attribute specification: %s", name, spell.AppendQuoted(nil, text))
	}
	return value
}
