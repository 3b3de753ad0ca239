// Package binary has the driver's steps for SPIR-V binaries. Its writer assumes the direct form.
package binary

import (
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/words"
)

// A Reader keeps the decoder's memory between modules.
type Reader struct{ Decoder decode.Decoder }

// Read leaves the module of the input in the direct form, verified.
func (r *Reader) Read(j *driver.Job) error {
	if err := r.Decode(j); err != nil {
		return err
	}
	return driver.Verify(j)
}

// Decode is Read without the verifier.
func (r *Reader) Decode(j *driver.Job) error {
	code, err := words.Read(j.Input)
	if err != nil {
		return err
	}
	return r.Decoder.Decode(&j.Module, code)
}

// An Encode returns the binary of a job's module, in memory that nothing else will use.
type Encode func(*driver.Job) ([]uint32, error)

// Unchecked returns an Encode that does not validate.
func Unchecked(encoder *encode.Encoder) Encode {
	return func(j *driver.Job) ([]uint32, error) { return encoder.Encode(&j.Module, j.Module.Root) }
}

// Writer returns a step that writes the module as a binary.
func Writer(binaryOf Encode) driver.Step {
	return func(j *driver.Job) error {
		code, err := binaryOf(j)
		if err == nil {
			j.Output.Take(words.Bytes(code))
		}
		return err
	}
}
