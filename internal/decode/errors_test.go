package decode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// shader puts declarations and the blocks of a function "main" into a module.
func shader(notes, declarations, blocks string) string {
	return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpName %main "main"
` + notes + `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%yes = OpConstantTrue %bool
%one = OpConstant %int 1
` + declarations + `
%main = OpFunction %void None %fn
%entry = OpLabel
` + blocks + `
OpFunctionEnd`
}

func assemble(t testing.TB, text string) []uint32 {
	t.Helper()
	assembled, err := asm.Assemble([]byte(text), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return assembled.Words
}

func TestMalformedModules(t *testing.T) {
	const choice = "OpSelectionMerge %end None\nOpBranchConditional %yes %then %end\n%then = OpLabel\nOpBranch %end\n%end = OpLabel\n"
	var deepBlocks, deepTypes strings.Builder
	for i := range 1030 {
		fmt.Fprintf(&deepBlocks, "OpSelectionMerge %%m%d None\nOpBranchConditional %%yes %%b%[1]d %%m%[1]d\n%%m%[1]d = OpLabel\nOpReturn\n%%b%[1]d = OpLabel\n", i)
		fmt.Fprintf(&deepTypes, "%%t%d = OpTypeArray %%t%d %%one\n", i+1, i)
	}
	for _, c := range []struct{ notes, declarations, blocks, want string }{
		{`OpName %sum "sum"`, "", "%sum = OpIAdd %int %one %lost\nOpReturn", `OpIAdd %2 "sum" in function "main": %10 is never defined`},
		{"", "", "%a = OpNot %int %b\n%b = OpNot %int %one\nOpReturn", "is used before its definition"},
		{"", "", "%a = OpNot %int !0\nOpReturn\nOpFunctionEnd\nOpUnknown(54, 5) %void 0 0 %fn", "0 cannot be an id"},
		{"", "%one = OpConstant %int 2", "OpReturn", "is defined twice"},
		{"", "%again = OpTypeInt 32 1", "OpReturn", "is declared twice"},
		{"", "", "%a = OpNot %one %one\nOpReturn", "is no type"},
		{"", "%self = OpTypeStruct %self", "OpReturn", "is used as a type before its definition"},
		{"", "%tensor = OpTypeTensorARM %main", "OpReturn", `"main" is used before its definition`},
		{"", "%zero = OpConstant %int 0\n%a = OpTypeArray %int %zero", "OpReturn", "the length is 0"},
		{"OpDecorate %lost Flat", "", "OpReturn", "is never defined"},
		{"OpMemberDecorate %s 1 Offset 0", "%s = OpTypeStruct %int", "OpReturn", "has no member 1"},
		{"", `OpName %one "late"`, "OpReturn", "must come before the module's types"},
		{"", "%a = OpNot %int %one", "OpReturn", "must be in a function"},
		{"", "", "%f = OpTypeFloat 32\nOpReturn", "cannot be in a block"},
		{"", "", "OpNop", "has no terminator"},
		{"", "", "OpBranch %entry", "branches to the first block"},
		{"", "", "OpBranch %one", "is no block of this function"},
		{"", "", choice + "%p = OpPhi %int %one %then\nOpReturn", "has no value for the branch"},
		{"", "", choice + "%p = OpPhi %int %one %then %one %entry %one %end\nOpReturn", "does not branch to it"},
		{"", "", choice + "OpBranch %then", "enters a selection or a loop"},
		{"", "", "OpSelectionMerge %end None\nOpBranch %end\n%end = OpLabel\nOpReturn", "right before a branch that fits"},
		{"", "", "%a = OpNot %int %one\nOpReturn\nOpFunctionEnd\n%g = OpFunction %void None %fn\n%l = OpLabel\n%b = OpNot %int %a\nOpReturn", "belongs to another function"},
		{"", "", deepBlocks.String() + "OpReturn", "nest more than 1023 deep"},
		{"", "%t0 = OpTypeFloat 32\n" + deepTypes.String(), "OpReturn", "types nest more than 511 deep"},
	} {
		code, d := assemble(t, shader(c.notes, c.declarations, c.blocks)), new(Decoder)
		for range 2 { // the second time it knows the instructions
			if err := d.Decode(ir.NewModule(), code); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want a message with %q", err, c.want)
			}
		}
	}
}

func TestMemoryIgnoresTheBound(t *testing.T) {
	code := assemble(t, shader("", "", "OpReturn"))
	code[words.Bound] = 4_000_000
	var d Decoder
	if err := d.Decode(ir.NewModule(), code); err != nil || cap(d.ids.dense) > 2*len(code) {
		t.Errorf("error %v, room for %d ids", err, cap(d.ids.dense))
	}
	code[words.Bound] = 1 << 31
	if err := d.Decode(ir.NewModule(), code); err == nil || !strings.Contains(err.Error(), "above the limit") {
		t.Errorf("got %v, want a refusal of the bound", err)
	}
}

func TestLocalVariableAfterMalformedGlobal(t *testing.T) {
	var d Decoder
	m := ir.NewModule()
	if d.Decode(m, assemble(t, shader("", "%global = OpVariable %lost Private", "OpReturn"))) == nil {
		t.Fatal("a variable of an undefined type is taken")
	}
	err := d.Decode(m, assemble(t, shader("", "%pointer = OpTypePointer Function %int", "%local = OpVariable %pointer Function\nOpReturn")))
	if err != nil || m.Count(spirv.OpVariable) != 1 {
		t.Errorf("the next module has %d local variables, and the error %v", m.Count(spirv.OpVariable), err)
	}
}
