package mlir

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// directer turns the text form into the direct form.
type directer struct {
	m      *ir.Module
	asMLIR bool
	body   ir.Block
	first  ir.Op // debug text goes before it
	at     ir.Op // what an error is about
	budget

	types      ir.TypeConverter
	needsBlock ir.Table[ir.Type, bool]
	structs    map[string]attrList

	symbols    map[string]ir.Op
	strings    map[string]ir.Op
	constants  map[constantKey]ir.Value
	operations map[string]ir.Op // OpSpecConstantOp and OpGraphConstantARM, by their operands
	becomes    ir.Table[ir.Value, ir.Value]
	replaced   []ir.Op
}

// ToDirect turns the text form into the direct form, and makes its one spirv.module the root.
// It is the reverse of ToText. The dialect's verifier must have accepted the module.
func ToDirect(m *ir.Module) error { return toDirect(m, false) }

// ToDirectAsMLIR is ToDirect with two habits of MLIR's serializer. Symbols that stand
// for no name become names, and any pointer into a buffer makes its struct a Block.
func ToDirectAsMLIR(m *ir.Module) error { return toDirect(m, true) }

func toDirect(m *ir.Module, asMLIR bool) (err error) {
	defer diag.Catch(&err)
	if err := m.Require(ir.TextForm); err != nil {
		return err
	}
	chooseRoot(m)
	d := &directer{
		m: m, asMLIR: asMLIR, body: m.Body(), at: m.Root, budget: newBudget(m),
		structs: map[string]attrList{}, symbols: map[string]ir.Op{}, strings: map[string]ir.Op{},
		constants: map[constantKey]ir.Value{}, operations: map[string]ir.Op{},
	}
	d.types = newTypeConverter(m, d.shape, d.structure)
	d.first = m.FirstOp(d.body)
	globals := slices.Collect(m.Ops(d.body))
	d.survey(globals)
	for d.at = range m.All() {
		m.SetType(d.at, d.types.Convert(m.Type(d.at)))
	}
	d.moduleNotes()
	for _, op := range globals {
		d.nameEntry(op)
	}
	for _, op := range globals {
		d.op(op)
	}
	m.ReplaceAllUses(&d.becomes)
	for _, op := range d.replaced {
		m.Erase(op)
	}
	for _, op := range globals {
		if ir.IsFunction(m.Code(op)) || m.Code(op) == spirv.OpGraphEntryPointARM {
			m.Append(d.body, op)
		}
	}
	m.Form = ir.DirectForm
	return nil
}

func chooseRoot(m *ir.Module) {
	var modules []ir.Op
	if m.Code(m.Root) == spirv.OpModule {
		return
	}
	for op := range m.Walk(m.Root) {
		if m.Code(op) == spirv.OpModule {
			modules = append(modules, op)
		}
	}
	switch len(modules) {
	case 0:
		diag.Abort(diag.Errorf(diag.Invalid, m.Pos(m.Root), "the text has no spirv.module; put the functions and globals in one"))
	case 1:
		m.Detach(modules[0])
		m.Erase(m.Root)
		m.Root = modules[0]
	default:
		diag.Abort(diag.Errorf(diag.Invalid, m.Pos(modules[1]), "the text has %d spirv.module ops, but a binary holds one; put each in a file of its own", len(modules)))
	}
}

func (d *directer) failf(format string, args ...any) {
	diag.Abort(diag.Errorf(diag.Invalid, d.m.Pos(d.at), format, args...))
}

// survey finds the symbols, the notes on structs, and the structs that MLIR takes for blocks without being told.
func (d *directer) survey(globals []ir.Op) {
	m := d.m
	for _, entry := range entries(m, m.Attr(m.Root, structsName)) {
		d.structs[entry.Name] = entries(m, entry.Value)
	}
	for _, op := range globals {
		if m.Name(op) != "" {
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

func isBuffer(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer ||
		storage == spirv.StorageClassPushConstant || storage == spirv.StorageClassPhysicalStorageBuffer
}

// lacksBlock reports whether op is a buffer variable whose struct MLIR would make a Block.
func lacksBlock(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpGlobalVariable && isBuffer(m.Storage(op)) && m.Kind(m.Pointee(op)) == ir.KindStruct && !isBlock(m.Struct(m.Pointee(op)))
}

func isBlock(s *ir.Struct) bool {
	return s.Decorations.Has(spirv.DecorationBlock) || s.Decorations.Has(spirv.DecorationBufferBlock)
}

// findBlocks marks what pointers into buffers point to. Unlike MLIR it spares
// a struct that is a part of another type, where a Block is invalid.
func (d *directer) findBlocks() {
	m := d.m
	var isPart ir.Table[ir.Type, bool]
	for t := range ir.Type(m.NumTypes()) {
		for _, member := range m.Members(t) {
			isPart.Set(member.Type, true)
		}
		if m.Kind(t) != ir.KindPointer {
			isPart.Set(m.Elem(t), true)
		}
	}
	for t := range ir.Type(m.NumTypes()) {
		if info := m.Info(t); info.Kind == ir.KindPointer && isBuffer(info.Storage) && !isPart.Get(info.Elem) {
			d.needsBlock.Set(info.Elem, true)
		}
	}
}

func (d *directer) moduleNotes() {
	m := d.m
	d.at = m.Root
	for _, entry := range m.Elems(m.Attr(m.Root, debugName)) {
		d.debugText(m.Elems(entry))
	}
	for _, entry := range m.Elems(m.Attr(m.Root, typesName)) {
		notes := entries(m, entry)
		declared := m.AttrInfo(notes.take("type"))
		if declared.Kind != ir.AttrType {
			d.failf("each entry of %s must have a type", typesName)
		}
		d.annotate(m.AtEnd(d.body, m.Root).Op(spirv.OpTypeDeclaration, d.types.Convert(declared.Type)), notes, true)
	}
	m.SetName(m.Root, "")
	m.SetAttrs(m.Root, nil)
}

func (d *directer) shape(info *ir.TypeInfo) {
	m := d.m
	switch {
	case info.Kind == ir.KindInt && info.Sign == ir.Unsigned:
		info.Sign = ir.Signless
	case info.Kind == ir.KindVector && info.Params != 0:
		d.failf("a binary can have only vectors of one fixed dimension")
	case info.Kind == ir.KindOther:
		params := slices.Clone(m.Elems(info.Params))
		for i, param := range params {
			params[i] = d.typeOperand(param)
		}
		info.Params = m.ArrayAttr(params...)
	}
}

func (d *directer) typeOperand(param ir.Attr) ir.Attr {
	m := d.m
	switch info := m.AttrInfo(param); info.Kind {
	case ir.AttrInt:
		return m.IntAttr(d.types.Convert(info.Type), info.Bits)
	case ir.AttrArray: // the shape of a tensor
		sizes := wordsAttr(m, appendWords(m, nil, param))
		return m.ValueAttr(d.constant(sizes, m.Array(ir.U32, uint32(len(m.Elems(sizes))), 0)))
	case ir.AttrType, ir.AttrString:
		return param
	}
	return m.ValueAttr(d.operand(param))
}

func (d *directer) structure(old ir.Type, s ir.Struct) ir.Type {
	m := d.m
	eachDecoration(&s, func(decoration *ir.Decoration) {
		if decoration.Operands != 0 {
			*decoration = d.decoration(decoration.Kind, m.Elems(decoration.Operands))
		}
	})
	if d.needsBlock.Get(old) && (len(s.Members) > 0 || !d.asMLIR) && !isBlock(&s) {
		s.Decorations = append(s.Decorations, ir.Decoration{Kind: spirv.DecorationBlock})
	}
	if s.Literal {
		return literalStruct(m, s)
	}
	notes := d.structs[s.Name]
	if name := notes.get("name"); name != 0 {
		s.Name = d.text(name)
	}
	if names := m.Elems(notes.get("members")); len(names) == len(s.Members) {
		for i, name := range names {
			s.Members[i].Name = d.text(name)
		}
	}
	m.SetStruct(old, s)
	return old
}

// nameEntry gives an entry point without a name of its own that of its function.
func (d *directer) nameEntry(op ir.Op) {
	m := d.m
	if _, before, ok := entryName(m, op); ok && len(before) == len(m.Lits(op)) {
		d.at = op
		m.SetLits(op, spirv.AppendString(slices.Clone(before), d.text(m.StringAttr(m.Name(m.Arg(op, 0)))))...)
	}
}

func (d *directer) op(op ir.Op) {
	m, code := d.m, d.m.Code(op)
	d.at = op
	var attrs attrList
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

	switch {
	case accessName(code) != "":
		d.memoryOperands(op, &attrs)
	case code == spirv.OpGenericCastToPtrExplicit && len(m.Lits(op)) == 0:
		m.SetLits(op, uint32(m.Storage(op)))
	case code == spirv.OpSpecConstant && attrs.get("default_value") != 0:
		d.failf("the default of a specialization constant must be a scalar of at most 64 bits")
	case ir.IsFunction(code):
		d.parameters(op, m.Elems(attrs.get("arg_attrs")))
	case code == spirv.OpFunctionCall:
		attrs.take("arg_attrs")
		attrs.take("res_attrs")
	}
	if notes := attrs.get(blockNoteName); notes != 0 {
		d.annotateBlock(m.BlockOf(op), entries(m, notes))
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
func (d *directer) inPlace(v ir.Value) ir.Value {
	m := d.m
	if d.becomes.Get(v) == 0 {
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
func (d *directer) global(op ir.Op, attrs *attrList) ir.Value {
	m, t := d.m, d.m.Type(op)
	switch code := m.Code(op); code {
	case spirv.OpInlineConstant:
		return d.constant(attrs.take("value"), t)
	case spirv.OpInlineReplicate:
		return d.replicate(attrs.take("value"), t)
	case spirv.OpUndef:
		return m.Undef(t)
	case spirv.OpConstantNull:
		return m.Null(t)
	case spirv.OpAddressOf, spirv.OpReferenceOf:
		*attrs = nil
		return m.Arg(op, 0)
	case spirv.OpGraphConstantARM:
		return d.operation(code, t, nil, m.Lits(op))
	case spirv.OpSpecConstantOperation:
		inner := m.FirstOp(m.FirstBlock(op))
		if m.Code(inner).Info().Set != spirv.SetCore {
			d.failf("spirv.SpecConstantOperation must wrap an instruction")
		}
		args := slices.Clone(m.Args(inner))
		for i, arg := range args {
			args[i] = d.value(arg)
		}
		return d.operation(spirv.OpSpecConstantOp, t, args, append([]uint32{uint32(m.Code(inner).Info().Code)}, m.Lits(inner)...))
	}
	return 0
}

// operation returns the one op at the end of the module that has the given operands.
func (d *directer) operation(code spirv.Op, t ir.Type, args []ir.Value, lits []uint32) ir.Op {
	key := fmt.Sprint(uint16(code), t, args, lits)
	if d.operations[key] == 0 {
		d.operations[key] = d.m.AtEnd(d.body, d.at).OpLits(code, t, args, lits...)
	}
	return d.operations[key]
}

// replace makes v stand for op. If op has notes, a copy of v that is in the module gets them.
func (d *directer) replace(op ir.Op, v ir.Value, attrs attrList) {
	m := d.m
	if slices.ContainsFunc(attrs, isNote) {
		b := m.AtEnd(d.body, op)
		if m.BlockOf(op) == d.body {
			b = m.Before(op)
		}
		v = b.OpLits(m.Code(v), m.Type(v), m.Args(v), m.Lits(v)...)
		d.annotate(v, attrs, false)
	}
	d.becomes.Set(op, v)
	d.replaced = append(d.replaced, op)
}

// value returns what v has become.
func (d *directer) value(v ir.Value) ir.Value {
	if with := d.becomes.Get(v); with != 0 {
		return with
	}
	return v
}

// memoryOperands turns attributes into the operands of a memory access.
func (d *directer) memoryOperands(op ir.Op, attrs *attrList) {
	m, name := d.m, accessName(d.m.Code(op))
	if len(*attrs) == 0 {
		return
	}
	type access struct{ mask, alignment ir.Attr }
	accesses := []access{{attrs.take(name), attrs.take("alignment")}, {attrs.take("source_" + name), attrs.take("source_alignment")}}
	if accesses[1].mask == 0 || accesses[1] == accesses[0] { // one stands for both
		accesses = accesses[:bit(accesses[0].mask != 0)]
	}
	args, lits := slices.Clone(m.Args(op)), slices.Clone(m.Lits(op))
	for _, a := range accesses {
		mask := spirv.MemoryAccess(m.AttrInfo(a.mask).Bits)
		lits = appendWords(m, append(lits, uint32(mask)), a.alignment)
		for _, scope := range accessScopes {
			if mask&scope.bit == 0 {
				continue
			}
			given := m.AttrInfo(attrs.take(scope.name))
			if given.Kind != ir.AttrEnum || given.Text != "spirv.scope" {
				d.failf("%v needs a scope, which MLIR cannot state; add the attribute %s = #spirv.scope<Device>, or another scope", scope.bit, scope.name)
			}
			args = append(args, m.ConstU32(uint32(given.Bits)))
		}
	}
	m.SetArgs(op, args...)
	m.SetLits(op, lits...)
}
