#version 450
// A plain translation has pointer parameters, copies of a constant table, and vectors rebuilt from their parts.
const float weights[4] = float[](0.4, 0.3, 0.2, 0.1);
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec3 tap(vec2 at, float shift) { return texture(picture, at + shift).rgb; }
void main() {
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; i++) sum += weights[i] * tap(uv, float(i));
  colour = vec4(sum, 1);
}
