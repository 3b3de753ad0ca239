#version 450
// A message inside one workgroup, ordered by fences in branches. got is 0 or 7.
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint got; };
shared uint flag, data;
void main() {
  if (gl_LocalInvocationIndex == 0) { flag = 0; data = 0; }
  barrier();
  if (gl_LocalInvocationIndex == 0) { data = 6; memoryBarrierShared(); atomicExchange(flag, 1); }
  if (gl_LocalInvocationIndex == 63 && atomicOr(flag, 0) == 1) { memoryBarrierShared(); got = data + 1; }
}
