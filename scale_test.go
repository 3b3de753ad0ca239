package spvkit_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/spvkit/spvkit"
)

// A chain is a shader whose entry points all call one chain of functions.
type chain struct {
	// These are templates for repeat: one for each entry point, or for each function.
	entry, mode, global, link string
	notes, globals            string
}

const localSize = "OpExecutionMode %e# LocalSize 1 1 1\n"

var computeChain = chain{entry: `GLCompute %e# "e#"`, mode: localSize}

func stageChain(model, mode, output string) chain {
	return chain{
		entry: model + ` %e# "e#" %in %out`, mode: mode, link: "%x# = OpLoad %vec4 %in\nOpStore %out %x#\n",
		notes:   "OpDecorate %in Location 0\nOpDecorate %out " + output + "\n",
		globals: "%input = OpTypePointer Input %vec4\n%output = OpTypePointer Output %vec4\n%in = OpVariable %input Input\n%out = OpVariable %output Output\n",
	}
}

func sharedChain(n int, c chain) []byte {
	const start = " = OpFunction %void None %fn\n"
	return []byte("; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n" + repeat(n, "OpEntryPoint "+c.entry+"\n") + repeat(n, c.mode) + c.notes + `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%one = OpConstant %float 1
%cell = OpTypePointer Private %vec4
` + c.globals + repeat(n, c.global) + "%f0" + start + "%l0 = OpLabel\n" + endFunction +
		repeat(n, "%f@"+start+"%l@ = OpLabel\n"+c.link+"%c# = OpFunctionCall %void %f#\n"+endFunction) +
		repeat(n, "%e#"+start+"%el# = OpLabel\n%ec# = OpFunctionCall %void %f"+fmt.Sprint(n)+"\n"+endFunction))
}

// specChain has n functions that use the end of a chain of n specialization constants.
func specChain(n int) []byte {
	return greedy{
		notes: "OpDecorate %s0 SpecId 0",
		globals: "%s0 = OpSpecConstant %t0 1\n" + repeat(n, "%s@ = OpSpecConstantOp %t0 IAdd %s# %c0\n") +
			repeat(n, "%f# = OpFunction %void None %fn\n%l# = OpLabel\nOpStore %out %s"+fmt.Sprint(n)+"\n"+endFunction),
		body: repeat(n, "%call# = OpFunctionCall %void %f#\n"),
	}.text()
}

// BenchmarkTenfold reports how many times as long a shape takes at ten times the size. It should be at most 15.
func BenchmarkTenfold(b *testing.B) {
	tenfold := func(name string, n int, shape func(n int) []byte, call func([]byte) error) {
		b.Run(name, func(b *testing.B) {
			var took [2]time.Duration
			modules := [...][]byte{convert(b, shape(n/10), spvkit.Options{To: spvkit.Binary}), convert(b, shape(n), spvkit.Options{To: spvkit.Binary})}
			for b.Loop() {
				for i, times := range [...]int{10, 1} {
					start := time.Now()
					for range times {
						if err := call(modules[i]); err != nil {
							b.Fatal(err)
						}
					}
					took[i] += time.Since(start) / time.Duration(times)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "times")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "large-ms")
		})
	}
	converts := func(options spvkit.Options) func([]byte) error {
		return func(module []byte) error { _, err := spvkit.Convert(module, options); return err }
	}
	variables := computeChain
	variables.global, variables.link = "%g# = OpVariable %cell Private\n%k# = OpConstantComposite %vec4 %one %one %one %one\n", "OpStore %g# %k#\n"
	for name, c := range map[string]chain{
		"compute": computeChain, "variables": variables,
		"vertex": stageChain("Vertex", "", "BuiltIn Position"), "fragment": stageChain("Fragment", "OpExecutionMode %e# OriginUpperLeft\n", "Location 0"),
	} {
		shape := func(n int) []byte { return sharedChain(n, c) }
		tenfold("entries/"+name+"/wgsl", 12_000, shape, converts(spvkit.Options{}))
		tenfold("entries/"+name+"/verify", 12_000, shape, func(module []byte) error { return spvkit.Verify(module, spvkit.Options{}) })
		tenfold("entries/"+name+"/validate", 12_000, shape, func(module []byte) error {
			return spvkit.Validate(module, spvkit.ValidateOptions{TargetEnv: "vulkan1.1"})
		})
		tenfold("entries/"+name+"/reflect", 12_000, shape, func(module []byte) error { _, err := spvkit.Reflect(module, spvkit.Options{}); return err })
	}
	for _, format := range [...]spvkit.Format{spvkit.Binary, spvkit.MLIR, spvkit.WGSL} {
		tenfold("spec/canonicalize/"+format.String(), 6000, specChain, converts(spvkit.Options{To: format, Passes: "canonicalize"}))
	}
	tenfold("escapes/wgsl", 30_000, func(n int) []byte { return escapingValues(n, 50).text() }, converts(spvkit.Options{}))
}

// Many functions share one computation of a long chain, and many entry points one prologue.
func TestSharedWorkIsWrittenOnce(t *testing.T) {
	guarded := computeChain
	guarded.notes = "OpDecorate %n SpecId 0\n"
	guarded.globals = "%int = OpTypeInt 32 1\n%n = OpSpecConstant %int 2\n%array = OpTypeArray %float %n\n%cells = OpTypePointer Private %array\n%a = OpVariable %cells Private\n"
	guarded.link = "%x# = OpLoad %array %a\n"
	for part, c := range map[string]struct {
		module []byte
		most   int
	}{" + ": {specChain(1000), 30 * 1000}, "_ = ": {sharedChain(100, guarded), 1}} {
		text := convert(t, c.module, spvkit.Options{VerifyEach: true})
		if n := bytes.Count(text, []byte(part)); n == 0 || n > c.most {
			t.Errorf("the WGSL has %q %d times", part, n)
		}
	}
}
