#version 450
// An out or inout argument is passed in place only if nothing can tell it from the copy that glslang makes.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed[4]; uint result[20]; };
uint global;
uint next(inout uint state) { state = state * 747796405u + 2891336453u; return (state >> 8) & 0xffffffu; }
uint twice(inout uint state) { return next(state) ^ next(state); }
uint watch(inout uint state) { state += 5u; return global; }
uint both(inout uint a, inout uint b) { a += 1u; b *= 3u; return a + b; }
uint plus(inout uint a, uint b) { a += 2u; return a * 7u + b; }
void split(uint v, out uint low, out uint high) { low = v & 0xffffu; high = v >> 16; }
void maybe(bool sets, uint v, out uint x) { if (sets) x = v; }
void main() {
  uint s = seed[0];
  result[0] = twice(s) + s;
  global = seed[1];
  result[1] = watch(global);
  result[2] = both(s, s);
  result[3] = plus(s, s);
  result[4] = plus(s, s++);
  result[5] = s;
  uint low, high;
  split(next(s), low, high);
  result[6] = low * 3u + high;
  split(seed[2], low, low);
  result[7] = low;
  uint picked = low > high ? twice(s) : 3u;
  result[8] = picked + s;
  uint once, again;
  for (uint i = 0u; i < 4u; i++) {
    // In SPIR-V the temporary keeps its value from one round to the next.
    maybe(i % 2u == 0u, s + i, once);
    maybe(i % 2u == 0u, s - i, again);
    result[9u + i] = once;
    result[13u + i] = again;
    again = 77u;
  }
}
