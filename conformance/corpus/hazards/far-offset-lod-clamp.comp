#version 450
#extension GL_EXT_texture_offset_non_const : require
// With maxLod = 0 in the sampler, Vulkan moves by 3 texels of level 0. 3 of level 1 would be twice as far.
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) buffer B { float r; int zero; };
void main() { r = textureLodOffset(t, vec2(0.5 / 32.0), 1.0, ivec2(3 + zero, 0)).x; }
