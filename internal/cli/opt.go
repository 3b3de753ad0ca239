package cli

import (
	"bytes"
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/pass"
)

type optTool struct {
	mlirTool
	passes    passFlags
	pipeline  pass.Pipeline
	watch     *passWatch
	roundTrip bool
}

func optCommand() *cli.Command {
	t := new(optTool)
	roundTrip := &cli.BoolFlag{Name: "verify-roundtrip", Destination: &t.roundTrip, Usage: "check that the input, once printed, reads back the same"}
	return &cli.Command{
		Name:        "opt",
		Usage:       "verify MLIR text and run passes on it, like mlir-opt",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit opt --inline --canonicalize kernel.mlir\n   spvkit opt --split-input-file --verify-diagnostics test.mlir",
		Flags:       append(append(t.flags(splitMarker), roundTrip), t.passes.flags()...),
		Action:      t.runOpt,
	}
}

func (t *optTool) runOpt(_ context.Context, command *cli.Command) (err error) {
	if t.pipeline, err = pass.Parse(t.passes.pipeline()); err != nil {
		return usageError{err}
	}
	t.watch = t.passes.watch()
	err = t.run(command, t.optimize)
	os.Stderr.Write(t.watch.finish())
	return err
}

func (t *optTool) optimize(dst, chunk []byte) ([]byte, error) {
	err := t.parse(chunk)
	if err == nil && t.roundTrip {
		err = checkRoundTrip(&t.module)
	}
	if err == nil && len(t.pipeline) > 0 {
		err = t.transform()
	}
	if err != nil {
		return nil, err
	}
	dst, err = syntax.Print(dst, &t.module, t.printing)
	return append(dst, '\n'), err
}

func (t *optTool) transform() error {
	m := &t.module
	var after func(string)
	if t.watch != nil {
		after = func(name string) {
			t.watch.afterPass(name, func() ([]byte, error) { return syntax.Print(nil, m, t.printing) })
		}
	}
	if err := t.pipeline.Run(m, after); err != nil {
		return err
	}
	return t.verifier.Verify(m).Err()
}

// checkRoundTrip prints m in both forms, and checks that each is read back as what it says.
func checkRoundTrip(m *ir.Module) error {
	for _, form := range [...]syntax.PrintOptions{{}, {Generic: true}} {
		first, err := syntax.Print(nil, m, form)
		if err != nil {
			return err
		}
		var second []byte
		again := ir.NewModule()
		if err = syntax.Parse(again, first, syntax.ParseOptions{NoImplicitModule: true}); err == nil {
			second, err = syntax.Print(nil, again, form)
		}
		if err != nil {
			return diag.Errorf(diag.Internal, m.Pos(m.Root), "failed to parse the printed module back: %v", err)
		}
		if !bytes.Equal(first, second) {
			return diag.Errorf(diag.Internal, m.Pos(m.Root), "roundTrip testing roundtripped module differs from reference")
		}
	}
	return nil
}
