package convert

import (
	"math"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// annotate gives v the name and decorations that are among some attributes.
// If strict is set, as for MLIR's ops with a result, any other attribute is an error.
func (d *directConverter) annotate(v ir.Value, attrs mlir.AttrList, strict bool) {
	m := d.m
	for _, entry := range attrs {
		kind, isDecoration := opname.DecorationNamed(entry.Name)
		switch {
		case entry.Name == nameName:
			m.SetName(v, d.text(entry.Value))
		case isDecoration:
			d.decorate(v, kind, entry.Value)
		case strict && !strings.HasPrefix(entry.Name, mlir.OwnPrefix) && entry.Name != "sym_visibility":
			d.failf("non-argument attributes expected to have snake-case-ified decoration name, unhandled attribute with name : %s", spell.Escape(entry.Name))
		}
	}
}

// text returns the content of a string that a binary can hold.
func (d *directConverter) text(a ir.Attr) string {
	info := d.m.AttrInfo(a)
	if info.Kind != ir.AttrString || !mlir.IsLiteralString(d.m, a) {
		d.failf("expected a string without a zero byte, but found %s", spell.Attr(d.m, a))
	}
	return info.Text
}

func (d *directConverter) decorate(v ir.Value, kind spirv.Decoration, value ir.Attr) {
	m, values := d.m, []ir.Attr{value}
	if each := mlir.Entries(m, value).Get("each"); each != 0 {
		values = m.Elems(each)
	} else if isCacheControl(kind) {
		values = d.cacheControls(kind, value)
	}
	for _, value := range values {
		operands := []ir.Attr{value}
		switch info := m.AttrInfo(value); {
		case len(parametersOf(kind)) == 0:
			if operands = nil; info.Kind != ir.AttrUnit && (info.Kind != ir.AttrEnum || info.Text != argumentDecoration) {
				d.failf("expected unit attribute or decoration attribute for %v", kind)
			}
		case info.Kind == ir.AttrArray, info.Kind == ir.AttrRecord:
			operands = m.Elems(value)
		}
		m.Decorate(v, d.decoration(kind, operands))
	}
}

// decoration returns the direct form of a decoration with the given operands.
func (d *directConverter) decoration(kind spirv.Decoration, operands []ir.Attr) ir.Decoration {
	m := d.m
	var cursor spirv.Cursor
	cursor.Start(parametersOf(kind))
	direct := make([]ir.Attr, len(operands))
	for i, a := range operands {
		switch operand := cursor.Next(); {
		case operand == spirv.KindNone:
			d.failf("the decoration %v has too many operands", kind)
		case mlir.IsID(operand):
			// A struct's decorations are written without types, and so an offset of 2^31 or more as a negative number.
			info := m.AttrInfo(a)
			isHigh := kind == spirv.DecorationOffsetIdEXT && int64(info.Bits) == int64(int32(info.Bits))
			if info.Type == m.Int(64, ir.Signless) && (info.Bits <= math.MaxUint32 || isHigh) {
				a = m.IntAttr(ir.U32, info.Bits&math.MaxUint32)
			}
			direct[i] = m.ValueAttr(d.operand(a))
		case operand == spirv.KindLiteralString:
			direct[i] = m.StringAttr(d.text(a))
		default:
			direct[i] = m.IntAttr(ir.U32, uint64(d.literal(operand, a, kind.String())))
		}
	}
	switch {
	case !cursor.Complete():
		d.failf("the decoration %v lacks an operand", kind)
	case len(direct) == 0:
		return ir.Decoration{Kind: kind}
	case len(direct) == 1 && m.AttrInfo(direct[0]).Kind == ir.AttrInt:
		return ir.Decoration{Kind: kind, Word: uint32(m.AttrInfo(direct[0]).Bits)}
	}
	return ir.Decoration{Kind: kind, Operands: m.ArrayAttr(direct...)}
}

// literal returns the word for a number, an enum or the name of an enumerant.
func (d *directConverter) literal(kind spirv.Kind, a ir.Attr, owner string) uint32 {
	info, enum := d.m.AttrInfo(a), opname.EnumOf(kind)
	switch {
	case info.Kind == ir.AttrInt && info.Bits <= math.MaxUint32 && (!mlir.IsEnum(kind) || mlir.IsEnumerant(kind, info.Bits)),
		info.Kind == ir.AttrEnum && info.Text == enum.Attr:
		return uint32(info.Bits)
	case !mlir.IsEnum(kind):
		d.failf("expected integer attribute for %s", owner)
	case info.Kind != ir.AttrString && kind == spirv.KindBuiltIn:
		d.failf("expected string attribute for %s", owner)
	case info.Kind != ir.AttrString:
		d.failf("expected %vAttr attribute for %s", kind, owner)
	}
	value, ok := enum.Parse(info.Text)
	if !ok {
		d.failf("invalid %s decoration attribute %s", owner, spell.Escape(info.Text))
	}
	return value
}

// operand returns the value that an attribute stands for where an id is needed.
func (d *directConverter) operand(a ir.Attr) ir.Value {
	m := d.m
	switch info := m.AttrInfo(a); info.Kind {
	case ir.AttrValue:
		return ir.Value(info.Bits)
	case ir.AttrType:
		return m.TypeValue(d.types.Convert(info.Type))
	case ir.AttrString:
		return d.stringOp(d.text(a))
	case ir.AttrSymbol:
		if v := d.symbols[info.Text]; v != 0 {
			return v
		}
	}
	value, t := mlir.TypedConstant(m, a)
	if t == 0 {
		d.failf("%s is neither a constant nor a symbol of the module", spell.Attr(m, a))
	}
	return d.constant(value, d.types.Convert(t))
}

// stringOp returns the one OpString with a text.
func (d *directConverter) stringOp(text string) ir.Op {
	if d.strings[text] == 0 {
		d.strings[text] = d.m.NewOp(spirv.OpString, 0, nil, spirv.AppendString(nil, text))
		d.m.Place(d.strings[text], d.body, d.first)
	}
	return d.strings[text]
}

func (d *directConverter) parameters(function ir.Op, dicts []ir.Attr) {
	m := d.m
	for i, v := range m.Params(function)[:min(len(dicts), len(m.Params(function)))] {
		list := mlir.Entries(m, dicts[i])
		if a := m.AttrInfo(list.Get(argumentDecoration)); a.Kind == ir.AttrEnum {
			m.Decorate(v, d.decoration(spirv.Decoration(a.Bits), nil))
		}
		d.annotate(v, list, false)
		d.annotate(v, mlir.Entries(m, list.Get(decorationsName)), true)
	}
}

// annotateBlock applies a spvkit.block. A list whose length no longer matches, because a pass added or
// dropped a value, is ignored.
func (d *directConverter) annotateBlock(b ir.Block, annotations mlir.AttrList) {
	m := d.m
	each := func(values []ir.Value, dicts []ir.Attr) {
		if len(values) != len(dicts) {
			return
		}
		for i := range values {
			d.annotate(values[i], mlir.Entries(m, dicts[i]), true)
		}
	}
	each(m.BlockArgs(b), m.Elems(annotations.Get("arguments")))
	each(m.Results(m.Owner(b)), m.Elems(annotations.Get("results")))
	if name := annotations.Get("name"); name != 0 {
		m.SetBlockName(b, d.text(name))
	}
}

// debugText makes the instruction for an entry of spvkit.debug.
func (d *directConverter) debugText(entry []ir.Attr) {
	m, code := d.m, spirv.OpNone
	if len(entry) > 0 {
		code = spirv.SetCore.OpNamed("Op" + d.text(entry[0]))
	}
	if code == spirv.OpString && len(entry) == 2 {
		d.stringOp(d.text(entry[1]))
		return
	}
	if !isDebugText(code) {
		d.failf("an entry of %s must start with String, Source, SourceContinued, SourceExtension or ModuleProcessed", debugName)
	}
	var args []ir.Value
	var lits []uint32
	var cursor spirv.Cursor
	cursor.Start(code.Info().Operands)
	for _, a := range entry[1:] {
		switch kind := cursor.Next(); {
		case kind == spirv.KindNone:
			d.failf("%v in %s has too many operands", code, debugName)
		case mlir.IsID(kind):
			args = append(args, d.stringOp(d.text(a)))
		case kind == spirv.KindLiteralString:
			lits = spirv.AppendString(lits, d.text(a))
		default:
			lits = append(lits, d.literal(kind, a, code.String()))
		}
	}
	if !cursor.Complete() {
		d.failf("%v in %s lacks an operand", code, debugName)
	}
	m.Place(m.NewOp(code, 0, args, lits), d.body, d.first)
}
