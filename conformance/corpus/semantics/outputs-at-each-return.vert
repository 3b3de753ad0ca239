#version 450
// Each return gives the outputs as they are there. Products with transposes keep their rows and columns.
layout(binding = 0) uniform Frame { layout(row_major) mat4x3 toWorld; layout(row_major) mat3x4 toClip; mat2 turn; };
layout(location = 0) in vec4 position;
layout(location = 0) out vec3 world;
layout(location = 1) out vec2 turned;

void main() {
  world = toWorld * position;
  gl_Position = toClip * toWorld * position;
  turned = position.xy * transpose(turn);
  if (position.x > 0.5) return;
  world.xy = vec2(world.y * 2.0 - position.x, world.x * 2.0 - position.y);
  if (position.y > 0.5) {
    turned = mat2(turn[0].x, turn[1].x, turn[0].y, turn[1].y) * turned;
    return;
  }
  gl_Position.y = -gl_Position.y;
}
