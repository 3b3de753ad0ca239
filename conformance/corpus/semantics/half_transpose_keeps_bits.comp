// Transposing only moves halves, so it keeps the bits of a signalling NaN.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint seed; uint r[2]; };
void main() {
  f16mat2 m = transpose(f16mat2(unpackFloat2x16(0x7c010001u | seed >> 31 >> 1), unpackFloat2x16(seed)));
  r = uint[](packFloat2x16(m[0]), packFloat2x16(m[1]));
}
