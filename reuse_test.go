package spvkit_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/spvkit/spvkit"
)

var reusePairs = flag.Int("reuse-pairs", 1500, "how many damaged inputs TestCallsLeaveNoTrace follows with another")

// bare has no global variable, so that it sets right little of what an earlier module may have left wrong.
const bare = `OpCapability Shader OpMemoryModel Logical GLSL450
	OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
	%void = OpTypeVoid %signature = OpTypeFunction %void %int = OpTypeInt 32 1 %pointer = OpTypePointer Function %int
	%main = OpFunction %void None %signature %entry = OpLabel %local = OpVariable %pointer Function OpReturn OpFunctionEnd`

// randomCall returns one of the library's calls on an input.
func randomCall(random *rand.Rand, input []byte) func() (any, error) {
	options := oneOf(random, spvkit.Options{WGSL: hostChoices}, spvkit.Options{To: oneOf(random, formats...)},
		spvkit.Options{WGSL: spvkit.WGSLOptions{Lossy: true, Layout: true}, Lenient: true},
		spvkit.Options{To: oneOf(random, formats...), Passes: "inline,canonicalize,cse"})
	converts := func() (any, error) { return spvkit.Convert(input, options) }
	stages := []spvkit.Stage{{Input: input}, oneOf(random, partners[:]...)}
	return oneOf(random, converts, converts, converts, converts,
		func() (any, error) { return spvkit.ConvertPipeline(stages, spvkit.Options{}) },
		func() (any, error) { return spvkit.Reflect(input, spvkit.Options{}) },
		func() (any, error) { return nil, spvkit.Validate(input, spvkit.ValidateOptions{}) })
}

// A refusal unwinds from wherever it is found, and its worker then serves the next call.
func TestCallsLeaveNoTrace(t *testing.T) {
	modules := seedModules(t)
	paths := slices.Sorted(maps.Keys(modules))
	random := rand.New(rand.NewPCG(1, 2))
	var calls []func() (any, error)
	for i := range *reusePairs {
		format, edit := oneOf(random, spvkit.Binary, spvkit.Binary, spvkit.Assembly, spvkit.MLIR), editFunc(editText)
		if format == spvkit.Binary {
			edit = editBinary
		}
		whole := convert(t, modules[oneOf(random, paths...)], spvkit.Options{To: format})
		damaged := edit(whole, fmt.Append(nil, i), 1+i%4, func([]byte) bool { return true })
		next := oneOf(random, []byte(bare), whole, modules[oneOf(random, paths...)])
		calls = append(calls, randomCall(random, damaged), randomCall(random, next))
	}

	results, faults := make([]any, len(calls)), make([]error, len(calls))
	for i, call := range calls {
		results[i], faults[i] = call()
	}
	for i, call := range calls {
		spvkit.ForgetWorkers()
		if result, err := call(); !reflect.DeepEqual(results[i], result) || !reflect.DeepEqual(faults[i], err) {
			t.Errorf("call %d has another outcome than alone\nits error: %v\nalone: %v\nthat of the call before: %v", i, faults[i], err, faults[max(i-1, 0)])
		}
	}
}
