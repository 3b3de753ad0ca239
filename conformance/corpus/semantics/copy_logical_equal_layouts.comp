// An array is copied between two layouts that give it the same stride, so its two types are alike.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0, std140) uniform A { vec4 a[2]; };
layout(binding = 1, std430) buffer B { vec4 b[2]; };
void main() { b = a; }
