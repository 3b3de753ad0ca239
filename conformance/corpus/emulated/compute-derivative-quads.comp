// Only some quads sample, at a level that follows from their neighbours.
#version 450
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 4, local_size_y = 4) in;
layout(derivative_group_quadsKHR) in;
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) buffer Colors { vec4 colors[16]; };
void main() {
    vec2 at = vec2(gl_LocalInvocationID.xy);
    if (at.x > 1.5 && at.y > 1.5) return;
    colors[gl_LocalInvocationIndex] = texture(albedo, (at * 4.0 + 0.375) / vec2(48, 32)) + dFdyFine(at.x * at.y);
}
