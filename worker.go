package spvkit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/assembly"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/driver/towgsl"
	"github.com/spvkit/spvkit/internal/target"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A worker is a job with the steps for every format. Its memory serves the next input.
type worker struct {
	driver.Job
	readers   driver.Readers
	writers   [len(formatNames)]driver.Step
	binary    binary.Reader
	mlir      mlirtext.Steps
	wgsl      towgsl.Writer
	retention retention
}

var workers = sync.Pool{New: func() any {
	w, writer := new(worker), new(binary.Writer)
	w.readers = driver.Readers{Binary: w.binary.Read, Assembly: assembly.Reader(&w.binary), MLIR: w.mlir.Parse}
	w.writers = [...]driver.Step{WGSL: w.wgsl.Write, Binary: writer.Write, Assembly: assembly.Writer(writer), MLIR: mlirtext.Write}
	w.wgsl.Dump = mlirtext.Dump
	return w
}}

// run reads, transforms and verifies an input, and calls finish with the module in the direct form.
func run(ctx context.Context, input []byte, options *Options, finish func(*worker) error) (err error) {
	parsed, err := options.parse()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	w := workers.Get().(*worker)
	defer func() { w.release(len(input), err) }()
	w.Request = driver.Request{Input: input, Source: diag.Source{Name: options.Name}, VerifyEach: options.VerifyEach, AfterPass: options.AfterPass}
	w.Module.Poller = diag.NewPoller(ctx)
	w.mlir.Passes, w.wgsl.Options = parsed.passes, parsed.wgsl
	w.binary.Decoder.SpillEarly = options.To == WGSL
	checkSize := func(*driver.Job) error {
		if limit := cmp.Or(options.MaxInputSize, DefaultMaxInputSize); len(input) > limit {
			return diag.Errorf(diag.Limit, 0, "the input has %d bytes, above the limit of %d; raise Options.MaxInputSize", len(input), limit)
		}
		return nil
	}
	checkTarget := func(j *driver.Job) error {
		switch options.TargetEnv {
		case "":
			return nil
		case webGPU:
			return w.wgsl.Check(j)
		}
		return target.Check(&j.Module, parsed.target).Err()
	}
	err = w.Run(checkSize, w.readers.Read, w.mlir.Transform, checkTarget, func(*driver.Job) error { return finish(w) })
	if stopped := ctx.Err(); stopped != nil { // a step may have taken that for a fault of the input
		return stopped
	}
	if err != nil {
		return w.refusal(diag.ListOf(err))
	}
	return nil
}

// release lets go of the caller's data, and keeps the worker for the next call if it is sound and
// not too large. Whatever has grown until it met a limit may not show in the footprint.
func (w *worker) release(inputSize int, err error) {
	if !w.Crashed && !errors.Is(err, ErrLimit) && w.retention.allows(inputSize, w.footprint()) {
		w.Request, w.Module.Poller, w.mlir.Passes, w.wgsl.Options = driver.Request{}, diag.Poller{}, nil, unit.Options{}
		workers.Put(w)
	}
}

// footprint returns the bytes of the module and the text that w holds. Its other memory is in proportion to those.
func (w *worker) footprint() int { return w.Module.Footprint() + w.wgsl.Footprint() }

func (w *worker) refusal(list diag.List) *Error {
	first := max(0, slices.IndexFunc(list, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }))
	return &Error{Diagnostics: w.diagnostics(list), cause: list[first].Cause}
}

func (w *worker) diagnostics(list diag.List) (all []Diagnostic) {
	for _, r := range w.Reports(list) {
		all = append(all, Diagnostic{Severity(r.Severity), r.File, r.Offset, r.Line, r.Column, r.Message, r.SourceLine})
	}
	return all
}
