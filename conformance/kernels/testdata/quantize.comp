#version 450
// Turns each 32 floats into a scale and as many bytes.
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 64) in;

struct Block { float scale; int8_t weights[32]; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { Block blocks[]; };

void main() {
    uint block = gl_GlobalInvocationID.x;
    float top = 1e-9;
    [[unroll]] for (uint i = 0u; i < 32u; i++) top = max(top, abs(source[32u * block + i]));
    blocks[block].scale = top / 127.0;
    [[unroll]] for (uint i = 0u; i < 32u; i++) blocks[block].weights[i] = int8_t(source[32u * block + i] * (127.0 / top));
}
