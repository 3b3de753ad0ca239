#version 450
// Built without names, so that each variable counts as a temporary. A load may take the value of a store
// only if no other store can come between them.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uint seed[4]; uint result[16]; };

struct Pair { uint first; uvec2 rest; };

void main() {
  uint carried = seed[0];
  for (uint i = 0u; i < 3u; i++) {
    result[i] = carried;
    carried = seed[i + 1u] + 1u;
  }

  uint oneArm = 3u;
  if ((seed[0] & 1u) == 0u) oneArm = seed[1];
  result[3] = oneArm;

  uint bothArms;
  if (seed[1] > seed[2]) { result[4] = 1u; bothArms = seed[3]; } else bothArms = result[4]++;
  result[5] = bothArms;

  uint early = seed[2];
  seed[2] += 9u;
  result[6] = early * 2u + seed[2];

  uint fallen = 1u;
  switch (seed[3] & 3u) {
  case 0u: fallen = seed[0];
  case 1u: result[7] = fallen; break;
  default: result[7] = fallen + 1u;
  }

  Pair pair;
  pair.first = seed[0];
  pair.rest = uvec2(seed[1], seed[2]);
  Pair before = pair;
  pair.first++;
  if (seed[0] > seed[3]) pair.rest.y = 4u;
  result[8] = before.first * 3u + before.rest.y;
  result[9] = pair.first * 3u + pair.rest.y;

  uvec3 v = uvec3(seed[0], seed[1], seed[2]);
  v.yx = v.xy;
  v.zy = v.xz + 1u;
  result[10] = v.x; result[11] = v.y; result[12] = v.z;

  bool hit = seed[0] > 2u ? seed[1] < 5u : false, miss = seed[1] > 2u ? true : result[13]++ > 3u;
  result[14] = uint(hit) + 2u * uint(miss) + 4u * uint(seed[2] > 3u ? false : seed[3] > 1u) + 8u * uint(seed[2] > 4u ? seed[0] > 1u : true);
  result[15] = seed[0] < seed[1] ? v.x : v.z;
}
