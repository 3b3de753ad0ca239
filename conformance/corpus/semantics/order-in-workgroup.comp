// A message inside one workgroup, in uniform control flow, takes barriers.
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { uint sum; };
shared uint count, data[8];
void main() {
  if (gl_LocalInvocationIndex == 0) count = 0;
  barrier();
  data[gl_LocalInvocationIndex] = gl_LocalInvocationIndex;
  if (atomicAdd(count, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease) == 7) sum = data[1] + data[6];
}
