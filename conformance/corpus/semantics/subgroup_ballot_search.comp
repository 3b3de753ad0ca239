// Searching a ballot and reading its bits ignore the bits beyond the subgroup.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer B { uint seed; uvec4 r[16]; };
void main() {
  uvec4 ballot = uvec4((seed * 0x9e3779b1u | 0x80000004u) & ~1u);
  r[gl_LocalInvocationIndex] = uvec4(subgroupBallotFindLSB(ballot), subgroupBallotFindMSB(ballot), subgroupInverseBallot(ballot),
                                     subgroupBallotBitExtract(ballot, gl_SubgroupSize - 1u - gl_SubgroupInvocationID));
}
