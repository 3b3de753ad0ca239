#version 450
layout(set = 0, binding = 0) uniform Frame { mat4 camera; mat4 light; vec4 toLight; };
layout(set = 0, binding = 1) uniform sampler2D albedo;
layout(set = 0, binding = 2) uniform sampler2DShadow shadows;
layout(push_constant) uniform Object { mat4 model; vec4 tint; };
layout(location = 0) in Surface { vec3 normal; vec2 uv; vec4 inLight; } surface;
layout(location = 0) out vec4 color;

void main() {
    // The floor reaches beyond the shadow map, whose white border lights it there.
    float lit = texture(shadows, vec3(surface.inLight.xy * 0.5 + 0.5, surface.inLight.z));
    vec3 sun = vec3(1.0, 0.9, 0.75) * max(dot(normalize(surface.normal), toLight.xyz), 0.0) * lit;
    color = vec4(texture(albedo, surface.uv).rgb * tint.rgb * (vec3(0.16, 0.19, 0.26) + sun * 0.8), 1);
}
