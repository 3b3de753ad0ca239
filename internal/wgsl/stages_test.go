package wgsl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// stageOptions is the options of the cases that have any.
var stageOptions = map[string]unit.Options{
	"flip-y":           {FlipY: true},
	"point-size-lossy": {Lossy: true},
	"spec-given":       {Spec: map[uint32]string{1: "-5", 2: "0.25", 9: "1"}},
	"spec-misspelled":  {Spec: map[uint32]string{1: "2.5"}},
	"one-entry":        {Entry: "fill"},
}

func stageCase(t *testing.T, name, input string) testCase {
	return testCase{snapshot.Module(t, stageShader(input), 0), stageOptions[name]}
}

const stagePrelude = `OpCapability Shader
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%uvec3 = OpTypeVector %uint 3
%i0 = OpConstant %int 0
%i1 = OpConstant %int 1
%i2 = OpConstant %int 2
%f1 = OpConstant %float 1
%f2 = OpConstant %float 2
`

// stageShader adds the prelude to lines of assembly, and sorts them into their
// sections. Three more lines are known:
//
//	var NAME STORAGE TYPE; DECORATION; ...    declares %NAME
//	spec NAME ID TYPE VALUE                   declares %NAME
//	fn NAME                                   starts the function %NAME
func stageShader(text string) string {
	var lines []string
	for line := range strings.Lines(stagePrelude + text) {
		head, decorations, _ := strings.Cut(line, ";")
		switch f := strings.Fields(head); f[0] {
		case "var":
			line = fmt.Sprintf("OpName %%%[1]s %[1]q\n%%%[1]s_ptr = OpTypePointer %[2]s %[3]s\n%%%[1]s = OpVariable %%%[1]s_ptr %[2]s\n", f[1], f[2], f[3])
			for d := range strings.FieldsFuncSeq(decorations, func(c rune) bool { return c == ';' || c == '\n' }) {
				line += fmt.Sprintf("OpDecorate %%%s%s\n", f[1], d)
			}
		case "spec":
			line = fmt.Sprintf("OpName %%%[1]s %[1]q\nOpDecorate %%%[1]s SpecId %[2]s\n%%%[1]s = OpSpecConstant %[3]s %[4]s\n", f[1], f[2], f[3], f[4])
		case "fn":
			line = fmt.Sprintf("OpName %%%[1]s %[1]q\n%%%[1]s = OpFunction %%void None %%fn\n%%%[1]s_entry = OpLabel\n", f[1])
		}
		lines = slices.AppendSeq(lines, strings.Lines(line))
	}
	section := func(line string) uint {
		starts := []string{"OpCapability", "OpExtension", "OpMemoryModel", "OpEntryPoint", "OpExecutionMode", "OpName", "OpMemberName", "OpDecorate", "OpMemberDecorate"}
		return min(uint(slices.IndexFunc(starts, func(s string) bool { return strings.HasPrefix(line, s) })), uint(len(starts)))
	}
	slices.SortStableFunc(lines, func(a, b string) int { return int(section(a)) - int(section(b)) })
	return "; Version: 1.3\n" + strings.Join(lines, "")
}
