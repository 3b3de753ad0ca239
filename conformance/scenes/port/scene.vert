#version 450
// Two triangles of other shapes and of opposite windings, so that culling leaves one, and a mirror image shows.
layout(set = 0, binding = 0) uniform Camera { mat4 projection; };
layout(push_constant) uniform Push { vec4 place; };
layout(location = 0) out vec2 corner;

const vec2 corners[6] = vec2[](
  vec2(0, 0), vec2(0.07, 0.83), vec2(0.61, 0.13),
  vec2(-0.11, -0.05), vec2(-0.53, -0.17), vec2(-0.19, -0.47));

void main() {
  corner = corners[gl_VertexIndex];
  // The depth slopes, so that the near or the far plane can cut a triangle.
  gl_Position = projection * vec4(place.xy + corner, place.z + corner.x, 1);
}
