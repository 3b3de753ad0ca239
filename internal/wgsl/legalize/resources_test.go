package legalize_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

var slot01 = legalize.Slot{Binding: 1}

// resourceOptions is the options of the cases that have any.
var resourceOptions = map[string]legalize.Options{
	"depth-texture":            {DepthTextures: map[legalize.Slot]bool{slot01: true}},
	"unfilterable":             {Unfilterable: map[legalize.Slot]bool{slot01: true}},
	"storage-format":           {StorageFormats: map[legalize.Slot]spirv.ImageFormat{slot01: spirv.ImageFormatRgba8}},
	"lossy":                    {Lossy: true},
	"array-size":               {ArraySizes: map[legalize.Slot]uint32{slot01: 3}},
	"constant-past-array-size": {ArraySizes: map[legalize.Slot]uint32{slot01: 3}},
	"bases":                    {SamplerBase: 20, ElementBase: 100, AddedGroups: map[uint32]uint32{1: 3}},
	"moved": {Groups: map[uint32]uint32{1: 2}, Bindings: map[legalize.Source]legalize.Slot{
		{PushConstants: true}:                     {Set: 3},
		{Slot: legalize.Slot{Set: 1, Binding: 3}}: {Binding: 7},
		{Slot: legalize.Slot{Set: 1, Binding: 11}, Element: 1, Role: legalize.RoleSampler}: {Set: 1, Binding: 5},
	}},
	"pins-collide": {Bindings: map[legalize.Source]legalize.Slot{
		{Slot: slot01}: {Binding: 2}, {Slot: slot01, Role: legalize.RoleSampler}: {Binding: 2},
	}},
}

// TestResources runs the archives in testdata/resources. A section NAME is lines
// for shader.spvasm, and NAME.wgsl after it the diagnostics and the translation.
func TestResources(t *testing.T) {
	frame, err := os.ReadFile("testdata/resources/shader.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	snapshot.Sections(t, "testdata/resources/*.txtar", ".wgsl", func(t *testing.T, name, input string) string {
		text := translate(t, resourceShader(string(frame), input), spirv.Version1_4, new(resourceOptions[name]))
		text, _, _ = strings.Cut(text, "\n@fragment") // the frame's part
		return text
	})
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
