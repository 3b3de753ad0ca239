// Package assembly has the driver's steps for SPIR-V assembly, which goes by way of a binary.
// Its writer assumes the direct form.
package assembly

import (
	"bytes"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/input"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Reader returns a step that leaves the module of the input in the direct form, verified.
func Reader(then *binary.Reader) driver.Step {
	return func(j *driver.Job) error {
		text := j.Input
		assembled, err := asm.Assemble(text, asm.Options{Poller: j.Module.Poller})
		if err != nil {
			return err
		}
		j.Place = assembled.Pos
		versions := []spirv.Version{spirv.Version(assembled.Words[words.Version])}
		if assembled.Unversioned {
			versions = likelyVersions(text)
		}
		var first error
		for _, version := range versions {
			assembled.Words[words.Version] = uint32(version)
			// It goes through bytes since raw words in the text can break the framing of instructions.
			j.Input = words.Append(nil, assembled.Words)
			if err = then.Read(j); err == nil || diag.ListOf(err)[0].Cause != diag.Invalid {
				return err
			}
			if first == nil {
				first = err
			}
		}
		return first
	}
}

// likelyVersions returns those to try for text that names none. 1.4 and 1.6 each forbid something that was valid before.
func likelyVersions(text []byte) []spirv.Version {
	if bytes.Contains(text, []byte(" BufferBlock")) {
		return []spirv.Version{spirv.Version1_3, spirv.Version1_5, spirv.Version1_6}
	}
	return []spirv.Version{spirv.Version1_6, spirv.Version1_5, spirv.Version1_3}
}

// Writer returns a step that writes the module as assembly.
func Writer(encode binary.Encode) driver.Step {
	return func(j *driver.Job) error {
		code, err := encode(j)
		if err != nil {
			return err
		}
		text, err := asm.Disassemble(nil, code, asm.PrintOptions{Poller: j.Module.Poller})
		if err == nil {
			j.Output.Take(text)
		}
		return err
	}
}

// Disassemble prints the words of a file as they are, without reading them into a module.
func Disassemble(content []byte, options asm.PrintOptions) ([]byte, error) {
	code, err := input.Module(content)
	if err != nil {
		return nil, err
	}
	module, err := words.Read(code)
	if err != nil {
		return nil, err
	}
	return asm.Disassemble(nil, module, options)
}
