// Package validation has the driver's steps that run the validator: on a binary that has been
// read, and on the one that a module would be written as. The second assumes the direct form.
package validation

import (
	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/validate"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

// Steps holds the options of the steps, and keeps their memory between modules.
type Steps struct {
	Options rule.Options
	Encoder encode.Encoder

	validator validate.Validator
}

// Footprint returns the bytes that the validator keeps.
func (s *Steps) Footprint() int { return s.validator.Footprint() }

// Input validates the words of the job's input, which is a binary.
func (s *Steps) Input(j *driver.Job) error {
	code, err := words.Read(j.Input)
	if err != nil {
		return err
	}
	return s.validator.Validate(code, s.Options, &j.Module.Poller).Err()
}

// Binary is Input for a file that is to be given to a driver as it is.
func (s *Steps) Binary(j *driver.Job) error {
	if code, err := words.Read(j.Input); err == nil && 4*len(code) < len(j.Input) {
		return diag.Errorf(diag.Invalid, words.Pos(len(code)), "%d bytes of zeros follow the last instruction; spvkit convert writes the module without them", len(j.Input)-4*len(code))
	}
	return s.Input(j)
}

// Assembly assembles the input and validates it. Text that names no version gets the newest of the environment.
func (s *Steps) Assembly(j *driver.Job) error {
	assembled, err := asm.Assemble(j.Input, asm.Options{Poller: j.Module.Poller})
	if err != nil {
		return err
	}
	if assembled.Unversioned {
		assembled.Words[words.Version] = uint32(s.Options.Env.Version)
	}
	j.Input, j.Place = words.Bytes(assembled.Words), assembled.Pos
	return s.Input(j)
}

// Module validates the binary of the job's module.
func (s *Steps) Module(j *driver.Job) error {
	_, err := s.Encode(j)
	return err
}

// Encode returns the binary of the job's module if it is valid. Its faults are placed at the ops that they come from.
func (s *Steps) Encode(j *driver.Job) ([]uint32, error) {
	code, err := s.Encoder.Encode(&j.Module, j.Module.Root)
	if err != nil {
		return nil, err
	}
	faults := s.validator.Validate(code, s.Options, &j.Module.Poller)
	if faults == nil {
		return code, nil
	}
	places := s.Encoder.Places(&j.Module, j.Module.Root)
	for i := range faults {
		faults[i].Pos = places[faults[i].Pos]
	}
	return nil, faults
}
