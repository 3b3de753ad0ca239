// Package driver is the one route from an input to an output, for the library and for the
// commands opt and translate. A route is a list of steps, which the packages below this one
// provide: one for each format. The driver names none of them, so a program links only the
// readers and writers that it names itself.
//
// It assumes nothing of the input. A step may assume what the steps before it say they leave.
package driver

import (
	"runtime/debug"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/repair"
	"github.com/spvkit/spvkit/internal/verify"
)

// A Job is one input on its way. The zero Job is ready for a Request, and keeps its memory between them.
type Job struct {
	Request
	Module ir.Module

	verifier verify.Verifier
}

// A Request is the part of a Job that is new for each input.
type Request struct {
	Input  []byte
	Source diag.Source
	Output Sink
	// Warnings is what the steps have to say about an input that they take.
	Warnings diag.List
	// Place, if a reader sets it, turns the positions in the module into positions in Source.
	Place func(diag.Pos) diag.Pos

	// Rules is the level of Verify.
	Rules verify.Level
	// Lenient has Verify repair what it can, with warnings.
	Lenient bool
	// VerifyEach has the module checked after every pass.
	VerifyEach bool
	// AfterPass, if set, is called after every pass. Calling text returns the module as it is then.
	AfterPass func(pass string, text func() ([]byte, error))
	// Crashed says that a step has panicked or been stopped, and may have left its memory in any state.
	Crashed bool
}

// A Step reads, checks, transforms or writes the module of a job.
type Step func(*Job) error

// Run takes the steps until one fails. A panic becomes an internal error. If the module's
// poller stops a step, the error is that of its context.
func (j *Job) Run(steps ...Step) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case diag.Stopped:
			j.Crashed, err = true, fault.Err
		default:
			list := diag.Errorf(diag.Internal, 0, "internal error: %v; please report it with this input", fault)
			list[0].Notes = diag.List{{Severity: diag.Note, Message: string(debug.Stack())}}
			j.Crashed, err = true, list
		}
	}()
	for _, step := range steps {
		j.Module.Poll()
		if err := step(j); err != nil {
			return err
		}
	}
	return nil
}

// Readers has a step for each format that a program reads.
type Readers struct{ Binary, Assembly, MLIR Step }

// Read tells the format of the input from its content, and takes the step for that.
func (r Readers) Read(j *Job) error {
	format, content, err := input.Detect(j.Input, j.Module.Poller)
	if err != nil {
		return err
	}
	read := [...]Step{input.Binary: r.Binary, input.Assembly: r.Assembly, input.MLIR: r.MLIR}[format]
	if read == nil {
		return diag.Errorf(diag.Unsupported, 0, "this program does not read that form of SPIR-V; convert it first, with spvkit convert")
	}
	if j.Input = content; format != input.Binary {
		j.Source.Text = content
	}
	return read(j)
}

// Verify holds a module in the direct form to the specification's rules.
func Verify(j *Job) error {
	if err := j.Module.Require(ir.DirectForm); err != nil {
		return err
	}
	j.verifier.Level = j.Rules
	fault := j.verifier.Verify(&j.Module)
	if fault == nil {
		return nil
	}
	// The module is refused unless it is repaired, so trying loses nothing.
	switch warnings, left := repair.Run(&j.Module, &j.verifier, fault); {
	case j.Lenient && left == nil:
		j.Warnings = append(j.Warnings, warnings...)
		return nil
	case j.Lenient:
		return left
	case left == nil:
		fault[0].Message += "; --lenient repairs that"
	}
	return fault
}

// CallGraph returns what Verify has found each function to refer to. It holds until the module changes.
func (j *Job) CallGraph() *analysis.CallGraph { return j.verifier.CallGraph() }

// Reports places diagnostics in the job's source.
func (j *Job) Reports(list diag.List) []diag.Report { return j.Source.Reports(j.placed(list)) }

func (j *Job) placed(list diag.List) diag.List {
	if j.Place == nil {
		return list
	}
	list = slices.Clone(list)
	for i := range list {
		list[i].Pos, list[i].Notes = j.Place(list[i].Pos), j.placed(list[i].Notes)
	}
	return list
}
