package target

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/spirv"
)

func TestCheck(t *testing.T) {
	const shader = `
OpCapability Shader
%s
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %%main "main"
%s
%%void = OpTypeVoid
%%bool = OpTypeBool
%%uint = OpTypeInt 32 0
%%3u = OpConstant %%uint 3
%s
%%fn = OpTypeFunction %%void
%%main = OpFunction %%void None %%fn
%%entry = OpLabel
%s
OpReturn
OpFunctionEnd`
	for _, c := range []struct {
		name, env                    string
		version                      spirv.Version
		declares, modes, types, body string
		want                         string
	}{
		{name: "fits", env: "vulkan1.1", version: spirv.Version1_3, declares: "OpCapability GroupNonUniform", body: "%x = OpGroupNonUniformElect %bool %3u"},
		{
			name: "instruction too new", env: "vulkan1.0", version: spirv.Version1_3, declares: "OpCapability GroupNonUniform", body: "%x = OpGroupNonUniformElect %bool %3u",
			want: "OpGroupNonUniformElect",
		},
		{
			name: "storage class too new", env: "spv1.2", version: spirv.Version1_3, types: "%p = OpTypePointer StorageBuffer %uint\n%v = OpVariable %p StorageBuffer",
			want: "the StorageClass StorageBuffer needs SPIR-V 1.3, but spv1.2 takes up to 1.2",
		},
		{
			name: "an extension stands in for the version", env: "vulkan1.0", version: spirv.Version1_0,
			declares: `OpExtension "SPV_KHR_storage_buffer_storage_class"`, types: "%p = OpTypePointer StorageBuffer %uint\n%v = OpVariable %p StorageBuffer",
		},
		{name: "only the header is too new", env: "vulkan1.2", version: spirv.Version1_6, want: "declares SPIR-V 1.6, but vulkan1.2 takes up to 1.5"},
		{
			name: "capability of a type", env: "vulkan1.3", version: spirv.Version1_0, declares: "OpCapability Vector16", types: "%v8 = OpTypeVector %uint 8", body: "%x = OpUndef %v8",
			want: "the type vector<8xi32> needs the capability Vector16, which vulkan1.3 does not have",
		},
		{name: "unused capability", env: "vulkan1.3", version: spirv.Version1_0, declares: "OpCapability Linkage", want: "declares the capability Linkage"},
		{name: "any capability without an API", env: "spv1.0", version: spirv.Version1_0, declares: "OpCapability Linkage"},
		{
			name: "forbidden mode", env: "vulkan1.3", version: spirv.Version1_0, modes: "OpExecutionMode %main OriginLowerLeft",
			want: "the ExecutionMode OriginLowerLeft is not allowed in vulkan1.3",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			assembled, err := asm.Assemble(fmt.Appendf(nil, shader, c.declares, c.modes, c.types, c.body), asm.Options{})
			if err != nil {
				t.Fatal(err)
			}
			assembled.Words[1] = uint32(c.version)
			m := ir.NewModule()
			if err := new(decode.Decoder).Decode(m, assembled.Words); err != nil {
				t.Fatal(err)
			}
			env, _ := Parse(c.env)
			if got := Check(m, env).Error(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestDeduce(t *testing.T) {
	inFunction := func(params, body string) string {
		return "spirv.func @f(" + params + `) "None" {` + body + "\nspirv.Return }"
	}
	elect := inFunction("", "%0 = spirv.GroupNonUniformElect <Subgroup> : i1")
	const stored = "spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>"
	const sampleID = `spirv.GlobalVariable @v built_in("SampleId") : !spirv.ptr<i32, Input>`
	for _, c := range []struct{ name, allowed, body, want string }{
		{"only what is used", "v1.6, [Shader, Int64], [SPV_KHR_multiview]", "", "1.0 [Shader Matrix] []"},
		{"type", "v1.0, [Shader, Int64], []", inFunction("%a: i64", ""), "1.0 [Int64 Shader Matrix] []"},
		{"implied by the environment", "v1.5, [Geometry, GroupNonUniformBallot], []", elect, "1.3 [GroupNonUniform Shader Matrix] []"},
		{"narrow storage", "v1.3, [Shader, StorageBuffer16BitAccess], []", stored,
			"1.0 [StorageBuffer16BitAccess Shader Matrix] [SPV_KHR_16bit_storage SPV_KHR_storage_buffer_storage_class]"},
		{"operand's type", "v1.6, [Shader, DotProduct, DotProductInput4x8BitPacked], []", inFunction("%a: i32", "%0 = spirv.SDot %a, %a, <PackedVectorFormat4x8Bit> : i32 -> i32"),
			"1.6 [DotProduct DotProductInput4x8BitPacked Shader Matrix] [SPV_KHR_integer_dot_product]"},
		{"one condition for a vector", "v1.6, [Shader], []", inFunction("%c: i1, %a: vector<2xf32>", "%0 = spirv.Select %c, %a, %a : i1, vector<2xf32>"), "1.4 [Shader Matrix] []"},
		{"interface beyond inputs and outputs", "v1.6, [Shader], []",
			"spirv.GlobalVariable @v : !spirv.ptr<f32, Private>\n" + inFunction("", "") + `spirv.EntryPoint "Vertex" @f, @v`, "1.4 [Shader Matrix] []"},
		{"variable pointer", "v1.3, [VariablePointers], []",
			inFunction("%c: i1, %p: !spirv.ptr<f32, Workgroup>", "%0 = spirv.Select %c, %p, %p : i1, !spirv.ptr<f32, Workgroup>"),
			"1.0 [Shader Matrix VariablePointers VariablePointersStorageBuffer] [SPV_KHR_variable_pointers]"},
		{"built-in, if allowed", "v1.0, [SampleRateShading], []", sampleID, "1.0 [Shader Matrix SampleRateShading] []"},
		{"built-in, if not", "v1.0, [Shader], []", sampleID, "1.0 [Shader Matrix] []"},
		{"version lacking", "v1.2, [Shader, GroupNonUniform], []", elect,
			"'spirv.GroupNonUniformElect' requires min version v1.3 but target environment allows up to v1.2"},
		{"capability lacking", "v1.3, [Shader], []", elect,
			"'spirv.GroupNonUniformElect' requires at least one capability in [GroupNonUniform] but none allowed in target environment"},
		{"extension lacking", "v1.0, [Shader, StorageBuffer16BitAccess], []", stored,
			"'spirv.GlobalVariable' requires at least one extension in [SPV_KHR_16bit_storage] but none allowed in target environment"},
		{"capability too new", "v1.0, [Shader, Groups, GroupNonUniformBallot], []", inFunction("%a: i32", "%0 = spirv.GroupIAdd <Subgroup> <Reduce> %a : i32"),
			"Capability 'GroupNonUniformBallot' requires min version v1.3 but target environment allows up to v1.0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const module = "spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<%s>, #spirv.resource_limits<>>} {\n%s\n}"
			m := ir.NewModule()
			if err := syntax.Parse(m, fmt.Appendf(nil, module, c.allowed, c.body), syntax.ParseOptions{NoImplicitModule: true}); err != nil {
				t.Fatal(err)
			}
			found, err := Deduce(m, m.Root)
			got := fmt.Sprint(found.Version, found.Capabilities, found.Extensions)
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
