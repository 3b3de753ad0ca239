package builtin

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// A Value is a built-in input or output that WGSL has.
type Value struct {
	BuiltIn spirv.BuiltIn
	Name    string // as in @builtin(name)
	Alias   string // what a parameter or a member for it is called, if the shader does not say
	// It has so many lanes of a scalar. The clip distances are an array of that.
	Scalar  ir.Type
	Lanes   int
	In, Out webgpu.Stages
	Feature webgpu.Features
	Uniform bool // WGSL takes it to be the same for a whole workgroup
}

const (
	vertex   = webgpu.Vertex
	fragment = webgpu.Fragment
	compute  = webgpu.Compute
)

var values = [...]Value{
	{spirv.BuiltInPosition, "position", "position", ir.F32, 4, 0, vertex, 0, false},
	{spirv.BuiltInClipDistance, "clip_distances", "clip_distances", ir.F32, 1, 0, vertex, webgpu.ClipDistances, false},
	{spirv.BuiltInVertexIndex, "vertex_index", "vertex_index", ir.U32, 1, vertex, 0, 0, false},
	{spirv.BuiltInInstanceIndex, "instance_index", "instance_index", ir.U32, 1, vertex, 0, 0, false},
	{spirv.BuiltInFragCoord, "position", "frag_coord", ir.F32, 4, fragment, 0, 0, false},
	{spirv.BuiltInFrontFacing, "front_facing", "front_facing", ir.Bool, 1, fragment, 0, 0, false},
	{spirv.BuiltInSampleId, "sample_index", "sample_index", ir.U32, 1, fragment, 0, 0, false},
	{spirv.BuiltInSampleMask, "sample_mask", "sample_mask", ir.U32, 1, fragment, fragment, 0, false},
	{spirv.BuiltInPrimitiveId, "primitive_index", "primitive_index", ir.U32, 1, fragment, 0, webgpu.PrimitiveIndex, false},
	{spirv.BuiltInFragDepth, "frag_depth", "frag_depth", ir.F32, 1, 0, fragment, 0, false},
	{spirv.BuiltInGlobalInvocationId, "global_invocation_id", "global_id", ir.U32, 3, compute, 0, 0, false},
	{spirv.BuiltInLocalInvocationId, "local_invocation_id", "local_id", ir.U32, 3, compute, 0, 0, false},
	{spirv.BuiltInLocalInvocationIndex, "local_invocation_index", "local_index", ir.U32, 1, compute, 0, 0, false},
	{spirv.BuiltInWorkgroupId, "workgroup_id", "workgroup_id", ir.U32, 3, compute, 0, 0, true},
	{spirv.BuiltInNumWorkgroups, "num_workgroups", "num_workgroups", ir.U32, 3, compute, 0, 0, true},
	{spirv.BuiltInSubgroupSize, "subgroup_size", "subgroup_size", ir.U32, 1, compute | fragment, 0, webgpu.Subgroups, true},
	{spirv.BuiltInSubgroupLocalInvocationId, "subgroup_invocation_id", "subgroup_invocation_id", ir.U32, 1, compute | fragment, 0, webgpu.Subgroups, false},
	{spirv.BuiltInSubgroupId, "subgroup_id", "subgroup_id", ir.U32, 1, compute, 0, webgpu.Subgroups, false},
	{spirv.BuiltInNumSubgroups, "num_subgroups", "num_subgroups", ir.U32, 1, compute, 0, webgpu.Subgroups, true},
}

var noValue Value

// ValueOf returns WGSL's counterpart of a built-in. If there is none, it is in no stage.
func ValueOf(builtIn spirv.BuiltIn) *Value {
	for i := range values {
		if values[i].BuiltIn == builtIn {
			return &values[i]
		}
	}
	return &noValue
}
