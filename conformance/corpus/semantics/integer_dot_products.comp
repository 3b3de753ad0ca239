// Packed dot products read each byte with the right sign, and the accumulating ones saturate.
#version 450
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint x, y; uint u[3]; int s[5]; };
void main() {
  uint a = x * 0x9e3779b1u + 0x80ff017fu, b = y * 0x85ebca6bu + 0x7f80ff01u;
  u = uint[](dotPacked4x8EXT(a, b), dotPacked4x8AccSatEXT(a, b, 5u), dotPacked4x8AccSatEXT(a, b, 0xffffff00u));
  s = int[](dotPacked4x8EXT(int(a), int(b)), dotPacked4x8EXT(int(a), b), dotPacked4x8AccSatEXT(int(a), int(b), -5),
            dotPacked4x8AccSatEXT(int(a), int(b), 0x7ffffff0), dotPacked4x8AccSatEXT(int(a), int(b), -0x7ffffff0));
}
