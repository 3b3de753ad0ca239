#version 450
// WGSL computes with literals that have no suffix in 64 bits, and rejects a constant expression that overflows.
// A variable that is set once to a constant must not make an expression constant either.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed[2]; uint result[12]; };

void main() {
  uint shift = seed[0] & 7u;
  result[0] = 0x80000000u >> shift;
  result[1] = 0xffu << (24u + shift);
  result[2] = uint(-8 >> shift);
  result[3] = (shift > 3u ? 0xfffffff0u : 16u) / 2u;
  result[4] = floatBitsToUint(ldexp(3.0, int(shift)));
  result[5] = floatBitsToUint(mix(1.0, 2.0, shift > 3u) / 4.0);

  int most = 0x7fffffff;
  uint none = 0u, wide = 40u, beyond = 99u;
  float large = 3e38, exact = 16777216.0;
  result[6] = uint(most + 1);
  result[7] = none - 1u;
  if (shift > 8u) result[8] = seed[1] / none + (seed[1] << wide) + result[beyond] + floatBitsToUint(large * large);
  result[9] = uint(exact + 1.0);
  result[10] = floatBitsToUint(vec2(-2.0, float(shift)).x * exact);
  result[11] = uint(dot(vec2(7.0) / vec2(2.0, float(1u << shift)), vec2(256.0)));
}
