//go:build !wgslonly

package spvkit

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/assembly"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/driver/validation"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/target"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

// This file has all that the library does beyond turning binaries into WGSL. The small
// WebAssembly module is built with the tag wgslonly, which takes formats_wgslonly.go in its place.

type (
	validationSteps = validation.Steps
	passList        = pass.Pipeline
	targetEnv       = target.Env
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

// aimAt sets the target for which what is written must be valid.
func (w *worker) aimAt(targetEnv string) {
	env, known := rule.EnvNamed(targetEnv)
	if !known {
		env = rule.Envs[0]
	}
	w.validation.Options = rule.AnyDevice(env)
}

func (w *worker) addFormats() {
	w.readers.Assembly, w.readers.MLIR = assembly.Reader(&w.binary), w.mlir.Read
	valid := w.validation.Encode
	writeMLIR := func(j *driver.Job) error { return j.Run(w.validateModule, mlirtext.Write) }
	w.writers = [...]driver.Step{WGSL: w.wgsl.Write, Binary: binary.Writer(valid), Assembly: assembly.Writer(valid), MLIR: writeMLIR}
	w.wgsl.Dump = mlirtext.Dump
}

// validate checks the input of a worker that has read it. If that is not the module as it stands, it checks the module.
func (w *worker) validate(options *Options) error {
	if words.IsBinary(w.Input) && !options.Lenient && options.Passes == "" {
		return w.validation.Input(&w.Job)
	}
	return w.validateModule(&w.Job)
}

// validateModule passes MLIR that does not say what it requires, since that has no binary yet.
func (w *worker) validateModule(j *driver.Job) error {
	if j.Module.Header(j.Module.Root).Version == 0 {
		return nil
	}
	return w.validation.Module(j)
}
