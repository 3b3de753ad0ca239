package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
)

func convertCommand() *cli.Command {
	var wgsl wgslFlags
	var passes passFlags
	return &cli.Command{
		Name:      "convert",
		Usage:     "convert SPIR-V (binary, assembly or MLIR) to WGSL, or to another of its forms",
		ArgsUsage: "INPUT...",
		Description: "Examples:\n\n   spvkit convert sky.frag.spv\n   spvkit convert --layout -o out/ shaders/\n" +
			"   spvkit convert -o sky.mlir sky.frag.spv\n   spvkit convert --inline --canonicalize -o small.spv big.spv",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "write `FORMAT`: wgsl, spv, spvasm or mlir", DefaultText: "by the extension of -o, else wgsl"},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`, a folder if there are several inputs", DefaultText: "standard output", TakesFile: true},
			overwriteFlag(), maxInputFlag(),
		}, wgsl.flags(), passes.flags()),
		Action: func(_ context.Context, command *cli.Command) error { return runConvert(command, &wgsl, &passes) },
	}
}

func runConvert(command *cli.Command, wgsl *wgslFlags, passes *passFlags) error {
	out := command.String("output")
	jobs, batch, err := findJobs(command.Args().Slice(), out)
	if err != nil {
		return err
	}
	batch = batch || isFolder(out)
	options, err := convertOptions(command, wgsl, batch)
	if err != nil {
		return err
	}
	options.Passes = passes.pipeline()
	if err := options.Validate(); err != nil {
		return usageError{err}
	}

	destination := func(*job) string { return out }
	switch {
	case isStream(out) && batch:
		return usagef("with several inputs or a folder, name the folder for the results with -o")
	case isStream(out) && options.WGSL.Layout:
		return usagef("--layout writes a file beside the output; name the output with -o")
	case batch:
		folder, extension := filepath.Clean(out)+string(filepath.Separator), "."+options.To.String()
		destination = func(j *job) string { return folder + j.name + extension }
		err = checkDestinations(command, jobs, destination)
	default:
		err = checkNotInput(command, jobs[0].path, out)
	}
	if err != nil {
		return err
	}

	return runJobs(jobs, options.MaxInputSize, func(j *job, content []byte, room *bytes.Buffer) outcome {
		options := options
		options.Name = displayName(j.path)
		watch := passes.watch()
		if watch != nil {
			options.AfterPass = watch.afterPass
		}
		result, outputs, err := convertOne(content, options, destination(j), room)
		return outcome{warnings: appendDiagnostics(watch.finish(), result.Warnings), outputs: outputs, err: err}
	})
}

// convertOne converts an input, and returns the files to write for it.
func convertOne(content []byte, options spvkit.Options, path string, room *bytes.Buffer) (result spvkit.Result, _ []output, err error) {
	out := output{path: path}
	switch {
	case len(content) < largeInput:
		start := room.Len()
		result, err = spvkit.ConvertTo(room, content, options)
		out.data = room.Bytes()[start:]
	case isStream(path): // which must get nothing if the input is refused
		result, err = spvkit.Convert(content, options)
		out.data = result.Output
	default:
		s := &spool{path: path}
		if result, err = spvkit.ConvertTo(s, content, options); err != nil {
			s.discard()
		}
		out = s.output()
	}
	if err != nil {
		return result, nil, err
	}
	out.binary = options.To == spvkit.Binary
	if result.Layout == nil {
		return result, []output{out}, nil
	}
	layout, _ := json.MarshalIndent(result.Layout, "", "  ") // It has only strings and whole numbers.
	return result, []output{out, {path: path + ".json", data: append(layout, '\n')}}, nil
}

// isFolder reports whether the path after -o is meant as a folder.
func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

func convertOptions(command *cli.Command, wgsl *wgslFlags, batch bool) (options spvkit.Options, err error) {
	options.MaxInputSize = maxInput(command)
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
	options.WGSL, err = wgsl.options()
	return options, err
}

// checkDestinations fails each job whose result would replace that of another, or an input.
func checkDestinations(command *cli.Command, jobs []job, destination func(*job) string) error {
	if slices.ContainsFunc(jobs, func(j job) bool { return j.path == standardStream }) {
		return usagef("standard input has no name to give its result in a folder; convert it alone, to a file")
	}
	if info, err := os.Stat(command.String("output")); err == nil && !info.IsDir() {
		return usagef("with several inputs or a folder, -o names a folder, and %s is a file", command.String("output"))
	}
	if command.NArg() > 1 { // below one folder all names differ
		protectResults(jobs, destination)
	}
	if !command.Bool("overwrite-input") {
		protectInputs(jobs, destination)
	}
	return nil
}

// protectResults fails each job whose result would replace that of an earlier one.
func protectResults(jobs []job, destination func(*job) string) {
	owners := make(map[string]*job, len(jobs))
	for i := range jobs {
		j := &jobs[i]
		if other := owners[j.name]; other != nil {
			j.err = diag.Errorf(diag.Invalid, 0, "its result would replace that of %s in %s; convert their common folder instead", other.path, destination(j))
		} else {
			owners[j.name] = j
		}
	}
}

// protectInputs fails each job whose result would replace an input. Only an
// input with the extension of the results can be in the way.
func protectInputs(jobs []job, destination func(*job) string) {
	var results map[string][]*job
	extension := filepath.Ext(destination(&jobs[0]))
	for i := range jobs {
		in := &jobs[i]
		if filepath.Ext(in.path) != extension {
			continue
		}
		if results == nil {
			results = map[string][]*job{}
			for i := range jobs {
				name := filepath.Base(destination(&jobs[i]))
				results[name] = append(results[name], &jobs[i])
			}
		}
		for _, j := range results[filepath.Base(in.path)] {
			if sameFile(in.path, destination(j)) {
				j.err = diag.Errorf(diag.Invalid, 0, "its result would replace the input %s; name another folder, or add --overwrite-input", in.path)
			}
		}
	}
}
