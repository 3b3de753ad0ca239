// Command custom-pass reads a binary from standard input, has all that samples at an implicit level
// sample the first level instead, and writes the binary to standard output.
package main

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

// One loop takes every such instruction: with a comparison or without, projective or not, sparse or not.
var firstLevel = ir.Pass{Name: "first-level", Run: func(_ context.Context, m *ir.Module) error {
	for op := range m.Ops() {
		if sample, ok := op.AsImplicitLod(); ok {
			sample.Remove(spirv.ImageOperandsBias | spirv.ImageOperandsMinLod)
			sample.Set(ir.Lod(ir.Before(op).Float(0)))
		}
	}
	return nil
}}

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	m, err := spvkit.Parse(ctx, input, spvkit.Options{Name: "<stdin>"})
	if err != nil {
		return err
	}
	// The built-in pass drops the biases that nothing uses any more.
	if err := spvkit.RunPasses(ctx, m, firstLevel, spvkit.BuiltinPass("cse")); err != nil {
		return err
	}
	result, err := spvkit.Emit(ctx, m, spvkit.Options{To: spvkit.Binary})
	if err == nil {
		_, err = os.Stdout.Write(result.Output)
	}
	return err
}
