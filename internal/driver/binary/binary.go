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

// A Writer keeps the encoder's memory between modules.
type Writer struct{ Encoder encode.Encoder }

// Write writes the module as a binary.
func (w *Writer) Write(j *driver.Job) error {
	sections, err := w.Encoder.Sections(&j.Module, j.Module.Root)
	if err != nil {
		return err
	}
	parts := make([][]byte, 0, len(sections))
	for _, section := range sections {
		if len(section) > 0 {
			parts = append(parts, words.Bytes(section))
		}
	}
	j.Output.Copy(parts...)
	return nil
}
