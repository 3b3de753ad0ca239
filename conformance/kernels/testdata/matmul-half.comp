#version 450
// A matrix product in halves. A workgroup computes 32 by 32 results, and an invocation 4 by 4 of them.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer A { f16vec4 a[]; };
layout(binding = 1) readonly buffer B { f16vec4 b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Sizes { uint rows, depth; };

shared f16vec4 aTile[32][8], bTile[32][8];

void main() {
    uvec2 at = gl_LocalInvocationID.xy, first = gl_WorkGroupID.xy * 32u;
    float sums[16];
    [[unroll]] for (uint i = 0u; i < 16u; i++) sums[i] = 0.0;
    for (uint k = 0u; k < depth / 4u; k += 8u) {
        for (uint row = at.y; row < 32u; row += 8u) {
            aTile[row][at.x] = a[(first.x + row) * depth / 4u + k + at.x];
            bTile[row][at.x] = b[(first.y + row) * depth / 4u + k + at.x];
        }
        barrier();
        for (uint j = 0u; j < 8u; j++) {
            [[unroll]] for (uint i = 0u; i < 16u; i++) sums[i] += float(dot(aTile[4u * at.x + i % 4u][j], bTile[4u * at.y + i / 4u][j]));
        }
        barrier();
    }
    [[unroll]] for (uint i = 0u; i < 16u; i++) c[(first.y + 4u * at.y + i / 4u) * rows + first.x + 4u * at.x + i % 4u] = sums[i];
}
