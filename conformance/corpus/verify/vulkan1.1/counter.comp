#version 450
// An everyday module, valid for its target.
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { uint count; };
void main() { atomicAdd(count, gl_LocalInvocationIndex); }
