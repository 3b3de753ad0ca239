#version 450
// The structs that Slang puts around matrices and arrays in buffers: read and written whole, by column and by lane.
struct _MatrixStorage_float4x4 { vec4 data[4]; };
struct _MatrixStorage_float3x3 { vec3 data[3]; };
struct _MatrixStorage_float2x2 { vec2 data[2]; };
struct _Array_std140_float { float data[3]; };
struct _Array_std140_matrix { _MatrixStorage_float3x3 data[5]; };
struct _Array_std430_uint { uint data[4]; };
struct Item { _MatrixStorage_float2x2 turn; float weight; _MatrixStorage_float3x3 basis; };
layout(local_size_x = 1) in;
layout(binding = 0, std140) uniform Given {
  float first;
  _MatrixStorage_float4x4 model;
  _MatrixStorage_float2x2 small; // its columns are 16 bytes apart, unlike those of a mat2x2f
  _Array_std140_float weights;
  _Array_std140_matrix bones;
  uint pick;
} given;
layout(binding = 1, std430) buffer Results {
  _Array_std430_uint counts;
  _MatrixStorage_float4x4 copied;
  _MatrixStorage_float2x2 small;
  Item items[2];
  _Array_std140_matrix bones;
  vec4 picked;
} results;
void main() {
  uint i = given.pick;
  results.copied = given.model;
  results.copied.data[i % 4][(i >> 2) % 4] = given.first;
  results.small = given.small;
  results.items[1] = results.items[0];
  results.items[0].basis = given.bones.data[i % 5];
  results.items[0].turn.data[1] = given.small.data[i % 2];
  results.bones = given.bones;
  _Array_std140_float weights = given.weights;
  results.picked = vec4(weights.data[i % 3], given.weights.data[2], given.model.data[3].y, given.bones.data[4].data[i % 3].z);
  atomicAdd(results.counts.data[i % 4], 3u);
}
