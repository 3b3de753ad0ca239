#version 450
// Covers the viewport. With a negative height, Y = 1 is the top, where the texture's first row goes.
layout(location = 0) out vec2 uv;

void main() {
  uv = vec2(gl_VertexIndex / 2, gl_VertexIndex % 2) * 2;
  gl_Position = vec4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
}
