#version 450
layout(set = 0, binding = 0) uniform Frame { mat4 camera; mat4 light; vec4 toLight; };
layout(push_constant) uniform Object { mat4 model; vec4 tint; };
layout(location = 0) in vec3 position;

void main() { gl_Position = light * model * vec4(position, 1); }
