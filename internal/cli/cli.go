// Package cli is the spvkit command: one file for each subcommand, on shared
// ways to read inputs, write outputs and report.
//
// It assumes that it is the whole process: it exits on signals, and writes to the standard streams.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
)

var builders = [...]struct {
	name  string
	build func() *cli.Command
}{
	{"convert", convertCommand},
	{"verify", verifyCommand},
	{"val", valCommand},
	{"reflect", reflectCommand},
	{"as", asCommand},
	{"dis", disCommand},
	{"opt", optCommand},
	{"translate", translateCommand},
}

// commands returns the command that a command line starts with, or else all.
// Setting up the flags of all takes longer than translating a small shader.
func commands(args []string) (all []*cli.Command) {
	for _, b := range builders {
		if len(args) > 1 && args[1] == b.name {
			return []*cli.Command{b.build()}
		}
	}
	for _, b := range builders {
		all = append(all, b.build())
	}
	return all
}

// The exit statuses.
const (
	exitRefused = 1
	exitUsage   = 2
)

// errRefused ends a command that has reported what is wrong with an input.
var errRefused = errors.New("an input was refused")

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs a command line and returns the exit status.
func Main(args []string) int {
	root := &cli.Command{
		Name:                            "spvkit",
		Usage:                           "read, verify, transform and write SPIR-V, and translate it to WGSL",
		Description:                     "Examples:\n\n   spvkit convert sky.frag.spv\n   spvkit convert --layout -o out/ shaders/\n   spvkit reflect sky.frag.spv",
		Version:                         version(),
		Commands:                        commands(args),
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) { completion.Hidden = false },
		Suggest:                         true,
		ExitErrHandler:                  func(context.Context, *cli.Command, error) {},
		Action:                          unknownCommand,
	}
	name := root.Name
	for _, command := range append(root.Commands, root) {
		command.DisableSliceFlagSeparator = true
		command.OnUsageError = func(_ context.Context, _ *cli.Command, err error, _ bool) error { return usageError{err} }
		if len(args) > 1 && args[1] == command.Name {
			name += " " + command.Name
		}
	}

	err := root.Run(context.Background(), args)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errRefused):
		return exitRefused
	case errors.As(err, new(usageError)), errors.As(err, new(cli.ExitCoder)):
		fmt.Fprintf(os.Stderr, "%s: %s\nRun '%[1]s --help' for usage.\n", name, diag.Printable(err.Error()))
		return exitUsage
	}
	fmt.Fprintf(os.Stderr, "%s: error: %s\n", name, diag.Printable(err.Error()))
	return exitRefused
}

func unknownCommand(_ context.Context, root *cli.Command) error {
	if !root.Args().Present() {
		return usagef("name a command, as in 'spvkit convert shader.spv'")
	}
	return usagef("unknown command %q; did you mean %q?", root.Args().First(), cli.SuggestCommand(root.Commands, root.Args().First()))
}

// release is the version of a release archive. The linker sets it.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
