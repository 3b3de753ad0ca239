// A function gets one of several images. What its atomics leave is loaded after a barrier, and stored.
#version 450
layout(local_size_x = 8) in;
layout(set = 0, binding = 0, r32i) coherent uniform iimage2DArray bins[2];
void raise(uint which, ivec3 at, int to) { imageAtomicMax(bins[which], at, to); }
void main() {
    int i = int(gl_LocalInvocationIndex);
    if (gl_WorkGroupID != uvec3(0)) return;
    raise(gl_NumWorkGroups.x & 1u, ivec3(i & 1, 2, 3), i - 2);
    memoryBarrierImage();
    barrier();
    imageStore(bins[1], ivec3(i, 5, 1), imageLoad(bins[0], ivec3(1 - (i & 1), 2, 3)) + imageSize(bins[0]).z);
}
