#version 450
// Declares only the start of the block that tinted.frag reads, so the stages' layouts must be merged.
layout(set = 0, binding = 0) uniform Scene { float zoom; };
layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;

void main() {
  uv = corner;
  gl_Position = vec4(corner * zoom - 1.0, 0.0, 1.0);
}
