//go:build !wgslonly

package spvkit

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/assembly"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/target"
)

// This file has all that the library does beyond turning binaries into WGSL. The small
// WebAssembly module is built with the tag wgslonly, which takes formats_wgslonly.go in its place.

type (
	passList  = pass.Pipeline
	targetEnv = target.Env
	// mlirSteps reads MLIR, and runs its Passes.
	mlirSteps = mlirtext.Steps
)

func parsePasses(text string) (passList, error) { return pass.Parse(text) }

func parseTarget(name string) (targetEnv, error) {
	env, known := target.Parse(name)
	if !known {
		return env, fmt.Errorf("unknown target %q; the targets are vulkan1.0 to vulkan1.4, spv1.0 to spv1.6 and webgpu", name)
	}
	return env, nil
}

func checkTargetEnv(j *driver.Job, env targetEnv) error { return target.Check(&j.Module, env).Err() }

func (w *worker) addFormats() {
	writer := new(binary.Writer)
	w.readers.Assembly, w.readers.MLIR = assembly.Reader(&w.binary), w.mlir.Read
	w.writers = [...]driver.Step{WGSL: w.wgsl.Write, Binary: writer.Write, Assembly: assembly.Writer(writer), MLIR: mlirtext.Write}
	w.wgsl.Dump = mlirtext.Dump
}
