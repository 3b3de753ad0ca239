// Package spvkit reads, verifies, transforms and writes SPIR-V as a binary, as
// assembly and as MLIR's SPIR-V dialect, and translates it to WGSL.
//
// Every function tells the format of its input from the content, leaves the
// input as it is, and is safe for concurrent use. An input that is refused
// gives an [*Error].
//
// The functions that take a [context.Context] stop soon after it ends, in any stage
// of the work. They then return the context's error and no result.
package spvkit

import (
	"cmp"
	"context"
	"io"

	"github.com/spvkit/spvkit/layout"
)

// Result is a converted module.
type Result struct {
	Output []byte
	// Layout tells a host how to bind the WGSL. It is set if WGSLOptions.Layout asks for it.
	Layout *layout.File
	// Warnings lists each approximation, and each choice that the host must know of.
	Warnings []Diagnostic
	// Missing lists the resources that WGSLOptions names and that the input does not declare, without
	// element and role. That is a slip, unless the options are shared with other shaders.
	Missing []Source
}

// Convert verifies a module and writes it in the format options.To.
func Convert(input []byte, options Options) (Result, error) {
	return convert(context.Background(), nil, input, &options)
}

// ConvertContext is [Convert] that stops when ctx ends.
func ConvertContext(ctx context.Context, input []byte, options Options) (Result, error) {
	return convert(ctx, nil, input, &options)
}

// ConvertTo is Convert for an output that goes to w, and not to Result.Output. It
// takes less memory. After an error, w may have been given the start of the output.
// If w fails, the error is that of w.
func ConvertTo(w io.Writer, input []byte, options Options) (Result, error) {
	return convert(context.Background(), w, input, &options)
}

// ConvertToContext is [ConvertTo] that stops when ctx ends. It does not interrupt a Write that is under way.
func ConvertToContext(ctx context.Context, w io.Writer, input []byte, options Options) (Result, error) {
	return convert(ctx, w, input, &options)
}

func convert(ctx context.Context, out io.Writer, input []byte, options *Options) (result Result, err error) {
	var writeErr error
	if options.To == WGSL && options.TargetEnv == webGPU {
		options.TargetEnv = "" // the translation is that check
	}
	err = run(ctx, input, options, func(w *worker) error {
		w.Output.Writer = out
		if err := w.writers[options.To](&w.Job); err != nil {
			return err
		}
		result, writeErr = w.result(options), w.Output.Err
		return nil
	})
	if err = cmp.Or(err, writeErr); err != nil {
		return Result{}, err
	}
	return result, nil
}

// Verify checks that spvkit can take a module, and that it is valid: by the rules of SPIR-V and those that all graphics
// APIs share, and on some device of options.TargetEnv if that is set. [Validate] gives spirv-val's verdict instead.
func Verify(input []byte, options Options) error {
	return VerifyContext(context.Background(), input, options)
}

// VerifyContext is [Verify] that stops when ctx ends.
func VerifyContext(ctx context.Context, input []byte, options Options) error {
	options.To = WGSL // which has the strictest rules
	return run(ctx, input, &options, func(w *worker) error { return w.validate(&options) })
}
