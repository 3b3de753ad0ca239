// Under sample shading the depth of FragCoord is that of the sample, and not of the pixel's centre.
#version 450
layout(location = 0) out vec4 colour;
void main() { colour = vec4(gl_SampleID, gl_FragCoord.zw, 1); }
