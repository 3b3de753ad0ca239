#version 450
// Copies floats to halves. Two invocations share each word that is stored.
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float16_t target[]; };

void main() { target[gl_GlobalInvocationID.x] = float16_t(source[gl_GlobalInvocationID.x]); }
