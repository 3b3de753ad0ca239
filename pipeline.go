package spvkit

import (
	"context"
	"errors"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/towgsl"
)

// Stage is one module of a pipeline.
type Stage struct {
	// Name is what diagnostics call it.
	Name  string
	Input []byte
	// Entry and Spec, if set, take the place of those in WGSLOptions for this stage.
	Entry string
	Spec  map[uint32]string
}

// ConvertPipeline translates to WGSL modules that share bind groups: at most one vertex and one
// fragment stage, and any compute kernels. They agree on their bindings and on what passes between
// the stages. It returns a result for each, or else one [*Error] with the diagnostics of all.
func ConvertPipeline(stages []Stage, options Options) ([]Result, error) {
	return ConvertPipelineContext(context.Background(), stages, options)
}

// ConvertPipelineContext is [ConvertPipeline] that stops when ctx ends.
func ConvertPipelineContext(ctx context.Context, stages []Stage, options Options) (_ []Result, err error) {
	parsed, err := options.parse()
	switch {
	case err != nil:
		return nil, err
	case options.To != WGSL || len(stages) == 0:
		return nil, errors.New("a pipeline has at least one stage, and is converted to WGSL")
	}
	if options.TargetEnv == webGPU {
		options.TargetEnv = "" // the translation is that check
	}
	team, linked, faults := make([]*worker, len(stages)), make([]towgsl.Stage, len(stages)), make([]error, len(stages))
	for i, stage := range stages {
		w := takeWorker(ctx, stage.Input, stage.Name, &options, &parsed)
		defer func() { w.release(len(stage.Input), err) }()
		if stage.Entry != "" {
			w.wgsl.Options.Entry = stage.Entry
		}
		if stage.Spec != nil {
			w.wgsl.Options.Spec = stage.Spec
		}
		team[i], linked[i], faults[i] = w, towgsl.Stage{Writer: &w.wgsl, Job: &w.Job}, w.read(&options, &parsed)
	}
	results := make([]Result, len(team))
	write := func(*driver.Job) error {
		if towgsl.WritePipeline(linked, faults); errors.Join(faults...) == nil {
			for i, w := range team {
				results[i] = w.result(&options)
			}
		}
		return nil
	}
	if errors.Join(faults...) == nil {
		if crash := team[0].Run(write); crash != nil {
			faults[0] = crash
			for _, w := range team {
				w.Crashed = true
			}
		}
	}
	if err := conclude(ctx, &options, team, faults); err != nil {
		return nil, err
	}
	return results, nil
}
