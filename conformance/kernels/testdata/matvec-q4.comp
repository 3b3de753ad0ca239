#version 450
// A matrix of 4-bit weights times a vector of floats. A workgroup takes one row.
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32) in;

struct Block { float16_t scale; uint16_t nibbles[8]; };
layout(binding = 0) readonly buffer Matrix { Block blocks[]; };
layout(binding = 1) readonly buffer Vector { vec4 x[]; };
layout(binding = 2) writeonly buffer Result { float y[]; };
layout(push_constant) uniform Sizes { uint rows, depth; };

shared float sums[32];

void main() {
    float sum = 0.0;
    for (uint i = gl_LocalInvocationID.x; i < depth / 4u; i += 32u) {
        uint block = gl_WorkGroupID.x * depth / 32u + i / 8u;
        uvec4 weights = (uvec4(uint(blocks[block].nibbles[i % 8u])) >> uvec4(0, 4, 8, 12)) & 15u;
        sum += float(blocks[block].scale) * dot(vec4(weights) - 8.0, x[i]);
    }
    sum = subgroupAdd(sum);
    if (subgroupElect()) sums[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationID.x != 0u) return;
    for (uint i = 1u; i < gl_NumSubgroups; i++) sum += sums[i];
    y[gl_WorkGroupID.x] = sum;
}
