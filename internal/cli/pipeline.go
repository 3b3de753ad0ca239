package cli

import (
	"os"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
)

// convertPipeline translates the jobs as the stages of one pipeline, and writes all outputs or none.
func convertPipeline(jobs []job, options spvkit.Options, outputsOf func(*job) []*output, missing *missingResources) error {
	stages := make([]spvkit.Stage, len(jobs))
	var failed error
	for i := range jobs {
		j := &jobs[i]
		if stages[i].Name = displayName(j.path); j.err == nil {
			stages[i].Input, j.err = readInput(nil, j.path, options.MaxInputSize)
		}
		if j.err != nil {
			os.Stderr.Write(appendError(nil, diag.Source{Name: stages[i].Name}, j.err))
			failed = errRefused
		}
	}
	if failed != nil {
		return failed
	}
	results, err := spvkit.ConvertPipeline(stages, options)
	if err != nil {
		os.Stderr.Write(appendError(nil, diag.Source{Name: "spvkit"}, err))
		return errRefused
	}
	var all []*output
	defer func() { discard(all...) }()
	for i, result := range results {
		os.Stderr.Write(appendDiagnostics(nil, result.Warnings))
		missing.add(result)
		outputs := outputsOf(&jobs[i])
		all = append(all, outputs...)
		if _, err := outputs[0].Write(result.Output); err != nil {
			return err
		}
		if err := writeLayout(outputs, result); err != nil {
			return err
		}
	}
	if err := missing.report(); err != nil {
		return err
	}
	return commit(all...)
}
