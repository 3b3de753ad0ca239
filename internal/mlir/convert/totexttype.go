package convert

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (t *textConverter) convertShape(info *ir.TypeInfo) {
	m := t.m
	if info.Kind == ir.KindPointer && !t.keepAll && !t.usesStrides {
		info.Stride = 0
	}
	if info.LenValue != 0 {
		if t.typesNameSymbols = true; m.Name(t.inPlace(info.LenValue, info.LenValue)) == "" {
			unsupported(m, info.LenValue, "MLIR text cannot have an array of this length")
		}
	}
	if info.StrideID() != 0 {
		t.typeOperand(&info.Params)
	}
	if info.Kind != ir.KindOther {
		return
	}
	params := slices.Clone(m.Elems(info.Params))
	for i, param := range params {
		switch a := m.AttrInfo(param); {
		case a.Kind == ir.AttrInt && (info.Op == spirv.OpTypeCooperativeMatrixKHR || info.Op == spirv.OpTypeTensorARM):
			params[i] = m.IntAttr(ir.U32, a.Bits)
		case a.Kind != ir.AttrValue:
		case m.Code(ir.Value(a.Bits)) == spirv.OpConstantComposite && info.Op == spirv.OpTypeTensorARM:
			var sizes []int64
			for _, size := range m.Args(ir.Value(a.Bits)) {
				bits, _ := m.ScalarBits(size)
				sizes = append(sizes, int64(bits))
			}
			t.value(ir.Value(a.Bits))
			params[i] = mlir.ShapeAttr(m, sizes)
		default:
			t.typeOperand(&params[i])
		}
	}
	info.Params = m.ArrayAttr(params...)
}

// typeOperand converts a value that is an operand of a type. A constant is spelled out, and a symbol stays a value.
func (t *textConverter) typeOperand(a *ir.Attr) {
	isConstant := isConstantLike(t.m.Code(ir.Value(t.m.AttrInfo(*a).Bits)))
	if spelled := t.operandAttr(*a); isConstant {
		*a = spelled
	}
}

// operandAttr returns the text form of an operand of a type or a decoration.
func (t *textConverter) operandAttr(a ir.Attr) ir.Attr {
	info := t.m.AttrInfo(a)
	if info.Kind != ir.AttrValue {
		return a
	}
	v := ir.Value(info.Bits)
	t.m.SetType(v, t.types.Convert(t.m.Type(v)))
	t.typesNameSymbols = true
	return mlir.InPlaceAttr(t.m, t.inPlace(v, v))
}

// convertStruct makes a struct literal, unless it has a name or needs an identifier to stay distinct from
// others.
func (t *textConverter) convertStruct(old ir.Type, s ir.Struct) ir.Type {
	m := t.m
	eachDecoration(&s, func(d *ir.Decoration) {
		if d.Operands != 0 {
			d.Operands = m.ArrayAttr(t.operandAttrs(d.Operands)...)
		}
	})
	var memberNames []ir.Attr
	named := false
	for i, member := range s.Members {
		memberNames, named = append(memberNames, m.StringAttr(member.Name)), named || member.Name != "" && t.keepAll
		s.Members[i].Name = ""
	}
	if s.Name == "" && !named && !t.types.IsRecursive(old) {
		literal := mlir.LiteralStruct(m, s)
		if s.Literal || !t.literalTaken.Get(literal) || !t.keepAll && !m.MayHave(spirv.OpCopyLogical) {
			t.literalTaken.Set(literal, true)
			return literal
		}
	}

	var annotations mlir.AttrList
	identifier := t.identifiers.unique(identifierFor(s.Name))
	if t.keepAll && identifier != s.Name {
		annotations.Add("name", m.StringAttr(s.Name))
	}
	if named {
		annotations.Add("members", m.ArrayAttr(memberNames...))
	}
	if len(annotations) > 0 {
		t.structs.Add(identifier, mlir.DictAttr(m, annotations))
	}
	if !t.keepAll {
		orderAsMLIR(&s)
	}
	s.Name, s.Literal = identifier, false
	m.SetStruct(old, s)
	return old
}

// orderAsMLIR puts the decorations of an identified struct in the order that MLIR's
// deserializer gives them: the struct's by name, and a member's as in its hash table.
func orderAsMLIR(s *ir.Struct) {
	slices.SortStableFunc(s.Decorations, func(a, b ir.Decoration) int { return strings.Compare(a.Kind.String(), b.Kind.String()) })
	for _, member := range s.Members {
		slices.SortStableFunc(member.Decorations, func(a, b ir.Decoration) int { return int(a.Kind*37%64) - int(b.Kind*37%64) })
	}
}

// identifierFor returns a name like the given one that a struct may have.
func identifierFor(name string) string {
	if name == "" {
		return "anonymous"
	}
	text := []byte(name)
	for i, c := range text {
		if !lexer.InClass(c, lexer.InWord) {
			text[i] = '_'
		}
	}
	if !lexer.InClass(text[0], lexer.Letter) {
		return "_" + string(text)
	}
	return string(text)
}
