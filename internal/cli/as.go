package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

func asCommand() *cli.Command {
	return &cli.Command{
		Name:        "as",
		Usage:       "assemble text to a binary, like spirv-as, without verifying it",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit as -o sky.spv sky.spvasm\n   spvkit as --target-env vulkan1.1 -o sky.spv sky.spvasm",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "out.spv", Usage: "write to `PATH`; - is standard output", TakesFile: true},
			&cli.StringFlag{
				Name: "target-env", Usage: "give the module the newest version of `ENV`: " + environmentNames,
				DefaultText: `the text's "; Version:" comment, else spv1.6`,
			},
			&cli.BoolFlag{Name: "preserve-numeric-ids", Usage: "make %7 the id 7, and give other ids the gaps"},
			overwriteFlag(), maxInputFlag(),
		},
		Action: runAs,
	}
}

func runAs(_ context.Context, command *cli.Command) error {
	options := asm.Options{PreserveNumericIDs: command.Bool("preserve-numeric-ids")}
	if name := command.String("target-env"); command.IsSet("target-env") {
		if options.Version = versionOfEnvironment(name); options.Version == 0 {
			return usagef("unknown target %q; the targets are %s", name, environmentNames)
		}
	}
	return filter(command, &output{path: command.String("output"), binary: true}, func(source *diag.Source, content []byte) ([]byte, error) {
		if words.IsBinary(content) {
			return nil, diag.Errorf(diag.Invalid, 0, "it is a SPIR-V binary already; 'spvkit dis' prints its text")
		}
		source.Text = input.Text(content)
		result, err := asm.Assemble(source.Text, options)
		if err != nil {
			return nil, explainNoAssembly(content, err)
		}
		return words.Append(nil, result.Words), nil
	})
}

// explainNoAssembly returns what else content is, if it is no assembly at all, and otherwise err.
func explainNoAssembly(content []byte, err error) error {
	if foreign := input.Foreign(content); foreign != nil {
		return foreign
	}
	if format, _, unknown := input.Detect(content, diag.Poller{}); unknown == nil && format != input.Assembly {
		return diag.Errorf(diag.Invalid, 0, "it is SPIR-V, but no assembly; 'spvkit convert --to spv' takes every form")
	}
	return err
}

const environmentNames = "spv1.0 to spv1.6, vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, opencl1.2 to opencl2.2, or opengl4.0 to opengl4.5"

// versionOfEnvironment returns the newest version that an environment of spirv-as takes, or zero.
func versionOfEnvironment(name string) spirv.Version {
	if strings.HasPrefix(name, "opencl") {
		name = strings.TrimSuffix(name, "embedded")
	}
	switch name {
	case "spv1.0", "vulkan1.0", "opencl1.2", "opencl2.0", "opencl2.1", "opengl4.0", "opengl4.1", "opengl4.2", "opengl4.3", "opengl4.5":
		return spirv.Version1_0
	case "spv1.1":
		return spirv.Version1_1
	case "spv1.2", "opencl2.2":
		return spirv.Version1_2
	case "spv1.3", "vulkan1.1":
		return spirv.Version1_3
	case "spv1.4", "vulkan1.1spv1.4":
		return spirv.Version1_4
	case "spv1.5", "vulkan1.2":
		return spirv.Version1_5
	case "spv1.6", "vulkan1.3", "vulkan1.4":
		return spirv.Version1_6
	}
	return 0
}
