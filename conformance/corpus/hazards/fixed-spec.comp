#version 450
// WGSL needs the value of N. A host that sets another must get an error, and not the result for 4.
layout(local_size_x = 1) in;
layout(constant_id = 0) const int N = 4;
layout(binding = 0) buffer B { int r; };
void main() { int a[N]; for (int i = 0; i < N; i++) a[i] = 1; r = 0; for (int i = 0; i < N; i++) r += a[i]; }
