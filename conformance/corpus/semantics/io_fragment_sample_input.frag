// One input that is interpolated at the sample has each sample shaded.
#version 450
layout(location = 0) sample in vec4 here;
layout(location = 0) out vec4 colour;
void main() { colour = here; }
