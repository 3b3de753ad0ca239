// Under sample shading a position that is rounded down is exact, and the mask has one sample.
#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(floor(gl_FragCoord.xy), gl_SampleMaskIn[0], gl_SampleID); }
