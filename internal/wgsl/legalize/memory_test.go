package legalize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

func TestSpecializeCalls(t *testing.T) { testArchives(t, "specialize-calls") }
func TestLowerMemory(t *testing.T)     { testArchives(t, "lower-memory") }
func TestCheckUniformity(t *testing.T) { testArchives(t, "check-uniformity") }

// testArchives translates the whole module in each archive of a folder. The archive's comment may end in flags.
func testArchives(t *testing.T, folder string) {
	t.Helper()
	snapshot.Files(t, "testdata/"+folder+"/*.txtar", "output.wgsl", func(t *testing.T, comment, input string) string {
		_, flags, _ := strings.Cut(comment, "flags:")
		return translate(t, input, spirv.Version1_3, &legalize.Options{
			Immediates: strings.Contains(flags, "immediates"),
			ReadWrite:  map[legalize.Slot]bool{{}: strings.Contains(flags, "read-write")},
		})
	})
}

// translate returns the diagnostics, as comments, and the translation.
func translate(t *testing.T, source string, version spirv.Version, options *legalize.Options) string {
	t.Helper()
	var translator wgsl.Translator
	text, _ := translator.Translate(snapshot.Module(t, source, version), options)
	return snapshot.Comments(translator.Unit.Diagnostics) + string(text)
}

const computeHeader = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %lid
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %lid BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%two = OpConstant %u32 2
%semantics = OpConstant %u32 264
%input = OpTypePointer Input %u32
%lid = OpVariable %input Input
`

func TestOneInvocationNeedsNoBarrier(t *testing.T) {
	got := translate(t, computeHeader+`%main = OpFunction %void None %fn
%entry = OpLabel
%id = OpLoad %u32 %lid
%low = OpULessThan %bool %id %two
OpSelectionMerge %end None
OpBranchConditional %low %then %end
%then = OpLabel
OpControlBarrier %two %two %semantics
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd`, spirv.Version1_3, new(legalize.Options))
	if !strings.Contains(got, "fn main(") || strings.Contains(got, "Barrier") {
		t.Errorf("want a translation without a barrier, got:\n%s", got)
	}
}

// Each level passes one of two globals for one more parameter, so the copies would double at each.
func TestCopiesOfCalleesAreBounded(t *testing.T) {
	const levels = 40
	var source strings.Builder
	source.WriteString(computeHeader + "%p = OpTypePointer Private %u32\n%a = OpVariable %p Private\n%b = OpVariable %p Private\n")
	fmt.Fprintf(&source, "%%callee = OpTypeFunction %%void%s\n", strings.Repeat(" %p", levels))
	fmt.Fprintf(&source, "%%main = OpFunction %%void None %%fn\n%%entry = OpLabel\n%%call = OpFunctionCall %%void %%f0%s\n", strings.Repeat(" %a", levels))
	for level := range levels {
		fmt.Fprintf(&source, "OpReturn\nOpFunctionEnd\n%%f%d = OpFunction %%void None %%callee\n", level)
		var passed string
		for i := range levels {
			fmt.Fprintf(&source, "%%p%d_%d = OpFunctionParameter %%p\n", level, i)
			if i > 0 {
				passed += fmt.Sprintf(" %%p%d_%d", level, i)
			}
		}
		fmt.Fprintf(&source, "%%entry%d = OpLabel\n", level)
		for _, global := range "ab" {
			if level+1 < levels {
				fmt.Fprintf(&source, "%%call%d%c = OpFunctionCall %%void %%f%d%s %%%[2]c\n", level, global, level+1, passed)
			}
		}
	}
	source.WriteString("OpReturn\nOpFunctionEnd\n")
	if got := translate(t, source.String(), spirv.Version1_3, new(legalize.Options)); !strings.Contains(got, "would need more than") {
		t.Errorf("want a refusal at the limit, got %.200s", got)
	}
}
