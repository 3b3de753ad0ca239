// Package bridge is the library as the npm package and the C library call it: options are text,
// and every outcome is a value. It assumes nothing of a request.
package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/option"
)

// A Request is the arguments of a call. An option is written NAME or NAME=VALUE.
type Request struct {
	Inputs  []Input
	Options []string
}

// An Input is a module. Only a stage of a pipeline has options of its own: entry and spec.
type Input struct {
	Name    string
	Data    []byte
	Options []string
}

// A Status says how a call has ended.
type Status uint8

// The statuses. The C header and the npm package have them in this order.
const (
	OK Status = iota
	Invalid
	Unsupported
	Limit
	Internal
	Usage // the request is wrong, whatever its inputs hold
)

// A Response is the outcome of a call. Unless it is OK, it has no results.
type Response struct {
	Status Status
	// Message is all diagnostics as text, or what is wrong with the request.
	Message     string
	Diagnostics []spvkit.Diagnostic
	Results     []spvkit.Result // one for each input
}

// A Job does one kind of call. Its options are valid.
type Job func(inputs []Input, options spvkit.Options) ([]spvkit.Result, error)

// Run does a call.
func (job Job) Run(request Request) Response {
	options, err := parse(request.Options)
	var results []spvkit.Result
	if err == nil {
		results, err = job(request.Inputs, options)
	}
	if err == nil {
		err = warnOfMissing(results, options.WarningsAsErrors)
	}
	if refusal, ok := errors.AsType[*spvkit.Error](err); ok {
		causes := [...]error{Invalid: spvkit.ErrInvalid, Unsupported: spvkit.ErrUnsupported, Limit: spvkit.ErrLimit, Internal: spvkit.ErrInternal}
		return Response{Status: Status(slices.Index(causes[:], refusal.Unwrap())), Message: refusal.Error(), Diagnostics: refusal.Diagnostics}
	} else if err != nil {
		return Response{Status: Usage, Message: err.Error()}
	}
	response := Response{Results: results}
	for _, result := range results {
		response.Diagnostics = append(response.Diagnostics, result.Warnings...)
	}
	response.Message = (&spvkit.Error{Diagnostics: response.Diagnostics}).Error()
	return response
}

func parse(settings []string) (options spvkit.Options, err error) {
	options.WGSL.Layout = true
	for _, setting := range settings {
		if err := option.Apply(&options, setting); err != nil {
			return options, err
		}
	}
	return options, options.Validate()
}

// warnOfMissing adds a warning for each resource that the options name and no input has.
func warnOfMissing(results []spvkit.Result, refuses bool) error {
	for _, source := range results[0].Missing {
		if slices.ContainsFunc(results, func(r spvkit.Result) bool { return !slices.Contains(r.Missing, source) }) {
			continue
		}
		message := fmt.Sprintf("an option has no effect, since no input has the resource %s", source)
		if refuses {
			return errors.New(message)
		}
		results[0].Warnings = append(results[0].Warnings, spvkit.Diagnostic{Severity: spvkit.SeverityWarning, File: "spvkit", Offset: -1, Message: message})
	}
	return nil
}

// ForOne makes a job of a function that takes one input.
func ForOne(do func(input []byte, options spvkit.Options) (spvkit.Result, error)) Job {
	return func(inputs []Input, options spvkit.Options) ([]spvkit.Result, error) {
		if len(inputs) != 1 || len(inputs[0].Options) > 0 {
			return nil, errors.New("it takes one input, without options of its own")
		}
		var warnings []spvkit.Diagnostic
		options.Name, options.OnWarning = inputs[0].Name, func(d spvkit.Diagnostic) { warnings = append(warnings, d) }
		result, err := do(inputs[0].Data, options)
		result.Warnings = warnings
		return []spvkit.Result{result}, err
	}
}

// Pipeline is the job of [spvkit.ConvertPipeline].
func Pipeline(inputs []Input, options spvkit.Options) ([]spvkit.Result, error) {
	stages := make([]spvkit.Stage, len(inputs))
	for i, input := range inputs {
		for _, setting := range input.Options {
			if !strings.HasPrefix(setting, "entry=") && !strings.HasPrefix(setting, "spec=") {
				return nil, fmt.Errorf("a stage takes only entry and spec, and not %s", setting)
			}
		}
		own, err := parse(input.Options)
		if err != nil {
			return nil, err
		}
		stages[i] = spvkit.Stage{Name: input.Name, Input: input.Data, Entry: own.WGSL.Entry, Spec: own.WGSL.Spec}
	}
	return spvkit.ConvertPipeline(stages, options)
}
