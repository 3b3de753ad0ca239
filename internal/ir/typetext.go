package ir

import (
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// messageLimit bounds the text of a type or an attribute in a message.
const messageLimit = 16 << 10

// TypeString spells t for a message, as MLIR does.
func (m *Module) TypeString(t Type) string {
	s := speller{m: m, limit: messageLimit}
	s.typ(t)
	return s.message()
}

// AppendType appends MLIR's spelling of t. Since that repeats every part at
// each use, it gives up once dst is longer than diag.MaxOutput.
func (m *Module) AppendType(dst []byte, t Type) []byte {
	s := speller{m: m, out: dst, limit: diag.MaxOutput(m.InputSize)}
	s.typ(t)
	return s.out
}

// speller writes types and attributes.
type speller struct {
	m     *Module
	out   []byte
	limit int
	open  []Type // the structs that are being written
}

func (s *speller) full() bool { return len(s.out) > s.limit }

func (s *speller) message() string {
	if s.full() {
		return string(s.out[:s.limit]) + "..."
	}
	return string(s.out)
}

func (s *speller) text(text string) { s.out = append(s.out, text...) }

func (s *speller) number(n uint64) { s.out = strconv.AppendUint(s.out, n, 10) }

func (s *speller) comma(i int) {
	if i > 0 {
		s.text(", ")
	}
}

func (s *speller) enum(kind spirv.Kind, value uint32) {
	s.out = opname.EnumOf(kind).Append(s.out, value)
}

func (s *speller) typ(t Type) {
	if s.full() {
		return
	}
	switch info := s.m.Info(t); info.Kind {
	case KindNone, KindVoid:
		s.text("none")
	case KindBool:
		s.text("i1")
	case KindInt:
		s.text([...]string{Signless: "i", Signed: "si", Unsigned: "ui"}[info.Sign])
		s.number(uint64(info.Width))
	case KindFloat:
		s.text([...]string{IEEE: "f", BFloat: "bf", Float8E4M3: "f", Float8E5M2: "f"}[info.Encoding])
		s.number(uint64(info.Width))
		s.text([...]string{Float8E4M3: "E4M3FN", Float8E5M2: "E5M2"}[info.Encoding])
	case KindVector:
		s.shaped("vector<", t)
	case KindTensor:
		s.shaped("tensor<", t)
	case KindFunction:
		s.function(s.m.Signature(t))
	case KindForeign:
		s.text(s.m.AttrInfo(info.Params).Text)
	case KindSampler:
		s.text("!spirv.sampler")
	case KindStruct:
		s.structure(t)
	case KindOther:
		s.other(t)
	default:
		s.container(info)
	}
}

func (s *speller) container(info *TypeInfo) {
	switch info.Kind {
	case KindMatrix:
		s.counted("!spirv.matrix<", info)
	case KindArray:
		s.counted("!spirv.array<", info)
	case KindRuntimeArray:
		s.text("!spirv.rtarray<")
		s.typ(info.Elem)
	case KindSampledImage:
		s.text("!spirv.sampled_image<")
		s.typ(info.Elem)
	case KindImage:
		s.image(info)
	case KindPointer:
		if info.Elem == 0 {
			s.text("!spirv.untyped_ptr<")
		} else {
			s.text("!spirv.ptr<")
			s.typ(info.Elem)
			s.text(", ")
		}
		s.enum(spirv.KindStorageClass, uint32(info.Storage))
	}
	if info.Stride != 0 {
		s.text(", stride=")
		s.number(uint64(info.Stride))
	}
	s.text(">")
}

func (s *speller) counted(prefix string, info *TypeInfo) {
	s.text(prefix)
	if info.LenValue != 0 {
		s.value(info.LenValue)
	} else {
		s.number(uint64(info.Len))
	}
	s.text(" x ")
	s.typ(info.Elem)
}

func (s *speller) image(info *TypeInfo) {
	image := info.Image
	s.text("!spirv.image<")
	s.typ(info.Elem)
	s.text(", ")
	s.enum(spirv.KindDim, uint32(image.Dim))
	for _, field := range [...]struct {
		enum  string
		value uint32
	}{
		{"spirv.image_depth_info", uint32(image.Depth)},
		{"spirv.image_arrayed_info", boolWord(image.Arrayed)},
		{"spirv.image_sampling_info", boolWord(image.Multisampled)},
		{"spirv.image_sampler_use_info", uint32(image.Usage)},
		{"spirv.image_format", uint32(image.Format)},
	} {
		s.out = opname.EnumNamed(field.enum).Append(append(s.out, ", "...), field.value)
	}
	if image.Access != 0 {
		s.text(", ")
		s.enum(spirv.KindAccessQualifier, image.Access-1)
	}
}

func (s *speller) shaped(prefix string, t Type) {
	s.text(prefix)
	s.shape(t)
	s.text(">")
}

// shape writes "2x3xf32".
func (s *speller) shape(t Type) {
	info := s.m.Info(t)
	sizes, ranked := s.m.Shape(t)
	if !ranked {
		s.text("*x")
	}
	for i, size := range sizes {
		switch {
		case size == Dynamic:
			s.text("?")
		case info.Kind == KindVector && info.Params != 0 && s.m.AttrInfo(s.m.Elems(info.Params)[i]).Kind == AttrArray:
			s.text("[" + strconv.FormatInt(size, 10) + "]")
		default:
			s.number(uint64(size))
		}
		s.text("x")
	}
	s.typ(info.Elem)
}

func (s *speller) function(inputs, results []Type) {
	s.types(inputs)
	s.text(" -> ")
	if len(results) == 1 && s.m.Kind(results[0]) != KindFunction {
		s.typ(results[0])
	} else {
		s.types(results)
	}
}

func (s *speller) types(list []Type) {
	s.text("(")
	for i, t := range list {
		s.comma(i)
		s.typ(t)
	}
	s.text(")")
}

func (s *speller) other(t Type) {
	info := s.m.Info(t)
	params := s.m.Elems(info.Params)
	switch {
	case s.m.isTensorARM(info):
		s.shaped("!spirv.arm.tensor<", t)
	case s.m.isCooperativeMatrix(info):
		s.text("!spirv.coopmatrix<")
		s.shape(t)
		s.text(", ")
		s.enum(spirv.KindScope, uint32(s.m.AttrInfo(params[1]).Bits))
		s.text(", ")
		s.enum(spirv.KindCooperativeMatrixUse, uint32(s.m.AttrInfo(params[4]).Bits))
		s.text(">")
	default:
		s.text("!spirv." + opname.OfType(info.Op))
		if len(params) > 0 {
			s.text("<")
			s.attrs(params, withType)
			s.text(">")
		}
	}
}

func (s *speller) structure(t Type) {
	declared := s.m.Struct(t)
	s.text("!spirv.struct<")
	s.text(declared.Name)
	if !declared.Literal && slices.Contains(s.open, t) {
		s.text(">")
		return
	}
	if declared.Name != "" {
		s.text(", ")
	}
	s.open = append(s.open, t)
	s.text("(")
	placed := slices.ContainsFunc(declared.Members, func(member Member) bool { return member.HasOffset })
	for i, member := range declared.Members {
		s.comma(i)
		s.member(member, placed)
	}
	s.text(")")
	s.decorations(declared.Decorations, true)
	s.text(">")
	s.open = s.open[:len(s.open)-1]
}

// member is told whether any member of the struct has an offset.
func (s *speller) member(member Member, placed bool) {
	s.typ(member.Type)
	if !placed && len(member.Decorations) == 0 {
		return
	}
	s.text(" [")
	if member.HasOffset {
		s.number(uint64(member.Offset))
	} else if placed {
		s.text("?")
	}
	s.decorations(member.Decorations, placed)
	s.text("]")
}

func (s *speller) decorations(list Decorations, afterItem bool) {
	for i, d := range list {
		s.comma(i + int(boolWord(afterItem)))
		s.enum(spirv.KindDecoration, uint32(d.Kind))
		switch operands := s.m.Elems(d.Operands); {
		case len(operands) == 1:
			s.text("=")
			s.attr(operands[0], withoutType)
		case len(operands) > 1:
			s.text("=")
			s.attr(d.Operands, withoutType)
		case d.Operands == 0 && TakesWord(d.Kind):
			s.text("=")
			s.number(uint64(d.Word))
		}
	}
}

// TakesWord reports whether the only operand of a decoration is one literal word.
func TakesWord(kind spirv.Decoration) bool {
	e := spirv.KindDecoration.Enumerant(uint32(kind))
	if e == nil || len(e.Parameters) != 1 {
		return false
	}
	operand := e.Parameters[0].Kind
	return operand != spirv.KindLiteralString && operand.Info().Category != spirv.CategoryId
}
