#version 450
// Has the second half of the push constants, and a constant that the vertex stage lacks.
layout(push_constant) uniform Push { layout(offset = 16) vec4 paint; };
layout(constant_id = 7) const float gain = 1.0;
layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 color;

void main() { color = vec4(paint.rg * gain + abs(corner) * 0.5, gl_FrontFacing ? paint.b : 0, 1); }
