// Package mlirtext has the driver's steps for MLIR text, and for the passes, which run on the
// text form. Each step says which form it assumes, and which it leaves.
package mlirtext

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/convert"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/verify/dialect"
)

// Steps holds the options of the steps, and keeps their memory between modules.
type Steps struct {
	Parsing  syntax.ParseOptions
	Printing syntax.PrintOptions
	Passes   pass.Pipeline
	Dialect  dialect.Verifier
	// Module chooses the spirv.module that Transform takes from MLIR text; see convert.KeepModule.
	Module string
}

// Parse leaves the module of the input in the text form, verified by the dialect's rules.
func (s *Steps) Parse(j *driver.Job) error {
	if err := s.parse(j); err != nil {
		return err
	}
	return s.Verify(j)
}

// Read is Parse for a module that Transform takes next. It also accepts valid SPIR-V whose types MLIR has no room for,
// as Write may print it.
func (s *Steps) Read(j *driver.Job) error {
	if err := s.parse(j); err != nil {
		return err
	}
	fault := s.Verify(j)
	if fault == nil || s.Dialect.VerifyStructure(&j.Module) != nil {
		return fault
	}
	keep := func(j *driver.Job) error { return convert.KeepModule(&j.Module, s.Module) }
	if copyOf(j).Run(keep, toDirect, driver.Verify) != nil {
		return fault
	}
	return nil
}

func (s *Steps) parse(j *driver.Job) error {
	options := s.Parsing
	options.File = j.Source.Name
	return syntax.Parse(&j.Module, j.Input, options)
}

// Verify holds a module in the text form to the dialect's rules.
func (s *Steps) Verify(j *driver.Job) error {
	if err := j.Module.Require(ir.TextForm); err != nil {
		return err
	}
	return s.Dialect.Verify(&j.Module).Err()
}

// RunPasses runs the passes on a module in the text form.
func (s *Steps) RunPasses(j *driver.Job) error { return s.runPasses(j, s.Verify) }

func (s *Steps) runPasses(j *driver.Job, check driver.Step) error {
	return s.Passes.Run(&j.Module, func(name string) error {
		if j.AfterPass != nil {
			j.AfterPass(name, func() ([]byte, error) { return s.text(j) })
			j.Module.Poll()
		}
		if !j.VerifyEach {
			return nil
		}
		if faults := diag.ListOf(check(j)); faults != nil {
			return append(faults, diag.Diagnostic{Severity: diag.Note, Message: "found after the pass " + name})
		}
		return nil
	})
}

// text prints a module in the text form for Job.AfterPass, which must not see the panic of a poller.
func (s *Steps) text(j *driver.Job) (text []byte, err error) {
	err = j.Run(func(j *driver.Job) (err error) {
		text, err = syntax.Print(nil, &j.Module, s.Printing)
		return err
	})
	return text, err
}

// Transform runs the passes on a verified module in either form, and leaves the direct form, verified.
func (s *Steps) Transform(j *driver.Job) error {
	if j.Module.Form == ir.TextForm {
		if err := convert.KeepModule(&j.Module, s.Module); err != nil {
			return err
		}
		if len(s.Passes) == 0 {
			return j.Run(toDirect, driver.Verify)
		}
		return j.Run(s.RunPasses, toDirect, driver.Verify, unsignIndexes)
	}
	if len(s.Passes) == 0 {
		return nil
	}
	if err := convert.ToText(&j.Module, true); err != nil {
		return err
	}
	// A binary may hold what the dialect's rules refuse, so it is held to the specification's.
	if err := s.runPasses(j, verifyCopy); err != nil {
		return err
	}
	return j.Run(toDirect, driver.Verify, unsignIndexes)
}

func toDirect(j *driver.Job) error { return convert.ToDirect(&j.Module) }

func verifyCopy(j *driver.Job) error {
	return copyOf(j).Run(toDirect, driver.Verify)
}

func copyOf(j *driver.Job) *driver.Job {
	return &driver.Job{Request: driver.Request{Rules: j.Rules}, Module: *j.Module.Clone()}
}

// Print writes a module in the text form.
func (s *Steps) Print(j *driver.Job) error { return write(j, s.Printing) }

// Write writes a module in the direct form, with all that MLIR itself would drop. It leaves the text form.
func Write(j *driver.Job) error {
	if err := convert.ToText(&j.Module, true); err != nil {
		return err
	}
	return write(j, syntax.PrintOptions{Lines: true})
}

func write(j *driver.Job, options syntax.PrintOptions) error {
	if j.Output.Writer != nil {
		options.Flush = j.Output.Stream
	}
	text, err := syntax.Print(nil, &j.Module, options)
	if err == nil {
		j.Output.Take(text)
	}
	return err
}

// Dump returns the text of a module in the direct form, which it uses up.
func Dump(m *ir.Module) ([]byte, error) {
	j := driver.Job{Module: *m}
	err := j.Run(Write)
	return j.Output.Kept, err
}
