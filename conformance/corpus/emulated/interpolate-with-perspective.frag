// One input is taken at its centroid, at a sample and at an offset, and another is declared at its centroid.
#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) centroid in float edge;
layout(location = 0) out vec4 color;
void main() {
    color = vec4(interpolateAtCentroid(uv).x, interpolateAtSample(uv, 3).y, interpolateAtOffset(edge, vec2(0.25, -0.5)), edge);
}
