//go:build wgslonly

package spvkit

import (
	"errors"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/driver"
)

type (
	validationSteps struct{}
	passList        []struct{}
	targetEnv       struct{}
	mlirSteps       struct {
		Passes passList
		Module string
	}
)

// Footprint is nothing, since there is no validator.
func (validationSteps) Footprint() int { return 0 }

func (w *worker) aimAt(string) {}

func (w *worker) validate(*Options) error { return nil }

const onlyWGSL = "spvkit/wgsl only turns binaries into WGSL; import spvkit for the rest"

func parsePasses(string) (passList, error) { return nil, errors.New(onlyWGSL) }

func parseTarget(string) (targetEnv, error) { return targetEnv{}, errors.New(onlyWGSL) }

// checkTargetEnv is never reached, since no target is parsed.
func checkTargetEnv(*driver.Job, targetEnv) error { return nil }

// Transform has no passes to run.
func (mlirSteps) Transform(*driver.Job) error { return nil }

func (w *worker) addFormats() {
	refuse := func(*driver.Job) error { return diag.Errorf(diag.Unsupported, 0, onlyWGSL) }
	w.readers.Assembly, w.readers.MLIR = refuse, refuse
	w.writers = [...]driver.Step{WGSL: w.wgsl.Write, Binary: refuse, Assembly: refuse, MLIR: refuse}
}
