// NMin, NMax and NClamp give the operand that is a number.
#version 450
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { vec3 x, y; uint seed; vec3 r[3]; };
spirv_instruction(set = "GLSL.std.450", id = 79) vec3 nmin(vec3 a, vec3 b);
spirv_instruction(set = "GLSL.std.450", id = 80) vec3 nmax(vec3 a, vec3 b);
spirv_instruction(set = "GLSL.std.450", id = 81) vec3 nclamp(vec3 a, vec3 low, vec3 high);
void main() {
  float nan = uintBitsToFloat(0x7fc00000u | seed);
  vec3 a = vec3(nan, x.yz), b = vec3(y.x, nan, y.z);
  r = vec3[](nmin(a, b), nmax(a, b), nclamp(a, vec3(0.25), vec3(0.75)));
}
