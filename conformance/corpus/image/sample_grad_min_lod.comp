// The level comes from gradients, which a cube projects onto its face, and is at least MinLod.
// Each is a whole level, at which drivers that approximate the logarithm agree.
#version 450
#extension GL_ARB_sparse_texture_clamp : require
layout(local_size_x = 4) in;
layout(binding = 0) uniform samplerCube t;
layout(binding = 1) buffer B { vec2 at; vec4 on_cube[4], on_plane[4]; };
layout(binding = 2) uniform sampler2D plane;
void main() {
  uint level = gl_LocalInvocationIndex;
  float step = 16.0 * float(1u << level) / float(textureSize(t, 0).x);
  on_cube[level] = textureGradClampARB(t, vec3(at.x, 8.0, at.y), vec3(step, 0, 0), vec3(0, 0, step), 1.0);
  vec2 texels = float(1u << level) / vec2(textureSize(plane, 0));
  on_plane[level] = textureGradClampARB(plane, at, vec2(texels.x, 0), vec2(0, texels.y / 2.0), 1.0);
}
