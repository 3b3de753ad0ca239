package ir

import (
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/typename"
)

// MaxMessageText bounds the text of a type or an attribute in a message.
const MaxMessageText = 16 << 10

// TypeString spells a type of the direct form for a message. Types of the
// text form may hold any attribute of MLIR, so they need mlir/spell.Type.
func (m *Module) TypeString(t Type) string {
	p := TypePrinter{M: m, Limit: MaxMessageText}
	p.Operands = directOperands{&p}
	p.Type(t)
	return p.Message()
}

// A TypePrinter appends types to Out in the notation of MLIR's SPIR-V dialect,
// which messages use whatever the input's format is.
type TypePrinter struct {
	M   *Module
	Out []byte
	// Limit is the length of Out at which printing stops. A type repeats each of
	// its parts at every use, so its text can be exponential in the module's size.
	Limit    int
	Operands OperandPrinter

	open []Type // the structs that are being written
}

// An OperandPrinter appends, to the Out of a TypePrinter, the attributes and values inside a type.
type OperandPrinter interface {
	Attr(a Attr, withType bool)
	Value(v Value)
}

// directOperands prints the few kinds of attribute that the direct form has in types.
type directOperands struct{ p *TypePrinter }

func (d directOperands) Attr(a Attr, withType bool) {
	switch p, info := d.p, d.p.M.AttrInfo(a); {
	case info.Kind == AttrType:
		p.Type(info.Type)
	case info.Kind == AttrValue:
		d.Value(Value(info.Bits))
	case info.Kind == AttrString:
		p.Out = strconv.AppendQuote(p.Out, info.Text)
	case info.Kind == AttrArray:
		p.attrs("[", p.M.Elems(a), "]")
	case info.Type == Bool:
		p.Out = strconv.AppendBool(p.Out, info.Bits != 0)
	default:
		p.Out = strconv.AppendInt(p.Out, SignExtend(info.Bits, p.M.Info(info.Type).Width), 10)
		if withType && info.Type != 0 {
			p.text(" : ")
			p.Type(info.Type)
		}
	}
}

func (d directOperands) Value(v Value) {
	label := d.p.M.Label(v)
	if d.p.M.IsNamed(v) {
		label = "@" + label[1:len(label)-1] // without the quotes
	}
	d.p.text(label)
}

// Full reports whether Out has passed the limit.
func (p *TypePrinter) Full() bool { return len(p.Out) > p.Limit }

// Message returns Out, cut short with an ellipsis if it has passed the limit.
func (p *TypePrinter) Message() string {
	if p.Full() {
		return string(p.Out[:p.Limit]) + "..."
	}
	return string(p.Out)
}

func (p *TypePrinter) text(text string) { p.Out = append(p.Out, text...) }

func (p *TypePrinter) number(n uint64) { p.Out = strconv.AppendUint(p.Out, n, 10) }

func (p *TypePrinter) comma(i int) {
	if i > 0 {
		p.text(", ")
	}
}

func (p *TypePrinter) enum(kind spirv.Kind, value uint32) {
	if name := typename.Enumerant(kind, value); name != "" {
		p.text(name)
	} else {
		p.number(uint64(value))
	}
}

func (p *TypePrinter) attrs(opening string, list []Attr, closing string) {
	p.text(opening)
	for i, a := range list {
		p.comma(i)
		p.Operands.Attr(a, true)
	}
	p.text(closing)
}

// Type appends the spelling of t.
func (p *TypePrinter) Type(t Type) {
	if p.Full() {
		return
	}
	switch info := p.M.Info(t); info.Kind {
	case KindNone, KindVoid:
		p.text("none")
	case KindBool:
		p.text("i1")
	case KindInt:
		p.text([...]string{Signless: "i", Signed: "si", Unsigned: "ui"}[info.Sign])
		p.number(uint64(info.Width))
	case KindFloat:
		p.text([...]string{IEEE: "f", BFloat: "bf", Float8E4M3: "f", Float8E5M2: "f"}[info.Encoding])
		p.number(uint64(info.Width))
		p.text([...]string{Float8E4M3: "E4M3FN", Float8E5M2: "E5M2"}[info.Encoding])
	case KindVector:
		p.shaped("vector<", t)
	case KindTensor:
		p.shaped("tensor<", t)
	case KindFunction:
		p.function(p.M.Signature(t))
	case KindForeign:
		p.text(p.M.AttrInfo(info.Params).Text)
	case KindSampler:
		p.text("!spirv.sampler")
	case KindAtomic:
		p.text("!wgsl.atomic<" + p.M.TypeString(info.Elem) + ">")
	case KindStruct:
		p.structure(t)
	case KindOther:
		p.other(t)
	default:
		p.container(info)
	}
}

func (p *TypePrinter) container(info *TypeInfo) {
	switch info.Kind {
	case KindMatrix:
		p.counted("!spirv.matrix<", info)
	case KindArray:
		p.counted("!spirv.array<", info)
	case KindRuntimeArray:
		p.text("!spirv.rtarray<")
		p.Type(info.Elem)
	case KindSampledImage:
		p.text("!spirv.sampled_image<")
		p.Type(info.Elem)
	case KindImage:
		p.image(info)
	case KindPointer:
		if info.Elem == 0 {
			p.text("!spirv.untyped_ptr<")
		} else {
			p.text("!spirv.ptr<")
			p.Type(info.Elem)
			p.text(", ")
		}
		p.enum(spirv.KindStorageClass, uint32(info.Storage))
	}
	if info.Stride != 0 {
		p.text(", stride=")
		p.number(uint64(info.Stride))
	}
	if info.StrideID() != 0 {
		p.text(", stride_id=")
		p.Operands.Attr(info.StrideID(), true)
	}
	p.text(">")
}

func (p *TypePrinter) counted(prefix string, info *TypeInfo) {
	p.text(prefix)
	if info.LenValue != 0 {
		p.Operands.Value(info.LenValue)
	} else {
		p.number(uint64(info.Len))
	}
	p.text(" x ")
	p.Type(info.Elem)
}

func (p *TypePrinter) image(info *TypeInfo) {
	image := info.Image
	p.text("!spirv.image<")
	p.Type(info.Elem)
	p.text(", ")
	p.enum(spirv.KindDim, uint32(image.Dim))
	for _, field := range [...]struct {
		names []string
		value uint32
	}{
		{typename.Depth, uint32(image.Depth)},
		{typename.Arrayed, boolWord(image.Arrayed)},
		{typename.Multisampled, boolWord(image.Multisampled)},
		{typename.Sampled, uint32(image.Usage)},
	} {
		if p.text(", "); int(field.value) < len(field.names) {
			p.text(field.names[field.value])
		} else {
			p.number(uint64(field.value))
		}
	}
	p.text(", ")
	p.enum(spirv.KindImageFormat, uint32(image.Format))
	if image.Access != 0 {
		p.text(", ")
		p.enum(spirv.KindAccessQualifier, image.Access-1)
	}
}

func (p *TypePrinter) shaped(prefix string, t Type) {
	p.text(prefix)
	p.shape(t)
	p.text(">")
}

// shape writes "2x3xf32".
func (p *TypePrinter) shape(t Type) {
	info := p.M.Info(t)
	sizes, ranked := p.M.Shape(t)
	if !ranked {
		p.text("*x")
	}
	for i, size := range sizes {
		switch {
		case size == Dynamic:
			p.text("?")
		case info.Kind == KindVector && info.Params != 0 && p.M.AttrInfo(p.M.Elems(info.Params)[i]).Kind == AttrArray:
			p.text("[" + strconv.FormatInt(size, 10) + "]")
		default:
			p.number(uint64(size))
		}
		p.text("x")
	}
	p.Type(info.Elem)
}

func (p *TypePrinter) function(inputs, results []Type) {
	p.types(inputs)
	p.text(" -> ")
	if len(results) == 1 && p.M.Kind(results[0]) != KindFunction {
		p.Type(results[0])
	} else {
		p.types(results)
	}
}

func (p *TypePrinter) types(list []Type) {
	p.text("(")
	for i, t := range list {
		p.comma(i)
		p.Type(t)
	}
	p.text(")")
}

func (p *TypePrinter) other(t Type) {
	info := p.M.Info(t)
	params := p.M.Elems(info.Params)
	switch {
	case p.M.isTensorARM(info):
		p.shaped("!spirv.arm.tensor<", t)
	case p.M.isCooperativeMatrix(info):
		p.text("!spirv.coopmatrix<")
		p.shape(t)
		p.text(", ")
		p.enum(spirv.KindScope, uint32(p.M.AttrInfo(params[1]).Bits))
		p.text(", ")
		p.enum(spirv.KindCooperativeMatrixUse, uint32(p.M.AttrInfo(params[4]).Bits))
		p.text(">")
	default:
		p.text("!spirv." + typename.Of(info.Op))
		switch {
		case info.Len > 0:
			p.attrs("<", params, ", distinct=")
			p.number(uint64(info.Len))
			p.text(">")
		case len(params) > 0:
			p.attrs("<", params, ">")
		}
	}
}

func (p *TypePrinter) structure(t Type) {
	declared := p.M.Struct(t)
	p.text("!spirv.struct<")
	p.text(declared.Name)
	if !declared.Literal && slices.Contains(p.open, t) {
		p.text(">")
		return
	}
	if declared.Name != "" {
		p.text(", ")
	}
	p.open = append(p.open, t)
	p.text("(")
	hasOffsets := slices.ContainsFunc(declared.Members, func(member Member) bool { return member.HasOffset })
	for i, member := range declared.Members {
		p.comma(i)
		p.member(member, hasOffsets)
	}
	p.text(")")
	p.decorations(declared.Decorations, true)
	p.text(">")
	p.open = p.open[:len(p.open)-1]
}

// member writes "?" for a missing offset if other members of the struct have one.
func (p *TypePrinter) member(member Member, hasOffsets bool) {
	p.Type(member.Type)
	if !hasOffsets && len(member.Decorations) == 0 {
		return
	}
	p.text(" [")
	if member.HasOffset {
		p.number(uint64(member.Offset))
	} else if hasOffsets {
		p.text("?")
	}
	p.decorations(member.Decorations, hasOffsets)
	p.text("]")
}

func (p *TypePrinter) decorations(list Decorations, afterItem bool) {
	for i, d := range list {
		p.comma(i + int(boolWord(afterItem)))
		p.enum(spirv.KindDecoration, uint32(d.Kind))
		switch operands := p.M.Elems(d.Operands); {
		case len(operands) == 1:
			p.text("=")
			p.Operands.Attr(operands[0], false)
		case len(operands) > 1:
			p.text("=")
			p.Operands.Attr(d.Operands, false)
		case d.Operands == 0 && TakesWord(d.Kind):
			p.text("=")
			p.number(uint64(d.Word))
		}
	}
}
