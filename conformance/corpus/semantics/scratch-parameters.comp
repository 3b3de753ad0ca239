#version 450
// A parameter that its function writes becomes a value only if no caller sees that.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed[4]; uint result[12]; };
uint scratch(uint x) { x = x * 3u + 1u; return x ^ (x >> 3); }
uint lanes(uvec2 v) { v[v.x & 1u] += 5u; return v.x * 7u + v.y; }
uint seen(inout uint x) { x += 9u; return x * 2u; }
uint nested(uint x) { x += scratch(x); return seen(x) + x; }
void main() {
  uint a = seed[0], b = seed[1];
  result[0] = scratch(a) + a;
  result[1] = lanes(uvec2(a, b));
  result[2] = seen(b);
  result[3] = b;
  result[4] = nested(a) + a;
  for (uint i = 0u; i < 4u; i++) result[5u + i] = scratch(a + i) + seen(a);
  result[9] = a;
}
