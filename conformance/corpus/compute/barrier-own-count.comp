#version 450
// A function with a barrier is called from a loop whose count WGSL cannot prove uniform. Values, a pointer and
// a result all live across barriers, and the loop has a continue and a break.
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Seeds { int seeds[96]; };
layout(binding = 1) writeonly buffer Results { uint results[96]; };
shared uint tile[16];

uint exchange(uint value, inout uint turns) {
    tile[gl_LocalInvocationIndex] = value;
    barrier();
    uint other = tile[(gl_LocalInvocationIndex + ++turns) % 16u];
    barrier();
    if (other % 3u == 0u) return other;
    return other * 5u + 1u;
}

void main() {
    uint group = gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z);
    uint i = group * 16u + gl_LocalInvocationIndex;
    uint count = 3u + uint(seeds[i / 16u] & 7), value = uint(seeds[i]) + i, turns = 0u;
    for (uint turn = 0u; turn < count; turn++) {
        switch ((turn + count) % 4u) {
        case 0u: continue;
        case 1u: value += exchange(value, turns);
        default: value ^= exchange(value + turn, turns);
        }
        if (turns > 6u) break;
    }
    results[i] = value + turns;
}
