#version 450
// Subgroup operations on numbers that WGSL lacks, also where only some lanes are active.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Seeds { int seeds[96]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[96][12]; };

void main() {
    uint group = gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z);
    uint i = group * 16u + gl_LocalInvocationIndex;
    int64_t x = int64_t(seeds[i] + int(i) * 7) * 0x3e3779b97f4a7c15l;
    results[i][0] = unpackUint2x32(uint64_t(subgroupAdd(x)));
    results[i][1] = unpackUint2x32(uint64_t(subgroupClusteredMin(x, 4)));
    results[i][2] = unpackUint2x32(subgroupShuffleXor(u64vec2(x, ~x), 1u).y);
    results[i][3] = unpackUint2x32(uint64_t(subgroupXor(x)));
    results[i][4] = uvec2(subgroupAllEqual(x), subgroupAllEqual(uint64_t(group) << 40));
    results[i][5] = unpackDouble2x32(subgroupInclusiveAdd(double(x >> 20)));
    results[i][6] = uvec2(subgroupExclusiveMin(int8_t(x >> 9)), subgroupExclusiveMin(uint16_t(x >> 5)));
    results[i][7] = uvec2(subgroupAdd(uint8_t(x >> 30)), subgroupMul(int16_t(x >> 17)));
    if ((x & 0x100000000l) != 0l) {
        results[i][8] = unpackUint2x32(uint64_t(subgroupExclusiveMax(x)));
        results[i][9] = unpackUint2x32(subgroupInclusiveMul(uint64_t(x)));
        results[i][10] = unpackDouble2x32(subgroupMax(double(x)));
    }
}
