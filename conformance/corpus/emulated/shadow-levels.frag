// Comparisons at a level after the first, in a map and in a cube.
#version 450
#extension GL_EXT_texture_shadow_lod : require
layout(set = 0, binding = 0) uniform sampler2DShadow sun;
layout(set = 0, binding = 1) uniform samplerCubeShadow lamp;
layout(location = 0) out vec4 color;
void main() {
    vec2 at = (gl_FragCoord.xy - 16.125) / 16.0;
    color = vec4(textureLod(sun, vec3(at, 0.5), 1.25), textureLod(lamp, vec4(at.x, -1, at.y * 0.5, 0.5), 1.0), textureQueryLod(sun, at * vec2(2.0 / 3.0, 1)));
}
