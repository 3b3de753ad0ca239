// What --spec makes dead is no cause for a refusal, and a float may be given as its word.
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool DIRECT = true;
layout(constant_id = 1) const float SCALE = 1;
layout(constant_id = 2) const int BIAS = 0;
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(binding = 1) buffer B { float r; };
void count() { imageAtomicAdd(counts, ivec2(0), 1); }
void main() { if (DIRECT) count(); else r = SCALE + float(BIAS); }
