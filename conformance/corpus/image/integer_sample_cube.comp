// The nearest texel on each face of an integer cube.
#version 450
layout(local_size_x = 6) in;
layout(binding = 0) uniform usamplerCube t;
layout(binding = 1) buffer B { vec2 at; uvec4 r[6]; };
void main() {
  uint face = gl_LocalInvocationIndex;
  vec3 p = vec3(face % 2u == 0u ? 5.0 : -5.0, at);
  r[face] = textureLod(t, face < 2u ? p : face < 4u ? p.yxz : p.yzx, 0.0);
}
