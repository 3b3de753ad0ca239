package syntax

import (
	"bytes"
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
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
	// unindented is how many of those only hold the regions of a foreign op.
	unindented int
	// start is where the text begins in out.
	start, opsWritten int
	flushed           int // bytes

	names
	speller  *spell.Speller
	texts    []byte // a cache of the text of each type and attribute
	typeText ir.Table[ir.Type, textSpan]
	attrText ir.Table[ir.Attr, textSpan]
	imports  ir.Table[ir.Op, bool] // those written so far
	aliases  []*locAlias
	aliasOf  ir.Table[ir.Attr, *locAlias]
	views    []*opView // one for each depth
	cursor   spirv.Cursor
}

type textSpan struct{ start, end int }

func newPrinter(dst []byte, m *ir.Module, root ir.Op, o PrintOptions) *printer {
	w := &printer{PrintOptions: o, m: m, out: dst, limit: diag.MaxOutput(m.InputSize)}
	w.speller = spell.New(m, w.limit)
	named := m.Count(spirv.OpAddressOf) + m.Count(spirv.OpInlineConstant)
	w.start, w.entries, w.spellings = len(dst), make([]nameEntry, 1, 1+named), make([]byte, 0, usualName*named)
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
	carriesAliases := len(m.Carried.Aliases) > 0
	if carriesAliases {
		w.Flush = nil // the start of the text is written last
		w.avoidCarriedAliases()
	}
	w.defineAliases(true)
	w.operation(m.Root, spirv.OpBuiltinModule)
	w.text("\n")
	w.defineAliases(false)
	if carriesAliases {
		w.prependCarriedAliases()
	}
	for _, metadata := range m.Carried.Metadata {
		w.text("\n" + metadata + "\n")
	}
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

// makeRoom flushes the output, or else grows it towards the final length that the ops so far suggest. It
// grows in a few large steps, each with a better estimate, and so leaves little garbage.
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

func (w *printer) indent(depth int) { w.out = ir.AppendSpaces(w.out, 2*(depth-w.unindented)) }

func (w *printer) newline() {
	w.text("\n")
	w.indent(w.depth)
}

func (w *printer) typ(t ir.Type) {
	text := w.typeText.At(t)
	if text.end == 0 {
		*text = w.cache(w.speller.AppendType(ir.Grow(w.texts, usualLine), t))
	}
	w.writeCached(*text)
}

func (w *printer) attr(a ir.Attr) {
	if kind := w.m.AttrInfo(a).Kind; kind == ir.AttrValue || kind == ir.AttrSymbol || kind == ir.AttrFileLoc {
		w.out = w.speller.AppendAttr(w.out, a) // these are many, and quick to spell
		w.checkSize()
		return
	}
	text := w.attrText.At(a)
	if text.end == 0 {
		*text = w.cache(w.speller.AppendAttr(ir.Grow(w.texts, usualLine), a))
	}
	w.writeCached(*text)
}

// cache adopts longer, which is w.texts with one more text appended, and returns where that text is.
func (w *printer) cache(longer []byte) textSpan {
	w.checkLength(len(longer))
	s := textSpan{len(w.texts), len(longer)}
	w.texts = longer
	return s
}

func (w *printer) writeCached(s textSpan) {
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
		if lexer.InClass(name[0], lexer.Digit) { // as in "2x2"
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
func (w *printer) dict(list mlir.AttrList) {
	if len(list) > 0 {
		w.text(" ")
		w.braces(list)
	}
}

func (w *printer) braces(list mlir.AttrList) {
	mlir.SortAttrs(list)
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
