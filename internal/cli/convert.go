package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
)

func convertCommand() *cli.Command {
	var passes passFlags
	return &cli.Command{
		Name:      "convert",
		Usage:     "convert SPIR-V (binary, assembly or MLIR) to WGSL, or to another of its forms",
		ArgsUsage: "INPUT...",
		Description: "Examples:\n\n   spvkit convert sky.frag.spv\n   spvkit convert --layout -o out/ shaders/\n" +
			"   spvkit convert --pipeline --layout -o out/ sky.vert.spv sky.frag.spv\n" +
			"   spvkit convert -o sky.mlir sky.frag.spv\n   spvkit convert --inline --canonicalize -o small.spv big.spv",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "write `FORMAT`: wgsl, spv, spvasm or mlir", DefaultText: "by the extension of -o, else wgsl"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`, a folder if there are several inputs", DefaultText: "standard output", TakesFile: true},
			moduleFlag(), lenientFlag(), werrorFlag(), overwriteFlag(), maxInputFlag(),
		}, wgslFlags(), passes.flags()),
		Action: func(_ context.Context, command *cli.Command) error { return runConvert(command, &passes) },
	}
}

func runConvert(command *cli.Command, passes *passFlags) error {
	out := command.String("output")
	jobs, batch, err := findJobs(command.Args().Slice(), out)
	if err != nil {
		return err
	}
	batch = batch || isFolder(out)
	options, err := convertOptions(command, batch)
	if err != nil {
		return err
	}
	options.Passes, options.VerifyEach = passes.pipeline(), passes.verifyEach
	if err := options.Validate(); err != nil {
		return usageError{err}
	}

	if err := checkDestination(out, jobs, batch, options.WGSL.Layout); err != nil {
		return err
	}
	outputsOf := func(j *job) []*output {
		path := out
		if batch {
			path = strings.TrimSuffix(out, string(filepath.Separator)) + string(filepath.Separator) + j.name + "." + options.To.String()
		}
		if options.WGSL.Layout {
			return []*output{{path: path}, {path: path + ".json"}}
		}
		return []*output{{path: path, binary: options.To == spvkit.Binary}}
	}
	protectFiles(command, jobs, outputsOf)
	if !batch && jobs[0].err != nil {
		return jobs[0].err
	}

	missing := &missingResources{command: command, inputs: len(jobs), lacking: map[spvkit.Source]int{}, refuses: options.WarningsAsErrors}
	if command.Bool("pipeline") {
		watch := passes.watch()
		if watch != nil {
			options.AfterPass = watch.afterPass
		}
		defer func() { os.Stderr.Write(watch.finish()) }()
		return convertPipeline(jobs, options, outputsOf, missing)
	}
	err = runJobs(jobs, options.MaxInputSize, func(j *job, content []byte) ([]byte, error) {
		options := options
		options.Name = displayName(j.path)
		watch := passes.watch()
		if watch != nil {
			options.AfterPass = watch.afterPass
		}
		warnings, err := convertOne(content, options, outputsOf(j), missing)
		return appendDiagnostics(watch.finish(), warnings), err
	})
	return cmp.Or(missing.report(), err)
}

// convertOne converts an input, and writes its output and, if there are two, its layout file.
func convertOne(content []byte, options spvkit.Options, outputs []*output, missing *missingResources) ([]spvkit.Diagnostic, error) {
	defer discard(outputs...)
	result, err := spvkit.ConvertTo(outputs[0], content, options)
	if err == nil {
		err = writeLayout(outputs, result)
	}
	if err != nil {
		return nil, err
	}
	if missing.add(result); missing.inputs == 1 && missing.refuses && missing.slips() != nil {
		return nil, nil // and nothing is written
	}
	return result.Warnings, commit(outputs...)
}

func writeLayout(outputs []*output, result spvkit.Result) error {
	if result.Layout == nil {
		return nil
	}
	encoder := json.NewEncoder(outputs[1])
	encoder.SetIndent("", "  ")
	return encoder.Encode(result.Layout)
}

// isFolder reports whether the path after -o is meant as a folder.
func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

func convertOptions(command *cli.Command, batch bool) (options spvkit.Options, err error) {
	options.Module = command.String("module")
	options.MaxInputSize, options.Lenient, options.WarningsAsErrors = maxInput(command), command.Bool("lenient"), command.Bool("werror")
	if command.IsSet("to") {
		if options.To, err = spvkit.ParseFormat(command.String("to")); err != nil {
			return options, usageError{err}
		}
	} else if !batch {
		// Any other extension means the default.
		options.To, _ = spvkit.ParseFormat(strings.ToLower(strings.TrimPrefix(filepath.Ext(command.String("output")), ".")))
	}
	if options.To != spvkit.WGSL {
		return options, refuseWGSLFlags(command)
	}
	options.WGSL, err = wgslOptions(command)
	return options, err
}

// checkDestination checks that the path after -o can take the results.
func checkDestination(out string, jobs []job, batch, layout bool) error {
	switch info, err := os.Stat(out); {
	case isStream(out) && batch:
		return usagef("with several inputs or a folder, name the folder for the results with -o")
	case isStream(out) && layout:
		return usagef("--layout writes a file beside the output; name the output with -o")
	case !batch:
	case slices.ContainsFunc(jobs, func(j job) bool { return j.path == standardStream }):
		return usagef("standard input has no name to give its result in a folder; convert it alone, to a file")
	case err == nil && !info.IsDir():
		return usagef("with several inputs or a folder, -o names a folder, and %s is a file", out)
	}
	return nil
}

// protectFiles fails each job that would destroy a file.
func protectFiles(command *cli.Command, jobs []job, outputsOf func(*job) []*output) {
	var read []string
	for _, path := range command.StringSlice("bindings") {
		if path == standardStream { // which is a file's name here
			path = "./" + path
		}
		read = append(read, path)
	}
	for i := range jobs {
		read = append(read, jobs[i].path)
	}
	guard := newFileGuard(command, read...)
	for i := range jobs {
		j := &jobs[i]
		for _, out := range outputsOf(j) {
			if j.err == nil {
				j.err = guard.claim(j.path, out)
			}
		}
	}
}

func moduleFlag() cli.Flag {
	return &cli.StringFlag{Name: "module", Usage: "of MLIR text with several spirv.module ops, take the one with this `NAME`, or number from 1"}
}
