//go:build !wgslonly

package spvkit

import (
	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/assembly"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/pass"
)

// This file has all that the library does beyond turning binaries into WGSL. The small
// WebAssembly module is built with the tag wgslonly, which takes formats_wgslonly.go in its place.

type (
	passList = pass.Pipeline
	// mlirSteps reads MLIR, and runs its Passes.
	mlirSteps = mlirtext.Steps
)

func parsePasses(text string) (passList, error) { return pass.Parse(text) }

func (w *worker) addFormats() {
	writer := new(binary.Writer)
	w.readers.Assembly, w.readers.MLIR = assembly.Reader(&w.binary), w.mlir.Read
	w.writers = [...]driver.Step{WGSL: w.wgsl.Write, Binary: writer.Write, Assembly: assembly.Writer(writer), MLIR: mlirtext.Write}
	w.wgsl.Dump = mlirtext.Dump
}
