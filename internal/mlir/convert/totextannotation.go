package convert

import (
	"math"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (t *textConverter) hasAnnotations(v ir.Value) bool {
	return t.keepAll && t.m.Name(v) != "" || len(t.m.Decorations(v)) > 0
}

// annotations returns the name and decorations of v as sorted attributes. hasRoom says whether MLIR keeps
// decorations on such an op; if not, RelaxedPrecision is dropped as MLIR drops it.
func (t *textConverter) annotations(v ir.Value, hasRoom bool) mlir.AttrList {
	decorations := t.m.Decorations(v)
	if !hasRoom && !t.keepAll {
		decorations = decorations.Without(spirv.DecorationRelaxedPrecision)
	}
	list := t.decorationAttrs(decorations)
	if name := t.m.Name(v); name != "" && t.keepAll {
		list.Add(nameName, t.m.StringAttr(name))
	}
	mlir.SortAttrs(list)
	return list
}

// takeAnnotations returns the annotations of v and removes them from it.
func (t *textConverter) takeAnnotations(v ir.Value, hasRoom bool) mlir.AttrList {
	list := t.annotations(v, hasRoom)
	t.m.SetName(v, "")
	t.m.SetDecorations(v, nil)
	return list
}

func (t *textConverter) annotateSymbol(op ir.Op) {
	m, symbol, name := t.m, t.m.Name(op), t.originalName.Get(op)
	m.SetName(op, "")
	list := t.takeAnnotations(op, !m.Traits(op).Has(ir.SpecConstant))
	m.SetName(op, symbol)
	implied := symbol // the name that ToDirect would give op
	if isGenerated(symbol) {
		implied = ""
	}
	if t.keepAll && name != implied {
		list.Add(nameName, m.StringAttr(name))
	}
	for _, entry := range list {
		m.SetAttr(op, entry.Name, entry.Value)
	}
}

// parameterAnnotations returns the attributes of a function's parameter. MLIR has room for one decoration.
func (t *textConverter) parameterAnnotations(v ir.Value) (list mlir.AttrList) {
	list = t.takeSignature(v)
	m, decorations := t.m, t.m.Decorations(v)
	for _, kind := range [...]spirv.Decoration{
		spirv.DecorationAliased, spirv.DecorationRestrict, spirv.DecorationAliasedPointer, spirv.DecorationRestrictPointer, spirv.DecorationRelaxedPrecision,
	} {
		if decorations.Has(kind) {
			list.Add(argumentDecoration, mlir.EnumAttr(m, spirv.KindDecoration, uint32(kind)))
			m.SetDecorations(v, decorations.Without(kind))
			break
		}
	}
	rest := t.takeAnnotations(v, false)
	if list.Add(nameName, rest.Take(nameName)); len(rest) > 0 {
		list.Add(decorationsName, mlir.DictAttr(m, rest))
	}
	return list
}

// annotateBlock stores, in an attribute of the terminator of b, the annotations of its label, of its
// arguments and of the results that it yields.
func (t *textConverter) annotateBlock(b ir.Block) {
	m, terminator := t.m, t.m.LastOp(b)
	each := func(values []ir.Value) ir.Attr {
		if !slices.ContainsFunc(values, func(v ir.Value) bool { return m.Name(v) != "" || t.hasAnnotations(v) }) {
			return 0
		}
		dicts := make([]ir.Attr, len(values))
		for i, v := range values {
			dicts[i] = mlir.DictAttr(m, t.takeAnnotations(v, false))
		}
		return mlir.DictsAttr(m, dicts)
	}
	var list mlir.AttrList
	list.Add("arguments", each(m.BlockArgs(b)))
	if m.Code(terminator) == spirv.OpMerge {
		list.Add("results", each(m.Results(m.Owner(b))))
	}
	if name := m.BlockName(b); name != "" && t.keepAll {
		list.Add("name", m.StringAttr(name))
	}
	if m.SetBlockName(b, ""); len(list) > 0 {
		m.SetAttr(terminator, blockAttrName, mlir.DictAttr(m, list))
	}
}

// decorationAttrs returns one attribute for each kind of decoration in a list.
func (t *textConverter) decorationAttrs(decorations ir.Decorations) (list mlir.AttrList) {
	m := t.m
	for _, first := range decorations {
		name := opname.Decoration(first.Kind)
		if list.Get(name) != 0 {
			continue
		}
		var values []ir.Attr
		seen := map[ir.Decoration]bool{}
		for _, d := range decorations {
			if d.Kind == first.Kind && !seen[d] {
				seen[d], values = true, append(values, t.decorationValue(d))
			}
		}
		switch {
		case isCacheControl(first.Kind):
			list.Add(name, m.ArrayAttr(values...))
		case len(values) == 1:
			list.Add(name, values[0])
		default:
			list.Add(name, mlir.DictAttr(m, mlir.AttrList{{Name: "each", Value: m.ArrayAttr(values...)}}))
		}
	}
	return list
}

func (t *textConverter) operandAttrs(list ir.Attr) []ir.Attr {
	operands := slices.Clone(t.m.Elems(list))
	for i, a := range operands {
		operands[i] = t.operandAttr(a)
	}
	return operands
}

func (t *textConverter) decorationValue(d ir.Decoration) ir.Attr {
	m, parameters := t.m, parametersOf(d.Kind)
	operands := t.operandAttrs(d.Operands)
	switch {
	case len(parameters) == 0:
		return m.UnitAttr()
	case d.Kind == spirv.DecorationFPFastMathMode || d.Kind == spirv.DecorationFPRoundingMode:
		return mlir.EnumAttr(m, parameters[0].Kind, d.Word)
	case d.Operands == 0 && mlir.IsEnum(parameters[0].Kind):
		return m.StringAttr(string(opname.EnumOf(parameters[0].Kind).Append(nil, d.Word)))
	case d.Kind == spirv.DecorationSpecId && d.Word > math.MaxInt32: // MLIR would take an i32 for negative
		return m.IntAttr(m.Int(64, ir.Signless), uint64(d.Word))
	case d.Operands == 0:
		return m.IntAttr(ir.U32, uint64(d.Word))
	case len(operands) == 1:
		return operands[0]
	case d.Kind == spirv.DecorationLinkageAttributes || isCacheControl(d.Kind):
		if isCacheControl(d.Kind) {
			operands[0] = m.WordAttr(m.AttrInfo(operands[0]).Bits)
		}
		return mlir.RecordAttr(m, "spirv."+opname.Decoration(d.Kind), operands[0], mlir.EnumAttr(m, parameters[1].Kind, uint32(m.AttrInfo(operands[1]).Bits)))
	}
	return m.ArrayAttr(operands...)
}

// debugEntry returns the name and operands of an instruction: ["Source", "GLSL", 450, "sky.frag"].
func (t *textConverter) debugEntry(op ir.Op) ir.Attr {
	m := t.m
	entry := []ir.Attr{m.StringAttr(strings.TrimPrefix(m.Code(op).String(), "Op"))}
	mlir.WalkOperands(m, &t.cursor, m.Code(op), m.Args(op), m.Lits(op), func(kind spirv.Kind, file ir.Value, lits []uint32) {
		if file != 0 {
			kind, lits = spirv.KindLiteralString, m.Lits(file)
		}
		switch {
		case kind == spirv.KindLiteralString:
			text, _ := spirv.DecodeString(lits)
			entry = append(entry, m.StringAttr(text))
		case mlir.IsEnum(kind):
			entry = append(entry, m.StringAttr(kind.Format(lits[0])))
		default:
			entry = append(entry, m.IntAttr(m.Int(64, ir.Signless), uint64(lits[0])))
		}
	})
	return m.ArrayAttr(entry...)
}
