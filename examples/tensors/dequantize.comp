#version 450
// Expands blocks of 32 weights, each 4 bits and one scale for all, to halves.
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 64) in;

struct Block { float16_t scale; uint8_t nibbles[16]; };
layout(binding = 0) readonly buffer Blocks { Block blocks[]; };
layout(binding = 1) writeonly buffer Weights { float16_t weights[]; };
layout(push_constant) uniform Sizes { uint count; };

void main() {
    uint block = gl_GlobalInvocationID.x / 16u, i = gl_GlobalInvocationID.x % 16u;
    if (block >= count) return;
    float scale = float(blocks[block].scale);
    int pair = int(uint(blocks[block].nibbles[i]));
    weights[32u * block + i] = float16_t(scale * float((pair & 15) - 8));
    weights[32u * block + i + 16u] = float16_t(scale * float((pair >> 4) - 8));
}
