package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"unicode"
	"unicode/utf16"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/option"
)

func reflectCommand() *cli.Command {
	return &cli.Command{
		Name:        "reflect",
		Usage:       "show a module's entry points, inputs and outputs, resources, buffer layouts and requirements",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit reflect sky.frag.spv\n   spvkit reflect --json -o sky.json sky.frag.spv",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "write JSON instead of a table"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`", DefaultText: "standard output", TakesFile: true},
			&cli.StringSliceFlag{Name: "spec", Usage: "describe the module with a specialization constant set: `ID=VALUE`"},
			moduleFlag(), lenientFlag(), overwriteFlag(), maxInputFlag(),
		},
		Action: runReflect,
	}
}

func runReflect(_ context.Context, command *cli.Command) error {
	options := spvkit.Options{MaxInputSize: maxInput(command), Module: command.String("module"), Lenient: command.Bool("lenient")}
	options.OnWarning = func(d spvkit.Diagnostic) { os.Stderr.Write(appendDiagnostics(nil, []spvkit.Diagnostic{d})) }
	for _, value := range command.StringSlice("spec") {
		if err := option.Named("spec").Set(&options.WGSL, value); err != nil {
			return usagef("--spec %s: %v", value, err)
		}
	}
	return filter(command, &output{path: command.String("output")}, func(source *diag.Source, content []byte) ([]byte, error) {
		options.Name = source.Name
		module, err := spvkit.Reflect(content, options)
		switch {
		case err != nil:
			return nil, err
		case command.Bool("json"):
			return printableJSON(module)
		}
		return []byte(module.String()), nil
	})
}

// printableJSON leaves the angle brackets of type names as they are, and
// escapes the control characters that JSON itself allows in a string.
func printableJSON(value any) ([]byte, error) {
	var plain, safe bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	for _, c := range plain.String() {
		if c == '\n' || unicode.IsGraphic(c) {
			safe.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.Bytes(), nil
}
