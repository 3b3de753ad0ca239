#version 450
// Declares more of the camera's block than scene.vert does, and in another stage. Alpha shows gl_FragCoord.
layout(set = 0, binding = 0) uniform Camera { mat4 projection; vec4 tint; };
layout(set = 1, binding = 0) uniform sampler2D drawn;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = vec4(texture(drawn, uv).rgb * tint.rgb, floor(gl_FragCoord.y) / 255); }
