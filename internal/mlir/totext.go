package mlir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// texter turns the direct form into the text form.
type texter struct {
	m       *ir.Module
	keepAll bool
	body    ir.Block
	budget
	arranger arranger

	symbols, identifiers namer
	originalName         ir.Table[ir.Op, string] // of a symbol
	wanted               ir.Table[ir.Op, bool]   // something names it as a symbol
	cost                 ir.Table[ir.Op, int]    // how many ops an OpSpecConstantOp takes at each use
	values               ir.Table[ir.Value, ir.Attr]
	placed               ir.Table[ir.Value, ir.Value]

	types       retyper
	hasShape    ir.Table[ir.Type, bool] // of a literal struct: another struct became it
	structs     attrList
	usesStrides bool // an op steps a pointer by the stride of its type
	namesValue  bool // a type names a symbol
	cursor      spirv.Cursor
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
	t := &texter{m: m, keepAll: keepAll, body: m.Body(), budget: newBudget(m), arranger: arranger{m: m}}
	t.usesStrides = m.MayHave(spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain, spirv.OpPtrDiff,
		spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR)
	t.types = retyper{m: m, shape: t.shape, structure: t.structure}
	globals := slices.Collect(m.Ops(t.body))
	header := m.Header(m.Root)
	header.Capabilities, header.Extensions = distinct(header.Capabilities), distinct(header.Extensions)
	t.nameSymbols(globals)
	t.graphTypes(globals)
	t.types.all()

	for _, op := range globals {
		if isFunction(m.Code(op)) {
			t.function(op)
		}
	}
	var debug []ir.Attr
	for _, op := range globals {
		switch code := m.Code(op); {
		case isDebugText(code):
			debug = append(debug, t.debugEntry(op))
		case !isFunction(code) && code != spirv.OpSpecConstantOp:
			t.global(op)
		}
	}
	for _, op := range slices.Backward(globals) {
		if m.Code(op) == spirv.OpSpecConstantOp && (!t.isInlined(op) || t.wanted.Get(op)) {
			t.wanted.Set(op, true)
			t.global(op)
		}
	}
	t.sweep(globals, debug)
	for v := range m.All() {
		if code := m.Code(v); isValueOp(code) && code != spirv.OpConstant && m.BlockOf(v) == 0 {
			m.Erase(v)
		}
	}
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

// namer hands out names that differ.
type namer struct {
	next map[string]int // for each name that is taken, the suffix to try
}

func (n *namer) isTaken(name string) bool { return n.next[name] != 0 }

func (n *namer) unique(name string) string {
	if n.next == nil {
		n.next = map[string]int{}
	}
	for stem := name; n.isTaken(name); n.next[stem]++ {
		name = stem + "_" + strconv.Itoa(n.next[stem])
	}
	n.next[name] = 1
	return name
}

// isValueOp reports whether each use of a global gets a copy of it.
func isValueOp(code spirv.Op) bool {
	switch code {
	case spirv.OpConstant, spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpConstantNull, spirv.OpUndef:
		return true
	}
	return false
}

var generatedPrefixes = [...]string{"spirv_var_", "spirv_fn_", "spirv_spec_const_", "spirv_graph_", "spirv_id_"}

func generatedPrefix(code spirv.Op) string {
	switch {
	case code == spirv.OpGlobalVariable:
		return generatedPrefixes[0]
	case code == spirv.OpFunction:
		return generatedPrefixes[1]
	case ir.TraitsOf(code).Has(ir.SpecConstant):
		return generatedPrefixes[2]
	case code == spirv.OpGraphARM:
		return generatedPrefixes[3]
	}
	return generatedPrefixes[4]
}

// isGenerated reports whether a symbol has the form of one that stands for no name.
func isGenerated(symbol string) bool {
	stem := strings.TrimRight(symbol, "0123456789")
	return stem != symbol && slices.Contains(generatedPrefixes[:], stem)
}

// nameSymbols gives each symbol a name of its own. A function without one takes its entry point's.
func (t *texter) nameSymbols(globals []ir.Op) {
	m := t.m
	var symbols, renamed []ir.Op
	for _, op := range globals {
		code := m.Code(op)
		if code.Info().HasResult && !isValueOp(code) && code != spirv.OpGraphConstantARM && (code != spirv.OpString || t.hasNotes(op)) {
			t.originalName.Set(op, m.Name(op))
			symbols = append(symbols, op)
		}
	}
	for _, op := range globals {
		if name, _, ok := entryName(m, op); ok && m.Name(m.Arg(op, 0)) == "" {
			m.SetName(m.Arg(op, 0), name)
		}
	}
	for _, op := range symbols {
		if name := m.Name(op); name == "" || t.symbols.isTaken(name) {
			renamed = append(renamed, op)
		} else {
			t.symbols.unique(name)
		}
	}
	counts := map[string]uint32{}
	for _, op := range renamed {
		name := m.Name(op)
		for name == "" || m.Name(op) == "" && t.symbols.isTaken(name) {
			prefix, number := generatedPrefix(m.Code(op)), m.ID(op)
			if t.keepAll || number == 0 || name != "" { // ids would change with each trip through a binary
				number = counts[prefix]
				counts[prefix]++
			}
			name = prefix + strconv.FormatUint(uint64(number), 10)
		}
		m.SetName(op, t.symbols.unique(name))
	}
}

// entryName returns the name in an entry point, and the Lits before it.
func entryName(m *ir.Module, op ir.Op) (name string, before []uint32, ok bool) {
	code, lits := m.Code(op), m.Lits(op)
	if code != spirv.OpEntryPoint && code != spirv.OpGraphEntryPointARM {
		return "", nil, false
	}
	at := bit(code == spirv.OpEntryPoint)
	name, _ = spirv.DecodeString(lits[at:])
	return name, lits[:at], true
}

// global converts an op of the module other than a function.
func (t *texter) global(op ir.Op) {
	m, code := t.m, t.m.Code(op)
	switch {
	case isValueOp(code):
		// Uses have copies. What is said about the constant needs one op that stays.
		if t.hasNotes(op) && (t.keepAll || m.Decorations(op).Has(spirv.DecorationBuiltIn)) {
			m.SetAttrs(t.copyAt(op, m.Before(op)), t.notes(op, true))
			m.SetAttr(m.Prev(op), "value", t.valueFor(m.Prev(op), op))
		}
		return
	case code == spirv.OpTypeDeclaration:
		m.SetAttrs(op, t.takeNotes(op, true))
		return
	case code == spirv.OpGraphConstantARM, code == spirv.OpString && m.Name(op) == "":
		return
	}
	for i, arg := range m.Args(op) {
		m.SetArg(op, i, t.inPlace(arg, op))
	}
	if name, before, ok := entryName(m, op); ok {
		if name == m.Name(m.Arg(op, 0)) {
			m.SetLits(op, before...)
		}
		t.graphEntry(op)
	}
	t.annotateSymbol(op)
}

// inPlace returns what stands for a global where it is written in place.
func (t *texter) inPlace(v ir.Value, user ir.Op) ir.Value {
	m := t.m
	switch code := m.Code(v); {
	case t.placed.Get(v) != 0:
	case isValueOp(code):
		t.placed.Set(v, placeConstant(m, t.value(v), m.Type(v)))
	case code == spirv.OpTypeValue:
		return v
	case code == spirv.OpString && m.Name(v) == "":
		m.Detach(v)
		return v
	case m.BlockOf(v) != t.body || m.Name(v) == "":
		unsupported(m, user, "MLIR text cannot refer to %s from here; write SPIR-V or its assembly instead", m.Label(v))
	default:
		t.wanted.Set(v, true)
		return v
	}
	return t.placed.Get(v)
}

func unsupported(m *ir.Module, op ir.Op, format string, args ...any) {
	diag.Abort(diag.List{m.Diagnose(diag.Error, diag.Unsupported, op, format, args...)})
}

// sweep removes the globals that the text form lacks, and gives the module its attributes.
func (t *texter) sweep(globals []ir.Op, debug []ir.Attr) {
	m := t.m
	var strings, types []ir.Attr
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
				seen[m.Elems(entry)[1]], strings = true, append(strings, entry)
			}
		case isValueOp(code):
			// An unused constant goes, but its type may have names and decorations.
			if kind := m.Kind(m.Scalar(typ)); t.keepAll && t.values.Get(op) == 0 && kind > ir.KindFloat && !declared.Get(typ) {
				declared.Set(typ, true)
				types = t.declare(types, m.Before(op).Op(spirv.OpTypeDeclaration, typ))
			}
		case code == spirv.OpTypeDeclaration:
			types = t.declare(types, op)
			continue
		case code == spirv.OpExtInstImport, code == spirv.OpSpecConstantOp, code == spirv.OpDecorationGroup:
			if t.wanted.Get(op) || t.keepAll && t.originalName.Get(op) != "" || t.keepAll && len(m.Attrs(op)) > 0 {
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
		m.SetAttr(m.Root, debugName, listAttr(m, append(strings, debug...)))
		m.SetAttr(m.Root, typesName, listAttr(m, types))
	}
	if len(t.structs) > 0 {
		m.SetAttr(m.Root, structsName, dictAttr(m, t.structs))
	}
}

// declare turns an OpTypeDeclaration into an entry of a list. If the list, which
// comes before all symbols, might have to name one, the op stays instead.
func (t *texter) declare(list []ir.Attr, op ir.Op) []ir.Attr {
	m := t.m
	notes := attrList(slices.Clone(m.Attrs(op)))
	if t.namesValue && (t.keepAll || len(notes) > 0) {
		return list
	}
	notes.add("type", m.TypeAttr(m.Type(op)))
	m.Erase(op)
	return append(list, dictAttr(m, notes))
}

// listAttr returns an array, or zero if that would be empty.
func listAttr(m *ir.Module, list []ir.Attr) ir.Attr {
	if len(list) == 0 {
		return 0
	}
	return m.ArrayAttr(list...)
}

func (t *texter) shape(info *ir.TypeInfo) {
	m := t.m
	if info.Kind == ir.KindPointer && !t.keepAll && !t.usesStrides {
		info.Stride = 0
	}
	if info.LenValue != 0 {
		if t.namesValue = true; m.Name(t.inPlace(info.LenValue, info.LenValue)) == "" {
			unsupported(m, info.LenValue, "MLIR text cannot have an array of this length")
		}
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
			params[i] = shapeAttr(m, sizes)
		case isValueOp(m.Code(ir.Value(a.Bits))):
			params[i] = t.operandAttr(param)
		default:
			t.operandAttr(param)
		}
	}
	info.Params = m.ArrayAttr(params...)
}

// operandAttr returns the text form of an operand of a type or a decoration.
func (t *texter) operandAttr(a ir.Attr) ir.Attr {
	info := t.m.AttrInfo(a)
	if info.Kind != ir.AttrValue {
		return a
	}
	v := ir.Value(info.Bits)
	t.m.SetType(v, t.types.typ(t.m.Type(v)))
	t.namesValue = true
	return inPlaceAttr(t.m, t.inPlace(v, v))
}

// structure makes a struct literal unless it has a name, or needs an identifier to stay what it is.
func (t *texter) structure(old ir.Type, s ir.Struct) ir.Type {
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
	if s.Name == "" && !named && !t.types.recursive.Get(old) {
		literal := literalStruct(m, s)
		if s.Literal || !t.hasShape.Get(literal) || !t.keepAll && !m.MayHave(spirv.OpCopyLogical) {
			t.hasShape.Set(literal, true)
			return literal
		}
	}

	var notes attrList
	identifier := t.identifiers.unique(identifierFor(s.Name))
	if t.keepAll && identifier != s.Name {
		notes.add("name", m.StringAttr(s.Name))
	}
	if named {
		notes.add("members", m.ArrayAttr(memberNames...))
	}
	if len(notes) > 0 {
		t.structs.add(identifier, dictAttr(m, notes))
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
		if classes[c]&inWord == 0 {
			text[i] = '_'
		}
	}
	if classes[text[0]]&isLetter == 0 {
		return "_" + string(text)
	}
	return string(text)
}
