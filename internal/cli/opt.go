package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/pass"
)

type optTool struct {
	mlirTool
	passes    passFlags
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
	if t.mlir.Passes, err = pass.Parse(t.passes.pipeline()); err != nil {
		return usageError{err}
	}
	watch := t.passes.watch()
	if t.job.VerifyEach = t.passes.verifyEach; watch != nil {
		t.job.AfterPass = watch.afterPass
	}
	route := []driver.Step{t.mlir.Parse}
	if t.roundTrip {
		route = append(route, mlirtext.CheckRoundTrip)
	}
	if len(t.mlir.Passes) > 0 {
		route = append(route, t.mlir.RunPasses, t.mlir.Verify)
	}
	err = t.run(command, append(route, t.mlir.Print, endWithEmptyLine)...)
	os.Stderr.Write(watch.finish())
	return err
}

// endWithEmptyLine ends the output as mlir-opt does.
func endWithEmptyLine(j *driver.Job) error {
	j.Output.Kept = append(j.Output.Kept, '\n')
	return nil
}
