// On the edge of a triangle with several samples, the centroid is not the centre and the mask is not full.
#version 450
layout(location = 0) centroid in vec2 inside;
layout(location = 1) noperspective centroid in float straight;
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(inside, straight, gl_SampleMaskIn[0]);
  gl_SampleMask[0] = int(gl_FragCoord.x) | 1;
}
