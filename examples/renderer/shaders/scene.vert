#version 450
layout(set = 0, binding = 0) uniform Frame { mat4 camera; mat4 light; vec4 toLight; };
layout(push_constant) uniform Object { mat4 model; vec4 tint; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out Surface { vec3 normal; vec2 uv; vec4 inLight; } surface;

void main() {
    vec4 world = model * vec4(position, 1);
    surface.normal = normalize(mat3(model) * normal);
    surface.uv = uv;
    surface.inLight = light * (world + vec4(surface.normal * 0.03, 0));
    gl_Position = camera * world;
}
