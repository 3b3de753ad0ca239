// Package towgsl has the driver's steps for WGSL. They assume a verified module in the direct form.
package towgsl

import (
	"errors"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/layout"
)

// A Writer holds the options of the steps, and keeps their memory between modules.
type Writer struct {
	Options unit.Options
	// Dump spells a module between two passes, for Job.AfterPass. Without it there is no text.
	Dump func(*ir.Module) ([]byte, error)

	translator  wgsl.Translator
	largestCopy int // the footprint of the largest module that Check has translated
}

// Write translates the module, which it uses up.
func (w *Writer) Write(j *driver.Job) error {
	defer w.watch(j)()
	_, err := w.translator.Translate(&j.Module, j.CallGraph(), &w.Options)
	return w.deliver(j, err == nil)
}

// A Stage is one module of a pipeline.
type Stage struct {
	*Writer
	Job *driver.Job
}

// WritePipeline is Write for modules that must agree. It puts the error of each into faults.
func WritePipeline(stages []Stage, faults []error) {
	translators := make([]*wgsl.Translator, len(stages))
	for i, s := range stages {
		defer s.watch(s.Job)()
		translators[i] = &s.translator
		s.translator.Unit.Reset(&s.Job.Module, s.Job.CallGraph(), &s.Options)
		s.translator.Unit.Name = s.Job.Source.Name
	}
	translated := wgsl.TranslatePipeline(translators...)
	for i, s := range stages {
		faults[i] = s.deliver(s.Job, translated)
	}
}

// watch has the translator do after each pass what a job asks, until stop is called.
func (w *Writer) watch(j *driver.Job) (stop func()) {
	t := &w.translator
	if t.VerifyEach = j.VerifyEach; j.AfterPass == nil {
		return func() {}
	}
	t.AfterPass = func(name string) { j.AfterPass(name, w.dump) }
	return func() { t.AfterPass = nil }
}

// deliver gives a job its text and its warnings, or returns why it is refused.
func (w *Writer) deliver(j *driver.Job, translated bool) error {
	t := &w.translator
	list := t.Unit.Diagnostics
	if list.Err() == nil {
		if j.Warnings = append(j.Warnings, list...); translated {
			j.Output.Copy(t.Text...)
		}
		return nil
	}
	for _, source := range t.Missing() { // a slip in one of these may be the cause
		list = append(list, diag.Diagnostic{Severity: diag.Note, Message: "an option names the resource " + source.String() + ", which this input does not have"})
	}
	return list
}

func (w *Writer) dump() (text []byte, err error) {
	if w.Dump == nil {
		return nil, errors.ErrUnsupported
	}
	// Job.AfterPass must not see the panic of a poller.
	err = new(driver.Job).Run(func(*driver.Job) (err error) {
		text, err = w.Dump(w.translator.Unit.Printable())
		return err
	})
	return text, err
}

// Missing returns the resources that the options name, and that the module of the last Write does not declare.
func (w *Writer) Missing() []unit.Source { return w.translator.Missing() }

// Layout returns the layout file of the last Write.
func (w *Writer) Layout() layout.File { return w.translator.Layout() }

// Footprint returns the bytes that w keeps for text and for copies of modules.
func (w *Writer) Footprint() int { return w.translator.Footprint() + w.largestCopy }

// Check refuses a module that WebGPU cannot run, which is one that cannot be translated. It leaves the module as it is.
func (w *Writer) Check(j *driver.Job) error {
	w.translator.VerifyEach = j.VerifyEach
	m := j.Module.Clone()
	_, err := w.translator.Translate(m, j.CallGraph(), &w.Options)
	w.largestCopy = max(w.largestCopy, m.Footprint())
	m.Poller = diag.Poller{} // the translator keeps m, and must not keep the caller's context
	if err == nil {
		j.Warnings = append(j.Warnings, w.translator.Unit.Diagnostics...)
	}
	return err
}
