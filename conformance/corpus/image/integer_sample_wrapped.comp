// An integer texture is sampled on both sides of 0..1, where only the sampler says which texel it is.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) uniform isampler2DArray t;
layout(binding = 1) buffer B { ivec4 r[16]; };
void main() {
  float i = float(gl_LocalInvocationIndex);
  vec2 texel = vec2(i * 13.0 - 100.5, 70.5 - i * 9.0);
  r[gl_LocalInvocationIndex] = textureLodOffset(t, vec3(texel / vec2(textureSize(t, 0).xy), i - 4.0), 0.0, ivec2(2, -1));
}
