#version 450
// With minLod = 1 in the sampler, Vulkan reads level 1. A plain textureLoad would read level 0.
layout(local_size_x = 1) in;
layout(binding = 0) uniform usampler2D t;
layout(binding = 1) buffer B { uint r; };
void main() { r = textureLod(t, vec2(0.125), 0.0).x; }
