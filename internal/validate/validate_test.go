package validate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/validate/casetest"
	"github.com/spvkit/spvkit/internal/validate/rule"
	"github.com/spvkit/spvkit/internal/words"
)

func faultsOf(t testing.TB, line string) diag.List {
	code, options := casetest.Build(t, line)
	return new(Validator).Validate(code, options, new(diag.Poller))
}

func TestAllFaultsComeInOrder(t *testing.T) {
	var got []string
	for _, fault := range faultsOf(t, `[vulkan1.3 Fragment] %a = OpLoad %u32 %g_Input_u32 ; %b = OpFNegate %u32 %a ; %c = OpLoad %b_u32 %g_Uniform_b_u32 ; `+
		`- Binding ; %d = OpNot %u32 %missing ; OpEntryPoint Fragment %main "twin" %g_Input_u32 %g_Uniform_b_u32`) {
		subject, _, _ := strings.Cut(fault.Message, ":")
		got = append(got, subject)
	}
	want := []string{`OpVariable "g_Input_u32"`, `OpVariable "g_Uniform_b_u32"`, `OpFNegate "b" in function "main"`, `OpNot "d" in function "main"`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOrigins(t *testing.T) {
	const (
		source = "%file = OpString \"a.comp\" ; OpSource GLSL 450 %file \"// a comment\n#line 1\nfirst\n  second\" ; "
		wrong  = "%r = OpFNegate %u32 %u32_1"
	)
	for line, want := range map[string]diag.Origin{
		source + "OpLine %file 2 3 ; " + wrong:                                                                                       {File: "a.comp", Line: 2, Column: 3, Text: "  second"},
		source + "OpLine %file 9 0 ; " + wrong:                                                                                       {File: "a.comp", Line: 9},
		source + "OpLine %file 2 3 ; OpNoLine ; " + wrong:                                                                            {},
		source + "OpLine %file 2 3 ; OpBranch %next ; %next = OpLabel ; " + wrong:                                                    {},
		source + "OpLine %file 1 0 ; %r = OpLoad %bool %g_Input_bool":                                                                {File: "a.comp", Line: 1, Text: "first"},
		"%l = OpExtInst %void %debug DebugLine %source %u32_1 %u32_1 %u32_2 %u32_3 ; " + wrong:                                       {File: "main", Line: 1, Column: 2, Text: "main"},
		"global %v = OpExtInst %void %debug DebugGlobalVariable %text %basic %source %u32_1 %u32_4 %unit %text %g_Input_bool %u32_0": {File: "main", Line: 1, Column: 4, Text: "main"},
	} {
		if faults := faultsOf(t, line); len(faults) != 1 || faults[0].Detail.Origin != want {
			t.Errorf("%s: got %+v of %v, want %+v", line, faults[0].Detail, faults, want)
		}
	}
}

// A built-in of each row of the table is valid as its chapter in Vulkan's specification has it. With another type, storage
// class or stage it breaks the VUID that has the given number.
func TestBuiltIns(t *testing.T) {
	for _, b := range []struct {
		name, stage, class, t string
		stageVUID, classVUID  int
		typeVUID              int
	}{
		{"Position", "Vertex", "Output", "v4f32", 4318, 4320, 4321}, {"PointSize", "Geometry", "Output", "f32", 4314, 4316, 4317},
		{"CullDistance", "Fragment", "Input", "a2_f32", 4196, 4199, 4200}, {"ViewportIndex", "Geometry", "Output", "u32", 4404, 4406, 4408},
		{"PrimitiveId", "Geometry", "Input", "u32", 4330, 4335, 4337}, {"PrimitiveShadingRateKHR", "Vertex", "Output", "u32", 4484, 4485, 4486},
		{"BaseInstance", "Vertex", "Input", "u32", 4181, 4182, 4183}, {"DrawIndex", "TaskEXT", "Input", "u32", 4207, 4208, 4209},
		{"ViewIndex", "Vertex", "Input", "u32", 0, 4402, 4403}, {"InvocationId", "Geometry", "Input", "u32", 4257, 4258, 4259},
		{"PatchVertices", "TessellationControl", "Input", "u32", 4308, 4309, 4310}, {"TessCoord", "TessellationEvaluation", "Input", "v3f32", 4387, 4388, 4389},
		{"TessLevelOuter", "TessellationEvaluation", "Input", "a4_f32", 4390, 4391, 4393}, {"TessLevelInner", "TessellationControl", "Output", "a2_f32", 4394, 4395, 4397},
		{"FragCoord", "Fragment", "Input", "v4f32", 4210, 4211, 4212}, {"SamplePosition", "Fragment", "Input", "v2f32", 4360, 4361, 4362},
		{"BaryCoordKHR", "Fragment", "Input", "v3f32", 4154, 4155, 4156}, {"HelperInvocation", "Fragment", "Input", "bool", 4239, 4240, 4241},
		{"SampleId", "Fragment", "Input", "u32", 4354, 4355, 4356}, {"FragSizeEXT", "Fragment", "Input", "v2u32", 4220, 4221, 4222},
		{"SampleMask", "Fragment", "Output", "a1_u32", 4357, 4358, 4359}, {"FragDepth", "Fragment", "Output", "f32", 4213, 4214, 4215},
		{"FragStencilRefEXT", "Fragment", "Output", "u32", 4223, 4224, 4225}, {"WorkgroupId", "GLCompute", "Input", "v3u32", 4422, 4423, 4424},
		{"SubgroupId", "GLCompute", "Input", "u32", 4367, 4368, 4369}, {"DeviceIndex", "Vertex", "Input", "u32", 0, 4205, 4206},
		{"SubgroupLtMask", "Vertex", "Input", "v4u32", 0, 4378, 4379}, {"LaunchSizeKHR", "CallableKHR", "Input", "v3u32", 0, 4270, 4271},
		{"WorldRayOriginKHR", "MissKHR", "Input", "v3f32", 4431, 4432, 4433}, {"RayTmaxKHR", "MissKHR", "Input", "f32", 4348, 4349, 4350},
		{"CullMaskKHR", "MissKHR", "Input", "u32", 6735, 6736, 6737}, {"ObjectRayOriginKHR", "AnyHitKHR", "Input", "v3f32", 4302, 4303, 4304},
		{"InstanceId", "AnyHitKHR", "Input", "u32", 4254, 4255, 4256}, {"WorldToObjectKHR", "AnyHitKHR", "Input", "m4v3f32", 4434, 4435, 4436},
		{"HitKindKHR", "AnyHitKHR", "Input", "u32", 4242, 4243, 4244}, {"HitTNV", "AnyHitKHR", "Input", "f32", 4245, 4246, 4247},
		{"HitTriangleVertexPositionsKHR", "AnyHitKHR", "Input", "a3_v3f32", 8747, 8748, 8749},
		{"CullPrimitiveEXT", "MeshEXT", "Output", "a4_bool", 7034, 7035, 7036}, {"PrimitivePointIndicesEXT", "MeshEXT", "Output", "a4_u32", 7041, 7043, 7044},
	} {
		check := func(stage, class, held string, number int) {
			line := fmt.Sprintf("[vulkan1.3 %s] OpCapability GroupNonUniform ; OpDecorate %%v BuiltIn %s ; %%v = OpVariable %%p_%s_%s %[3]s ; %%r = OpCopyObject %%p_%[3]s_%[4]s %%v", stage, b.name, class, held)
			if stage == "Fragment" && class == "Input" {
				line += " ; OpDecorate %v Flat"
			} else if stage == "Fragment" {
				line += " ; OpExecutionMode %main DepthReplacing"
			}
			if strings.HasPrefix(b.name, "TessLevel") {
				line += " ; OpDecorate %v Patch"
			} else if b.name == "CullPrimitiveEXT" {
				line += " ; OpDecorate %v PerPrimitiveEXT"
			}
			var got, want []string
			for _, fault := range faultsOf(t, line) {
				if vuid := fault.Detail.VUID; number == 0 || !strings.Contains(vuid, "Standalone") {
					got = append(got, vuid)
				}
			}
			if number != 0 {
				want = []string{fmt.Sprintf("VUID-%s-%[1]s-%05d", b.name, number)}
			}
			if !cmp.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", line, got, want)
			}
		}
		check(b.stage, b.class, b.t, 0)
		check(b.stage, "Private", b.t, b.classVUID)
		check(b.stage, b.class, "a4_v2f32", b.typeVUID)
		if b.stageVUID != 0 {
			check("CallableKHR", b.class, b.t, b.stageVUID)
		}
	}
}

// seeds returns the modules of all cases.
func seeds(t testing.TB) (all [][]uint32) {
	for _, path := range caseFiles(t) {
		for _, line := range casetest.Lines(t, path) {
			code, _ := casetest.Build(t, line)
			all = append(all, code)
		}
	}
	return all
}

// checkAnyWords validates words twice, with memory that has been used and with fresh memory. Neither may panic, and the two must agree.
func checkAnyWords(t interface{ Errorf(string, ...any) }, used *Validator, data []byte, choice uint8) {
	code, err := words.Read(data)
	if err != nil {
		return
	}
	options := rule.Options{Env: rule.Envs[int(choice/2)%len(rule.Envs)]}
	options.BeforeHLSLLegalization, options.RelaxStructStore = choice%2 != 0, choice%2 != 0
	if diff := cmp.Diff(new(Validator).Validate(code, options, new(diag.Poller)), used.Validate(code, options, new(diag.Poller))); diff != "" {
		t.Errorf("fresh and used memory differ:\n%s", diff)
	}
}

func TestChangedWords(t *testing.T) {
	modules, used := seeds(t), new(Validator)
	for seed := range 10_000 {
		data := rapid.Custom(func(t *rapid.T) []byte {
			code := append([]uint32(nil), modules[seed%len(modules)]...)
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				code[rapid.IntRange(1, len(code)-1).Draw(t, "at")] = rapid.OneOf(rapid.Uint32Max(code[words.Bound]), rapid.SampledFrom(code)).Draw(t, "word")
			}
			return words.Bytes(code)
		}).Example(seed)
		checkAnyWords(t, used, data, uint8(seed%4/2*22+seed%2))
	}
}

func FuzzValidate(f *testing.F) {
	for _, code := range seeds(f) {
		f.Add(words.Bytes(code), uint8(22))
	}
	used := new(Validator)
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) { checkAnyWords(t, used, data, choice) })
}

// Modules that ask for far more work than their size get a verdict or the refusal of a limit.
func TestGreedyModules(t *testing.T) {
	repeat := func(n int, step string) string {
		var steps strings.Builder
		for i := range n {
			steps.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(step))
		}
		return steps.String()
	}
	const block = "[vulkan1.3] %t0 = OpTypeInt 32 1 ; OpDecorate %last Block ; OpMemberDecorate %last 0 Offset 0 ; "
	const buffer = "%last = OpTypeStruct %T ; %p = OpTypePointer PushConstant %last ; %v = OpVariable %p PushConstant"
	for line, want := range map[string]string{
		block + repeat(60, "%t@ = OpTypeStruct %t# %t# ; OpMemberDecorate %t@ 0 Offset 0 ; OpMemberDecorate %t@ 1 Offset 0 ; ") + strings.Replace(buffer, "T ", "t60 ", 1): "overlaps",
		block + repeat(5000, "%t@ = OpTypeArray %t# %u32_1 ; ") + strings.Replace(buffer, "T ", "t5000 ", 1):                                                               "nested more than",
		"[vulkan1.3 Vertex] %huge = OpTypeArray %a4000000000_f32 %u32_4000000000 ; OpName %g_Output_huge \"a\" ; OpName %g_Output_f32 \"b\"":                               "overlaps",
	} {
		if faults := faultsOf(t, line); !strings.Contains(faults.Error(), want) {
			t.Errorf("%.200s: got %.200v, want %q", line, faults, want)
		}
	}
}
