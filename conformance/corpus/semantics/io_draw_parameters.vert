// Each draw has its own bases and index, and the vertex and instance indices include the bases.
#version 460
layout(location = 0) flat out ivec3 parameters;
layout(location = 1) flat out ivec2 indices;
void main() {
  parameters = ivec3(gl_BaseVertex, gl_BaseInstance, gl_DrawID);
  indices = ivec2(gl_VertexIndex, gl_InstanceIndex);
  int corner = gl_VertexIndex % 3;
  gl_Position = vec4(corner & 1, corner >> 1, 0.5, 1);
}
