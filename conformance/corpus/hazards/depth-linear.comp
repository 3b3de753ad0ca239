#version 450
// A shadow map that is also read through a linear sampler. WebGPU forbids that sampler on depth.
layout(local_size_x = 1) in;
layout(binding = 0) uniform texture2D depth;
layout(binding = 1) uniform samplerShadow compare;
layout(binding = 2) uniform sampler linear;
layout(binding = 3) buffer B { float lit; float blocker; };
void main() {
  lit = textureLod(sampler2DShadow(depth, compare), vec3(0.5), 0.0);
  blocker = textureLod(sampler2D(depth, linear), vec2(0.5), 0.0).x;
}
