package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/option"
)

const wgslCategory = "WGSL"

func wgslFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.BoolFlag{Category: wgslCategory, Name: "layout", Usage: "also write the layout file, as OUTPUT.json"},
		&cli.BoolFlag{Category: wgslCategory, Name: "pipeline", Usage: "translate the inputs as stages that share bind groups, so that they agree"},
		&cli.StringSliceFlag{Category: wgslCategory, Name: "bindings", Usage: "read a value of --bind from each line of `FILE`"},
	}
	for _, o := range option.WGSL {
		switch o.Kind {
		case option.Switch:
			flags = append(flags, &cli.BoolFlag{Category: wgslCategory, Name: o.Name, Usage: o.Usage})
		case option.Single:
			flags = append(flags, &cli.StringFlag{Category: wgslCategory, Name: o.Name, Usage: o.Usage, Value: o.Default})
		case option.List:
			flags = append(flags, &cli.StringSliceFlag{Category: wgslCategory, Name: o.Name, Usage: o.Usage})
		}
	}
	return flags
}

func refuseWGSLFlags(command *cli.Command) error {
	for _, flag := range command.Flags {
		if f, ok := flag.(cli.CategorizableFlag); ok && f.GetCategory() == wgslCategory && flag.IsSet() {
			return usagef("--%s is for WGSL output only", flag.Names()[0])
		}
	}
	return nil
}

// valuesOf returns what the command line gives an option. A switch that is on has one empty value.
func valuesOf(command *cli.Command, o option.Option[spvkit.WGSLOptions]) []string {
	switch {
	case o.Kind == option.List:
		return command.StringSlice(o.Name)
	case o.Kind == option.Single && command.IsSet(o.Name):
		return []string{command.String(o.Name)}
	case o.Kind == option.Switch && command.Bool(o.Name):
		return []string{""}
	}
	return nil
}

func wgslOptions(command *cli.Command) (spvkit.WGSLOptions, error) {
	options := spvkit.WGSLOptions{Layout: command.Bool("layout")}
	for _, path := range command.StringSlice("bindings") { // first, so that --bind wins
		if err := addBindingsFile(&options, path); err != nil {
			return options, usagef("--bindings %s: %v", path, err)
		}
	}
	for _, o := range option.WGSL {
		for _, value := range valuesOf(command, o) {
			if err := o.Set(&options, value); err != nil {
				return options, usagef("--%s %s: %v", o.Name, value, err)
			}
		}
	}
	return options, nil
}

func addBindingsFile(o *spvkit.WGSLOptions, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return withoutPath(err)
	}
	for i, line := range strings.Split(string(input.Text(data)), "\n") {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
			continue
		}
		if err := option.Named("bind").Set(o, line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}
