package spvkit_test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spvkit/spvkit"
)

// stageOf returns a shader with one variable for each line "NAME STORAGE TYPE; DECORATION; ...". It reads every
// input, buffer and image, and stores to every output and to any buffer whose name starts with "written".
func stageOf(model string, variables ...string) spvkit.Stage {
	var names, notes, globals, body, listed string
	for _, line := range variables {
		parts := strings.Split(line, "; ")
		f := strings.Fields(parts[0])
		id, storage, t := "%"+f[0], f[1], "%"+f[2]
		names, listed = names+fmt.Sprintf("OpName %s %q\n", id, f[0]), listed+" "+id
		for _, decoration := range parts[1:] {
			notes += "OpDecorate " + id + " " + decoration + "\n"
		}
		globals += fmt.Sprintf("%[1]s_p = OpTypePointer %[2]s %[3]s\n%[1]s = OpVariable %[1]s_p %[2]s\n", id, storage, t)
		if storage == "Output" || strings.HasPrefix(f[0], "written") {
			globals, body = globals+id+"_0 = OpConstantNull "+t+"\n", body+"OpStore "+id+" "+id+"_0\n"
		} else {
			body += id + "_v = OpLoad " + t + " " + id + "\n"
		}
	}
	mode := map[string]string{"Fragment": "OpExecutionMode %main OriginUpperLeft\n", "GLCompute": "OpExecutionMode %main LocalSize 1 1 1\n"}[model]
	return spvkit.Stage{Name: strings.ToLower(model), Input: []byte("; Version: 1.4\nOpCapability Shader\nOpCapability ClipDistance\nOpMemoryModel Logical GLSL450\n" +
		"OpEntryPoint " + model + ` %main "main"` + listed + "\n" + mode + names + notes + `OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%five = OpConstant %int 5
%clips = OpTypeArray %float %five
%block = OpTypeStruct %vec4
` + globals + "%main = OpFunction %void None %fn\n%entry = OpLabel\n" + body + endFunction)}
}

// numbered returns n lines in which # counts from 0.
func numbered(n int, line string) []string {
	return strings.Split(strings.TrimSuffix(repeat(n, line+"\n"), "\n"), "\n")
}

var attributes = regexp.MustCompile(`(?m)(@location\(\d+\) (?:@interpolate\(.*?\) )?)\w+: (\w+)`)

// varyingsOf returns the attributes and types of all that has a location.
func varyingsOf(result spvkit.Result) (all []string) {
	for _, found := range attributes.FindAllSubmatch(result.Output, -1) {
		all = append(all, string(found[1])+string(found[2]))
	}
	return all
}

func TestPipelineVaryings(t *testing.T) {
	for name, c := range map[string]struct{ outputs, inputs, want []string }{
		"the fragment stage decides": {
			[]string{"a Output vec4; Location 0", "unread Output vec4; Location 1", "b Output int; Location 2", "c Output vec2; Location 3; Flat"},
			[]string{"a Input vec2; Location 0; NoPerspective; Centroid", "b Input uint; Location 2; Flat", "c Input vec2; Location 3", "unfed Input vec3; Location 7"},
			[]string{"@location(0) @interpolate(linear, centroid) vec2f", "@location(2) @interpolate(flat) u32", "@location(3) vec2f", "@location(7) vec3f"},
		},
		"a high location moves": {[]string{"a Output vec3; Location 30"}, []string{"a Input vec3; Location 30"}, []string{"@location(0) vec3f"}},
		"kinds are packed apart": {
			append(numbered(15, "a# Output float; Location #"), "i Output int; Location 15", "f Output vec2; Location 16"),
			append(numbered(15, "a# Input float; Location #"), "i Input int; Location 15; Flat", "f Input vec2; Location 16; Flat"),
			[]string{"@location(0) vec4f", "@location(1) vec4f", "@location(2) vec4f", "@location(3) vec3f", "@location(4) @interpolate(flat) vec3u"},
		},
		"clip distances take locations": {
			[]string{"a Output float; Location 14", "clip Output clips; BuiltIn ClipDistance"}, []string{"a Input float; Location 14"}, []string{"@location(0) f32"},
		},
	} {
		results, err := spvkit.ConvertPipeline([]spvkit.Stage{stageOf("Vertex", c.outputs...), stageOf("Fragment", c.inputs...)}, spvkit.Options{VerifyEach: true})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, result := range results {
			if got := varyingsOf(result); !slices.Equal(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestPipelineRefusals(t *testing.T) {
	const place = "; DescriptorSet 0; Binding 3"
	for _, c := range []struct {
		stages []spvkit.Stage
		want   []string
	}{
		{[]spvkit.Stage{stageOf("Vertex", "a Output int; Location 0"), stageOf("Fragment", "b Input float; Location 0")},
			[]string{`vertex:.*"a": it is i32 .* input "b" of fragment is f32`, `fragment:.*"b": it is f32 .* output "a" of vertex is i32`}},
		{[]spvkit.Stage{stageOf("Vertex", "a Output vec2; Location 0"), stageOf("Fragment", "b Input vec3; Location 0")}, []string{"vec2f .* vec3f", "vec3f .* vec2f"}},
		{[]spvkit.Stage{stageOf("Vertex", "a Uniform block"+place), stageOf("Fragment", "b StorageBuffer block"+place)},
			[]string{`a uniform buffer at 0.3, but "b" of fragment is a storage buffer`, `a storage buffer at 0.3, but "a" of vertex`}},
		{[]spvkit.Stage{stageOf("Vertex", "a StorageBuffer block"+place), stageOf("Fragment", "written StorageBuffer block"+place)}, []string{"fragment:.* --bind 0.3=0.997"}},
		{[]spvkit.Stage{stageOf("Fragment"), stageOf("Fragment")}, []string{"a pipeline has one fragment stage"}},
		{[]spvkit.Stage{stageOf("Vertex"), {Name: "broken", Input: []byte("OpFrobnicate")}}, []string{"^broken:"}},
	} {
		results, err := spvkit.ConvertPipeline(c.stages, spvkit.Options{VerifyEach: true})
		refusal, ok := errors.AsType[*spvkit.Error](err)
		if !ok || results != nil || len(refusal.Diagnostics) != len(c.want) {
			t.Fatalf("want %q, got %v", c.want, err)
		}
		for i, pattern := range c.want {
			if got := refusal.Diagnostics[i].String(); !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("%s does not match %s", got, pattern)
			}
		}
	}
}

// Kernels that share bind groups agree on access, and their bindings count together.
func TestPipelineOfKernels(t *testing.T) {
	const place = " StorageBuffer block; DescriptorSet 0; Binding "
	stages := []spvkit.Stage{stageOf("GLCompute", numbered(5, "a#"+place+"#")...), stageOf("GLCompute", append(numbered(4, "b#"+place+"1#"), "written"+place+"0")...)}
	results, err := spvkit.ConvertPipeline(stages, spvkit.Options{WGSL: spvkit.WGSLOptions{Layout: true}})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if got := result.Layout; got.Bindings[0].Buffer.Type != "storage" || !maps.Equal(got.RequiredLimits, map[string]uint64{"maxStorageBuffersPerShaderStage": 9}) {
			t.Errorf("the first buffer is %s, and the limits are %v", got.Bindings[0].Buffer.Type, got.RequiredLimits)
		}
	}
}

func TestRequiredLimits(t *testing.T) {
	const place = " block; DescriptorSet 0; Binding #"
	dynamic := spvkit.WGSLOptions{DynamicOffsets: map[spvkit.Source]bool{}}
	for binding := range uint32(12) {
		dynamic.DynamicOffsets[spvkit.Source{Slot: spvkit.Slot{Binding: binding}}] = true
	}
	for _, c := range []struct {
		limit, model, line string
		most               int // lines that the default allows
		options            spvkit.WGSLOptions
	}{
		{limit: "maxUniformBuffersPerShaderStage", model: "Vertex", line: "b# Uniform" + place, most: 12},
		{limit: "maxStorageBuffersPerShaderStage", model: "Fragment", line: "b# StorageBuffer" + place, most: 8},
		{limit: "maxDynamicUniformBuffersPerPipelineLayout", model: "GLCompute", line: "b# Uniform" + place, most: 8, options: dynamic},
		{limit: "maxDynamicStorageBuffersPerPipelineLayout", model: "GLCompute", line: "b# StorageBuffer" + place, most: 4, options: dynamic},
		{limit: "maxVertexAttributes", model: "Vertex", line: "a# Input float; Location #", most: 16},
		{limit: "maxInterStageShaderVariables", model: "Vertex", line: "a# Output float; Location #", most: 16},
		{limit: "maxInterStageShaderVariables", model: "Fragment", line: "a# Input float; Location #", most: 16},
		{limit: "maxColorAttachments", model: "Fragment", line: "a# Output float; Location #", most: 8},
	} {
		c.options.Layout = true
		for n, want := range map[int]map[string]uint64{c.most: {}, c.most + 1: {c.limit: uint64(c.most + 1)}} {
			input := stageOf(c.model, numbered(n, c.line)...).Input
			result, err := spvkit.Convert(input, spvkit.Options{WGSL: c.options})
			if err != nil || !maps.Equal(result.Layout.RequiredLimits, want) || len(result.Warnings) != len(want) {
				t.Fatalf("%d of %q give %+v, %v, %v", n, c.line, result.Layout, result.Warnings, err)
			}
			err = spvkit.Verify(input, spvkit.Options{TargetEnv: "webgpu", WarningsAsErrors: true, WGSL: c.options})
			if (err != nil) != (len(want) > 0) || err != nil && !strings.Contains(err.Error(), "the limit "+c.limit) {
				t.Errorf("verifying %d of %q gives %v", n, c.line, err)
			}
		}
	}
}

// BenchmarkPipeline reports how many times as long a pair takes as its two stages apart. It should be at most 1.2.
func BenchmarkPipeline(b *testing.B) {
	const buffers = "b# Uniform block; DescriptorSet 0; Binding #"
	stages := []spvkit.Stage{
		stageOf("Vertex", append(numbered(6, "a# Output vec4; Location #"), numbered(3, buffers)...)...),
		stageOf("Fragment", append(numbered(5, "a# Input vec3; Location #"), numbered(4, buffers)...)...),
	}
	for i := range stages {
		stages[i].Input = convert(b, stages[i].Input, spvkit.Options{To: spvkit.Binary})
	}
	options := spvkit.Options{WGSL: spvkit.WGSLOptions{Layout: true}}
	var together, apart time.Duration
	for b.Loop() {
		start := time.Now()
		if _, err := spvkit.ConvertPipeline(stages, options); err != nil {
			b.Fatal(err)
		}
		middle := time.Now()
		for _, stage := range stages {
			if _, err := spvkit.Convert(stage.Input, options); err != nil {
				b.Fatal(err)
			}
		}
		together, apart = together+middle.Sub(start), apart+time.Since(middle)
	}
	b.ReportMetric(float64(together)/float64(apart), "times")
}
