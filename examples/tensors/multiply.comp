#version 450
// products[token][row] is the dot product of weights[row] and inputs[token]. All sizes are multiples of TILE.
#extension GL_EXT_shader_16bit_storage : require
#define TILE 16u
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer Weights { float16_t weights[]; };
layout(binding = 1) readonly buffer Inputs { float inputs[]; };
layout(binding = 2) writeonly buffer Products { float products[]; };
layout(push_constant) uniform Sizes { uint rows, depth; };

shared float weightTile[TILE][TILE], inputTile[TILE][TILE];

void main() {
    uvec2 at = gl_LocalInvocationID.xy, first = gl_WorkGroupID.xy * TILE;
    float sum = 0.0;
    for (uint k = 0u; k < depth; k += TILE) {
        weightTile[at.y][at.x] = float(weights[(first.x + at.y) * depth + k + at.x]);
        inputTile[at.y][at.x] = inputs[(first.y + at.y) * depth + k + at.x];
        barrier();
        for (uint i = 0u; i < TILE; i++) sum += weightTile[at.x][i] * inputTile[at.y][i];
        barrier();
    }
    products[(first.y + at.y) * rows + first.x + at.x] = sum;
}
