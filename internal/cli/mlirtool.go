package cli

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/diag/expect"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/words"
)

const splitMarker = "// -----"

// mlirTool is what opt and translate share with each other and with LLVM's
// tools: the input may be several chunks, and may announce its diagnostics.
type mlirTool struct {
	split, expected optionalValue
	outputMarker    string
	mlir            mlirtext.Steps

	onlyErrors, noNotes       bool
	readsBinary, writesBinary bool
	// If savePrefix is set, each binary that is made goes to saved, and then to a file that starts with it.
	savePrefix string
	saved      [][]byte

	job driver.Job
}

// optionalValue is a flag that may stand alone, or be given a value after =.
type optionalValue struct {
	alone string // what it means alone
	value string // empty if the flag is off
}

func (f *optionalValue) Set(value string) error {
	switch f.value = value; value {
	case "true", "":
		f.value = f.alone
	case "false":
		f.value = ""
	}
	return nil
}

func (f *optionalValue) IsBoolFlag() bool { return true }
func (f *optionalValue) String() string   { return "" }
func (f *optionalValue) Get() any         { return f }

func (t *mlirTool) flags(outputMarker string) []cli.Flag {
	t.split.alone, t.expected.alone = splitMarker, "all"
	return append([]cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`", DefaultText: "standard output", TakesFile: true},
		&cli.GenericFlag{Name: "split-input-file", Value: &t.split, HideDefault: true, Usage: "work on each part between '" + splitMarker + "', or another marker given after =, on its own"},
		&cli.StringFlag{Name: "output-split-marker", Destination: &t.outputMarker, Value: outputMarker, Usage: "write `LINE` between the results of the parts"},
		&cli.GenericFlag{Name: "verify-diagnostics", Value: &t.expected, HideDefault: true, Usage: "compare diagnostics with expected-error comments; =only-expected lets others pass"},
		&cli.BoolFlag{Name: "no-implicit-module", Destination: &t.mlir.Parsing.NoImplicitModule, Usage: "take the input's one op as it is, without a builtin.module around it"},
		&cli.BoolFlag{Name: "mlir-print-op-generic", Destination: &t.mlir.Printing.Generic, Usage: "print ops in the generic form"},
		&cli.BoolFlag{Name: "mlir-print-debuginfo", Destination: &t.mlir.Printing.DebugInfo, Usage: "print locations"},
		&cli.BoolFlag{Name: "mlir-print-local-scope", Destination: &t.mlir.Printing.LocalScope, Usage: "print locations in place, not as aliases"},
		&cli.BoolFlag{Name: "allow-unregistered-dialect", Usage: "accepted and does nothing: an op of another dialect is always carried"},
		&cli.BoolFlag{Name: "mlir-disable-threading", Usage: "accepted and does nothing: the work is always on one thread"},
		overwriteFlag(), maxInputFlag(),
	}, inertFlags(inertSwitches, inertValues)...)
}

// The flags that both of LLVM's tools have, and that change only how their output looks.
const (
	inertSwitches = `color mlir-pretty-debuginfo mlir-print-assume-verified mlir-print-op-on-diagnostic mlir-print-skip-regions
		mlir-print-stacktrace-on-diagnostic mlir-print-unique-ssa-ids mlir-print-value-users mlir-use-nameloc-as-prefix`
	inertValues = `mlir-elide-elementsattrs-if-larger mlir-elide-resource-strings-if-larger mlir-output-format
		mlir-print-elementsattrs-with-hex-if-larger mlir-timing-display`
)

// inertFlags returns flags that are accepted so that scripts for LLVM's tools run, and do nothing. Those of the
// second list take a value. It leaves out what the command line does not mention, since each flag costs time at the start.
func inertFlags(switches, values string) (flags []cli.Flag) {
	line := strings.Join(os.Args, " ")
	for name := range strings.FieldsSeq(switches) {
		if strings.Contains(line, name) {
			flags = append(flags, &cli.BoolFlag{Name: name, Hidden: true})
		}
	}
	for name := range strings.FieldsSeq(values) {
		if strings.Contains(line, name) {
			flags = append(flags, &cli.StringFlag{Name: name, Hidden: true})
		}
	}
	return flags
}

// run takes each chunk of the input along a route.
func (t *mlirTool) run(command *cli.Command, route ...driver.Step) error {
	if mode := t.expected.value; mode != "" && mode != "all" && mode != "only-expected" {
		return usagef("--verify-diagnostics takes 'all' or 'only-expected', not %q", mode)
	}
	path, err := oneInput(command)
	if err != nil {
		return err
	}
	out, guard := &output{path: command.String("output"), binary: t.writesBinary}, newFileGuard(command, path)
	if err := guard.claim(path, out); err != nil {
		return err
	}
	t.job.Source.Name, t.mlir.Dialect.Spell = displayName(path), syntax.OpString
	t.mlir.Parsing.Locations = t.mlir.Parsing.Locations || t.mlir.Printing.DebugInfo
	content, err := t.read(path, maxInput(command))
	if err != nil {
		return t.report(diag.ListOf(err))
	}

	result, faults := t.eachChunk(content, route)
	if err := t.saveBinaries(guard, path); err != nil {
		return err
	}
	if t.onlyErrors {
		faults = slices.DeleteFunc(faults, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	}
	if t.noNotes {
		for i := range faults {
			faults[i].Notes = nil
		}
	}
	if t.expected.value != "" {
		expected, malformed := expect.Parse(t.job.Source.Text)
		expected.OnlyExpected = t.expected.value == "only-expected"
		faults = append(append(malformed, expected.Match(faults)...), expected.Unmet()...)
	}
	refused := t.report(faults)
	// A pipe still gets the chunks that worked, as it does from LLVM's tools.
	if refused == nil || isStream(out.path) && t.split.value != "" {
		if err := out.writeWhole(result); err != nil {
			return err
		}
	}
	return refused
}

func (t *mlirTool) saveBinaries(guard *fileGuard, input string) error {
	outputs := make([]*output, len(t.saved))
	for i, binary := range t.saved {
		outputs[i] = &output{path: t.savePrefix + strconv.Itoa(i+1) + ".spv", binary: true, held: *bytes.NewBuffer(binary)}
		if err := guard.claim(input, outputs[i]); err != nil {
			return err
		}
	}
	defer discard(outputs...)
	return commit(outputs...)
}

func (t *mlirTool) read(path string, limit int) ([]byte, error) {
	content, err := readInput(nil, path, limit)
	if err == nil {
		err = input.Foreign(content)
	}
	switch {
	case err != nil || t.readsBinary:
		return content, err
	case words.IsBinary(content):
		return nil, diag.Errorf(diag.Invalid, 0, "this is a SPIR-V binary, not MLIR text; read it with spvkit translate --deserialize-spirv")
	}
	t.job.Source.Text = input.Text(content)
	return t.job.Source.Text, nil
}

func (t *mlirTool) eachChunk(content []byte, route []driver.Step) (result []byte, faults diag.List) {
	chunks := [][]byte{content}
	if t.split.value != "" {
		chunks = bytes.Split(content, []byte(t.split.value))
	}
	for i, chunk := range chunks {
		if i > 0 {
			result = append(append(result, t.outputMarker...), '\n')
		}
		t.job.Input, t.job.Output, t.job.Warnings = chunk, driver.Sink{}, nil
		err := t.job.Run(route...)
		switch faults = append(faults, t.job.Warnings...); {
		case err != nil:
			faults = append(faults, diag.ListOf(err)...)
		case result == nil:
			result = t.job.Output.Kept
		default:
			result = append(result, t.job.Output.Kept...)
		}
		t.mlir.Parsing.Offset += len(chunk) + len(t.split.value)
	}
	return result, faults
}

// report prints diagnostics. One without a place is at line 0, where LLVM's tools put it.
func (t *mlirTool) report(list diag.List) error {
	var text []byte
	for _, r := range t.job.Source.Reports(list) {
		if r.Offset < 0 {
			r.File += ":0:0"
		}
		text = r.Append(text, useColour())
	}
	os.Stderr.Write(text)
	if list.Err() != nil {
		return errRefused
	}
	return nil
}
