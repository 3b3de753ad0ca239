package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// textConverter turns the direct form into the text form.
type textConverter struct {
	m       *ir.Module
	keepAll bool
	body    ir.Block
	expansionBudget
	blocks blockArranger

	symbols, identifiers nameUniquer
	originalName         ir.Table[ir.Op, string] // of a symbol
	referenced           ir.Table[ir.Op, bool]   // an op or a type refers to it as a symbol
	cost                 ir.Table[ir.Op, int]    // how many ops an OpSpecConstantOp takes at each use
	values               ir.Table[ir.Value, ir.Attr]
	inPlaceValues        ir.Table[ir.Value, ir.Value]
	chain                diag.Chain // of constants, whose types need not have been verified

	types            ir.TypeConverter
	literalTaken     ir.Table[ir.Type, bool] // some struct has already become this literal struct
	structs          mlir.AttrList
	usesStrides      bool // an op steps a pointer by the stride of its type
	typesNameSymbols bool
	cursor           spirv.Cursor
}

// ToText turns the direct form into the text form. Each use of a constant or a
// global gets an op of its own, as from MLIR's deserializer:
//
//	%c = OpConstant 1           spirv.func @f {
//	%f = OpFunction               %p = spirv.mlir.addressof @g
//	  OpStore %g, %c              %c = spirv.Constant 1
//	                              spirv.Store %p, %c
//
// With keepAll, what MLIR drops (names, sources, unused types) is kept in attributes.
func ToText(m *ir.Module, keepAll bool) (err error) {
	defer diag.Catch(&err)
	if err := m.Require(ir.DirectForm); err != nil {
		return err
	}
	t := &textConverter{m: m, keepAll: keepAll, body: m.Body(), expansionBudget: newBudget(m), blocks: blockArranger{m: m}}
	t.usesStrides = m.MayHave(spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain, spirv.OpPtrDiff,
		spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR)
	t.types = newTypeConverter(m, t.convertShape, t.convertStruct)
	var globals []ir.Op
	var newest ir.Op
	for op := range m.Ops(t.body) {
		globals, newest = append(ir.Grow(globals, 1), op), max(newest, op)
	}
	t.originalName.Reserve(int(newest) + 1)
	t.values.Reserve(int(newest) + 1)
	// A constant becomes one attribute, and a symbol up to three.
	symbols := max(len(globals)-m.Count(spirv.OpConstant), 0)
	m.ReserveAttrs(len(globals)+2*symbols, symbols)
	header := m.Header(m.Root)
	header.Capabilities, header.Extensions = distinct(header.Capabilities), distinct(header.Extensions)
	if keepAll && slices.ContainsFunc(globals, func(op ir.Op) bool { return lacksBlock(m, op) }) {
		m.SetAttr(m.Root, noBlocksName, m.UnitAttr())
	}
	t.nameSymbols(globals)
	t.graphTypes(globals)
	t.types.ConvertAll()

	for _, op := range globals {
		if ir.IsFunction(m.Code(op)) {
			t.function(op)
		}
	}
	var debug []ir.Attr
	for _, op := range globals {
		switch code := m.Code(op); {
		case isDebugText(code):
			debug = append(debug, t.debugEntry(op))
		case !ir.IsFunction(code) && code != spirv.OpSpecConstantOp:
			t.global(op)
		}
	}
	for _, op := range slices.Backward(globals) {
		if m.Code(op) == spirv.OpSpecConstantOp && (!t.isInlined(op) || t.referenced.Get(op)) {
			t.referenced.Set(op, true)
			t.global(op)
		}
	}
	t.finishModule(globals, debug)
	for v := range m.All() {
		if code := m.Code(v); isConstantLike(code) && code != spirv.OpConstant && m.BlockOf(v) == 0 {
			m.Erase(v)
		}
	}
	m.Form = ir.TextForm
	return nil
}

func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) bool {
		known := seen[item]
		seen[item] = true
		return known
	})
}

// isConstantLike reports whether a global is a constant or an undef, of which the text form has a copy at
// each use.
func isConstantLike(code spirv.Op) bool {
	switch code {
	case spirv.OpConstant, spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpConstantNull, spirv.OpUndef:
		return true
	}
	return false
}

// global converts an op of the module other than a function.
func (t *textConverter) global(op ir.Op) {
	m, code := t.m, t.m.Code(op)
	switch {
	case isConstantLike(code):
		// Each use has its own copy, so the annotations need one more copy in the module.
		if t.hasAnnotations(op) && (t.keepAll || m.Decorations(op).Has(spirv.DecorationBuiltIn)) {
			m.SetAttrs(t.insertConstant(op, m.Before(op)), t.annotations(op, true))
			m.SetAttr(m.Prev(op), "value", t.valueFor(m.Prev(op), op))
		}
		return
	case code == spirv.OpTypeDeclaration:
		m.SetAttrs(op, t.takeAnnotations(op, true))
		return
	case code == spirv.OpGraphConstantARM, code == spirv.OpString && m.Name(op) == "":
		return
	}
	for i, arg := range m.Args(op) {
		if m.Code(arg) == spirv.OpConstantNull && m.Storage(op) == spirv.StorageClassWorkgroup { // where Vulkan takes no other zero
			m.SetArg(op, i, mlir.InPlaceConstant(m, mlir.RecordAttr(m, "spirv.null"), m.Type(arg)))
		} else {
			m.SetArg(op, i, t.inPlace(arg, op))
		}
	}
	if name, before, ok := entryName(m, op); ok {
		if name == m.Name(m.Arg(op, 0)) {
			m.SetLits(op, before...)
		}
		t.graphEntry(op)
	}
	t.annotateSymbol(op)
}

// inPlace returns the Arg by which user refers to a global without an SSA operand: a symbol, a type, a
// string or a constant.
func (t *textConverter) inPlace(v ir.Value, user ir.Op) ir.Value {
	m := t.m
	switch code := m.Code(v); {
	case t.inPlaceValues.Get(v) != 0:
	case isConstantLike(code):
		t.inPlaceValues.Set(v, mlir.InPlaceConstant(m, t.value(v), m.Type(v)))
	case code == spirv.OpTypeValue:
		return v
	case code == spirv.OpString && m.Name(v) == "":
		m.Detach(v)
		return v
	case m.BlockOf(v) != t.body || m.Name(v) == "":
		unsupported(m, user, "MLIR text cannot refer to %s from here; write SPIR-V or its assembly instead", m.Label(v))
	default:
		t.referenced.Set(v, true)
		return v
	}
	return t.inPlaceValues.Get(v)
}

func unsupported(m *ir.Module, op ir.Op, format string, args ...any) {
	diag.Abort(diag.List{m.Diagnose(diag.Error, diag.Unsupported, op, format, args...)})
}

// finishModule erases the globals that the text form has no op for, and sets the attributes of the module
// that preserve them.
func (t *textConverter) finishModule(globals []ir.Op, debug []ir.Attr) {
	m := t.m
	var unusedStrings, types []ir.Attr
	var declared ir.Table[ir.Type, bool]
	seen := map[ir.Attr]bool{}
	for _, entry := range debug {
		for _, a := range m.Elems(entry) {
			seen[a] = true // the name of a source file
		}
	}
	for _, op := range globals {
		code, typ := m.Code(op), m.Type(op)
		switch {
		case code == spirv.OpString && m.Name(op) == "":
			if m.BlockOf(op) == 0 {
				continue
			}
			if entry := t.debugEntry(op); !seen[m.Elems(entry)[1]] {
				seen[m.Elems(entry)[1]], unusedStrings = true, append(unusedStrings, entry)
			}
		case isConstantLike(code):
			// An unused constant goes, but its type may have names and decorations.
			if kind := m.Kind(m.Scalar(typ)); t.keepAll && t.values.Get(op) == 0 && kind > ir.KindFloat && !declared.Get(typ) {
				declared.Set(typ, true)
				types = t.declare(types, m.Before(op).Op(spirv.OpTypeDeclaration, typ))
			}
		case code == spirv.OpTypeDeclaration:
			types = t.declare(types, op)
			continue
		case code == spirv.OpExtInstImport, code == spirv.OpSpecConstantOp, code == spirv.OpDecorationGroup:
			if t.referenced.Get(op) || t.keepAll && t.originalName.Get(op) != "" || t.keepAll && len(m.Attrs(op)) > 0 {
				continue
			}
		case code == spirv.OpEntryPoint, code == spirv.OpExecutionMode, code == spirv.OpExecutionModeId:
			m.Append(t.body, op)
			continue
		case !isDebugText(code) && code != spirv.OpGraphConstantARM:
			continue
		}
		m.Erase(op)
	}
	if t.keepAll {
		m.SetAttr(m.Root, debugName, listAttr(m, append(unusedStrings, debug...)))
		m.SetAttr(m.Root, typesName, listAttr(m, types))
	}
	if len(t.structs) > 0 {
		m.SetAttr(m.Root, structsName, mlir.DictAttr(m, t.structs))
	}
}

// declare replaces an OpTypeDeclaration by an entry of spvkit.types. That list comes before all symbols, so
// if types refer to symbols the op stays instead.
func (t *textConverter) declare(list []ir.Attr, op ir.Op) []ir.Attr {
	m := t.m
	annotations := mlir.AttrList(slices.Clone(m.Attrs(op)))
	if t.typesNameSymbols && (t.keepAll || len(annotations) > 0) {
		return list
	}
	annotations.Add("type", m.TypeAttr(m.Type(op)))
	m.Erase(op)
	return append(list, mlir.DictAttr(m, annotations))
}

// listAttr returns an array, or zero if that would be empty.
func listAttr(m *ir.Module, list []ir.Attr) ir.Attr {
	if len(list) == 0 {
		return 0
	}
	return m.ArrayAttr(list...)
}
