package mlir

import (
	"math"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file turns names, decorations and debug text into attributes; takenotes.go turns them back.

// The attributes that keep what MLIR drops. They are a stored format: see docs/mlir.md.
const (
	nameName        = notePrefix + "name"
	decorationsName = notePrefix + "decorations"
	blockNoteName   = notePrefix + "block"
	structsName     = notePrefix + "structs"
	typesName       = notePrefix + "types"
	debugName       = notePrefix + "debug"
	noBlocksName    = notePrefix + "no_implied_blocks"

	argumentDecoration = "spirv.decoration"
)

func (t *texter) hasNotes(v ir.Value) bool {
	return t.keepAll && t.m.Name(v) != "" || len(t.m.Decorations(v)) > 0
}

// notes returns the name and decorations of v as sorted attributes.
// hasRoom says whether MLIR has a place for them; if not, a mere hint is dropped as it is there.
func (t *texter) notes(v ir.Value, hasRoom bool) attrList {
	decorations := t.m.Decorations(v)
	if !hasRoom && !t.keepAll {
		decorations = decorations.Without(spirv.DecorationRelaxedPrecision)
	}
	list := t.decorationAttrs(decorations)
	if name := t.m.Name(v); name != "" && t.keepAll {
		list.add(nameName, t.m.StringAttr(name))
	}
	sortAttrs(list)
	return list
}

// takeNotes is notes, and leaves v without them.
func (t *texter) takeNotes(v ir.Value, hasRoom bool) attrList {
	list := t.notes(v, hasRoom)
	t.m.SetName(v, "")
	t.m.SetDecorations(v, nil)
	return list
}

func (t *texter) annotateSymbol(op ir.Op) {
	m, symbol, name := t.m, t.m.Name(op), t.originalName.Get(op)
	m.SetName(op, "")
	list := t.takeNotes(op, !m.Traits(op).Has(ir.SpecConstant))
	m.SetName(op, symbol)
	if implied := [...]string{symbol, ""}[bit(isGenerated(symbol))]; t.keepAll && name != implied {
		list.add(nameName, m.StringAttr(name))
	}
	for _, entry := range list {
		m.SetAttr(op, entry.Name, entry.Value)
	}
}

// parameterNotes returns the attributes of a function's parameter. MLIR has room for one decoration.
func (t *texter) parameterNotes(v ir.Value) (list attrList) {
	m, decorations := t.m, t.m.Decorations(v)
	for _, kind := range [...]spirv.Decoration{
		spirv.DecorationAliased, spirv.DecorationRestrict, spirv.DecorationAliasedPointer, spirv.DecorationRestrictPointer, spirv.DecorationRelaxedPrecision,
	} {
		if decorations.Has(kind) {
			list.add(argumentDecoration, EnumAttr(m, spirv.KindDecoration, uint32(kind)))
			m.SetDecorations(v, decorations.Without(kind))
			break
		}
	}
	rest := t.takeNotes(v, false)
	if list.add(nameName, rest.take(nameName)); len(rest) > 0 {
		list.add(decorationsName, dictAttr(m, rest))
	}
	return list
}

// annotateBlock gives the terminator of b the notes of its label and arguments, and of the results that it yields.
func (t *texter) annotateBlock(b ir.Block) {
	m, terminator := t.m, t.m.LastOp(b)
	each := func(values []ir.Value) ir.Attr {
		if !slices.ContainsFunc(values, func(v ir.Value) bool { return m.Name(v) != "" || t.hasNotes(v) }) {
			return 0
		}
		dicts := make([]ir.Attr, len(values))
		for i, v := range values {
			dicts[i] = dictAttr(m, t.takeNotes(v, false))
		}
		return dictsAttr(m, dicts)
	}
	var list attrList
	list.add("arguments", each(m.BlockArgs(b)))
	if m.Code(terminator) == spirv.OpMerge {
		list.add("results", each(m.Results(m.Owner(b))))
	}
	if name := m.BlockName(b); name != "" && t.keepAll {
		list.add("name", m.StringAttr(name))
	}
	if m.SetBlockName(b, ""); len(list) > 0 {
		m.SetAttr(terminator, blockNoteName, dictAttr(m, list))
	}
}

// decorationAttrs returns one attribute for each kind of decoration in a list.
func (t *texter) decorationAttrs(decorations ir.Decorations) (list attrList) {
	m := t.m
	for _, first := range decorations {
		name := opname.Decoration(first.Kind)
		if list.get(name) != 0 {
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
			list.add(name, m.ArrayAttr(values...))
		case len(values) == 1:
			list.add(name, values[0])
		default:
			list.add(name, dictAttr(m, attrList{{Name: "each", Value: m.ArrayAttr(values...)}}))
		}
	}
	return list
}

func isCacheControl(kind spirv.Decoration) bool {
	return kind == spirv.DecorationCacheControlLoadINTEL || kind == spirv.DecorationCacheControlStoreINTEL
}

func parametersOf(kind spirv.Decoration) []spirv.Operand {
	return spirv.KindDecoration.Enumerant(uint32(kind)).Parameters
}

func (t *texter) operandAttrs(list ir.Attr) []ir.Attr {
	operands := slices.Clone(t.m.Elems(list))
	for i, a := range operands {
		operands[i] = t.operandAttr(a)
	}
	return operands
}

func (t *texter) decorationValue(d ir.Decoration) ir.Attr {
	m, parameters := t.m, parametersOf(d.Kind)
	operands := t.operandAttrs(d.Operands)
	switch {
	case len(parameters) == 0:
		return m.UnitAttr()
	case d.Kind == spirv.DecorationFPFastMathMode || d.Kind == spirv.DecorationFPRoundingMode:
		return EnumAttr(m, parameters[0].Kind, d.Word)
	case d.Operands == 0 && isEnum(parameters[0].Kind):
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
		return recordAttr(m, "spirv."+opname.Decoration(d.Kind), operands[0], EnumAttr(m, parameters[1].Kind, uint32(m.AttrInfo(operands[1]).Bits)))
	}
	return m.ArrayAttr(operands...)
}

// isDebugText reports whether an instruction is an entry of spvkit.debug. So is an OpString that nothing uses.
func isDebugText(code spirv.Op) bool {
	return code == spirv.OpSource || code == spirv.OpSourceContinued || code == spirv.OpSourceExtension || code == spirv.OpModuleProcessed
}

// debugEntry returns the name and operands of an instruction: ["Source", "GLSL", 450, "sky.frag"].
func (t *texter) debugEntry(op ir.Op) ir.Attr {
	m := t.m
	entry := []ir.Attr{m.StringAttr(strings.TrimPrefix(m.Code(op).String(), "Op"))}
	walkOperands(m, &t.cursor, m.Code(op), m.Args(op), m.Lits(op), func(kind spirv.Kind, file ir.Value, lits []uint32) {
		if file != 0 {
			kind, lits = spirv.KindLiteralString, m.Lits(file)
		}
		switch {
		case kind == spirv.KindLiteralString:
			text, _ := spirv.DecodeString(lits)
			entry = append(entry, m.StringAttr(text))
		case isEnum(kind):
			entry = append(entry, m.StringAttr(kind.Format(lits[0])))
		default:
			entry = append(entry, m.IntAttr(m.Int(64, ir.Signless), uint64(lits[0])))
		}
	})
	return m.ArrayAttr(entry...)
}
