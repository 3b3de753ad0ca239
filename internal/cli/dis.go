package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver/assembly"
)

func disCommand() *cli.Command {
	var options asm.PrintOptions
	return &cli.Command{
		Name:        "dis",
		Usage:       "print a binary as assembly, like spirv-dis, without verifying it",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit dis sky.frag.spv\n   spvkit dis --raw-id --offsets -o sky.spvasm sky.frag.spv",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`", DefaultText: "standard output", TakesFile: true},
			&cli.BoolFlag{Name: "raw-id", Destination: &options.RawIDs, Usage: "print ids as numbers, not as friendly names"},
			&cli.BoolFlag{Name: "no-header", Destination: &options.NoHeader, Usage: "leave out the comments that show the header"},
			&cli.BoolFlag{Name: "no-indent", Destination: &options.NoIndent, Usage: "start each instruction at the margin"},
			&cli.BoolFlag{Name: "offsets", Destination: &options.Offsets, Usage: "show the byte offset of each instruction"},
			&cli.BoolFlag{Name: "comment", Destination: &options.Comments, Usage: "add headings, and show decorations beside what they decorate"},
			&cli.BoolFlag{Name: "nested-indent", Destination: &options.Nested, Usage: "indent blocks by their place in structured control flow"},
			&cli.BoolFlag{Name: "reorder-blocks", Destination: &options.Reorder, Usage: "print blocks in the order of structured control flow"},
			&cli.BoolFlag{Name: "handle-unknown-opcodes", Destination: &options.KeepUnknown, Usage: "print an unknown instruction as OpUnknown and its words"},
			&cli.BoolFlag{Name: "color", Destination: &options.Color, Usage: "print in colour", DefaultText: "on a terminal"},
			&cli.BoolFlag{Name: "no-color", Usage: "print without colour"},
			overwriteFlag(), maxInputFlag(),
		},
		Action: func(_ context.Context, command *cli.Command) error { return runDis(command, options) },
	}
}

func runDis(command *cli.Command, options asm.PrintOptions) error {
	out := &output{path: command.String("output")}
	options.Terminal = out.isTerminal()
	out.printable = options.Terminal
	options.Color = (options.Color || options.Terminal && useColour()) && !command.Bool("no-color")
	return filter(command, out, func(_ *diag.Source, content []byte) ([]byte, error) {
		return assembly.Disassemble(content, options)
	})
}
