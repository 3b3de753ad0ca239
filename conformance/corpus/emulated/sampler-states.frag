// Lookups that reach beyond the edges and across the levels, for any state of the sampler.
#version 450
layout(set = 0, binding = 0) uniform sampler2D tex;
layout(location = 0) out vec4 color;
void main() { color = textureLod(tex, (gl_FragCoord.xy * 4.0 - 39.875) / vec2(48, 32), 0.0); }
