#version 450
// A matrix times a vector, both of 8-bit weights, with integer dot products. An invocation takes one row.
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 32) in;

struct Block { float16_t scale; i8vec4 weights[8]; };
layout(binding = 0, scalar) readonly buffer Matrix { Block blocks[]; };
layout(binding = 1, scalar) readonly buffer Vector { Block x[]; };
layout(binding = 2) writeonly buffer Result { float y[]; };
layout(push_constant) uniform Sizes { uint rows, depth; };

void main() {
    float sum = 0.0;
    for (uint i = 0u; i < depth / 32u; i++) {
        uint block = gl_GlobalInvocationID.x * depth / 32u + i;
        int whole = 0;
        for (uint j = 0u; j < 8u; j++) whole += dotEXT(blocks[block].weights[j], x[i].weights[j]);
        sum += float(whole) * float(blocks[block].scale) * float(x[i].scale);
    }
    y[gl_GlobalInvocationID.x] = sum;
}
