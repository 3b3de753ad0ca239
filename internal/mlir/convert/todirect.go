package convert

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// directConverter turns the text form into the direct form.
type directConverter struct {
	m      *ir.Module
	asMLIR bool
	body   ir.Block
	first  ir.Op // the first op of the module, before which debug instructions go
	at     ir.Op // the op at which errors are reported
	expansionBudget

	types      ir.TypeConverter
	needsBlock ir.Table[ir.Type, bool]
	structs    map[string]mlir.AttrList

	symbols      map[string]ir.Op
	strings      map[string]ir.Op
	constants    map[constantKey]ir.Value
	uniqueOps    map[string]ir.Op // OpSpecConstantOp and OpGraphConstantARM, by their operands
	replacements ir.Table[ir.Value, ir.Value]
	replaced     []ir.Op
}

// ToDirect turns the text form into the direct form, and makes its one spirv.module the root.
// It is the reverse of ToText. The dialect's verifier must have accepted the module.
func ToDirect(m *ir.Module) error { return toDirect(m, false) }

// ToDirectAsMLIR is ToDirect with two behaviours of MLIR's serializer: generated symbols such as spirv_fn_7
// are kept as names, and any pointer into a buffer makes its struct a Block.
func ToDirectAsMLIR(m *ir.Module) error { return toDirect(m, true) }

func toDirect(m *ir.Module, asMLIR bool) (err error) {
	defer diag.Catch(&err)
	if err := m.Require(ir.TextForm); err != nil {
		return err
	}
	if err := chooseRoot(m); err != nil {
		return err
	}
	d := &directConverter{
		m: m, asMLIR: asMLIR, body: m.Body(), at: m.Root, expansionBudget: newBudget(m),
		structs: map[string]mlir.AttrList{}, symbols: map[string]ir.Op{}, strings: map[string]ir.Op{},
		constants: map[constantKey]ir.Value{}, uniqueOps: map[string]ir.Op{},
	}
	d.types = newTypeConverter(m, d.convertShape, d.convertStruct)
	d.first = m.FirstOp(d.body)
	globals := slices.Collect(m.Ops(d.body))
	d.collectSymbols(globals)
	for d.at = range m.All() {
		m.SetType(d.at, d.types.Convert(m.Type(d.at)))
	}
	d.moduleAnnotations()
	for _, op := range globals {
		d.nameEntry(op)
	}
	for _, op := range globals {
		m.Tick()
		d.op(op)
	}
	m.ReplaceAllUses(&d.replacements)
	for _, op := range d.replaced {
		m.Erase(op)
	}
	afterFunction := false // an extended instruction there may name the function
	for _, op := range globals {
		code := m.Code(op)
		if afterFunction = afterFunction || ir.IsFunction(code); ir.IsFunction(code) || code == spirv.OpGraphEntryPointARM || afterFunction && code == spirv.OpExtInst {
			m.Append(d.body, op)
		}
	}
	m.Form = ir.DirectForm
	return nil
}

func (d *directConverter) failf(format string, args ...any) {
	diag.Abort(diag.Errorf(diag.Invalid, d.m.Pos(d.at), format, args...))
}

// collectSymbols indexes the symbols, the strings and the annotations of structs. It also marks the structs
// to which MLIR implicitly adds Block.
func (d *directConverter) collectSymbols(globals []ir.Op) {
	m := d.m
	for _, entry := range mlir.Entries(m, m.Attr(m.Root, structsName)) {
		d.structs[entry.Name] = mlir.Entries(m, entry.Value)
	}
	for _, op := range globals {
		if m.Tick(); m.Name(op) != "" {
			d.symbols[m.Name(op)] = op
		}
		switch m.Code(op) {
		case spirv.OpString:
			text, _ := spirv.DecodeString(m.Lits(op))
			d.strings[text] = op
		case spirv.OpGlobalVariable:
			if lacksBlock(m, op) && m.Attr(m.Root, noBlocksName) == 0 {
				d.needsBlock.Set(m.Pointee(op), true)
			}
		}
	}
	if d.asMLIR {
		d.findBlocks()
	}
}

func (d *directConverter) moduleAnnotations() {
	m := d.m
	d.at = m.Root
	for _, entry := range m.Elems(m.Attr(m.Root, debugName)) {
		d.debugText(m.Elems(entry))
	}
	for _, entry := range m.Elems(m.Attr(m.Root, typesName)) {
		annotations := mlir.Entries(m, entry)
		declared := m.AttrInfo(annotations.Take("type"))
		if declared.Kind != ir.AttrType {
			d.failf("each entry of %s must have a type", typesName)
		}
		d.annotate(m.AtEnd(d.body, m.Root).Op(spirv.OpTypeDeclaration, d.types.Convert(declared.Type)), annotations, true)
	}
	m.SetName(m.Root, "")
	m.SetAttrs(m.Root, nil)
}

// nameEntry gives an entry point without a name of its own that of its function.
func (d *directConverter) nameEntry(op ir.Op) {
	m := d.m
	if _, before, ok := entryName(m, op); ok && len(before) == len(m.Lits(op)) {
		d.at = op
		m.SetLits(op, spirv.AppendString(slices.Clone(before), d.text(m.StringAttr(m.Name(m.Arg(op, 0)))))...)
	}
}

func (d *directConverter) op(op ir.Op) {
	m, code := d.m, d.m.Code(op)
	if d.at = op; code == spirv.OpForeign {
		d.failf("the op '%s' is of another dialect, so a binary cannot have it; lower it to the spirv dialect first", spell.Escape(mlir.OpName(m, op)))
	}
	var attrs mlir.AttrList
	if len(m.Attrs(op)) > 0 {
		attrs = slices.Clone(m.Attrs(op))
		m.SetAttrs(op, nil)
	}
	if symbol := m.Name(op); isGenerated(symbol) && !d.asMLIR {
		m.SetName(op, "")
	} else if symbol != "" {
		d.text(m.StringAttr(symbol))
	}
	for i, arg := range m.Args(op) {
		if m.BlockOf(arg) == 0 {
			m.SetArg(op, i, d.inPlace(arg))
		}
	}
	if v := d.global(op, &attrs); v != 0 {
		d.replace(op, v, attrs)
		return
	}

	switch d.newerOp(op); {
	case accessName(code) != "":
		d.memoryOperands(op, &attrs)
	case code == spirv.OpGenericCastToPtrExplicit && len(m.Lits(op)) == 0:
		m.SetLits(op, uint32(m.Storage(op)))
	case code == spirv.OpSpecConstant && attrs.Get("default_value") != 0:
		d.failf("the default of a specialization constant must be a scalar of at most 64 bits")
	case ir.IsFunction(code):
		d.parameters(op, m.Elems(attrs.Get("arg_attrs")))
		d.signature(op, attrs)
	case code == spirv.OpFunctionCall:
		attrs.Take("arg_attrs")
		attrs.Take("res_attrs")
	}
	if annotations := attrs.Get(blockAttrName); annotations != 0 {
		d.annotateBlock(m.BlockOf(op), mlir.Entries(m, annotations))
	}
	if len(attrs) > 0 && (code.Info().HasResult || code == spirv.OpTypeDeclaration) {
		d.annotate(op, attrs, !ir.IsFunction(code))
	}
	for b := range m.Blocks(op) {
		for inner := range m.Ops(b) {
			d.op(inner)
		}
	}
	if code == spirv.OpGraphARM {
		d.graph(op)
	}
}

// inPlace returns the direct form of an Arg that is in no block.
func (d *directConverter) inPlace(v ir.Value) ir.Value {
	m := d.m
	if d.replacements.Get(v) == 0 {
		switch m.Code(v) {
		case spirv.OpUnresolved:
			d.failf("the symbol %s is not defined", spell.AppendSymbol(nil, m.Name(v)))
		case spirv.OpInlineConstant:
			d.replace(v, d.constant(m.Attr(v, "value"), m.Type(v)), nil)
		case spirv.OpString:
			text, _ := spirv.DecodeString(m.Lits(v))
			d.replace(v, d.stringOp(text), nil)
		}
	}
	return d.value(v)
}

// global returns the constant or the global that an op stands for, or zero.
func (d *directConverter) global(op ir.Op, attrs *mlir.AttrList) ir.Value {
	m, t := d.m, d.m.Type(op)
	switch code := m.Code(op); code {
	case spirv.OpInlineConstant:
		return d.constant(attrs.Take("value"), t)
	case spirv.OpInlineReplicate:
		return d.replicate(attrs.Take("value"), t)
	case spirv.OpUndef:
		return m.Undef(t)
	case spirv.OpConstantNull:
		return m.Null(t)
	case spirv.OpAddressOf, spirv.OpReferenceOf:
		*attrs = nil
		return m.Arg(op, 0)
	case spirv.OpGraphConstantARM:
		return d.uniqueOp(code, t, nil, m.Lits(op))
	case spirv.OpSpecConstantOperation:
		inner := m.FirstOp(m.FirstBlock(op))
		if m.Code(inner).Info().Set != spirv.SetCore {
			d.failf("spirv.SpecConstantOperation must wrap an instruction")
		}
		args := slices.Clone(m.Args(inner))
		for i, arg := range args {
			args[i] = d.value(arg)
		}
		return d.uniqueOp(spirv.OpSpecConstantOp, t, args, append([]uint32{uint32(m.Code(inner).Info().Code)}, m.Lits(inner)...))
	}
	return 0
}

// uniqueOp returns the global op with the given operands, and appends it to the module on first use.
func (d *directConverter) uniqueOp(code spirv.Op, t ir.Type, args []ir.Value, lits []uint32) ir.Op {
	key := fmt.Sprint(uint16(code), t, args, lits)
	if d.uniqueOps[key] == 0 {
		d.uniqueOps[key] = d.m.AtEnd(d.body, d.at).OpLits(code, t, args, lits...)
	}
	return d.uniqueOps[key]
}

// replace records that v replaces op. If op has annotations, a copy of v in the module's block takes them
// and replaces op instead.
func (d *directConverter) replace(op ir.Op, v ir.Value, attrs mlir.AttrList) {
	m := d.m
	if slices.ContainsFunc(attrs, mlir.IsAnnotation) {
		b := m.AtEnd(d.body, op)
		if m.BlockOf(op) == d.body {
			b = m.Before(op)
		}
		v = b.OpLits(m.Code(v), m.Type(v), m.Args(v), m.Lits(v)...)
		d.annotate(v, attrs, false)
	}
	d.replacements.Set(op, v)
	d.replaced = append(d.replaced, op)
}

// value returns the replacement of v, or v if it has none.
func (d *directConverter) value(v ir.Value) ir.Value {
	if with := d.replacements.Get(v); with != 0 {
		return with
	}
	return v
}
