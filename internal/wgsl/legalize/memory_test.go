package legalize_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/verify"
	"github.com/spvkit/spvkit/internal/wgsl"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

func TestSpecializeCalls(t *testing.T) { testArchives(t, "specialize-calls") }
func TestLowerMemory(t *testing.T)     { testArchives(t, "lower-memory") }
func TestCheckUniformity(t *testing.T) { testArchives(t, "check-uniformity") }

// testArchives translates the whole module in each archive of a folder. The archive's comment may end in flags.
func testArchives(t *testing.T, folder string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		_, flags, _ := strings.Cut(string(archive.Comment), "flags:")
		got := translateModule(t, string(archive.Files[0].Data), &legalize.Options{
			Immediates: strings.Contains(flags, "immediates"),
			ReadWrite:  map[legalize.Slot]bool{{}: strings.Contains(flags, "read-write")},
		})
		if *update {
			archive.Files = append(archive.Files[:1], txtar.File{Name: "output.wgsl", Data: []byte(got)})
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		} else if diff := cmp.Diff(string(archive.Files[len(archive.Files)-1].Data), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

// translateModule returns the diagnostics, as comments, and the translation.
func translateModule(t *testing.T, source string, options *legalize.Options) string {
	t.Helper()
	assembled, err := asm.Assemble([]byte(source), asm.Options{Version: 0x10300})
	m := ir.NewModule()
	if err == nil {
		err = new(decode.Decoder).Decode(m, assembled.Words)
	}
	if err == nil {
		err = new(verify.Verifier).Verify(m).Err()
	}
	if err != nil {
		t.Fatal(err)
	}
	var translator wgsl.Translator
	text, _ := translator.Translate(nil, m, options)
	var notes []byte
	for _, d := range translator.Unit.Diagnostics {
		notes = fmt.Appendf(notes, "// %s: %s\n", d.Severity, d.Message)
	}
	return string(notes) + string(text)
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
	got := translateModule(t, computeHeader+`%main = OpFunction %void None %fn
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
OpFunctionEnd`, new(legalize.Options))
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
	if got := translateModule(t, source.String(), new(legalize.Options)); !strings.Contains(got, "would need more than") {
		t.Errorf("want a refusal at the limit, got %.200s", got)
	}
}
