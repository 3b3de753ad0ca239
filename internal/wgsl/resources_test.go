package wgsl

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

var slot01 = unit.Slot{Binding: 1}

func sampler01(text string) map[unit.Slot]*unit.Sampler {
	state, err := unit.ParseSampler(text)
	if err != nil {
		panic(err)
	}
	return map[unit.Slot]*unit.Sampler{slot01: &state}
}

var onCanvas = unit.Options{StorageFormats: map[unit.Slot]spirv.ImageFormat{slot01: webgpu.BGRA8}}

// resourceOptions is the options of the cases that have any.
var resourceOptions = map[string]unit.Options{
	"depth-texture":            {DepthTextures: map[unit.Slot]bool{slot01: true}},
	"unfilterable":             {Unfilterable: map[unit.Slot]bool{slot01: true}},
	"storage-format":           {StorageFormats: map[unit.Slot]spirv.ImageFormat{slot01: spirv.ImageFormatRgba8}},
	"stated-texel-buffer":      {StorageFormats: map[unit.Slot]spirv.ImageFormat{slot01: spirv.ImageFormatRgb10A2}},
	"canvas-written":           onCanvas,
	"canvas-read":              onCanvas,
	"canvas-updated":           onCanvas,
	"layers":                   {Layers: map[unit.Slot]uint32{slot01: 2}},
	"white-border":             {Samplers: sampler01("filter:linear,address:border,border:white,max-lod:0")},
	"least-of-two-levels":      {Samplers: sampler01("mipmap:linear,reduction:min")},
	"declared-depth":           {DeclaredDepth: true},
	"lossy":                    {Lossy: true},
	"far-offset":               {Samplers: sampler01("filter:linear,mipmap:linear,lod-bias:0.5")},
	"integers":                 {Samplers: sampler01("address-u:mirror,address-v:edge,max-lod:2")},
	"shortened":                {ArraySizes: map[unit.Slot]uint32{slot01: 2}},
	"shortened-lossy":          {ArraySizes: map[unit.Slot]uint32{slot01: 2}, Lossy: true},
	"array-size":               {ArraySizes: map[unit.Slot]uint32{slot01: 3}},
	"constant-past-array-size": {ArraySizes: map[unit.Slot]uint32{slot01: 3}},
	"bases":                    {SamplerBase: 20, ElementBase: 100, AddedGroups: map[uint32]uint32{1: 3}},
	"moved": {Groups: map[uint32]uint32{1: 2}, Bindings: map[unit.Source]unit.Slot{
		{PushConstants: true}:                 {Set: 3},
		{Slot: unit.Slot{Set: 1, Binding: 3}}: {Binding: 7},
		{Slot: unit.Slot{Set: 1, Binding: 11}, Element: 1, Role: unit.RoleSampler}: {Set: 1, Binding: 5},
	}},
	"pins-collide": {Bindings: map[unit.Source]unit.Slot{
		{Slot: slot01}: {Binding: 2}, {Slot: slot01, Role: unit.RoleSampler}: {Binding: 2},
	}},
}

// resourceCase reads lines for testdata/resources/shader.spvasm.
func resourceCase(t *testing.T, name, input string) testCase {
	frame, err := os.ReadFile("testdata/resources/shader.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	return testCase{snapshot.Module(t, resourceShader(string(frame), input), spirv.Version1_4), resourceOptions[name]}
}

var (
	globalLine = regexp.MustCompile(`= Op(Type|Constant)`)
	resultLine = regexp.MustCompile(`^%(r\w*) = Op\w+ (%\w+)`)
)

// resourceShader puts each line of a case into its section of the frame. A result
// whose name starts with r is stored to a variable, and two more lines are known:
//
//	resource NAME SET.BINDING STORAGE TYPE    declares %NAME; "-" is no binding
//	handle NAME SET.BINDING TYPE              declares %NAME_var, and loads it as %NAME
func resourceShader(frame, lines string) string {
	add := func(section, format string, args ...any) {
		frame = strings.Replace(frame, "; "+section+"\n", fmt.Sprintf(format, args...)+"\n; "+section+"\n", 1)
	}
	declare := func(id, name, slot, storage, t string) {
		add("interface", "%%%s", id)
		add("names", "OpName %%%s %q", id, name)
		add("globals", "%%%[1]s_pointer = OpTypePointer %[2]s %[3]s\n%%%[1]s = OpVariable %%%[1]s_pointer %[2]s", id, storage, t)
		if set, binding, ok := strings.Cut(slot, "."); ok {
			add("decorations", "OpDecorate %%%[1]s DescriptorSet %[2]s\nOpDecorate %%%[1]s Binding %[3]s", id, set, binding)
		}
	}
	for line := range strings.Lines(lines) {
		switch f, result := strings.Fields(line), resultLine.FindStringSubmatch(line); {
		case f[0] == "resource":
			declare(f[1], f[1], f[2], f[3], f[4])
		case f[0] == "handle":
			declare(f[1]+"_var", f[1], f[2], "UniformConstant", f[3])
			add("body", "%%%[1]s = OpLoad %[2]s %%%[1]s_var", f[1], f[3])
		case strings.HasSuffix(f[0], "Decorate"):
			add("decorations", "%s", line)
		case globalLine.MatchString(line):
			add("globals", "%s", line)
		case result != nil:
			declare(result[1]+"_var", result[1], "-", "Private", result[2])
			add("body", "%sOpStore %%%[2]s_var %%%[2]s", line, result[1])
		default:
			add("body", "%s", line)
		}
	}
	return frame
}
