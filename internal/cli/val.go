package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
)

func valCommand() *cli.Command {
	options := new(spvkit.ValidateOptions)
	relax := func(name string, option *bool, usage string) cli.Flag {
		return &cli.BoolFlag{Category: "Relaxations", Name: name, Destination: option, Usage: usage}
	}
	limit := func(name string, option *uint32, usage string) cli.Flag {
		return &cli.Uint32Flag{Category: "Limits", Name: name, Destination: option, Usage: "allow at most `N` " + usage, DefaultText: "the specification's",
			Validator: func(n uint32) error {
				if n == 0 {
					return errors.New("it must be at least 1")
				}
				return nil
			}}
	}
	limits := &options.Limits
	return &cli.Command{
		Name:        "val",
		Usage:       "validate modules like spirv-val, and report all faults",
		ArgsUsage:   "[INPUT...]",
		Description: "Examples:\n\n   spvkit val --target-env vulkan1.3 sky.frag.spv\n   spvkit val --json --scalar-block-layout --target-env vulkan1.2 shaders/",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "target-env", Destination: &options.TargetEnv, DefaultText: "spv1.6",
				Usage: "apply the rules of `ENV`: spv1.0 to spv1.6, vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, opencl1.2 to opencl2.2[embedded], or opengl4.0 to opengl4.5"},
			&cli.BoolFlag{Name: "json", Usage: "write the verdicts and faults to standard output as JSON"},
			&cli.BoolFlag{Name: "version", Usage: "print the version"},
			moduleFlag(), maxInputFlag(),
			relax("relax-logical-pointer", &options.RelaxLogicalPointer, "let logical pointers be stored, chosen, passed and returned"),
			relax("relax-struct-store", &options.RelaxStructStore, "let a struct be stored as another with the same members and offsets"),
			relax("before-hlsl-legalization", &options.BeforeHLSLLegalization, "allow what an HLSL compiler writes before it legalizes"),
			relax("relax-block-layout", &options.RelaxBlockLayout, "align vectors in blocks as Vulkan 1.1 and later do"),
			relax("uniform-buffer-standard-layout", &options.UniformBufferStandardLayout, "let uniform buffers have the layout of storage buffers"),
			relax("scalar-block-layout", &options.ScalarBlockLayout, "align the members of buffers and push constants only to their scalars"),
			relax("workgroup-scalar-block-layout", &options.WorkgroupScalarBlockLayout, "the same for blocks in Workgroup"),
			relax("skip-block-layout", &options.SkipBlockLayout, "check no alignment and no overlap"),
			relax("allow-localsizeid", &options.AllowLocalSizeID, "allow LocalSizeId before Vulkan 1.3"),
			relax("allow-offset-texture-operand", &options.AllowOffsetTextureOperand, "allow the image operand Offset outside gathers"),
			relax("allow-vulkan-32-bit-bitwise", &options.AllowVulkan32BitBitwise, "allow bit fields, counts and reversals of any width"),
			limit("max-struct-members", &limits.StructMembers, "members in a struct"),
			limit("max-struct-depth", &limits.StructDepth, "levels of structs"),
			limit("max-local-variables", &limits.LocalVariables, "variables in a function"),
			limit("max-global-variables", &limits.GlobalVariables, "global variables"),
			limit("max-switch-branches", &limits.SwitchBranches, "cases in a switch"),
			limit("max-function-args", &limits.FunctionArgs, "parameters"),
			limit("max-control-flow-nesting-depth", &limits.ControlFlowNestingDepth, "levels of selections and loops"),
			limit("max-access-chain-indexes", &limits.AccessChainIndexes, "indexes in an access chain"),
			limit("max-id-bound", &limits.IDBound, "as the bound of ids"),
		},
		Action: func(_ context.Context, command *cli.Command) error { return runVal(command, *options) },
	}
}

func runVal(command *cli.Command, options spvkit.ValidateOptions) error {
	if command.Bool("version") {
		_, err := fmt.Println("spvkit version", version())
		return err
	}
	options.MaxInputSize, options.Module = maxInput(command), command.String("module")
	if err := options.Validate(); err != nil {
		return usageError{err}
	}
	jobs, err := valJobs(command.Args().Slice())
	if err != nil {
		return err
	}
	validate := func(j *job, content []byte) ([]byte, error) {
		options := options
		options.Name = displayName(j.path)
		return nil, spvkit.Validate(content, options)
	}
	if !command.Bool("json") {
		return runJobs(jobs, options.MaxInputSize, validate)
	}
	verdicts := make([]verdict, len(jobs))
	eachJob(jobs, options.MaxInputSize, validate, func(i int, _ []byte, err error) { verdicts[i] = verdictOf(displayName(jobs[i].path), err) })
	text, err := printableJSON(verdicts)
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	if err == nil && slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.Valid }) {
		return errRefused
	}
	return err
}

// valJobs lists the inputs as spirv-val does: standard input if there are none, and of a folder only the files that end in .spv.
func valJobs(paths []string) ([]job, error) {
	if len(paths) == 0 {
		paths = []string{standardStream}
	}
	jobs, _, err := findJobs(paths, "")
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		return j.err == nil && filepath.Ext(j.path) != ".spv" && !slices.Contains(paths, j.path)
	})
	if err == nil && len(jobs) == 0 {
		err = fmt.Errorf("%s holds no file that ends in .spv", paths[0])
	}
	return jobs, err
}

// verdict is what --json says about one input.
type verdict struct {
	File   string  `json:"file"`
	Valid  bool    `json:"valid"`
	Faults []fault `json:"faults"`
}

type fault struct {
	Message string  `json:"message"`
	VUID    string  `json:"vuid,omitempty"`
	Offset  *int    `json:"offset,omitempty"`
	Line    int     `json:"line,omitempty"`
	Column  int     `json:"column,omitempty"`
	Source  *origin `json:"source,omitempty"`
}

type origin struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	Text   string `json:"text,omitempty"`
}

func verdictOf(file string, err error) verdict {
	v := verdict{File: file, Valid: err == nil, Faults: []fault{}}
	refusal, ok := errors.AsType[*spvkit.Error](err)
	if !ok {
		for _, d := range diag.ListOf(err) { // the file could not be read
			v.Faults = append(v.Faults, fault{Message: d.Message})
		}
		return v
	}
	for _, d := range refusal.Diagnostics {
		f := fault{Message: d.Message, VUID: d.VUID, Line: d.Line, Column: d.Column}
		if d.Offset >= 0 {
			f.Offset = &d.Offset
		}
		if d.Origin.Line > 0 {
			f.Source = new(origin(d.Origin))
		}
		v.Faults = append(v.Faults, f)
	}
	return v
}
