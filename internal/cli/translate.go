package cli

import (
	"context"
	"slices"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
)

type translateTool struct {
	mlirTool
	reader binary.Reader
	writer binary.Writer
}

func translateCommand() *cli.Command {
	const category = "Translations; give one"
	t := new(translateTool)
	return &cli.Command{
		Name:        "translate",
		Usage:       "turn MLIR text into a binary or back, like mlir-translate",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit translate --deserialize-spirv sky.frag.spv\n   spvkit translate --no-implicit-module --serialize-spirv -o kernel.spv kernel.mlir",
		Flags: append(t.flags(""),
			&cli.BoolFlag{Category: category, Name: "serialize-spirv", Destination: &t.writesBinary, Usage: "write a spirv.module as a binary"},
			&cli.BoolFlag{Category: category, Name: "deserialize-spirv", Destination: &t.readsBinary, Usage: "print a binary as a spirv.module"},
			&cli.BoolFlag{Category: category, Name: "test-spirv-roundtrip", Usage: "serialize, then deserialize"},
			&cli.BoolFlag{Category: category, Name: "test-spirv-roundtrip-debug", Usage: "serialize with the lines of the ops, then deserialize"},
			&cli.StringFlag{Name: "spirv-save-validation-files-with-prefix", Destination: &t.savePrefix, Usage: "also write each binary to `PREFIX`N.spv", TakesFile: true},
		),
		Action: t.runTranslate,
	}
}

func (t *translateTool) runTranslate(_ context.Context, command *cli.Command) error {
	withLines := command.Bool("test-spirv-roundtrip-debug")
	serialize := []driver.Step{t.mlir.Parse, mlirtext.ToSerialize, t.writer.Write, t.save}
	roundTrip := slices.Concat(serialize, []driver.Step{t.readBack, t.mlir.Print})
	var chosen [][]driver.Step
	for _, translation := range [...]struct {
		given bool
		route []driver.Step
	}{
		{t.writesBinary, serialize},
		{t.readsBinary, []driver.Step{mlirtext.CheckHeader, t.reader.Decode, mlirtext.AsDeserialized, t.mlir.Verify, t.mlir.Print}},
		{command.Bool("test-spirv-roundtrip"), roundTrip},
		{withLines, roundTrip},
	} {
		if translation.given {
			chosen = append(chosen, translation.route)
		}
	}
	if len(chosen) != 1 {
		return usagef("give one of --serialize-spirv, --deserialize-spirv, --test-spirv-roundtrip and --test-spirv-roundtrip-debug")
	}
	t.writer.Encoder = encode.Encoder{AsMLIR: true, NoLines: !withLines}
	t.mlir.Parsing.Locations = withLines
	return t.run(command, chosen[0]...)
}

// save keeps the binary that has just been written, if the command line asks for that.
func (t *translateTool) save(j *driver.Job) error {
	if t.savePrefix != "" {
		t.saved = append(t.saved, slices.Clone(j.Output.Kept))
	}
	return nil
}

// readBack deserializes the binary that has just been written.
func (t *translateTool) readBack(j *driver.Job) error {
	root := j.Module.Pos(j.Module.Root)
	j.Input = j.Output.Kept
	if err := j.Run(t.reader.Decode, mlirtext.AsDeserialized); err != nil {
		// Its positions are in the binary, which nobody sees.
		return diag.Errorf(diag.ListOf(err)[0].Cause, root, "the serialized module cannot be read back: %v", err)
	}
	return nil
}
