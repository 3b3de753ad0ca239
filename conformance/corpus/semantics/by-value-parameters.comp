#version 450
// Parameters that are only read are passed by value. That must not change what a callee sees or leaves behind.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed[4]; uint result[12]; };

struct Pair { uint first; uvec2 rest; };
uint counter;

uint readAfterWrite(uint copy) { counter += 7u; return copy * 3u + counter; }
void bump(inout uint x) { x += 5u; x++; }
uint handOn(inout uint written, inout uint read) { bump(written); return read + written; }
uint scratch(uint x) { x *= 2u; return x + 1u; }
uint pick(uint table[4], uint i) { return table[i & 3u]; }
uint parts(Pair p) { return p.first * 3u + p.rest.y; }
uint next() { return counter++; }

void main() {
  counter = seed[0];
  result[0] = readAfterWrite(counter);
  uint a = seed[1], b = seed[2];
  result[1] = handOn(a, b);
  result[2] = a ^ b;
  result[3] = scratch(a) + a;
  uint table[4] = seed;
  result[4] = pick(table, b);
  result[5] = parts(Pair(a, uvec2(b, seed[3])));
  result[6] = parts(Pair(next(), uvec2(0u, next() * 5u)));
  result[7] = scratch(counter) + next() * 3u + scratch(counter) * 7u;
  const uint primes[4] = uint[](2u, 3u, 5u, 7u);
  for (uint i = 0u; i < 4u; i++) result[8u + i] = primes[(seed[i] + i) & 3u] * primes[i];
}
