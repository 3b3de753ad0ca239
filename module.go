//go:build !wgslonly

package spvkit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/facade"
	"github.com/spvkit/spvkit/internal/verify"
	"github.com/spvkit/spvkit/ir"
)

// Parse reads and verifies a module in any format, for package [ir] to work on. It also runs options.Passes.
func Parse(ctx context.Context, input []byte, options Options) (*ir.Module, error) {
	options.To = Binary // which keeps the module as it is
	parsed, err := options.parse()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	// The module keeps the worker's memory and points into the input, so the one is not released and the other is copied.
	w := takeWorker(ctx, bytes.Clone(input), options.Name, &options, &parsed)
	if err := conclude(ctx, &options, []*worker{w}, []error{w.read(&options, &parsed)}); err != nil {
		return nil, err
	}
	w.Module.Poller = diag.Poller{}
	holder := new(facade.Holder)
	holder.Hold(&facade.Content{Module: w.Module, Source: w.Source})
	return (*ir.Module)(holder), nil
}

// Emit verifies a module, and writes it as [Convert] would. It leaves the module as it is.
func Emit(ctx context.Context, m *ir.Module, options Options) (Result, error) {
	code, err := binaryOf(ctx, m)
	if err != nil {
		return Result{}, err
	}
	// Reading the binary again gives the rest of the library a module in just the shape that it expects.
	report := options.OnWarning
	options.OnWarning = nil
	result, err := ConvertContext(ctx, code, options)
	places := result.Warnings
	if refusal, ok := errors.AsType[*Error](err); ok {
		places = refusal.Diagnostics
	}
	for i := range places {
		if places[i].Offset = -1; err == nil && report != nil { // the caller never sees that binary
			report(places[i])
		}
	}
	return result, err
}

// binaryOf returns the binary of a module, or its first misuse or fault.
func binaryOf(ctx context.Context, m *ir.Module) ([]byte, error) {
	if m == nil || (*facade.Holder)(m).Content() == nil {
		return nil, errors.New("the module is zero; make one with ir.NewModule or Parse")
	}
	c := (*facade.Holder)(m).Content()
	w := &worker{Job: driver.Job{Request: driver.Request{Source: c.Source, Rules: verify.Universal}, Module: *c.Clone()}}
	w.Module.Poller = diag.NewPoller(ctx)
	w.Module.InputSize = max(w.Module.InputSize, bytesPerOp*w.Module.NumOps())
	prepare := func(j *driver.Job) error {
		facade.CompleteInterfaces(&j.Module)
		return c.Fault.Err()
	}
	err := conclude(ctx, new(Options), []*worker{w}, []error{w.Run(prepare, driver.Verify, binary.Writer(binary.Unchecked(&w.validation.Encoder)))})
	return w.Output.Kept, err
}

// bytesPerOp is about what an op takes in a binary. The limits on work follow the size of the input, which a module that is built lacks.
const bytesPerOp = 16

// RunPasses runs passes in turn, and verifies the module after each. An error names its pass.
func RunPasses(ctx context.Context, m *ir.Module, passes ...ir.Pass) error {
	for _, pass := range passes {
		err := pass.Run(ctx, m)
		if err == nil {
			_, err = binaryOf(ctx, m)
		}
		if err != nil {
			return fmt.Errorf("the pass %s: %w", pass.Name, err)
		}
	}
	return nil
}

// BuiltinPass returns one of spvkit's own passes, or several, written like [Options.Passes].
// It rebuilds the module, so ops, values and types that were taken before can no longer be used.
func BuiltinPass(pipeline string) ir.Pass {
	return ir.Pass{Name: pipeline, Run: func(ctx context.Context, m *ir.Module) error {
		result, err := Emit(ctx, m, Options{To: Binary, Passes: pipeline})
		if err != nil {
			return err
		}
		rebuilt, err := Parse(ctx, result.Output, Options{})
		if err == nil {
			(*facade.Holder)(m).Hold((*facade.Holder)(rebuilt).Content())
		}
		return err
	}}
}
