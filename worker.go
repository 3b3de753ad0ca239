package spvkit

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/towgsl"
	"github.com/spvkit/spvkit/internal/verify"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A worker is a job with the steps for every format. Its memory serves the next input.
type worker struct {
	driver.Job
	readers    driver.Readers
	writers    [len(formatNames)]driver.Step
	binary     binary.Reader
	mlir       mlirSteps
	wgsl       towgsl.Writer
	validation validationSteps
	retention  retention
}

var workers = sync.Pool{New: func() any {
	w := new(worker)
	w.readers.Binary = w.binary.Read
	w.addFormats()
	return w
}}

// run reads an input and takes a step with its module.
func run(ctx context.Context, input []byte, options *Options, step func(*worker) error) (err error) {
	parsed, err := options.parse()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	w := takeWorker(ctx, input, options.Name, options, &parsed)
	defer func() { w.release(len(input), err) }()
	fault := w.read(options, &parsed)
	if fault == nil {
		fault = w.Run(func(*driver.Job) error { return step(w) })
	}
	return conclude(ctx, options, []*worker{w}, []error{fault})
}

// takeWorker returns a worker that is set up for an input. The caller releases it.
func takeWorker(ctx context.Context, input []byte, name string, options *Options, parsed *settings) *worker {
	w := workers.Get().(*worker)
	w.Request = driver.Request{Input: input, Source: diag.Source{Name: name}, Lenient: options.Lenient, VerifyEach: options.VerifyEach, AfterPass: options.AfterPass}
	w.Module.Poller = diag.NewPoller(ctx)
	w.mlir.Passes, w.mlir.Module, w.wgsl.Options = parsed.passes, options.Module, parsed.wgsl
	w.aimAt(options.TargetEnv)
	if options.To != WGSL && options.TargetEnv != webGPU {
		w.Rules = verify.Universal
	}
	w.binary.Decoder.SpillEarly = options.To == WGSL
	return w
}

func (o *Options) checkSize(j *driver.Job) error {
	if limit := cmp.Or(o.MaxInputSize, DefaultMaxInputSize); len(j.Input) > limit {
		return diag.Errorf(diag.Limit, 0, "the input has %d bytes, above the limit of %d; raise Options.MaxInputSize", len(j.Input), limit)
	}
	return nil
}

// read leaves the module in the direct form: verified, transformed and fit for the target.
func (w *worker) read(options *Options, parsed *settings) error {
	checkTarget := func(j *driver.Job) error {
		switch options.TargetEnv {
		case "":
			return nil
		case webGPU:
			return w.wgsl.Check(j)
		}
		return checkTargetEnv(j, parsed.target)
	}
	return w.Run(options.checkSize, w.readers.Read, w.mlir.Transform, checkTarget)
}

// conclude returns the error of a call, given the fault of each of its workers. If there is none it hands on the warnings.
func conclude(ctx context.Context, options *Options, team []*worker, faults []error) error {
	if stopped := ctx.Err(); stopped != nil { // a step may have taken that for a fault of the input
		return stopped
	}
	var refusal *Error
	var all []Diagnostic
	for i, w := range team {
		list := w.Warnings
		if faults[i] != nil {
			list = append(list, diag.ListOf(faults[i])...)
		}
		for j, d := range list {
			if d.Severity == diag.Warning && options.WarningsAsErrors {
				list[j].Severity = diag.Error
			}
			if list[j].Severity == diag.Error && refusal == nil {
				refusal = &Error{cause: d.Cause}
			}
		}
		all = append(all, w.diagnostics(list)...)
	}
	if refusal != nil {
		refusal.Diagnostics = all
		return refusal
	}
	for i := 0; options.OnWarning != nil && i < len(all); i++ {
		options.OnWarning(all[i])
	}
	return nil
}

// result returns what a worker has written.
func (w *worker) result(options *Options) Result {
	result := Result{Output: w.Output.Kept, Warnings: w.diagnostics(w.Warnings)}
	if options.To != WGSL {
		return result
	}
	for _, s := range w.wgsl.Missing() {
		result.Missing = append(result.Missing, Source{Slot: Slot(s.Slot), PushConstants: s.PushConstants, DrawParameters: s.DrawParameters})
	}
	if options.WGSL.Layout {
		result.Layout = new(w.wgsl.Layout())
	}
	return result
}

// release lets go of the caller's data, and keeps the worker for the next call if it is sound and
// not too large. Whatever has grown until it met a limit may not show in the footprint.
func (w *worker) release(inputSize int, err error) {
	if !w.Crashed && !errors.Is(err, ErrLimit) && w.retention.allows(inputSize, w.footprint()) {
		w.Request, w.Module.Poller, w.mlir.Passes, w.wgsl.Options = driver.Request{}, diag.Poller{}, nil, unit.Options{}
		workers.Put(w)
	}
}

// footprint returns the bytes of the module, the text and the validator's listing that w holds. Its other memory is in proportion to those.
func (w *worker) footprint() int {
	return w.Module.Footprint() + w.wgsl.Footprint() + w.validation.Footprint()
}

func (w *worker) diagnostics(list diag.List) (all []Diagnostic) {
	for _, r := range w.Reports(list) {
		all = append(all, Diagnostic{Severity(r.Severity), r.File, r.Offset, r.Line, r.Column, r.Message, r.SourceLine, r.Detail.VUID, Origin(r.Detail.Origin)})
	}
	return all
}
