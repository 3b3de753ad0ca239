package mlir

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// PrintOptions are the options of Print.
type PrintOptions struct {
	// Generic writes every op in the generic form.
	Generic bool
	// DebugInfo writes the location of every op and argument.
	DebugInfo bool
	// LocalScope writes locations in place, without aliases.
	LocalScope bool
	// Lines writes the location of those ops that have one, in place.
	Lines bool
	// Flush, if set, is given the start of a long text piece by piece. Print returns the rest.
	Flush func(text []byte)
}

type printer struct {
	PrintOptions
	m     *ir.Module
	out   []byte
	limit int
	depth int // how many regions are open
	// start is where the text begins in out.
	start, opsWritten int
	flushed           int // bytes

	names
	speller  *spell.Speller
	texts    []byte // each type and attribute, spelled once
	typeText ir.Table[ir.Type, textSpan]
	attrText ir.Table[ir.Attr, textSpan]
	imports  ir.Table[ir.Op, bool] // those written so far
	aliases  []*locAlias
	aliasOf  ir.Table[ir.Attr, *locAlias]
	views    []*view // one for each depth
	cursor   spirv.Cursor
}

type textSpan struct{ start, end int }

func newPrinter(dst []byte, m *ir.Module, root ir.Op, o PrintOptions) *printer {
	w := &printer{PrintOptions: o, m: m, out: dst, limit: diag.MaxOutput(m.InputSize)}
	w.speller = spell.New(m, w.limit)
	named := m.Count(spirv.OpAddressOf) + m.Count(spirv.OpInlineConstant)
	w.start, w.claims, w.spellings = len(dst), make([]claim, 1, 1+named), make([]byte, 0, usualName*named)
	w.valueNames.Reset(m.NumOps())
	w.blockNames.Reset(m.NumBlocks())
	w.edges = ir.Grow(w.edges, m.NumEdges())
	w.typeText.Reset(m.NumTypes())
	w.attrText.Reset(m.NumAttrs())
	w.nameResults(root)
	w.nameRegion(root)
	w.linkBlocks(root, nil)
	return w
}

// Print appends the MLIR text of a module in the text form. It ends with one newline.
func Print(dst []byte, m *ir.Module, o PrintOptions) (_ []byte, err error) {
	defer diag.Catch(&err)
	if err := m.Require(ir.TextForm); err != nil {
		return nil, err
	}
	w := newPrinter(dst, m, m.Root, o)
	if o.DebugInfo && !o.LocalScope {
		w.nameLocations()
	}
	w.defineAliases(true)
	w.operation(m.Root, spirv.OpBuiltinModule)
	w.text("\n")
	w.defineAliases(false)
	return w.out, nil
}

// OpString returns an op in the generic form, as MLIR quotes it in a message.
func OpString(m *ir.Module, op ir.Op) string {
	var err error
	defer diag.Catch(&err)
	scope := op
	for m.Parent(scope) != 0 && !ir.IsFunction(m.Code(scope)) && !ir.IsModule(m.Code(scope)) {
		scope = m.Parent(scope)
	}
	w := newPrinter(nil, m, scope, PrintOptions{Generic: true})
	w.operation(op, spirv.OpNone)
	return string(w.out)
}

// These are room enough for most ops, and most names of values.
const usualLine, usualName = 4 << 10, 32

// makeRoom flushes out, or else grows it towards the length that the ops so far suggest for the
// whole text. It goes by a few large steps, each with a better estimate, and so leaves little garbage.
func (w *printer) makeRoom() {
	const step, piece = 8, 256 << 10
	if w.Flush != nil {
		if len(w.out) > piece/2 {
			w.Flush(w.out)
			w.out, w.flushed = w.out[:0], w.flushed+len(w.out)
		}
		w.out = ir.Grow(w.out, 2*usualLine)
		return
	}
	written := len(w.out) - w.start
	size := int(min(1.25*float64(written)*float64(w.opsNamed)/float64(w.opsWritten), float64(w.limit)))
	for size > 2*step*max(written, usualLine) {
		size /= step
	}
	w.out = ir.Grow(w.out, max(size-written, 2*usualLine))
}

func (w *printer) checkSize() { w.checkLength(w.flushed + len(w.out)) }

func (w *printer) checkLength(length int) {
	if length > w.limit {
		diag.Abort(diag.Errorf(diag.Limit, 0, "the MLIR text would be longer than the limit of %d MiB for an input of this size, since it spells out a type or a constant at each use; write SPIR-V or its assembly instead", w.limit>>20))
	}
}

func (w *printer) text(text string) { w.out = append(w.out, text...) }

func (w *printer) comma(i int) {
	if i > 0 {
		w.text(", ")
	}
}

func (w *printer) indent(depth int) { w.out = ir.AppendSpaces(w.out, 2*depth) }

func (w *printer) newline() {
	w.text("\n")
	w.indent(w.depth)
}

func (w *printer) typ(t ir.Type) {
	text := w.typeText.At(t)
	if text.end == 0 {
		*text = w.keep(w.speller.AppendType(ir.Grow(w.texts, usualLine), t))
	}
	w.repeat(*text)
}

func (w *printer) attr(a ir.Attr) {
	if kind := w.m.AttrInfo(a).Kind; kind == ir.AttrValue || kind == ir.AttrSymbol || kind == ir.AttrFileLoc {
		w.out = w.speller.AppendAttr(w.out, a) // these are many, and quick to spell
		w.checkSize()
		return
	}
	text := w.attrText.At(a)
	if text.end == 0 {
		*text = w.keep(w.speller.AppendAttr(ir.Grow(w.texts, usualLine), a))
	}
	w.repeat(*text)
}

// keep takes w.texts with one more text, and returns where that is.
func (w *printer) keep(longer []byte) textSpan {
	w.checkLength(len(longer))
	s := textSpan{len(w.texts), len(longer)}
	w.texts = longer
	return s
}

func (w *printer) repeat(s textSpan) {
	w.out = append(w.out, w.texts[s.start:s.end]...)
	w.checkSize()
}

func (w *printer) types(list []ir.Type) {
	for i, t := range list {
		w.comma(i)
		w.typ(t)
	}
}

func (w *printer) typesOf(list []ir.Value) {
	for i, v := range list {
		w.comma(i)
		w.typ(w.m.Type(v))
	}
}

func (w *printer) values(list []ir.Value) {
	for i, v := range list {
		w.comma(i)
		w.value(v)
	}
}

// signature writes "(operand types) -> result types".
func (w *printer) signature(operands []ir.Value, results []ir.Type) {
	w.text("(")
	w.typesOf(operands)
	w.text(") -> ")
	if len(results) == 1 && w.m.Kind(results[0]) != ir.KindFunction {
		w.typ(results[0])
		return
	}
	w.text("(")
	w.types(results)
	w.text(")")
}

// word returns the value of an enum or a number.
func (w *printer) word(a ir.Attr) uint32 { return uint32(w.m.AttrInfo(a).Bits) }

// signed writes an integer without its type.
func (w *printer) signed(a ir.Attr) {
	info := w.m.AttrInfo(a)
	w.out = strconv.AppendInt(w.out, ir.SignExtend(info.Bits, w.m.Info(info.Type).Width), 10)
}

// symbol writes a string as "@name".
func (w *printer) symbol(name ir.Attr) { w.out = spell.AppendSymbol(w.out, w.m.AttrInfo(name).Text) }

func (w *printer) enum(kind spirv.Kind, value uint32) {
	w.out = opname.EnumOf(kind).Append(w.out, value)
}

func (w *printer) shortEnum(kind spirv.Kind, value uint32) {
	w.text("<")
	start := len(w.out)
	w.enum(kind, value)
	for name := range bytes.SplitSeq(w.out[start:], []byte("|")) {
		if classes[name[0]]&isDigit != 0 { // as in "2x2"
			w.out = spell.AppendQuoted(w.out[:start], string(w.out[start:]))
			break
		}
	}
	w.text(">")
}

func (w *printer) quotedEnum(kind spirv.Kind, a ir.Attr) {
	w.text(`"`)
	w.enum(kind, w.word(a))
	w.text(`"`)
}

// dict sorts a list and writes it as " {...}", unless it is empty.
func (w *printer) dict(list attrList) {
	if len(list) > 0 {
		w.text(" ")
		w.braces(list)
	}
}

func (w *printer) braces(list attrList) {
	sortAttrs(list)
	w.text("{")
	for i, entry := range list {
		w.comma(i)
		if w.out = spell.AppendName(w.out, entry.Name); w.m.AttrInfo(entry.Value).Kind != ir.AttrUnit {
			w.text(" = ")
			w.attr(entry.Value)
		}
	}
	w.text("}")
}

// notePrefix starts the names of the attributes that keep what MLIR drops.
const notePrefix = "spvkit."

// hasNotes reports whether v has an attribute that must not be lost. Where an op's own
// form has no place for attributes, MLIR drops them; these call for the generic form instead.
func (v *view) hasNotes() bool { return slices.ContainsFunc(v.attrs, isNote) }

func isNote(a ir.NamedAttr) bool {
	_, isDecoration := opname.DecorationNamed(a.Name)
	return isDecoration || strings.HasPrefix(a.Name, notePrefix)
}

// isPrinted reports whether the parser will have met an import.
func (w *printer) isPrinted(imported ir.Value) bool { return w.imports.Get(imported) }

// operation writes an op that is in the region of an owner.
func (w *printer) operation(op ir.Op, owner spirv.Op) {
	m := w.m
	if syntaxOf(m.Code(op)) == nil {
		diag.Abort(diag.Errorf(diag.Internal, m.Pos(op), "%v is no op of the text form", m.Code(op)))
	}
	if w.opsWritten++; cap(w.out)-len(w.out) < usualLine {
		w.makeRoom()
	}
	for len(w.views) <= w.depth {
		w.views = append(w.views, new(view))
	}
	v := w.views[w.depth]
	if w.raise(v, op); len(v.results) > 0 {
		if w.results(op); len(v.results) > 1 {
			w.out = strconv.AppendInt(append(w.out, ':'), int64(len(v.results)), 10)
		}
		w.text(" = ")
	}
	if w.Generic || !w.custom(v, owner) {
		w.raise(v, op)
		w.generic(v)
	}
	if v.code == spirv.OpExtInstImport {
		w.imports.Set(op, true)
	}
	w.location(op, true)
	w.checkSize()
}

// custom writes an op in its own form, unless that cannot express it.
func (w *printer) custom(v *view, owner spirv.Op) bool {
	if v.raw && !v.syntax.isInstruction {
		return false
	}
	start, name := w.flushed+len(w.out), v.syntax.name
	if dialect := defaultDialect(owner); dialect != "" && strings.HasPrefix(name, dialect+".") {
		name = name[len(dialect)+1:]
	}
	if w.text(name); v.syntax.print(w, v) {
		return true
	}
	w.out = w.out[:start-w.flushed] // no form gives up once it has written a region
	return false
}

func (w *printer) generic(v *view) {
	if v.raw {
		w.spellRaw(v)
	}
	edges := w.m.Successors(v.op)
	if len(edges) > 0 {
		w.joinOperands(v)
	}
	w.text(`"` + v.syntax.name + `"(`)
	w.values(v.operands)
	w.text(")")
	if len(edges) > 0 {
		w.text("[")
		for i, s := range edges {
			w.comma(i)
			w.label(s.Block)
		}
		w.text("]")
	}
	var properties, others attrList
	for _, entry := range v.attrs {
		if v.isProperty(entry.Name) {
			properties = append(properties, entry)
		} else {
			others = append(others, entry)
		}
	}
	if len(properties) > 0 {
		w.text(" <")
		w.braces(properties)
		w.text(">")
	}
	if v.syntax.hasRegion {
		w.text(" (")
		w.region(v.op, true)
		w.text(")")
	}
	w.dict(others)
	w.text(" : ")
	w.signature(v.operands, v.results)
}

// hasEntryHeader reports whether the entry block of op is lost without its label.
func (w *printer) hasEntryHeader(op ir.Op) bool {
	entry := w.m.FirstBlock(op)
	return entry != 0 && (len(w.m.BlockArgs(entry)) > 0 || w.m.FirstOp(entry) == 0)
}

func (w *printer) region(op ir.Op, generic bool) {
	m, code := w.m, w.m.Code(op)
	var continueTarget ir.Block
	if code == spirv.OpLoop {
		if loop := m.Loop(op); loop.Continue != loop.Latch {
			continueTarget = loop.Continue
		}
	}
	w.text("{\n")
	w.depth++
	for b := range m.Blocks(op) {
		if b != m.FirstBlock(op) || generic && w.hasEntryHeader(op) {
			w.blockHeader(b, b == continueTarget)
		}
		for inner := range m.Ops(b) {
			w.indent(w.depth)
			w.operation(inner, code)
			w.text("\n")
		}
	}
	w.depth--
	w.indent(w.depth)
	w.text("}")
}

func (w *printer) blockHeader(b ir.Block, isContinueTarget bool) {
	w.indent(w.depth - 1)
	w.blockNumber(w.blockNames.Get(b).number)
	if args := w.m.BlockArgs(b); len(args) > 0 {
		w.text("(")
		for i, v := range args {
			w.comma(i)
			w.value(v)
			w.text(": ")
			w.typ(w.m.Type(v))
			w.location(v, false)
		}
		w.text(")")
	}
	if isContinueTarget {
		w.text(" continue")
	}
	w.text(":")
	w.predecessors(b)
	w.text("\n")
}
