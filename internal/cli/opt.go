package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/pass"
)

type optTool struct {
	mlirTool
	passes    passFlags
	dumps     dumpFlags
	roundTrip bool
}

func optCommand() *cli.Command {
	t := new(optTool)
	own := []cli.Flag{
		&cli.BoolFlag{Name: "verify-roundtrip", Destination: &t.roundTrip, Usage: "check that the input, once printed, reads back the same"},
		&cli.GenericFlag{Name: "p", Value: &passFlag{all: &t.passes}, Hidden: true}, // short for --pass-pipeline
		&cli.BoolFlag{Name: "dump-pass-pipeline", Usage: "print the passes to standard error before they run"},
		&cli.BoolFlag{Name: "list-passes", Usage: "list the passes, and exit"},
		&cli.BoolFlag{Name: "show-dialects", Usage: "list the dialects whose ops are checked, and exit"},
		&cli.BoolFlag{Name: "mlir-disable-diagnostic-notes", Destination: &t.noNotes, Usage: "report no notes"},
		&cli.StringFlag{Name: "mlir-diagnostic-verbosity-level", Value: "remarks", Usage: "report up to `LEVEL`: errors, warnings or remarks"},
	}
	inert := inertFlags("mlir-pass-pipeline-local-reproducer mlir-pass-statistics mlir-print-ir-module-scope mlir-very-unsafe-disable-verifier-on-parsing",
		"mlir-pass-pipeline-crash-reproducer mlir-pass-statistics-display")
	return &cli.Command{
		Name:        "opt",
		Usage:       "verify MLIR text and run passes on it, like mlir-opt",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit opt --inline --canonicalize kernel.mlir\n   spvkit opt --split-input-file --verify-diagnostics test.mlir",
		Flags:       slices.Concat(t.flags(splitMarker), own, t.dumps.flags(), t.passes.flags(), inert),
		Action:      t.runOpt,
	}
}

func (t *optTool) runOpt(_ context.Context, command *cli.Command) (err error) {
	switch level := command.String("mlir-diagnostic-verbosity-level"); {
	case command.Bool("show-dialects"):
		_, err = fmt.Println("Available Dialects: builtin,func,spirv")
		return err
	case command.Bool("list-passes"):
		return listPasses()
	case level == "errors":
		t.onlyErrors = true
	case level != "warnings" && level != "remarks":
		return usagef("--mlir-diagnostic-verbosity-level takes 'errors', 'warnings' or 'remarks', not %q", level)
	}
	if t.mlir.Passes, err = pass.Parse(t.passes.pipeline()); err != nil {
		return usageError{err}
	}
	if command.Bool("dump-pass-pipeline") {
		fmt.Fprintf(os.Stderr, "Pass Manager with %d passes:\n%s\n", len(t.mlir.Passes), t.passes.pipeline())
	}
	runPasses := driver.Step(t.mlir.RunPasses)
	if t.dumps.isSet() {
		t.dumps.afterAll, t.passes.print = t.passes.print, false
		runPasses = t.dumps.around(&t.mlir)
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
		route = append(route, runPasses, t.mlir.Verify)
	}
	err = t.run(command, append(route, t.mlir.Print, endWithEmptyLine)...)
	os.Stderr.Write(watch.finish())
	return err
}

func listPasses() error {
	var text []byte
	for _, name := range pass.Names() {
		text = fmt.Appendf(text, "  --%-40s- %s\n", name, pass.Summary(name))
	}
	_, err := os.Stdout.Write(text)
	return err
}

// endWithEmptyLine ends the output as mlir-opt does.
func endWithEmptyLine(j *driver.Job) error {
	j.Output.Kept = append(j.Output.Kept, '\n')
	return nil
}
