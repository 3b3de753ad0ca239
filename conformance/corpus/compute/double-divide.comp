#version 450
// Quotients, roots and comparisons of doubles, which are exact to the last bit, and quotients of 64-bit integers.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Seeds { int seeds[16]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[16][6]; };

void main() {
    if (gl_WorkGroupID != uvec3(0)) return;
    uint i = gl_LocalInvocationIndex;
    int64_t n = int64_t(seeds[i] + int(i) * 7) * 0x3e3779b97f4a7c15l;
    double x = double(n >> 20), y = double(int(i) + 3);
    results[i][0] = unpackDouble2x32(x / y);
    results[i][1] = unpackDouble2x32(sqrt(abs(x)));
    results[i][2] = unpackDouble2x32(trunc(ldexp(x, -20 - int(i)))); // lavapipe leaves the fraction above 2^24
    results[i][3] = uvec2(floatBitsToUint(float(x)), x / y == x * 0.25lf);
    results[i][4] = uvec2(isnan(packDouble2x32(uvec2(i & 1u, 0x7ff00000u))));
    results[i][5] = unpackUint2x32(uint64_t(n) / (uint64_t(i + 1u) << 3u * i));
}
