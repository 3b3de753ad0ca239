package plan_test

import (
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/normalize"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

const kernel = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
OpDecorate %image DescriptorSet 0
OpDecorate %image Binding 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec4 = OpTypeVector %float 4
%zero = OpConstant %float 0
%origin = OpConstantNull %vec2
%Data = OpTypeStruct %float
%texture = OpTypeImage %float 2D 0 0 0 1 Unknown
%combined = OpTypeSampledImage %texture
%buffer = OpTypePointer StorageBuffer %Data
%handle = OpTypePointer UniformConstant %combined
%data = OpVariable %buffer StorageBuffer
%image = OpVariable %handle UniformConstant
%main = OpFunction %void None %fn
%entry = OpLabel
%all = OpLoad %Data %data
%sampled = OpLoad %combined %image
BODY
OpReturn
OpFunctionEnd`

func usageOf(t *testing.T, body string) *plan.Usage {
	u, usage := new(unit.Unit), new(plan.Usage)
	u.Reset(snapshot.Module(t, strings.Replace(kernel, "BODY", body, 1), spirv.Version1_3), nil, new(unit.Options))
	new(normalize.EntrySelector).Run(u)
	normalize.RemoveUnreached(u)
	usage.Analyze(u)
	return usage
}

func TestStagesGetOnePlan(t *testing.T) {
	reader := usageOf(t, "%texel = OpImageSampleExplicitLod %vec4 %sampled %origin Lod %zero")
	writer := usageOf(t, "%lit = OpImageSampleDrefExplicitLod %float %sampled %origin %zero Lod %zero\nOpStore %data %all")
	const buffer, sampler, texture = 1, 2, 3
	var p plan.Plan

	p.Merge(new(unit.Options), reader)
	if r := reader.Resources; r[buffer].Binding.Writable || r[texture].Binding.Texture.Image.Depth == ir.IsDepth || r[sampler].Modes[plan.Filtering].Binding == nil {
		t.Errorf("alone, the reader has %+v, %+v and %+v", *r[buffer].Binding, *r[texture].Binding, r[sampler].Modes)
	}

	p.Merge(new(unit.Options), reader, writer)
	p.AssignSlots()
	r, w := reader.Resources, writer.Resources
	if r[buffer].Binding != w[buffer].Binding || !r[buffer].Binding.Writable {
		t.Error("the buffer is not one writable binding")
	}
	if r[texture].Binding != w[texture].Binding || r[texture].Binding.Texture.Image.Depth != ir.IsDepth {
		t.Error("the texture is not one depth texture")
	}
	if plain, twin := r[sampler].Modes[plan.NonFiltering].Binding, w[sampler].Modes[plan.Comparing].Binding; plain.Slot.Binding != 151 || twin.Slot.Binding != 301 {
		t.Errorf("the samplers are %+v and %+v", *plain, *twin)
	}
}
