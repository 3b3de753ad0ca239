// The nearest texel of a 3D integer texture. Inside it, the address mode does not matter.
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) uniform usampler3D t;
layout(binding = 1) buffer B { uvec4 r[8]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  r[i] = textureLodOffset(t, (vec3(i, 7u - i, i / 2u) + 0.75) / vec3(textureSize(t, 0)), 0.0, ivec3(1, 2, 3));
}
