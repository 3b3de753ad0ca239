package spvkit

import (
	"bytes"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/ir"
	mlirconvert "github.com/spvkit/spvkit/internal/mlir/convert"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/target"
	"github.com/spvkit/spvkit/internal/verify"
	"github.com/spvkit/spvkit/internal/verify/dialect"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/words"
)

// worker takes one module along the one route: read, verify, transform, write.
// Its memory serves the next module.
type worker struct {
	options Options
	settings
	source    diag.Source
	assembled asm.Result // if the input is assembly

	module     ir.Module
	decoder    decode.Decoder
	dialect    dialect.Verifier
	verifier   verify.Verifier
	encoder    encode.Encoder
	translator wgsl.Translator
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// run reads, transforms and verifies data, and calls finish with the module in the direct form.
func run(data []byte, options *Options, finish func(*worker) error) (err error) {
	parsed, err := options.parse()
	if err != nil {
		return err
	}
	w := workers.Get().(*worker)
	w.options, w.settings, w.source = *options, parsed, diag.Source{Name: options.Name}
	defer func() {
		if fault := recover(); fault != nil {
			list := diag.Errorf(diag.Internal, 0, "internal error: %v; please report it with this input", fault)
			list[0].Notes = diag.Errorf(diag.Internal, 0, "%s", debug.Stack())
			list[0].Notes[0].Severity = diag.Note
			err = w.refusal(list)
			return
		}
		if err != nil {
			err = w.refusal(diag.ListOf(err))
		}
		w.options, w.settings, w.source, w.assembled = Options{}, settings{}, diag.Source{}, asm.Result{}
		workers.Put(w)
	}()
	if err := w.load(data); err != nil {
		return err
	}
	return finish(w)
}

func (w *worker) load(data []byte) error {
	limit := w.options.MaxInputSize
	if limit == 0 {
		limit = DefaultMaxInputSize
	}
	if len(data) > limit {
		return diag.Errorf(diag.Limit, 0, "the input has %d bytes, above the limit of %d; raise Options.MaxInputSize", len(data), limit)
	}
	format, data, err := input.Detect(data)
	if err != nil {
		return err
	}
	switch format {
	case input.Binary:
		err = w.decode(data)
	case input.Assembly:
		err = w.assemble(data)
	case input.MLIR:
		err = w.parse(data)
	}
	if err == nil && format != input.MLIR && len(w.passes) > 0 {
		if err = mlirconvert.ToText(&w.module, true); err == nil {
			err = w.transform()
		}
	}
	if err != nil || w.options.TargetEnv == "" {
		return err
	}
	return w.checkTarget()
}

func (w *worker) decode(data []byte) error {
	code, err := words.Read(data)
	if err != nil {
		return err
	}
	if err := w.decoder.Decode(&w.module, code); err != nil {
		return err
	}
	return w.verifier.Verify(&w.module).Err()
}

func (w *worker) assemble(text []byte) error {
	w.source.Text = text
	assembled, err := asm.Assemble(text, asm.Options{})
	if err != nil {
		return err
	}
	w.assembled = assembled
	// It goes through bytes since raw words in the text can break the framing of instructions.
	if !assembled.Unversioned {
		return w.decode(words.Append(nil, assembled.Words))
	}
	// Text need not say its version, and 1.4 and 1.6 each forbid something that was valid before.
	versions := []spirv.Version{spirv.Version1_6, spirv.Version1_5, spirv.Version1_3}
	if bytes.Contains(text, []byte(" BufferBlock")) {
		slices.Reverse(versions)
	}
	var first error
	for _, version := range versions {
		assembled.Words[words.Version] = uint32(version)
		if err = w.decode(words.Append(nil, assembled.Words)); err == nil || diag.ListOf(err)[0].Cause != diag.Invalid {
			return err
		}
		if first == nil {
			first = err
		}
	}
	return first
}

func (w *worker) parse(text []byte) error {
	w.source.Text = text
	m := &w.module
	m.Reset()
	if err := syntax.Parse(m, text, syntax.ParseOptions{File: w.options.Name}); err != nil {
		return err
	}
	if err := w.dialect.Verify(m).Err(); err != nil {
		return err
	}
	return w.transform()
}

// transform runs the passes on the text form, and leaves the direct form, verified.
func (w *worker) transform() error {
	var after func(string)
	if w.options.AfterPass != nil {
		after = func(name string) {
			w.options.AfterPass(name, func() ([]byte, error) { return syntax.Print(nil, &w.module, syntax.PrintOptions{}) })
		}
	}
	if err := w.passes.Run(&w.module, after); err != nil {
		return err
	}
	if err := mlirconvert.ToDirect(&w.module); err != nil {
		return err
	}
	return w.verifier.Verify(&w.module).Err()
}

func (w *worker) checkTarget() error {
	if w.options.TargetEnv != webGPU {
		return target.Check(&w.module, w.target).Err()
	}
	// What WebGPU can run is what can be translated.
	_, err := w.translator.Translate(w.module.Clone(), &w.wgsl)
	return err
}

func (w *worker) convert(out *sink) (_ Result, err error) {
	var text []byte
	switch m := &w.module; w.options.To {
	case WGSL:
		return w.translate(out)
	case MLIR:
		var flush func([]byte)
		if out.writer != nil {
			flush = out.write
		}
		text, err = printDirect(m, flush)
	case Binary:
		return Result{}, w.encode(out)
	default:
		var code []uint32
		if code, err = w.encoder.Encode(m, m.Root); err != nil {
			return Result{}, err
		}
		text, err = asm.Disassemble(nil, code, asm.PrintOptions{})
	}
	if err == nil {
		out.own(text)
	}
	return Result{}, err
}

func (w *worker) encode(out *sink) error {
	sections, err := w.encoder.Sections(&w.module, w.module.Root)
	if err != nil {
		return err
	}
	parts := make([][]byte, 0, len(sections))
	for _, section := range sections {
		if len(section) > 0 {
			parts = append(parts, words.Bytes(section))
		}
	}
	out.borrow(parts...)
	return nil
}

// printDirect prints a module in the direct form, which it leaves in the text form.
func printDirect(m *ir.Module, flush func([]byte)) ([]byte, error) {
	if err := mlirconvert.ToText(m, true); err != nil {
		return nil, err
	}
	return syntax.Print(nil, m, syntax.PrintOptions{Lines: true, Flush: flush})
}

func (w *worker) translate(out *sink) (Result, error) {
	unit := &w.translator.Unit
	if w.translator.AfterPass = nil; w.options.AfterPass != nil {
		w.translator.AfterPass = func(name string) {
			w.options.AfterPass(name, func() ([]byte, error) { return printDirect(unit.Printable(), nil) })
		}
		defer func() { w.translator.AfterPass = nil }()
	}
	sections, err := w.translator.Translate(&w.module, &w.wgsl)
	if err != nil {
		return Result{}, err
	}
	out.borrow(sections...)
	result := Result{Warnings: w.diagnostics(unit.Diagnostics)}
	if w.options.WGSL.Layout {
		result.Layout = new(w.translator.Layout())
	}
	return result, nil
}

func (w *worker) refusal(list diag.List) *Error {
	first := max(0, slices.IndexFunc(list, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }))
	return &Error{Diagnostics: w.diagnostics(list), cause: list[first].Cause}
}

func (w *worker) diagnostics(list diag.List) []Diagnostic {
	if w.assembled.Words != nil {
		list = w.placedInText(list)
	}
	var all []Diagnostic
	for _, r := range w.source.Reports(list) {
		all = append(all, Diagnostic(r))
	}
	return all
}

// placedInText turns positions in the assembled binary into positions in its text.
func (w *worker) placedInText(list diag.List) diag.List {
	list = slices.Clone(list)
	for i := range list {
		list[i].Pos, list[i].Notes = w.assembled.Pos(list[i].Pos), w.placedInText(list[i].Notes)
	}
	return list
}
