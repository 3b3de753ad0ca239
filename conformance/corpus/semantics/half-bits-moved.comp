// Bits of halves survive locals, calls, branches and other arithmetic on halves.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint seed; uint r[3]; f16vec2 pair; float sum; };
struct Box { f16vec2 v; int n; };
void swap(inout Box box) { box.v = box.v.yx; }
float16_t pick(bool first, f16vec2 v) { return first ? v.x : v.y; }
void main() {
  uint zero = seed >> 31 >> 1;
  Box box = Box(unpackFloat2x16(0x7c010001u | zero), 1);
  swap(box);
  r[0] = packFloat2x16(box.v);
  pair = f16vec2(pick(zero == 0, box.v), 1.5hf);
  f16mat2 m = f16mat2(1.0hf, 2.0hf, 3.0hf, float16_t(zero));
  float16_t whole, part = modf((m * f16vec2(0.25hf, 0.5hf)).x, whole);
  r[1] = packFloat2x16(f16vec2(whole, part));
  r[2] = uint(part < whole);
  sum = float(part + whole);
}
