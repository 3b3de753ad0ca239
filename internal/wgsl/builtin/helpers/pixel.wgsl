// Places within a pixel, from 0 to 1. WebGPU has one sample, or four in Vulkan's standard pattern.

//: sample position
fn spv_sample_position(index: u32, count: u32) -> vec2f {
  let four = array(vec2f(0.375, 0.125), vec2f(0.875, 0.375), vec2f(0.125, 0.625), vec2f(0.625, 0.875));
  return select(four[index % 4], vec2f(0.5), count == 1);
}

//: centroid
// Vulkan allows any covered place. Like most devices, this takes the centre if all samples are covered, and otherwise the first that is.
fn spv_centroid(mask: u32, count: u32) -> vec2f {
  return select(spv_sample_position(firstTrailingBit(mask), count), vec2f(0.5), mask % 16 == 15 || mask == 0);
}
