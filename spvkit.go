// Package spvkit reads, verifies, transforms and writes SPIR-V as a binary, as
// assembly and as MLIR's SPIR-V dialect, and translates it to WGSL.
//
// Every function tells the format of its input from the content, leaves the
// input as it is, and is safe for concurrent use. An input that is refused
// gives an [*Error].
package spvkit

import "github.com/spvkit/spvkit/layout"

// Result is a converted module.
type Result struct {
	Output []byte
	// Layout tells a host how to bind the WGSL. It is set if WGSLOptions.Layout asks for it.
	Layout *layout.File
	// Warnings lists each approximation, and each choice that the host must know of.
	Warnings []Diagnostic
}

// Convert verifies a module and writes it in the format options.To.
func Convert(input []byte, options Options) (Result, error) {
	var result Result
	err := run(input, &options, func(w *worker) (err error) {
		result, err = w.convert()
		return err
	})
	return result, err
}

// Verify checks a module against the specification, and against options.TargetEnv if that is set.
func Verify(input []byte, options Options) error {
	return run(input, &options, func(*worker) error { return nil })
}
