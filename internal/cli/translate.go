package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/validate"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

type translateTool struct {
	mlirTool
	reader  binary.Reader
	encoder encode.Encoder
	// chain has the translations of the command line, in its order.
	chain     []translation
	emitLines bool
}

// A translation reads and writes either MLIR text or a binary.
type translation struct {
	name, usage                          string
	readsBinary, writesBinary, withLines bool
}

var translations = [...]translation{
	{name: "serialize-spirv", usage: "write a spirv.module as a binary", writesBinary: true},
	{name: "deserialize-spirv", usage: "print a binary as a spirv.module", readsBinary: true},
	{name: "test-spirv-roundtrip", usage: "serialize, then deserialize"},
	{name: "test-spirv-roundtrip-debug", usage: "serialize with the lines of the ops, then deserialize", withLines: true},
}

// translationFlag adds a translation to the chain each time that it is given.
type translationFlag struct {
	translation
	chain *[]translation
}

func (f *translationFlag) Set(value string) error {
	given, err := strconv.ParseBool(value)
	if given {
		*f.chain = append(*f.chain, f.translation)
	}
	return err
}

func (f *translationFlag) IsBoolFlag() bool { return true }
func (f *translationFlag) String() string   { return "" }
func (f *translationFlag) Get() any         { return f }

func translateCommand() *cli.Command {
	t := new(translateTool)
	flags := append(t.flags(""),
		&cli.BoolFlag{Name: "spirv-emit-debug-info", Destination: &t.emitLines, Usage: "serialize with the lines of the ops"},
		&cli.StringFlag{Name: "spirv-save-validation-files-with-prefix", Destination: &t.savePrefix, Usage: "also write each binary to `PREFIX`N.spv", TakesFile: true},
		&cli.BoolFlag{Name: "error-diagnostics-only", Destination: &t.onlyErrors, Usage: "report no warnings or remarks"},
	)
	for _, each := range translations {
		flags = append(flags, &cli.GenericFlag{Category: "Translations, run in the order given", Name: each.name, Usage: each.usage, Value: &translationFlag{each, &t.chain}, HideDefault: true})
	}
	return &cli.Command{
		Name:        "translate",
		Usage:       "turn MLIR text into a binary or back, like mlir-translate",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit translate --deserialize-spirv sky.frag.spv\n   spvkit translate --no-implicit-module --serialize-spirv -o kernel.spv kernel.mlir",
		Flags:       append(flags, inertFlags("spirv-structurize-control-flow mlir-timing", "")...),
		Action:      t.runTranslate,
	}
}

func (t *translateTool) runTranslate(_ context.Context, command *cli.Command) error {
	if len(t.chain) == 0 {
		return usagef("give one of --serialize-spirv, --deserialize-spirv, --test-spirv-roundtrip and --test-spirv-roundtrip-debug")
	}
	route := t.steps(t.chain[0])
	for i, next := range t.chain[1:] {
		if t.chain[i].writesBinary != next.readsBinary {
			return usagef("--%s cannot read what --%s writes", next.name, t.chain[i].name)
		}
		route = append(route, onOutput("--"+next.name+" cannot read the result of --"+t.chain[i].name, t.steps(next)...))
	}
	t.readsBinary, t.writesBinary = t.chain[0].readsBinary, t.chain[len(t.chain)-1].writesBinary
	return t.run(command, route...)
}

func (t *translateTool) steps(one translation) []driver.Step {
	if one.readsBinary {
		return []driver.Step{mlirtext.CheckHeader, t.reader.Decode, mlirtext.AsDeserialized, t.mlir.Verify, t.mlir.Print}
	}
	withLines := one.withLines || one.writesBinary && t.emitLines
	t.mlir.Parsing.Locations = t.mlir.Parsing.Locations || withLines
	write := func(j *driver.Job) error {
		t.encoder.AsMLIR, t.encoder.NoLines = true, !withLines
		return binary.Writer(binary.Unchecked(&t.encoder))(j)
	}
	serialize := []driver.Step{t.mlir.Parse, mlirtext.ToSerialize, write, t.save}
	if one.writesBinary {
		return append(serialize, t.warnIfInvalid)
	}
	return append(serialize, onOutput("the serialized module cannot be read back", t.reader.Decode, mlirtext.AsDeserialized), t.mlir.Print)
}

// warnIfInvalid says so if the binary that has just been written is invalid. It is still written, as mlir-translate would write it.
func (t *translateTool) warnIfInvalid(j *driver.Job) error {
	code, err := words.Read(j.Output.Kept)
	if err != nil || t.expected.value != "" {
		return err
	}
	if faults := new(validate.Validator).Validate(code, rule.AnyDevice(rule.Envs[0]), &j.Module.Poller); faults != nil {
		j.Warnings = diag.List{{Severity: diag.Warning, Pos: j.Module.Pos(j.Module.Root),
			Message: "the binary is not valid SPIR-V, and spvkit val lists why; the first fault is: " + faults[0].Message}}
	}
	return nil
}

// save keeps the binary that has just been written, if the command line asks for that.
func (t *translateTool) save(j *driver.Job) error {
	if t.savePrefix != "" {
		t.saved = append(t.saved, slices.Clone(j.Output.Kept))
	}
	return nil
}

// onOutput returns a step that takes others with what has just been written as their input.
func onOutput(failure string, steps ...driver.Step) driver.Step {
	return func(j *driver.Job) error {
		root := j.Module.Pos(j.Module.Root)
		j.Input, j.Output = j.Output.Kept, driver.Sink{}
		if err := j.Run(steps...); err != nil {
			// Its positions are in an input that nobody sees.
			return diag.Errorf(diag.ListOf(err)[0].Cause, root, "%s: %v", failure, err)
		}
		return nil
	}
}
