// Package writer writes a lowered module as WGSL, for people to read. It assumes all
// that package check asks of a module after the last pass.
//
// Each function takes two walks. The schedule goes backwards, and decides which
// values are dropped, which get a name, and which are written where they are
// used. The text is then appended going forwards. Types and constants are
// declared only if the text mentions them.
package writer

import (
	"bytes"
	"math"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/minify"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Write returns the text in parts, which hold until the next call.
func (w *Writer) Write(u *unit.Unit) (_ [][]byte, err error) {
	defer diag.Catch(&err)
	w.reset(u)
	sections := w.module()
	if u.Options.Minify {
		w.out = minify.Append(w.out[:0], string(bytes.Join(sections, nil)), w.names.isWord, u.M.Tick)
		sections = append(sections[:0], w.out)
	}
	return sections, nil
}

// Name returns what the last text calls a function, a parameter, a global or an override, before it is minified.
func (w *Writer) Name(v ir.Value) string { return string(w.names.bytes(w.values[v].name)) }

// MemberName returns what the last text calls a member of a struct that it declares.
func (w *Writer) MemberName(t ir.Type, i int) string {
	return string(w.names.bytes(w.members[int(w.types[t].members)+i]))
}

// Footprint returns the bytes that w keeps for text.
func (w *Writer) Footprint() int { return cap(w.out) }

// Writer writes modules. The zero Writer is ready to use, and keeps its memory between modules.
type Writer struct {
	m *ir.Module
	u *unit.Unit

	out              []byte
	sections         [][]byte // of out
	limit, nextCheck int
	indent           int
	depth            int   // of statements, as Dawn counts it
	at               ir.Op // what is being written, for messages

	// By handle. The module does not grow while it is written.
	values     []valueInfo
	blocks     []blockInfo
	types      []typeInfo
	entries    ir.Table[ir.Op, uint32] // of an entry function, its index in Unit.Entries plus one
	clock      clock
	footprints analysis.Footprints

	names         nameTable
	members       []name // of each struct side by side
	temporaries   uint32
	warnedOfDepth bool
	variableBytes uint64 // of the function so far

	// What the text so far has mentioned, and is yet to be declared.
	structs      []ir.Type
	constants    []ir.Value
	runtimeTypes []ir.Type

	cases []switchCase
}

func (w *Writer) reset(u *unit.Unit) {
	m := u.M
	w.m, w.u, w.out, w.limit = m, u, ir.Grow(w.out[:0], 4*m.InputSize), min(diag.MaxOutput(m.InputSize), math.MaxInt32)
	w.nextCheck, w.indent, w.depth, w.at, w.clock = 0, 0, 0, 0, clock{}
	w.values, w.blocks, w.types = ir.Zeroed(w.values, m.NumOps()), ir.Zeroed(w.blocks, m.NumBlocks()), ir.Zeroed(w.types, m.NumTypes())
	w.warnedOfDepth = false
	w.entries.Reset(0)
	w.footprints.Reset(m, analysis.WGSLRule)
	w.names.reset(len(u.Globals) + len(u.Functions))
	w.members = append(w.members[:0], 0)
	w.mark()
	w.structs, w.constants, w.runtimeTypes, w.cases = w.structs[:0], w.constants[:0], w.runtimeTypes[:0], w.cases[:0]
}

// mark notes what the variables and constants are.
func (w *Writer) mark() {
	m := w.m
	for v := range m.Each(spirv.OpVariable) {
		w.values[v].is = localVariable | ownVariable
	}
	for v := range m.Each(spirv.OpConstant) {
		w.values[v].is, w.values[v].folds = literal, yes
	}
	for v := range m.Each(spirv.OpConstantComposite) {
		if m.Type(v) < ir.FirstDeclared && allSame(m.Args(v)) {
			w.values[v].is = splat
		}
	}
	for _, v := range w.u.Globals {
		info := &w.values[v]
		switch info.is, info.folds = globalVariable, no; m.Storage(v) {
		case spirv.StorageClassPrivate:
			info.is, info.folds = globalVariable|ownVariable, answerOf(w.isTable(v))
		case spirv.StorageClassUniformConstant:
			info.is |= readOnly | handle
		case spirv.StorageClassUniform, spirv.StorageClassPushConstant:
			info.is |= readOnly
		}
	}
}

// module writes the sections last to first, since each finds out what those
// above it must declare, and returns them in order.
func (w *Writer) module() [][]byte {
	w.nameModuleScope()
	for _, v := range w.u.Globals {
		w.unwrapBlock(v)
	}
	sections := [...]func(*Writer){
		(*Writer).functions, (*Writer).helpers, (*Writer).globals, (*Writer).overrides,
		(*Writer).constantDeclarations, (*Writer).structDeclarations, (*Writer).directives,
	}
	var starts [len(sections) + 1]int
	for i, section := range sections {
		section(w)
		if starts[i+1] = len(w.out); starts[i+1] > starts[i] && i > 0 {
			w.endParagraph()
			starts[i+1] = len(w.out)
		}
	}
	w.sections = w.sections[:0]
	for i := len(sections) - 1; i >= 0; i-- {
		if starts[i+1] > starts[i] {
			w.sections = append(w.sections, w.out[starts[i]:starts[i+1]])
		}
	}
	return w.sections
}

func (w *Writer) directives() {
	for _, feature := range webgpu.AllFeatures {
		if w.u.Features&feature.Bit != 0 && feature.Extension != "" {
			w.text("enable " + feature.Extension + ";\n")
		}
	}
	for _, feature := range webgpu.AllLanguageFeatures {
		if w.u.LanguageFeatures&feature.Bit != 0 && !feature.Unspoken {
			w.text("requires " + feature.Name + ";\n")
		}
	}
	if w.u.Features&webgpu.Subgroups != 0 {
		// SPIR-V allows a subgroup operation anywhere: it acts on the invocations that are there.
		w.text("diagnostic(off, subgroup_uniformity);\n")
	}
	if w.u.FilterDerivatives {
		w.text("diagnostic(off, derivative_uniformity);\n")
	}
}

func (w *Writer) helpers() {
	for _, helper := range w.u.Helpers {
		w.text(helper.Text)
		w.endParagraph()
	}
	w.runtimeFunctions(w.runtimeTypes)
}

// fail ends the translation with an error at the op that is being written.
func (w *Writer) fail(cause diag.Cause, format string, args ...any) {
	diag.Abort(w.fault(cause, format, args))
}

func (w *Writer) fault(cause diag.Cause, format string, args []any) diag.List {
	return append(w.u.Diagnostics, w.m.Diagnose(diag.Error, cause, w.at, format, args...))
}
