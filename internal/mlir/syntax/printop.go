package syntax

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// isImportPrinted reports whether an OpExtInstImport has been printed, so that the parser will know its set
// at this point.
func (w *printer) isImportPrinted(imported ir.Value) bool { return w.imports.Get(imported) }

// operation writes an op that is in the region of an owner.
func (w *printer) operation(op ir.Op, owner spirv.Op) {
	m := w.m
	if w.opsWritten++; cap(w.out)-len(w.out) < usualLine {
		w.makeRoom()
	}
	if opdef.Of(m.Code(op)) == nil {
		if m.Code(op) != spirv.OpForeign {
			diag.Abort(diag.Errorf(diag.Internal, m.Pos(op), "%v is no op of the text form", m.Code(op)))
		}
		w.foreign(op, owner)
		w.location(op, true)
		return
	}
	for len(w.views) <= w.depth {
		w.views = append(w.views, new(opView))
	}
	v := w.views[w.depth]
	if w.load(v, op); len(v.results) > 0 {
		if w.results(op); len(v.results) > 1 {
			w.out = strconv.AppendInt(append(w.out, ':'), int64(len(v.results)), 10)
		}
		w.text(" = ")
	}
	if w.Generic || !w.custom(v, owner) {
		w.load(v, op)
		w.generic(v)
	}
	if v.code == spirv.OpExtInstImport {
		w.imports.Set(op, true)
	}
	w.location(op, true)
	w.checkSize()
}

// custom writes an op in its custom form, and reports false, having written nothing, if that cannot express
// it.
func (w *printer) custom(v *opView, owner spirv.Op) bool {
	if v.raw && !v.def.IsInstruction {
		return false
	}
	start, name := w.flushed+len(w.out), v.def.Name
	if dialect := defaultDialect(owner); dialect != "" && strings.HasPrefix(name, dialect+".") {
		name = name[len(dialect)+1:]
	}
	if w.text(name); w.printCustom(v) {
		return true
	}
	w.out = w.out[:start-w.flushed] // nothing was flushed, since no form gives up after writing a region
	return false
}

func (w *printer) generic(v *opView) {
	if v.raw {
		w.addRawOperands(v)
	}
	edges := w.m.Successors(v.op)
	if len(edges) > 0 {
		w.joinOperands(v)
	}
	w.text(`"` + v.def.Name + `"(`)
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
	var properties, others mlir.AttrList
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
	if v.def.HasRegion {
		w.text(" (")
		w.region(v.op, true)
		w.text(")")
	}
	w.dict(others)
	w.text(" : ")
	w.signature(v.operands, v.results)
}

// hasEntryHeader reports whether the entry block of op needs its label printed: it has arguments, or is
// empty.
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
