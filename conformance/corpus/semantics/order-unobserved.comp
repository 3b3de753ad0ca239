// No atomic's result is used, so nothing can observe the order.
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(binding = 0) coherent buffer B { uint count; uint data[8]; };
void main() {
  data[gl_LocalInvocationIndex] = 6;
  memoryBarrierBuffer();
  atomicAdd(count, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
