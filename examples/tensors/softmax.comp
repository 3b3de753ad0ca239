#version 450
// Turns each row into probabilities. A workgroup takes one row, with subgroups of any size.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };
layout(push_constant) uniform Sizes { uint width; };

shared float highest[64], sums[64];

void main() {
    uint lane = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * width;
    float top = -3e38;
    for (uint i = lane; i < width; i += 64u) top = max(top, source[first + i]);
    top = subgroupMax(top);
    if (subgroupElect()) highest[gl_SubgroupID] = top;
    barrier();
    for (uint i = 0u; i < gl_NumSubgroups; i++) top = max(top, highest[i]);

    float sum = 0.0;
    for (uint i = lane; i < width; i += 64u) sum += exp(source[first + i] - top);
    sum = subgroupAdd(sum);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    sum = 0.0;
    for (uint i = 0u; i < gl_NumSubgroups; i++) sum += sums[i];
    for (uint i = lane; i < width; i += 64u) target[first + i] = exp(source[first + i] - top) / sum;
}
