// What a sampler does, where WGSL has no sampler do it. ../helper.go says what the placeholders stand for.

//: lod
// The level of detail for two gradients, as in Vulkan's "Scale Factor Operation".
fn spv_lod_$nd(size: vec$n<u32>, dx: vec$n<f32>, dy: vec$n<f32>) -> f32 {
  let x = dx * vec$n<f32>(size);
  let y = dy * vec$n<f32>(size);
  return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-30));
}

//: cube lod
// The gradients are those of the direction once it is projected onto its face.
fn spv_lod_cube(size: vec2<u32>, p: vec3<f32>, dx: vec3<f32>, dy: vec3<f32>) -> f32 {
  let a = abs(p);
  let axis = select(select(0, 1, a.y >= a.x), 2, a.z >= max(a.x, a.y));
  let scale = 0.5 * f32(size.x) / a[axis];
  let x = (dx - p * (dx[axis] / p[axis])) * scale;
  let y = (dy - p * (dy[axis] / p[axis])) * scale;
  return 0.5 * log2(max(max(dot(x, x), dot(y, y)), 1e-30));
}

//: nearest
// The nearest texel of an integer texture. A gather gives last the one up and to the left of its point.
fn spv_nearest_$shape_$scalar(t: $T, s: sampler, p: vec2<f32>«, layer: i32», level: i32, offset: vec2<i32>) -> vec4<$scalar> {
  let size = vec2<f32>(textureDimensions(t, level));
  let texel = floor(p * size) + vec2<f32>(offset);
  if level > 0 {
    let inside = vec2<i32>(clamp(texel, vec2<f32>(), size - 1.0));
    return textureLoad(t, inside«, clamp(layer, 0, i32(textureNumLayers(t)) - 1)», level);
  }
  let q = (texel + 1.0) / size;
  return vec4<$scalar>(
    textureGather(0, t, s, q«, layer»).w, textureGather(1, t, s, q«, layer»).w,
    textureGather(2, t, s, q«, layer»).w, textureGather(3, t, s, q«, layer»).w);
}

//: nearest 3d
fn spv_nearest_$shape_$scalar(t: $T, p: vec3<f32>, level: i32, offset: vec3<i32>) -> vec4<$scalar> {
  let size = vec3<f32>(textureDimensions(t, level));
  let texel = floor(p * size) + vec3<f32>(offset);
  return textureLoad(t, vec3<i32>(clamp(texel, vec3<f32>(), size - 1.0)), level);
}

//: cube face
// The directions to the right on a face, down it, and to its centre, as in Vulkan's "Cube Map Face Selection".
fn spv_cube_face(p: vec3f) -> mat3x3f {
  let a = abs(p);
  let s = sign(p);
  if a.z >= max(a.x, a.y) {
    return mat3x3f(vec3f(s.z, 0, 0), vec3f(0, -1, 0), vec3f(0, 0, s.z));
  }
  if a.y >= a.x {
    return mat3x3f(vec3f(1, 0, 0), vec3f(0, 0, s.y), vec3f(0, s.y, 0));
  }
  return mat3x3f(vec3f(0, 0, -s.x), vec3f(0, -1, 0), vec3f(s.x, 0, 0));
}

//: on cube face
// The coordinate from 0 to 1 that a direction has on a face.
fn spv_on_cube_face(p: vec3f, face: mat3x3f) -> vec2f {
  let q = p * face;
  return q.xy / q.z * 0.5 + 0.5;
}

//: off cube face
// The reverse.
fn spv_off_cube_face(uv: vec2f, face: mat3x3f) -> vec3f {
  return face * vec3f(uv * 2.0 - 1.0, 1.0);
}

//: nearest cube
fn spv_nearest_$shape_$scalar(t: $T, s: sampler, p: vec3<f32>«, layer: i32») -> vec4<$scalar> {
  let face = spv_cube_face(p);
  let size = vec2<f32>(textureDimensions(t));
  let q = spv_off_cube_face((min(floor(spv_on_cube_face(p, face) * size), size - 1.0) + 0.75) / size, face);
  return vec4<$scalar>(
    textureGather(0, t, s, q«, layer»).w, textureGather(1, t, s, q«, layer»).w,
    textureGather(2, t, s, q«, layer»).w, textureGather(3, t, s, q«, layer»).w);
}

//: wrap repeat
// Each of these brings the index i of a texel into a texture that has n of them along the axis.
fn spv_wrap_repeat(i: i32, n: i32) -> i32 {
  let r = i - n * (i / n);
  return select(r, r + n, r < 0);
}

//: wrap mirror
fn spv_wrap_mirror(i: i32, n: i32) -> i32 {
  let r = select(i, ~i, i < 0) % (2 * n);
  return min(r, 2 * n - 1 - r);
}

//: wrap edge
fn spv_wrap_edge(i: i32, n: i32) -> i32 {
  return clamp(i, 0, n - 1);
}

//: wrap mirror edge
fn spv_wrap_mirror_edge(i: i32, n: i32) -> i32 {
  return min(select(i, ~i, i < 0), n - 1);
}
