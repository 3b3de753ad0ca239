package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:        "verify",
		Usage:       "check modules, and print only what is wrong",
		ArgsUsage:   "INPUT...",
		Description: "Examples:\n\n   spvkit verify sky.frag.spv\n   spvkit verify --target-env webgpu shaders/",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target-env", Usage: "also check that the module runs on `ENV`: vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, or webgpu"},
			moduleFlag(), lenientFlag(), werrorFlag(), maxInputFlag(),
		},
		Action: runVerify,
	}
}

func runVerify(_ context.Context, command *cli.Command) error {
	options := spvkit.Options{TargetEnv: command.String("target-env"), MaxInputSize: maxInput(command), Lenient: command.Bool("lenient"), WarningsAsErrors: command.Bool("werror")}
	options.Module = command.String("module")
	if err := options.Validate(); err != nil {
		return usageError{err}
	}
	jobs, _, err := findJobs(command.Args().Slice(), "")
	if err != nil {
		return err
	}
	return runJobs(jobs, options.MaxInputSize, func(j *job, content []byte) ([]byte, error) {
		options := options
		options.Name = displayName(j.path)
		var warnings []spvkit.Diagnostic
		options.OnWarning = func(d spvkit.Diagnostic) { warnings = append(warnings, d) }
		err := spvkit.Verify(content, options)
		return appendDiagnostics(nil, warnings), err
	})
}
