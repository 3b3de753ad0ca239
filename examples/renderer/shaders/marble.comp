#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform writeonly image2D marble;
layout(push_constant) uniform Clock { float time; };

void main() {
    vec2 p = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(marble)) * 6.2831853;
    float bend = sin(p.y * 2.0 + time) + 0.5 * sin(p.x * 3.0 - p.y) + 0.25 * sin(p.y * 7.0 + p.x * 4.0);
    float vein = smoothstep(0.0, 0.6, abs(sin(p.x + p.y + bend)));
    imageStore(marble, ivec2(gl_GlobalInvocationID.xy), vec4(mix(vec3(0.55, 0.58, 0.66), vec3(1), vein), 1));
}
