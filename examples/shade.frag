#version 450
// The source of shade.frag.spv: glslang -V shade.frag -o shade.frag.spv

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Material {
  vec4 tint;
  float cutoff;
} material;

void main() {
  color = texture(albedo, uv) * material.tint;
  if (color.a < material.cutoff) {
    discard;
  }
}
