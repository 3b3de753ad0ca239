#version 450
// Its own sampler is at 151, where the fragment stage's added sampler goes. Neither stage alone can tell.
layout(binding = 0) uniform texture2D heights;
layout(binding = 151) uniform sampler clamped;
void main() { gl_Position = textureLod(sampler2D(heights, clamped), vec2(0.5), 0.0); }
