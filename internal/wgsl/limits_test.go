package wgsl

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

func translateModule(m *ir.Module) (string, error) {
	sections, err := new(Translator).Translate(m, nil, new(unit.Options))
	return string(bytes.Join(sections, nil)), err
}

// elseIfChain returns a case that picks one of n values.
func elseIfChain(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%%is%[1]d = OpIEqual %%b %%x %%u%[1]d; OpSelectionMerge %%end%[1]d None\n", i)
		fmt.Fprintf(&text, "OpBranchConditional %%is%[1]d %%then%[1]d %%else%[1]d; then%[1]d:; OpStore %%out %%u%[1]d; OpBranch %%end%[1]d; else%[1]d:\n", i)
	}
	for i := n - 1; i >= 0; i-- {
		fmt.Fprintf(&text, "OpBranch %%end%[1]d; end%[1]d:\n", i)
	}
	return text.String()
}

func TestChainsStayFlat(t *testing.T) {
	for n, wantElse := range map[int]int{30: 29, 1000: 0} {
		text, err := translateModule(read(t, elseIfChain(n)))
		if err != nil {
			t.Fatal(err)
		}
		if ifs, elses := strings.Count(text, "if "), strings.Count(text, "else if"); ifs != n || elses != wantElse {
			t.Errorf("a chain of %d has %d ifs, %d of them after else; want %d", n, ifs, elses, wantElse)
		}
		if strings.Contains(text, strings.Repeat("  ", 5)) {
			t.Errorf("a chain of %d is nested", n)
		}
	}
}

func TestLongExpressionIsSplit(t *testing.T) {
	const length = 1000
	lines := "%sum0 = OpIMul %u %x %u2\n"
	for i := range length {
		lines += fmt.Sprintf("%%sum%d = OpISub %%u %%u1 %%sum%d\n", i+1, i)
	}
	text, err := translateModule(read(t, lines+fmt.Sprintf("OpStore %%out %%sum%d", length)))
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(text, "1 - ") != length || strings.Contains(text, strings.Repeat(")", 21)) {
		t.Errorf("got\n%s", text)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for depth, fits := range map[int]bool{62: true, 63: false} {
		var before, after string
		for i := range depth {
			before += fmt.Sprintf("OpSelectionMerge %%end%[1]d None; OpBranchConditional %%c %%then%[1]d %%end%[1]d; then%[1]d:\n", i)
			after = fmt.Sprintf("OpStore %%out %%u1; OpBranch %%end%[1]d; end%[1]d:\n", i) + after
		}
		_, err := translateModule(read(t, before+after))
		if fits != (err == nil) || !fits && !strings.Contains(err.Error(), "nested deeper") {
			t.Errorf("at depth %d: %v", depth, err)
		}
	}
}

func TestEdgesTimesResultsIsBounded(t *testing.T) {
	const n = 3000
	var values, breaks, uses strings.Builder
	for i := range n {
		fmt.Fprintf(&values, "%%value%d = OpIAdd %%u %%x %%x\n", i)
		fmt.Fprintf(&breaks, "OpBranchConditional %%c %%done %%on%[1]d; on%[1]d:\n", i)
		fmt.Fprintf(&uses, "OpStore %%out %%value%d\n", i)
	}
	loop := "OpBranch %head; head:\n" + values.String() + "OpLoopMerge %done %step None; OpBranch %body; body:\n" +
		breaks.String() + "OpBranch %step; step:; OpBranch %head; done:\n" + uses.String()
	_, err := translateModule(read(t, loop))
	if list := (diag.List{}); !errors.As(err, &list) || list[0].Cause != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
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
	got := testCase{snapshot.Module(t, computeHeader+`%main = OpFunction %void None %fn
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
OpFunctionEnd`, spirv.Version1_3), unit.Options{}}.report(new(Translator))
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
	if got := (testCase{snapshot.Module(t, source.String(), spirv.Version1_3), unit.Options{}}).report(new(Translator)); !strings.Contains(got, "would need more than") {
		t.Errorf("want a refusal at the limit, got %.200s", got)
	}
}
