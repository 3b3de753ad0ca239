// Package wgsl translates a module to WGSL. Package legalize closes the gaps
// between the languages; this one writes what is left, for people to read.
//
// Each function takes two walks. The plan goes backwards, and decides which
// values are dropped, which get a name, and which are written where they are
// used. The text is then appended going forwards. Types and constants are
// declared only if the text mentions them.
package wgsl

import (
	"bytes"
	"math"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

// Translator turns modules into WGSL. The zero Translator is ready to use, and
// keeps its memory between modules.
type Translator struct {
	// Unit describes the module that was translated last, and holds its warnings.
	Unit legalize.Unit

	w writer
}

// Translate returns the WGSL for m. The module must be verified and in the direct form, and is changed.
func (t *Translator) Translate(m *ir.Module, o *legalize.Options) ([]byte, error) {
	sections, err := t.Sections(m, o)
	if err != nil {
		return nil, err
	}
	return bytes.Join(sections, nil), nil
}

// Sections is Translate without a copy: it returns the text in parts, which hold until the next call.
func (t *Translator) Sections(m *ir.Module, o *legalize.Options) (_ [][]byte, err error) {
	if err := t.Unit.Run(m, o); err != nil {
		return nil, err
	}
	defer diag.Catch(&err)
	t.w.reset(&t.Unit)
	return t.w.module(), nil
}

// Name returns what the last translation calls a function, a global or an override.
func (t *Translator) Name(v ir.Value) string {
	return string(t.w.names.bytes(t.w.values[v].name))
}

type writer struct {
	m *ir.Module
	u *legalize.Unit

	out      []byte
	sections [][]byte // of out
	limit    int
	indent   int
	depth    int   // of statements, as Dawn counts it
	at       ir.Op // what is being written, for messages

	// By handle. The module does not grow while it is written.
	values  []valueInfo
	blocks  []blockInfo
	types   []typeInfo
	entries ir.Table[ir.Op, uint32] // of an entry function, its index in Unit.Entries plus one
	clock   clock

	names       nameTable
	members     []name // of each struct side by side
	temporaries uint32

	// What the text so far has mentioned, and is yet to be declared.
	structs      []ir.Type
	constants    []ir.Value
	runtimeTypes []ir.Type

	cases []switchCase
}

func (w *writer) reset(u *legalize.Unit) {
	m := u.M
	w.m, w.u, w.out, w.limit = m, u, ir.Grow(w.out[:0], 4*m.InputSize), min(diag.MaxOutput(m.InputSize), math.MaxInt32)
	w.indent, w.depth, w.at, w.clock = 0, 0, 0, clock{}
	w.values, w.blocks, w.types = ir.Zeroed(w.values, m.NumOps()), ir.Zeroed(w.blocks, m.NumBlocks()), ir.Zeroed(w.types, m.NumTypes())
	w.entries.Reset(0)
	w.names.reset(len(u.Globals) + len(u.Functions))
	w.members = append(w.members[:0], 0)
	for v := range m.Each(spirv.OpVariable) {
		w.values[v].is = localVariable
	}
	w.structs, w.constants, w.runtimeTypes, w.cases = w.structs[:0], w.constants[:0], w.runtimeTypes[:0], w.cases[:0]
}

// module writes the sections last to first, since each finds out what those
// above it must declare, and returns them in order.
func (w *writer) module() [][]byte {
	w.nameModuleScope()
	sections := [...]func(*writer){
		(*writer).functions, (*writer).helpers, (*writer).globals, (*writer).overrides,
		(*writer).constantDeclarations, (*writer).structDeclarations, (*writer).directives,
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

var extensions = [...]struct {
	feature    legalize.Features
	directives string
}{
	{legalize.ShaderF16, "enable f16;\n"},
	{legalize.Subgroups, "enable subgroups;\n"},
	{legalize.ClipDistances, "enable clip_distances;\n"},
	{legalize.DualSourceBlending, "enable dual_source_blending;\n"},
	{legalize.PrimitiveIndex, "enable primitive_index;\n"},
	// SPIR-V allows a subgroup operation anywhere: it acts on the invocations that are there.
	{legalize.Subgroups, "diagnostic(off, subgroup_uniformity);\n"},
}

func (w *writer) directives() {
	for _, e := range extensions {
		if w.u.Features&e.feature != 0 {
			w.text(e.directives)
		}
	}
	if w.u.FilterDerivatives {
		w.text("diagnostic(off, derivative_uniformity);\n")
	}
}

func (w *writer) helpers() {
	for _, op := range w.u.Helpers {
		w.literalString(w.m.Lits(op))
		w.endParagraph()
	}
	w.runtimeFunctions(w.runtimeTypes)
}

// fail ends the translation with an error at the op that is being written.
func (w *writer) fail(cause diag.Cause, format string, args ...any) {
	diag.Abort(w.fault(cause, format, args))
}

func (w *writer) fault(cause diag.Cause, format string, args []any) diag.List {
	return append(w.u.Diagnostics, w.m.Diagnose(diag.Error, cause, w.at, format, args...))
}
