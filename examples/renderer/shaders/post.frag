#version 450
layout(constant_id = 0) const float VIGNETTE = 0.0;
layout(set = 0, binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// The scene has twice the size, so the linear filter smooths its edges.
void main() {
    vec3 linear = texture(scene, uv).rgb * (1.0 - VIGNETTE * dot(uv - 0.5, uv - 0.5));
    color = vec4(sqrt(linear), 1);
}
