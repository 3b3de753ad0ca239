#version 450
// Divides each row by the root of its mean square. A workgroup takes one row.
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };
layout(push_constant) uniform Sizes { uint width; };

shared float sums[64];

void main() {
    uint lane = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * width;
    float sum = 0.0;
    for (uint i = lane; i < width; i += 64u) sum += source[first + i] * source[first + i];
    sums[lane] = sum;
    for (uint step = 32u; step > 0u; step /= 2u) {
        barrier();
        if (lane < step) sums[lane] += sums[lane + step];
    }
    barrier();
    float scale = inversesqrt(sums[0] / float(width) + 1e-6);
    for (uint i = lane; i < width; i += 64u) target[first + i] = source[first + i] * scale;
}
